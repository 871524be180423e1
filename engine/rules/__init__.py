"""The rule base: loading it, asking about it, and changing it safely. See docs/rule-base.md."""
