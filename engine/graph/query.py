"""A Prolog goal put to the graph: its answers, and a proof of each on demand."""

import time
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agel.prolog import bridge, embedded
from agel.prolog.text import clean

from .. import proof_text, proofs
from ..errors import AgelError
from ..redact import redact
from .fact import tidy

if TYPE_CHECKING:
    from ..guard import Guard

LONGEST_GOAL = 10_000
SECONDS = 600
SECONDS_BESIDE_DECISIONS = 3  # the worker must be free again within the plugin's deadline

embedded.load(Path(bridge.__file__).with_name("graph_query.pl"))


class Query:
    """With `most`, the search stops early and is one that a worker can afford."""

    def __init__(self, guard: Guard, goal: str, most: int | None = None) -> None:
        self._guard = guard
        self.goal = tidy(clean(goal)).removeprefix("?-").removesuffix(".").strip()
        if not 0 < len(self.goal) <= LONGEST_GOAL:
            raise AgelError(f"A goal must have from 1 to {LONGEST_GOAL:,} characters.")
        seconds = SECONDS_BESIDE_DECISIONS if most else SECONDS
        self._deadline = time.monotonic() + seconds if most else None
        if isinstance(found := self._call("answers", most + 1 if most else "infinite", seconds), str):
            raise AgelError(f"That goal was refused: {redact(found).splitlines()[0]}")
        self.variables, rows, self._names, self.uses_graph = found
        distinct = _in_order(list(dict.fromkeys(map(tuple, rows))))
        self.rows, self.has_more = distinct[:most], bool(most and len(distinct) > most)

    def answer(self, row: tuple[Any, ...]) -> dict[str, Any]:
        return dict(zip(self.variables, row, strict=True))

    def proof(self, row: tuple[Any, ...]) -> str:
        seconds = self._deadline - time.monotonic() if self._deadline else SECONDS
        steps = self._call("answer_proof", list(row), seconds)
        return proof_text.steps([proofs.step_of(step, str) for step in steps])

    def unknown_names(self) -> list[str]:
        """Those in the goal that no fact has, which are usually misspelt."""
        names = dict.fromkeys(map(str, self._names))
        return [name for name in names if not self._guard.graph.triples.mentions(name)]

    def _call(self, predicate: str, *inputs: Any) -> Any:
        with bridge.lock:
            self._guard.refresh()
            looker = self._guard.scene(remote=True).look
            return bridge.call_looking(looker, "graph_query", predicate, self.goal, *inputs)


def _in_order(rows: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    try:
        return sorted(rows, key=itemgetter(0) if rows and len(rows[0]) == 1 else None)  # a third of the time
    except TypeError:  # numbers beside names
        return sorted(rows, key=str)


def described(answer: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {proofs.written(value, str)}" for name, value in answer.items()) or "true"
