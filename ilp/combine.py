"""Combine: choose among the candidate clauses, quickly during the search and exactly at its end."""

from collections.abc import Iterator, Sequence

from . import bits, solver
from .constrain import Candidate, Standings
from .solver import Deadline

STARTS = 8

Program = list[Candidate]


def good_programs(standings: Standings) -> Iterator[Program]:
    """Local optima, from the best program so far and from the best single clauses."""
    candidates = list(standings.candidates.values())
    singles = sorted(candidates, key=lambda c: c.size + standings.error_cost * standings.errors(c.covered))
    for start in [list(standings.best), *([single] for single in singles[:STARTS])]:
        program = _filled(start, candidates, standings)
        while True:
            swaps = (_filled([c for c in program if c is not out], candidates, standings) for out in program)
            better = next((swap for swap in swaps if standings.cost(swap) < standings.cost(program)), None)
            yield program
            if better is None:
                break
            program = better


def _filled(program: Program, candidates: Sequence[Candidate], standings: Standings) -> Program:
    """Add the clause that lowers the cost most, for as long as one does."""
    weight, positives = standings.error_cost, standings.positives
    while candidates and len(program) != standings.max_clauses:
        covered = bits.union(clause.covered for clause in program)
        costs = [c.size + weight * ((covered | c.covered) ^ positives).bit_count() for c in candidates]
        least = min(costs)
        if least >= weight * standings.errors(covered):
            break
        program = [*program, candidates[costs.index(least)]]
    return program


def best_programs(standings: Standings, deadline: Deadline) -> Iterator[Program]:
    """Ever better programs, of which the last is the best there is."""
    candidates = list(standings.candidates.values())
    smallest = min((candidate.size for candidate in candidates), default=0)
    fewest_errors = standings.errors(bits.union(standings.candidates) & standings.positives)
    if standings.cost(standings.best) <= 2 * smallest + standings.error_cost * fewest_errors:
        return  # only a single clause could cost less, and `good_programs` tries the best of those
    facts = "".join(_facts(candidates, standings, deadline))
    control = solver.ground([solver.source("combine.lp"), facts], "--opt-strategy=usc", "--models=0")
    for model in solver.models(control, deadline):
        yield [candidates[symbol.number] for symbol in sorted(model.symbols(shown=True))]


def _facts(candidates: Sequence[Candidate], standings: Standings, deadline: Deadline) -> Iterator[str]:
    yield f"error_priority({0 if standings.noisy else 1})."
    if standings.max_clauses:
        yield f"max_clauses({standings.max_clauses})."
    yield from (f"size({number},{candidate.size})." for number, candidate in enumerate(candidates))
    groups: dict[tuple[int, ...], int] = {}
    for example in bits.members(bits.union(standings.candidates)):
        deadline.left()
        covering = tuple(n for n, candidate in enumerate(candidates) if candidate.covered >> example & 1)
        groups[covering] = groups.get(covering, 0) | 1 << example
    for group, (covering, examples) in enumerate(groups.items()):
        yield f"positive({group},{(examples & standings.positives).bit_count()})."
        yield f"negative({group},{(examples & standings.negatives).bit_count()})."
        yield from (f"covers({number},{group})." for number in covering)
