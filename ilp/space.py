"""The literals that a bias allows, numbered, and the bodies that are made of them.

The head's variables are 0, 1, ...; after them, each type has its own run of *local* variables. A *piece* is
a body that local variables hold together. The pieces of a clause share only the head's variables, so the
clause covers just the examples that all of them cover.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, permutations, product
from typing import NamedTuple

from . import bits
from .language import ANY_TYPE, Bias, Literal, Mode

Body = tuple[int, ...]  # numbers of literals, ascending
Renaming = dict[int, int]  # from literal to literal


class Relation(NamedTuple):
    mode: Mode
    constants: tuple[str, ...]


class Atom(NamedTuple):
    relation: int
    variables: tuple[int, ...]


def relations(bias: Bias) -> list[Relation]:
    every = (Relation(mode, constants) for mode in bias.body for constants in mode.constants or [()])
    return list(dict.fromkeys(every))


class Space:
    def __init__(self, bias: Bias) -> None:
        self.bias = bias
        self.relations = relations(bias)
        self.arity = len(bias.head.types)
        self.head = (1 << self.arity) - 1
        self.max_locals = bias.max_vars - self.arity
        kinds = dict.fromkeys(kind for mode in bias.body for kind in mode.types)
        self.types = [*bias.head.types, *(kind for kind in kinds for _ in range(self.max_locals))]
        self.runs = [
            range(start, start + self.max_locals)
            for start in range(self.arity, len(self.types), self.max_locals or 1)
        ]
        self.atoms = list(self._atoms())
        self.uses = [bits.pack(atom.variables) for atom in self.atoms]
        self.needs = [bits.pack(self._inputs(atom)) for atom in self.atoms]
        self._numbers = {atom: number for number, atom in enumerate(self.atoms)}
        self._renamings: dict[tuple[int, int], list[Renaming]] = {}

    def _atoms(self) -> Iterator[Atom]:
        for number, (mode, _) in enumerate(self.relations):
            fitting = [
                [v for v, kind in enumerate(self.types) if kind == wanted or ANY_TYPE in (kind, wanted)]
                for wanted in mode.types
            ]
            for variables in product(*fitting):
                if len(set(variables)) == len(variables) and self._room(variables) <= self.max_locals:
                    yield Atom(number, variables)

    def _inputs(self, atom: Atom) -> list[int]:
        return [atom.variables[position] for position in self.relations[atom.relation].mode.inputs or ()]

    def _room(self, variables: Sequence[int]) -> int:
        """How many local variables a body has, at least, if it has these: each run is used from its start."""
        return sum(max((v - run.start + 1 for v in variables if v in run), default=0) for run in self.runs)

    def variables(self, body: Iterable[int]) -> int:
        used = 0
        for literal in body:
            used |= self.uses[literal]
        return used

    def local_variables(self, body: Iterable[int]) -> int:
        return self.variables(body) & ~self.head

    def pieces(self, body: Iterable[int]) -> list[Body]:
        groups: list[tuple[int, Body]] = []
        for literal in body:
            shared = self.uses[literal] & ~self.head
            held, joined, apart = shared, (literal,), []
            for group in groups:
                if group[0] & shared:
                    held, joined = held | group[0], group[1] + joined  # type: ignore[assignment]
                else:
                    apart.append(group)
            groups = [*apart, (held, joined)]
        return [tuple(sorted(literals)) for _, literals in groups]

    def canonical(self, body: Body) -> Body:
        """The same for all bodies that differ only in the names of local variables."""
        used = self.local_variables(body)
        return tuple(min([sorted([to[n] for n in body]) for to in self._renamed(used, used.bit_count())]))

    def placements(self, body: Body) -> set[Body]:
        """Every way in which a body can be part of a longer one."""
        renamings = self._renamed(self.local_variables(body), self.max_locals)
        return {tuple(sorted([to[n] for n in body])) for to in renamings}

    def _renamed(self, used: int, room: int) -> list[Renaming]:
        if (used, room) not in self._renamings:
            old = bits.members(used)
            within = [n for n, uses in enumerate(self.uses) if not uses & ~used & ~self.head]
            choices = product(*(permutations(run, sum(v in run for v in old)) for run in self.runs))
            self._renamings[used, room] = [
                self._rename(within, dict(zip(old, new, strict=True)))
                for new in (list(chain(*choice)) for choice in choices)
                if self._room(new) <= room
            ]
        return self._renamings[used, room]

    def _rename(self, literals: Iterable[int], names: dict[int, int]) -> Renaming:
        return {
            n: self._numbers[self.atoms[n]._replace(variables=tuple(names.get(v, v) for v in variables))]
            for n in literals
            for variables in [self.atoms[n].variables]
        }

    def conjoin(self, pieces: Iterable[Body]) -> Body:
        """One body, in which each piece has local variables of its own."""
        unused = [iter(run) for run in self.runs]
        body: list[int] = []
        for piece in pieces:
            old = bits.members(self.local_variables(piece))
            body += self._rename(
                piece, {v: next(unused[(v - self.arity) // self.max_locals]) for v in old}
            ).values()
        return tuple(sorted(body))

    def ordered(self, body: Iterable[int], bound: int) -> list[int] | None:
        """Tests before searches, and inputs bound before use. None if the directions allow no order."""
        waiting, order = list(body), []
        while waiting:
            ready = [
                (not self.uses[n] & bound, (self.uses[n] & ~bound).bit_count(), n)
                for n in waiting
                if not self.needs[n] & ~bound
            ]
            if not ready:
                return None
            literal = min(ready)[-1]
            waiting.remove(literal)
            order.append(literal)
            bound |= self.uses[literal]
        return order

    def as_clause(self, body: Body) -> list[int] | None:
        """The body in running order, if it has the variables that the head needs and obeys the directions."""
        if self.bias.datalog and self.head & ~self.variables(body):
            return None
        inputs = self.bias.head.inputs
        return self.ordered(body, self.head if inputs is None else bits.pack(inputs))

    def spelled(self, body: Body) -> tuple[Literal, ...]:
        """A clause's body for people, with variables numbered as they appear."""
        names = {v: v for v in range(self.arity)}
        literals = []
        for number in self.as_clause(body) or ():
            relation, variables = self.atoms[number]
            mode, constants = self.relations[relation]
            renamed = tuple(names.setdefault(v, len(names)) for v in variables)
            literals.append(Literal(mode.name, renamed, constants))
        return tuple(literals)
