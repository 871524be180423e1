"""`Production` beside `production` is usually a slip, and a rule about one would miss the other."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..errors import AgelError
from .fact import Fact


def refuse_near_twins(new: Sequence[Sequence[Any]], known: Sequence[Sequence[Any]]) -> None:
    """Raise if a name that the new facts bring differs from another only in letter case."""
    for names in (_entities, _relations):
        old = set(names(known))
        spellings = {name.casefold(): name for name in old}
        for name in dict.fromkeys(names(new)):
            if name not in old and (other := spellings.setdefault(name.casefold(), name)) != name:
                raise AgelError(
                    f"`{name}` and `{other}` differ only in letter case. Spell them alike, "
                    "or add --keep-case if they are two things."
                )


def respelt(facts: list[Fact], known: Sequence[Sequence[Any]]) -> list[Fact]:
    """With each name in the graph's own letter case. A person sees the result before it counts."""
    entities, relations = (_speller(set(names(known))) for names in (_entities, _relations))
    return [Fact(entities(fact[0]), relations(fact[1]), entities(fact[2]), *fact[3:]) for fact in facts]


def _speller(names: set[str]) -> Callable[[str], str]:
    usual = {name.casefold(): name for name in sorted(names)}
    return lambda name: name if name in names else usual.setdefault(name.casefold(), name)


def _entities(facts: Sequence[Sequence[Any]]) -> Iterable[str]:
    yield from (fact[0] for fact in facts)
    yield from (fact[2] for fact in facts if fact[2].lower() != fact[0].lower())  # not `shop label Shop`


def _relations(facts: Sequence[Sequence[Any]]) -> Iterable[str]:
    return (fact[1] for fact in facts)
