"""From a failure to a clause: contrast it with the nearest successes, then induce within that focus."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from agel.ilp import Bias, Clause, Mode, induce_from_facts, minimal_contrasts

from .episodes import Episode, Factor
from .focus import Focus, widest_first

Literal = list[str]  # a name, what it is about (`call`, `subject` or `both`), and constants
Successes = Callable[[Iterable[Factor], int], list[Episode]]  # the latest few that have these factors

SECONDS = 2.0
_RECENT_SUCCESSES = 60
_MOST_FOCUSES = 8
_MOST_COUNTEREXAMPLES = 6
_MOST_EXAMPLES = 20
_MOST_SHOWN = 5
_FAILURES_TO_OUTWEIGH_THE_PAST = 3
_ABOUT_THE_CALL = ("in_project",)


class Draft(NamedTuple):
    body: list[Literal]
    evidence: list[Episode]
    derivation: dict[str, Any]


def generalise(failure: Episode, peers: list[Episode], successes: Successes) -> Draft | None:
    """The widest lesson that the evidence bears out. None if the same call has succeeded since."""
    *wider, own = widest_first(failure, peers)
    recent = successes([], _RECENT_SUCCESSES)
    for focus in [*wider[:_MOST_FOCUSES], own]:
        if _stands(focus, successes, is_own=focus is own) and (draft := _induce(focus, recent, successes)):
            covered = [peer for peer in peers if peer.has(factors_of(draft.body))]
            return draft._replace(evidence=[failure, *covered])
    return None


def factors_of(body: list[Literal]) -> list[Factor]:
    return [
        (name, *constants) for name, about, *constants in body if name not in _NOT_FACTORS and about != "both"
    ]


_NOT_FACTORS = ("machine", "unless_after")


def _stands(focus: Focus, successes: Successes, *, is_own: bool) -> bool:
    """A success that is just like these failures refutes them, unless the world has changed since."""
    alike = successes(focus.shared, 1)
    if not alike:
        return True
    if is_own:
        return alike[0].at <= focus.evidence[0].at
    began = min(failure.at for failure in focus.evidence)
    return alike[0].at < began and len(focus.evidence) >= _FAILURES_TO_OUTWEIGH_THE_PAST


def _induce(focus: Focus, recent: list[Episode], successes: Successes) -> Draft | None:
    nearest = [success for success in recent if not success.has(focus.shared)]
    for _ in range(_MOST_COUNTEREXAMPLES):
        nearest = _nearest(focus, nearest)
        contrasts = minimal_contrasts(focus.shared, [frozenset(success.roles) for success in nearest])
        if not (body := _smallest_clause(focus, nearest, contrasts)):
            return None
        covered = [success for success in successes(factors_of(body), 20) if not success.has(focus.shared)]
        if not covered:
            return Draft(body, focus.evidence, _derivation(focus, nearest, contrasts))
        nearest += covered
    return None


def _nearest(focus: Focus, successes: list[Episode]) -> list[Episode]:
    """Those whose overlap with the failures no other success contains, closest first."""
    by_overlap = {focus.shared.intersection(success.roles): success for success in reversed(successes)}
    closest = [overlap for overlap in by_overlap if not any(overlap < other for other in by_overlap)]
    return [by_overlap[overlap] for overlap in sorted(closest, key=len, reverse=True)]


def _smallest_clause(
    focus: Focus, nearest: list[Episode], contrasts: list[frozenset[Factor]]
) -> list[Literal]:
    link = focus.evidence[0].link
    vocabulary = list(dict.fromkeys([*focus.kept, *sorted(frozenset().union(*contrasts))]))
    positives = [set(failure.roles) for failure in focus.evidence[:_MOST_EXAMPLES]]
    # What was never tried is assumed to work: the failures, each time without a factor that must be kept.
    negatives = [set(success.roles) for success in nearest] + [
        set(focus.shared) - {factor} for factor in focus.kept
    ]
    facts: list[tuple[str, ...]] = []
    for number, factors in enumerate(positives + negatives):
        names = {"call": f"call{number}", "subject": f"subject{number}"}
        facts.append((link, names["call"], names["subject"]))
        facts += [
            (name, names[_about(name)], *constants) for name, *constants in factors.intersection(vocabulary)
        ]
    examples = [(f"call{number}",) for number in range(len(positives) + len(negatives))]
    bias = _bias(link, vocabulary)
    result = induce_from_facts(
        bias, facts, examples[: len(positives)], examples[len(positives) :], seconds=SECONDS
    )
    clause = next((clause for clause in result.program if 0 in clause.covers), None)
    return _body(clause, link, vocabulary) if clause else []


def _bias(link: str, vocabulary: list[Factor]) -> Bias:
    constants: dict[str, list[tuple[str, ...]]] = {}
    for name, *values in vocabulary:
        constants.setdefault(name, []).append(tuple(values))
    modes = [Mode(name, (_about(name),), tuple(choices)) for name, choices in constants.items()]
    return Bias(Mode("fails", ("call",)), [Mode(link, ("call", "subject")), *modes], 2, len(vocabulary) + 1)


def _about(predicate: str) -> str:
    return "call" if predicate in _ABOUT_THE_CALL else "subject"


def _body(clause: Clause, link: str, vocabulary: list[Factor]) -> list[Literal]:
    chosen = {(literal.name, *literal.constants) for literal in clause.body}
    return [
        [link, "both"],
        *([factor[0], _about(factor[0]), *factor[1:]] for factor in vocabulary if factor in chosen),
    ]


def _derivation(focus: Focus, nearest: list[Episode], contrasts: list[frozenset[Factor]]) -> dict[str, Any]:
    return {
        "failures": [[failure.subject, failure.error] for failure in focus.evidence[:_MOST_SHOWN]],
        "successes": [success.subject for success in nearest[:_MOST_SHOWN]],
        "contrasts": [sorted(contrast) for contrast in contrasts[:_MOST_SHOWN] if contrast],
        "kept": focus.kept,
    }
