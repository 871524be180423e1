"""The one kind of error that users are meant to read."""


class AgelError(Exception):
    """A fault whose message names the cause and, where there is one, the fix."""
