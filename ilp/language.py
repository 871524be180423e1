"""What the learner is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass

ANY_TYPE = ""


class TaskError(ValueError):
    """A task that cannot be learned as it is written. The message names the cause."""


@dataclass(frozen=True)
class Mode:
    """A predicate whose first arguments are typed variables, and whose others are one of `constants`."""

    name: str
    types: tuple[str, ...]
    constants: tuple[tuple[str, ...], ...] = ()
    inputs: tuple[int, ...] | None = None  # the positions bound before a call, if directions are declared


@dataclass(frozen=True)
class Bias:
    """The clauses that may be learned."""

    head: Mode
    body: Sequence[Mode]
    max_vars: int = 6
    max_body: int = 10
    max_clauses: int | None = None
    rules: str = ""  # ASP that constrains a clause, in the words of vocabulary.lp
    datalog: bool = True  # the body must have every variable of the head

    def __post_init__(self) -> None:
        name, arity = self.head.name, len(self.head.types)
        if not arity or self.head.constants:
            raise TaskError(f"the head {name} must have arguments, all of them variables")
        if arity > self.max_vars:
            raise TaskError(f"the head {name}/{arity} has more arguments than max_vars, {self.max_vars}")
        if self.max_body < 1 or (self.max_clauses is not None and self.max_clauses < 1):
            raise TaskError("max_body and max_clauses must be at least 1")


@dataclass(frozen=True)
class Literal:
    name: str
    variables: tuple[int, ...]  # the head's are 0, 1, ...
    constants: tuple[str, ...] = ()


@dataclass(frozen=True)
class Clause:
    head: Literal
    body: tuple[Literal, ...]  # in an order that runs well from left to right
    covers: frozenset[int]  # indexes of positive examples


@dataclass(frozen=True)
class Result:
    program: list[Clause]
    optimal: bool  # the search ended by itself, and no better program is within the bias
    false_negatives: int
    false_positives: int

    @property
    def size(self) -> int:
        return sum(1 + len(clause.body) for clause in self.program)
