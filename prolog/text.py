"""Text that is safe to hand to janus, which a lone surrogate would leave broken."""

from typing import Any, TypeVar, cast

Value = TypeVar("Value")


def clean(value: Value) -> Value:
    """The same strings, lists and tuples, with `?` for each character that is not valid Unicode."""
    cleaned: Any = value
    if isinstance(value, str) and not value.isascii():
        cleaned = value.encode(errors="replace").decode()
    elif isinstance(value, list | tuple):
        cleaned = type(value)(map(clean, value))
    return cast(Value, cleaned)
