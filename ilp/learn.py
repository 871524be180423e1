"""The loop of learning from failures: for each size of clause in turn, generate, test, constrain, combine."""

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from itertools import islice
from typing import Protocol

from . import bits, combine
from .constrain import Candidate, Standings
from .generate import Admission, PieceGenerator
from .join import Joiner
from .language import Clause, Literal, Result
from .pieces import Piece, Pieces
from .solver import Deadline, OutOfTime
from .space import Body
from .tester import Tester

BATCH = 2000  # pieces tested between two looks for a better program
FEW = 100  # until this many pieces are tested, ordering the search costs more than it saves


class Progress(Protocol):
    """Hears how the search goes."""

    def searching(self, length: int, tested: int) -> None: ...

    def improved(self, result: Result) -> None: ...

    def warn(self, message: str) -> None: ...


class Learner:
    def __init__(self, tester: Tester, *, noisy: bool, deadline: Deadline, progress: Progress) -> None:
        self._space = space = tester.space
        self._deadline, self._progress = deadline, progress
        self._standings = Standings(
            tester.positives, tester.negatives, noisy=noisy, max_clauses=space.bias.max_clauses
        )
        self._pieces = Pieces(tester, self._standings, self._skip)
        self._generator = PieceGenerator(space, deadline)
        self._admission = Admission(space)
        self._tested = self._combined = 0
        self._troubles: set[str] = set()

    def learn(self) -> Result:
        with suppress(OutOfTime):
            self._search()
            self._propose(combine.best_programs(self._standings, self._deadline))
            return self._result(optimal=not self._troubles)
        self._propose(islice(combine.good_programs(self._standings), 2))
        return self._result(optimal=False)

    def _search(self) -> None:
        standings, more_pieces = self._standings, True
        for length in range(1, self._space.bias.max_body + 1):
            if self._is_settled(length):
                return
            self._progress.searching(length, self._tested)
            if length > 1:
                if more_pieces:
                    self._generator.forbid_specialisations(self._pieces.failures(length + 1))
                    more_pieces = self._generator.has_longer(length - 1)
                self._join(length, last_pieces=not more_pieces)
            if more_pieces:
                self._explore(length)
            standings.finish_size(length + 1)

    def _is_settled(self, length: int) -> bool:
        """Whether no body this long, or longer, can be of use."""
        return self._standings.hopeless(self._standings.positives, length + 1)

    def _explore(self, length: int) -> None:
        """Forward pieces first: they are few and likely, and a good program rules out many of the others."""
        if self._tested > FEW:
            self._generate_and_test(length, only_forward=True)
            if self._is_settled(length):
                return
            self._generator.forbid_specialisations(self._pieces.failures(length + 1))
        self._generate_and_test(length, only_forward=False)

    def _generate_and_test(self, length: int, *, only_forward: bool) -> None:
        with closing(self._generator.pieces(length, only_forward=only_forward)) as bodies:
            # Sorted, so that of equals the bias's earlier predicate wins.
            while not self._is_settled(length) and (batch := sorted(islice(bodies, BATCH))):
                for body in batch:
                    self._deadline.left()
                    if piece := self._pieces.test(body):
                        self._offer([piece], piece.covered, length)
                self._tested += len(batch)
                self._progress.searching(length, self._tested)
                self._combine()

    def _join(self, length: int, *, last_pieces: bool) -> None:
        joiner = Joiner(self._pieces.joinable(length + 1), self._standings, self._deadline)
        if last_pieces and not self._standings.noisy:
            self._standings.give_up_on(joiner.inseparable())
        for pieces, covered in joiner.joins(length, self._space.max_locals):
            self._offer(pieces, covered, length)
        self._combine()

    def _offer(self, pieces: Sequence[Piece], covered: int, length: int) -> None:
        if self._standings.wants(covered, length + 1):
            body = self._space.conjoin(piece.body for piece in pieces)
            if self._admission.admits(body):
                self._standings.add(Candidate(body, covered, length + 1))

    def _combine(self) -> None:
        if self._combined != len(self._standings.candidates):
            self._combined = len(self._standings.candidates)
            for program in combine.good_programs(self._standings):
                self._propose([program])
                self._deadline.left()

    def _propose(self, programs: Iterable[Sequence[Candidate]]) -> None:
        for program in programs:
            if self._standings.propose(program):
                self._progress.improved(self._result(optimal=False))

    def _skip(self, body: Body, reason: str) -> None:
        if reason not in self._troubles:
            self._troubles.add(reason)
            modes = (self._space.relations[self._space.atoms[n].relation].mode for n in body)
            names = ", ".join(f"{mode.name}/{len(mode.types)}" for mode in modes)
            self._progress.warn(f"skipping a body that {reason}, and any like it: {names}")

    def _result(self, *, optimal: bool) -> Result:
        space, positives = self._space, self._standings.positives
        head = Literal(space.bias.head.name, tuple(range(space.arity)))
        best = sorted(self._standings.best, key=lambda clause: (clause.size, clause.body))
        covered = bits.union(clause.covered for clause in best)
        return Result(
            [
                Clause(head, space.spelled(c.body), frozenset(bits.members(c.covered & positives)))
                for c in best
            ],
            optimal,
            false_negatives=(positives & ~covered).bit_count(),
            false_positives=(covered & ~positives).bit_count(),
        )
