"""Learning from ground facts that are held in Python."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

from agel.prolog import embedded

from .language import Bias, Result, TaskError
from .learn import Learner
from .solver import Deadline
from .space import Space
from .tester import Tester

Row = tuple[str, ...]


class _Silence:
    def searching(self, length: int, tested: int) -> None:
        pass

    def improved(self, result: Result) -> None:
        pass

    def warn(self, message: str) -> None:
        pass


def induce_from_facts(
    bias: Bias,
    facts: Iterable[Row],
    positives: Iterable[Row],
    negatives: Iterable[Row],
    *,
    noisy: bool = False,
    seconds: float,
) -> Result:
    """The best program found in `seconds`. A fact is `(name, *atoms)`; an example is the head's atoms."""
    deadline, space = Deadline(seconds), Space(bias)
    positives, negatives = list(positives), list(negatives)
    examples = [*positives, *negatives]
    for example in examples:
        if len(example) != space.arity:
            raise TaskError(f"the example {example!r} does not fit the head {bias.head.name}/{space.arity}")
    numbers: dict[str, int] = defaultdict(count().__next__)  # Prolog sees a number for each atom
    rows = _rows(space, facts, numbers)
    arities = [len(relation.mode.types) for relation in space.relations]
    with embedded.engine():
        try:
            embedded.call(
                "ilp_tester", "learn_from", arities, rows, [[numbers[a] for a in e] for e in examples]
            )
            tester = Tester(space, len(positives), len(negatives))
            return Learner(tester, noisy=noisy, deadline=deadline, progress=_Silence()).learn()
        finally:
            embedded.call("ilp_tester", "forget")


def _rows(space: Space, facts: Iterable[Row], numbers: dict[str, int]) -> Sequence[list[int]]:
    """`[relation, *arguments]` for each fact that some literal could match."""
    by_name: dict[str, dict[int, dict[Row, list[int]]]] = {}
    for number, (mode, constants) in enumerate(space.relations):
        by_name.setdefault(mode.name, {}).setdefault(len(mode.types), {}).setdefault(constants, []).append(
            number
        )
    return [
        [relation, *[numbers[atom] for atom in fact[1 : 1 + arity]]]
        for fact in facts
        if fact[0] in by_name
        for arity, by_constants in by_name[fact[0]].items()
        if len(fact) > arity
        for relation in by_constants.get(fact[1 + arity :], ())
    ]
