"""The obvious calls in other scripting languages, found among the tokens by a table for each language."""

from .reader import acts

__all__ = ["acts"]
