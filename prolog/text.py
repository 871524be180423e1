"""Text that is safe to hand to janus, which a lone surrogate would leave broken."""

from typing import cast


def clean[Value](value: Value) -> Value:
    """The same strings, lists and tuples, with `?` for each character that is not valid Unicode."""
    if isinstance(value, str):
        return value if value.isascii() else cast(Value, value.encode(errors="replace").decode())
    return cast(Value, type(value)(map(clean, value))) if isinstance(value, list | tuple) else value
