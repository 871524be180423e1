"""A tool's arguments as flat name and text pairs, which is how the rules read them."""

from typing import Any

from agel.prolog.text import clean

Arguments = list[tuple[str, str]]


def flatten(args: dict[str, Any]) -> Arguments:
    """Each item of a list keeps the list's name; a nested object's fields keep their own."""
    pairs: Arguments = []
    waiting = list(args.items())
    for name, value in waiting:
        if isinstance(value, str):
            pairs.append((name, value) if value.isascii() and name.isascii() else (clean(name), clean(value)))
        elif isinstance(value, dict):
            waiting += value.items()
        elif isinstance(value, list | tuple):
            waiting += [(name, item) for item in value]
        elif value is not None:
            pairs.append((clean(name), clean(str(value).lower())))
    return pairs
