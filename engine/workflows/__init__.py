"""YAML state machines: jobs that run commands, and workflows that govern a conversation."""
