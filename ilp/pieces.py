"""The pieces tested so far, and the failures among them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from .constrain import Standings
from .space import Body, Space
from .tester import Endless, Raised, Tester


class Piece(NamedTuple):
    body: Body
    covered: int
    head_variables: int
    local_count: int


class Pieces:
    def __init__(self, tester: Tester, standings: Standings, on_trouble: Callable[[Body, str], None]) -> None:
        self._space: Space = tester.space
        self._tester, self._standings, self._on_trouble = tester, standings, on_trouble
        self._covers: dict[Body, int] = {}  # at most; a part is entered under each of its spellings
        self._open: dict[Body, int] = {}  # those with specialisations that may be of use
        self._failed: list[Body] = []
        self._ruled_out: set[Body] = set()
        self._has_raised = False
        self._distinct: dict[tuple[int, int, int], Piece] = {}

    def test(self, body: Body) -> Piece | None:
        """The piece, unless it fails, or an earlier one does the same."""
        shorter = {literal: self._bound(_without(body, literal)) for literal in body}
        bound = self._bound(())
        for covered in shorter.values():
            bound &= covered
        if self._standings.hopeless(bound, len(body) + 1):
            self._fail(body, bound)
            return None
        if self._has_raised:  # the clause will be run on every example, and must raise on none
            bound = self._bound(())
        try:
            covered = self._tester.covered(body, bound & self._tester.positives)
            if self._standings.hopeless(covered, len(body) + 1):
                self._fail(body, covered)
                return None
            covered |= self._tester.covered(body, bound & self._tester.negatives)
        except Endless:
            self._on_trouble(body, "does not end")
            self._fail(body, 0)
            return None
        except Raised as error:  # one more literal may guard the call, so this prunes nothing
            self._has_raised = True
            self._on_trouble(body, f"raises {error}")
            return None
        if self._is_redundant(body, covered, [n for n in body if shorter[n] == covered]):
            self._fail(body, covered)
            return None
        self._covers[body] = self._open[body] = covered
        used = self._space.variables(body)
        piece = Piece(body, covered, used & self._space.head, (used & ~self._space.head).bit_count())
        return piece if self._distinct.setdefault(piece[1:], piece) is piece else None

    def _fail(self, body: Body, covered: int) -> None:
        self._covers[body] = covered
        self._failed.append(body)

    def _bound(self, body: Body) -> int:
        """The examples that a body may cover, going by those of its pieces that are known."""
        covered = self._tester.positives | self._tester.negatives
        for part in self._space.pieces(body):
            if part not in self._covers:
                self._covers[part] = self._covers.get(self._space.canonical(part), -1)
            covered &= self._covers[part]
        return covered

    def _is_redundant(self, body: Body, covered: int, idle: list[int]) -> bool:
        """Whether this piece, and each specialisation of it, means the same with a literal fewer."""
        for literal in idle:
            rest = _without(body, literal)
            binds_nothing = self._space.variables(rest) == self._space.variables(body)
            if binds_nothing and self._tester.implies(rest, literal, covered):
                return True
        return bool(idle) and self._tester.repeats_itself(body, covered)

    def failures(self, size: int) -> Iterator[Body]:
        """The pieces, new since the last time, that no useful clause of this size or more contains."""
        hopeless = self._standings.hopeless
        closed = [body for body, covered in self._open.items() if hopeless(covered, size)]
        for body in closed:
            del self._open[body]
        failed, self._failed = [*closed, *self._failed], []
        self._ruled_out.update(failed)
        for body in failed:  # ruling out a part rules out the whole
            if not any(self._space.canonical(_without(body, n)) in self._ruled_out for n in body):
                yield body

    def joinable(self, size: int) -> list[Piece]:
        return [
            piece for piece in self._distinct.values() if not self._standings.hopeless(piece.covered, size)
        ]


def _without(body: Body, literal: int) -> Body:
    return tuple([n for n in body if n != literal])
