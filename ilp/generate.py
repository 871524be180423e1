"""Generate: clingo proposes the pieces that the bias allows and that no failure has ruled out."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing

from clingo import Function, Number, Tuple_, parse_term

from . import bits, solver
from .language import ANY_TYPE
from .solver import Deadline
from .space import Body, Space

# Of clingo's presets, frumpy lists pieces several times faster than the default.
ENUMERATION = ("--models=0", "--project=project", "--configuration=frumpy")


class PieceGenerator:
    def __init__(self, space: Space, deadline: Deadline) -> None:
        self._space, self._deadline = space, deadline
        programs = [solver.source("generate.lp"), "".join(_facts(space)), *_rules(space)]
        self._control = solver.ground(programs, *ENUMERATION)
        self._literals = solver.numbered(self._control, "in_piece")
        self._sizes = solver.numbered(self._control, "piece_size")
        self._shown = {Number(literal): literal for literal in self._literals}
        (self._forward,) = (atom.literal for atom in self._control.symbolic_atoms.by_signature("forward", 0))
        self._seen: set[Body] = set()

    def pieces(self, size: int, *, only_forward: bool) -> Generator[Body]:
        """Each piece of this size that has not been given before."""
        assumptions = [self._sizes[size], self._forward if only_forward else -self._forward]
        with closing(solver.models(self._control, self._deadline, assumptions)) as models:
            for model in models:
                shown = map(self._shown.get, model.symbols(shown=True))
                piece = self._space.canonical(tuple(n for n in shown if n is not None))
                if piece not in self._seen:
                    self._seen.add(piece)
                    yield piece

    def has_longer(self, size: int) -> bool:
        longer = [-literal for n, literal in self._sizes.items() if n <= size]
        with closing(solver.models(self._control, self._deadline, longer)) as models:
            return any(True for _ in models)

    def forbid_specialisations(self, pieces: Iterable[Body]) -> None:
        with self._control.backend() as backend:
            for piece in pieces:
                self._deadline.left()
                for placed in self._space.placements(piece):
                    backend.add_rule([], [self._literals[n] for n in placed])


class Admission:
    """Whether a body is a clause of the bias."""

    def __init__(self, space: Space) -> None:
        self._space = space
        if space.bias.rules:
            self._control = solver.ground(["".join(_facts(space)), *_rules(space)])
            self._literals = solver.numbered(self._control, "in_clause")
            self._lengths = solver.numbered(self._control, "clause_length")

    def admits(self, body: Body) -> bool:
        if self._space.as_clause(body) is None:
            return False
        if not self._space.bias.rules:
            return True
        exactly = [self._lengths[len(body)], *(self._literals[n] for n in body)]
        return bool(self._control.solve(assumptions=exactly).satisfiable)


def _facts(space: Space) -> Iterator[str]:
    """Numbers only: no name or constant of the task becomes source text."""
    yield f"head_variable(0..{space.arity - 1})."
    yield f"most_literals({space.bias.max_body}). most_locals({space.max_locals})."
    yield from (f"next_of_type({v},{v + 1})." for run in space.runs for v in run[:-1])
    roles: dict[tuple[int, int], int] = {}
    for literal, (relation, variables) in enumerate(space.atoms):
        yield from (f"awaits({literal},{v})." for v in bits.members(space.needs[literal]))
        yield from (f"leads({literal},{v})." for v in variables[:1])
        for position, v in enumerate(variables):
            yield f"mentions({literal},{v})."
            if v >= space.arity:
                yield f"role_weight({literal},{v},{roles.setdefault((relation, position), len(roles) + 1)})."


def _rules(space: Space) -> list[str]:
    if not space.bias.rules:
        return []
    return [solver.source("vocabulary.lp"), "".join(_spellings(space)), space.bias.rules]


def _spellings(space: Space) -> Iterator[str]:
    """The names that a bias's own rules know. They come from ASP, so each one is a term."""

    def spell(name: str, variables: Sequence[int]) -> str:
        return f"{Function(name)},{len(variables)},{Tuple_([Number(v) for v in variables])}"

    head = tuple(range(space.arity))
    yield f"spelled_head({spell(space.bias.head.name, head)})."
    for literal, (relation, variables) in enumerate(space.atoms):
        yield f"spelled_literal({literal},{spell(space.relations[relation].mode.name, variables)})."
    for variables in dict.fromkeys([head, *(atom.variables for atom in space.atoms)]):
        arguments = Tuple_([Number(v) for v in variables])
        yield from (f"spelled_argument({arguments},{i},{v})." for i, v in enumerate(variables))
    yield from (f"spelled_type({v},{parse_term(t)})." for v, t in enumerate(space.types) if t != ANY_TYPE)
