"""Where a conversation's values came from, and what its current request allows. See docs/flow.md."""
