"""Join: the clauses made of several tested pieces. What they cover is known without running them."""

from collections.abc import Iterator, Sequence

from . import bits
from .constrain import Standings
from .pieces import Piece
from .solver import Deadline


class Joiner:
    def __init__(self, pieces: Sequence[Piece], standings: Standings, deadline: Deadline) -> None:
        self._pieces, self._standings, self._deadline = pieces, standings, deadline
        excluders = dict.fromkeys(bits.members(standings.negatives), 0)
        for number, piece in enumerate(pieces):
            for negative in bits.members(standings.negatives & ~piece.covered):
                excluders[negative] |= 1 << number
        # Negatives that the same pieces exclude are one problem. The hardest come first.
        problems = {numbers: 1 << negative for negative, numbers in excluders.items()}
        self._problems = sorted(problems.items(), key=lambda problem: problem[0].bit_count())

    def inseparable(self) -> int:
        """The positives that even all the pieces covering them, joined, do not tell from some negative."""
        lost = 0
        for positive in bits.members(self._standings.positives):
            covering = bits.pack(n for n, piece in enumerate(self._pieces) if piece.covered >> positive & 1)
            if not all(covering & excluders for excluders, _ in self._problems):
                lost |= 1 << positive
        return lost

    def joins(self, length: int, max_locals: int) -> Iterator[tuple[tuple[Piece, ...], int]]:
        """Sets of pieces with this many literals in all, and the examples that each set covers."""
        pieces, hopeless = self._pieces, self._standings.hopeless
        fitting = [
            bits.pack(n for n, p in enumerate(pieces) if len(p.body) <= room) for room in range(length + 1)
        ]

        def extend(
            chosen: tuple[Piece, ...], covered: int, allowed: int, room: int, spare_locals: int
        ) -> Iterator[tuple[tuple[Piece, ...], int]]:
            self._deadline.left()
            allowed &= fitting[room]
            for number in bits.few_members(self._options(covered, allowed, room)):
                allowed ^= 1 << number  # the sets that have this piece are all found below
                piece = pieces[number]
                both, left = covered & piece.covered, room - len(piece.body)
                if piece.local_count > spare_locals or hopeless(both, length + 1):
                    continue
                if left:
                    yield from extend((*chosen, piece), both, allowed, left, spare_locals - piece.local_count)
                else:
                    yield (*chosen, piece), both

        everything = self._standings.positives | self._standings.negatives
        return extend((), everything, fitting[length - 1], length, max_locals)

    def _options(self, covered: int, allowed: int, room: int) -> int:
        """Pieces of which any useful extension has one: without noise, those that exclude one negative."""
        if self._standings.noisy:
            return allowed
        options, taken = allowed, 0
        for excluders, negative in self._problems:
            if negative & covered:
                excluders &= allowed
                if not excluders & taken:  # this negative needs a piece of its own
                    room -= 1
                    if room < 0 or not excluders:
                        return 0
                    taken |= excluders
                    options = min(options, excluders, key=int.bit_count)
        return options
