"""What the evaluator knows of a value.

Strings (which may hold gaps), numbers, lists and dicts stand for themselves. Tuples and sets are lists.
"""

import ast
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from math import prod
from typing import Any

from ..acts import TooComplex
from ..unknown import unknown

Value = Any
Origin = tuple[str, str]  # Where data came from, such as ("file", path) or ("download", url).

# The folder in which the code starts. It looks absolute, so that it keeps its meaning after `os.chdir`.
START = "/\ue000"
MAX_TEXT = 4_000_000
_MAX_CHOICES = 16
_MAX_ORIGINS = 32
_MAX_SEARCHED = 200


@dataclass(frozen=True, slots=True)
class Unknown:
    """A value that only running would tell. Its text has at least one gap."""

    text: str
    origins: tuple[Origin, ...] = ()


@dataclass(frozen=True, slots=True)
class Imported:
    """A module, something in a module, or a builtin."""

    name: str


@dataclass(frozen=True, slots=True)
class Path:
    text: str


@dataclass(eq=False, slots=True)
class File:
    """An open file."""

    path: str


@dataclass(eq=False, slots=True)
class Either:
    """One of several values, depending on which way the code went."""

    choices: list[Value]


@dataclass(eq=False, slots=True)
class Instance:
    """A class of the code's own, and all of its instances at once."""

    attributes: dict[str, Value]


@dataclass(eq=False, slots=True)
class Function:
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    scope: Scope
    defaults: dict[str, Value]
    bound: list[Value] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Method:
    """A library's method, with the value that it was taken from."""

    receiver: Value
    name: str


class Listing(list[Value]):
    """Any number of files, for which glob patterns stand."""


@dataclass(slots=True)
class Call:
    """A call into a library. A method is named like `Path.unlink`, and its receiver comes first."""

    name: str
    args: list[Value]
    keywords: dict[str, Value]

    def argument(self, position: int, *names: str, default: Value = None) -> Value:
        if position < len(self.args):
            return self.args[position]
        return next((self.keywords[name] for name in names if name in self.keywords), default)

    def text(self, position: int, *names: str, default: str = unknown("argument")) -> str:
        return text_of(self.argument(position, *names, default=default))

    def result(self) -> Unknown:
        """An unknown result, which may carry whatever went in."""
        return Unknown(
            unknown(self.name.rpartition(".")[2]), origins_of([*self.args, *self.keywords.values()])
        )


class Scope:
    """Variables. Each branch being followed has its own layer, so that branches can be merged."""

    def __init__(self, parent: Scope | None = None) -> None:
        self.parent = parent
        self.layers: list[dict[str, Value]] = [{}]
        self.shared: set[str] = set()  # Declared global or nonlocal.

    def get(self, name: str, default: Value = None) -> Value:
        for layer in reversed(self.layers):
            if name in layer:
                return layer[name]
        return self.parent.get(name, default) if self.parent else default

    def set(self, name: str, value: Value) -> None:
        if self.parent and name in self.shared:
            self.parent.set(name, value)
        else:
            self.layers[-1][name] = value

    def merge(self, branches: list[dict[str, Value]]) -> None:
        for name in {name for branch in branches for name in branch}:
            before = self.get(name)
            self.set(name, either(branch.get(name, before) for branch in branches))


def text_of(value: Value) -> str:
    """The value as `str` would give it."""
    match value:
        case str():
            return value
        case Path(text) | Unknown(text):
            return text
        case int() if abs(value) < 2**64:
            return str(value)
        case Imported(name):
            return unknown(name)
    return unknown("value")


def items_of(value: Value) -> list[Value]:
    """What a loop over the value would see."""
    match value:
        case list() | dict():
            return list(value)
        case Either(choices):
            return [item for choice in choices for item in items_of(choice)]
    return [Unknown(unknown("item"), origins_of([value]))]


def origins_of(values: Iterable[Value]) -> tuple[Origin, ...]:
    found: list[Origin] = []
    pending = list(islice(values, _MAX_SEARCHED))
    for value in pending:
        room = _MAX_SEARCHED - len(pending)
        match value:
            case Unknown(_, origins):
                found += origins
            case File(path):
                found.append(("file", path))
            case Imported("os.environ"):
                found.append(("environment", ""))
            case list() as inner:
                pending += inner[:room]
            case Either(choices):
                pending += choices[:room]
            case dict():
                pending += islice(value.values(), room)
    return tuple(dict.fromkeys(found))[-_MAX_ORIGINS:] if found else ()


def made_from(text: str, parts: Iterable[Value]) -> str | Unknown:
    """Text that was built from the parts, and so carries their origins."""
    check_size(len(text))
    origins = origins_of(parts)
    return Unknown(text, origins) if origins else text


def check_size(size: int) -> None:
    if size > MAX_TEXT:
        raise TooComplex(f"the Python code builds a value of more than {MAX_TEXT:,} characters")


def either(values: Iterable[Value]) -> Value:
    """Any one of the values. None is left out, since nothing acts on it."""
    distinct = {
        _identity(choice): choice for value in values for choice in choices_of(value) if choice is not None
    }
    choices = list(distinct.values())
    if len(choices) > _MAX_CHOICES:
        return Unknown(unknown("many"), origins_of(choices))
    return Either(choices) if len(choices) > 1 else next(iter(choices), None)


def choices_of(value: Value) -> list[Value]:
    return value.choices if isinstance(value, Either) else [value]


def _identity(value: Value) -> object:
    """A hashable key, equal for values that are the same."""
    return (id(value),) if isinstance(value, list | dict | slice) else value


def for_each_choice(compute: Callable[[list[Value]], Value], values: Sequence[Value]) -> Value:
    """The result of computing with every combination of the values' choices."""
    if not any(isinstance(value, Either) for value in values):
        return compute(list(values))
    choices = [choices_of(value) for value in values]
    if prod(map(len, choices)) > _MAX_CHOICES:
        choices = [
            some if len(some) == 1 else [Unknown(unknown("many"), origins_of(some))] for some in choices
        ]
    return either([compute(list(chosen)) for chosen in product(*choices)])
