"""Asking prolog/workflows.pl about a guard. Prolog starts only when there is one.

A kind of workflow gives its guards predicates of their own with rows of `workflows:guard_fact/2`, which
are answered from the facts passed here, or of `workflows:guard_helper/3`.
"""

from collections.abc import Sequence
from typing import Any

from agel.prolog.text import clean

from ..errors import AgelError

Fact = Sequence[Any]  # a name, then text, numbers or lists: ("measured", "disk", 93)


def fault(kind: str, guard: str) -> str:
    return _ask("guard_fault", kind, guard)


def answer(kind: str, guard: str, facts: Sequence[Fact]) -> str:
    """`true`, `false`, or what went wrong in words."""
    return _ask("guard_holds", kind, guard, [clean(list(fact)) for fact in facts])


def _ask(predicate: str, *inputs: Any) -> str:
    try:
        from agel.prolog import bridge
    except ImportError as error:
        raise AgelError(f"SWI-Prolog is not set up ({error}). Run `agel setup`.") from error
    with bridge.lock:
        return str(bridge.call("workflows", predicate, *inputs))
