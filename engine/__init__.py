"""The engine behind every door: `Guard().check(tool, args)` gives a verdict, a reason and the rules."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .guard import Guard

__all__ = ["Guard"]


def __getattr__(name: str) -> object:
    # Guard starts SWI-Prolog, which `agel setup` and `agel doctor` must be able to run without.
    if name == "Guard":
        from .guard import Guard

        return Guard
    raise AttributeError(name)
