"""What the store raises."""

from agel.engine.errors import AgelError


class StoreError(AgelError):
    """The store cannot be read or written."""
