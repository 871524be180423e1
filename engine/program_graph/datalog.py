"""The recursive questions about a graph, in pyDatalog. It `eval`s its text, so it only ever sees numbers."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from pyDatalog import Logic, pyDatalog  # type: ignore[import-untyped]

Pair = tuple[int, int]

_CLOSURE = """
reached(X) <= start(X)
reached(Y) <= reached(X) & leads(X, Y)
"""

_LOOPS = """
below(X, Y) <= leads(X, Y)
below(X, Z) <= below(X, Y) & leads(Y, Z)
above(X, Y) <= leads(Y, X)
above(X, Z) <= above(X, Y) & leads(Z, Y)
"""

# One round at a time: given this as a recursion with two `holds` in a body, pyDatalog may never finish.
_CONSEQUENCES = """
follows(Round, X) <= found(Round, Y) & either(X, Y)
follows(Round, X) <= found(Round, Y) & both(X, Y, Z) & found(Earlier, Z)
follows(Round, X) <= found(Round, Z) & both(X, Y, Z) & found(Earlier, Y)
"""


def closure(links: Iterable[Pair], starts: Iterable[int]) -> set[int]:
    """The starts, and all that the links lead to from them."""
    _load(_CLOSURE, leads=(2, links), start=(1, zip(starts)))
    return _answers("reached(X)")


def loops(links: Collection[Pair]) -> list[set[int]]:
    """Each largest set of nodes that all lead to one another."""
    suspects = _tangled(links) & _tangled([(end, start) for start, end in links])
    _load(_LOOPS, leads=(2, (link for link in links if suspects.issuperset(link))))
    found = []
    while suspects:
        node = suspects.pop()
        if node in (below := _answers(f"below({node:d}, Y)")):
            found.append(below & _answers(f"above({node:d}, Y)"))
            suspects -= found[-1]
    return found


def satisfiable(
    given: Iterable[int], either: Iterable[Pair], both: Iterable[tuple[int, int, int]]
) -> set[int]:
    """A node holds if it is given, if one of its alternatives holds, or if both of its parts do."""
    _load(_CONSEQUENCES, found=(2, ()), either=(2, either), both=(3, both))
    holding: set[int] = set()
    fresh, turn = set(given), 0
    while fresh:
        holding |= fresh
        for node in fresh:
            pyDatalog.assert_fact("found", turn, int(node))
        fresh, turn = _answers(f"follows({turn:d}, X)") - holding, turn + 1
    return holding


def _tangled(links: Iterable[Pair]) -> set[int]:
    """The nodes that lead into a loop. Asking pyDatalog about every other one would take quadratic time."""
    following = defaultdict(list)
    for start, end in links:
        following[start].append(end)
    sorter, left = TopologicalSorter(following), set(following)
    with suppress(CycleError):
        sorter.prepare()
    while ready := sorter.get_ready():
        sorter.done(*ready)
        left.difference_update(ready)
    return left


def _load(program: str, **relations: tuple[int, Iterable[tuple[int, ...]]]) -> None:
    """In place of whatever this thread had loaded. Each relation comes with its arity."""
    Logic()
    pyDatalog.load(program)
    for name, (arity, rows) in relations.items():
        for row in {(-1,) * arity, *rows}:  # pyDatalog takes a relation with no rows for a mistake
            pyDatalog.assert_fact(name, *map(int, row))


def _answers(query: str) -> set[int]:
    answer = pyDatalog.ask(query)
    return {number for (number,) in (answer.answers if answer else ()) if number >= 0}
