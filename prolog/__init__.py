"""The knowledge base, and the one bridge to it."""
