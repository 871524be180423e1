"""A tool's arguments as flat name and text pairs, which is how the rules read them."""

from typing import Any

from agel.prolog import bridge
from agel.prolog.text import clean

Arguments = list[tuple[str, str]]


def flatten(args: dict[str, Any], tool: str = "") -> Arguments:
    """Each item of a list keeps the list's name. A nested object's fields keep their own.

    Hermes's own tools read only their top level, so there a nested field is named `outer.inner`.
    """
    pairs: Arguments = []
    waiting = list(args.items())
    for name, value in waiting:
        if isinstance(value, str):
            pairs.append((name, value) if value.isascii() and name.isascii() else (clean(name), clean(value)))
        elif isinstance(value, dict):
            outer = f"{name}." if bridge.call("handling", "is_built_in", tool) else ""
            waiting += [(f"{outer}{inner}", item) for inner, item in value.items()]
        elif isinstance(value, list | tuple):
            waiting += [(name, item) for item in value]
        elif value is not None:
            pairs.append((clean(name), clean(str(value).lower())))
    return pairs
