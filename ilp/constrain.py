"""Constrain: what the tests so far say about the clauses that are yet to be tried.

A longer body covers no more than a shorter one inside it. So once a body is `hopeless`, so is every
specialisation of it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from . import bits
from .space import Body

NEVER = 1 << 20  # without noise, an error costs more than any program's size
RIVALS = 24  # with noise, clauses abound, and only the best are compared with each new one


class Candidate(NamedTuple):
    body: Body
    covered: int
    size: int  # in literals, with the head


class Standings:
    """The clauses worth combining, and the best program so far."""

    def __init__(self, positives: int, negatives: int, *, noisy: bool, max_clauses: int | None) -> None:
        self.positives, self.negatives = positives, negatives
        self.noisy, self.max_clauses = noisy, max_clauses
        self.error_cost = 1 if noisy else NEVER
        self.candidates: dict[int, Candidate] = {}  # by what they cover
        self.best: Sequence[Candidate] = ()
        self.wanted = positives  # less those that no clause can cover
        self._known_size = 1  # every useful clause up to this size is a candidate
        self._rivals: list[Candidate] = []
        self._required: dict[int, list[int]] = {}
        self._verdicts: dict[tuple[int, int], bool] = {}

    def errors(self, covered: int) -> int:
        return (covered ^ self.positives).bit_count()

    def cost(self, program: Sequence[Candidate]) -> int:
        """The description length: the program's literals, and the examples that it gets wrong."""
        covered = bits.union(clause.covered for clause in program)
        return sum(clause.size for clause in program) + self.error_cost * self.errors(covered)

    def wants(self, covered: int, size: int) -> bool:
        """Whether a clause like this one could be part of a better program."""
        wrong = (covered & self.negatives).bit_count()
        if wrong and (not self.noisy or (covered & self.positives).bit_count() <= size + wrong):
            return False
        if covered in self.candidates or self.hopeless(covered, size):
            return False
        return not (wrong and self._replaceable(covered, size))

    def add(self, candidate: Candidate) -> None:
        self.candidates[candidate.covered] = candidate
        self._rivals.append(candidate)
        self._rivals.sort(key=lambda rival: self.errors(rival.covered) + rival.size)
        if self.noisy:
            del self._rivals[RIVALS:]
        if candidate in self._rivals:
            self._verdicts.clear()

    def propose(self, program: Sequence[Candidate]) -> bool:
        better = self.cost(program) < self.cost(self.best)
        if better:
            self.best = program
            self._reconsider()
        return better

    def finish_size(self, size: int) -> None:
        self._known_size = size
        self._reconsider()

    def give_up_on(self, positives: int) -> None:
        self.wanted &= ~positives | bits.union(self.candidates)
        self._reconsider()

    def _reconsider(self) -> None:
        self._required.clear()
        self._verdicts.clear()

    def hopeless(self, covered: int, size: int) -> bool:
        """Whether no better program needs a clause of at least this size that covers at most this."""
        key = (covered & self.wanted, size)
        verdict = self._verdicts.get(key)
        if verdict is None:
            verdict = self._verdicts[key] = self._too_narrow(*key) or self._replaceable(*key)
        return verdict

    def _too_narrow(self, covered: int, size: int) -> bool:
        if self.error_cost * covered.bit_count() <= size:
            return True
        if self.max_clauses == 1:
            return size + self.error_cost * self.errors(covered) >= self.cost(self.best)
        if size not in self._required:
            self._required[size] = self._left_to_cover(size)
        return all(required & ~covered for required in self._required[size])

    def _left_to_cover(self, size: int) -> list[int]:
        """What the rest of a better program may leave to a clause of this size: one of these sets."""
        spare = self.cost(self.best) - self.error_cost * self.errors(self.wanted) - size - 1
        if spare < 0:
            return []
        if self.noisy or spare > self._known_size:
            return [0]
        fitting = [clause for clause in self.candidates.values() if clause.size <= spare]
        if fitting and spare < 2 * min(clause.size for clause in fitting):  # the rest is one clause
            return [self.wanted & ~clause.covered for clause in fitting]
        return [self.wanted & ~bits.union(clause.covered for clause in fitting)]

    def _replaceable(self, covered: int, size: int) -> bool:
        """Whether a known clause would do as well in any program."""
        if not self.noisy:
            return any(not covered & ~rival.covered and rival.size <= size for rival in self._rivals)
        right = covered ^ self.negatives
        return any(
            rival.size + (right & (rival.covered ^ self.positives)).bit_count() <= size
            for rival in self._rivals
        )
