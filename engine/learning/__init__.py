"""Learning from what goes wrong: episodes in, clauses out. See docs/learning.md."""
