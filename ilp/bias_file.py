"""Reading Popper's bias.pl, which is an ASP program."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import clingo
from clingo import Symbol, SymbolType

from . import solver
from .language import ANY_TYPE, Bias, Mode, TaskError

UNSUPPORTED = {"enable_recursion": "recursion", "enable_pi": "predicate invention"}
LIMITS = ("max_vars", "max_body", "max_clauses")
UNDERSTOOD = {"head_pred", "body_pred", "type", "direction", "non_datalog", "bad_body", *LIMITS}
STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|%\*.*?\*%|%[^\n]*', re.DOTALL)


def read_bias(file: Path, warn: Callable[[str], None]) -> Bias:
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise TaskError(f"{file} is not UTF-8 text; save it as UTF-8") from None
    text = STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    declared = _Declarations(file, text, warn)
    for switch, feature in UNSUPPORTED.items():
        if declared.facts(switch, 0):
            raise declared.fault(f"{feature} is not supported; remove {switch}", switch)
    heads, body = declared.modes("head_pred"), declared.modes("body_pred")
    if len(heads) != 1:
        raise declared.fault(f"expected one head_pred(Name, Arity), found {len(heads)}", "head_pred")
    head = heads[0]
    if not body:
        raise declared.fault("expected at least one body_pred(Name, Arity)", "body_pred")
    if any((mode.name, len(mode.types)) == (head.name, len(head.types)) for mode in body):
        raise declared.fault(
            f"recursion is not supported; remove {head.name} from the body", f"body_pred({head.name},"
        )
    limits = {name: declared.number(value, name) for name in LIMITS for (value,) in declared.facts(name, 1)}
    for name in declared.unused():
        warn(str(declared.fault(f"{name} is not a known directive, and is ignored", name)))
    rules = text if re.search(r":-|\bbad_body\b", text) else ""
    try:
        return Bias(head, body, **limits, rules=rules, datalog=not declared.facts("non_datalog", 0))
    except TaskError as error:
        raise TaskError(f"{file}: {error}") from None


class _Declarations:
    def __init__(self, file: Path, text: str, warn: Callable[[str], None]) -> None:
        self._file, self._text = file, text
        if foreign := re.search(r"[^\s!-~]|[^\0-~]", text):  # clingo would quote half of it, and abort
            raise self.fault(f"expected ASCII outside comments, found {foreign[0]!r}", foreign[0])
        messages: list[tuple[clingo.MessageCode, str]] = []
        self._control = clingo.Control(logger=lambda code, message: messages.append((code, message)))
        try:
            self._control.add(text)
            self._control.ground([("base", [])])
        except RuntimeError as error:
            errors = [message for code, message in messages if code == clingo.MessageCode.RuntimeError]
            raise TaskError(self._located(errors[0] if errors else str(error))) from None
        known = set(re.findall(r"^(\w+)\(", solver.source("vocabulary.lp"), re.MULTILINE))
        for code, message in messages:
            if code == clingo.MessageCode.AtomUndefined and message.split()[-1].split("(")[0] not in known:
                warn(self._located(message))

    def _located(self, message: str) -> str:
        return re.sub(
            r"<block>:(\d+):[\d:-]+ \w+:", lambda at: f"{self._file}:{at[1]}:", " ".join(message.split())
        )

    def fault(self, message: str, near: str) -> TaskError:
        lines = self._text.replace(" ", "").split("\n")
        where = next((f":{number}" for number, line in enumerate(lines, 1) if near in line), "")
        return TaskError(f"{self._file}{where}: {message}")

    def unused(self) -> list[str]:
        """What is declared, but means nothing to the learner or to the file's own rules."""
        in_rules = re.findall(r":-(?:\.\.|[^.])*", self._text)
        read = UNDERSTOOD.union(re.findall(r"\w+", " ".join(in_rules)))
        declared = {atom.symbol.name for atom in self._control.symbolic_atoms if atom.is_fact}
        return sorted(declared - read)

    def facts(self, name: str, arity: int) -> list[Sequence[Symbol]]:
        atoms = self._control.symbolic_atoms.by_signature(name, arity)
        return [atom.symbol.arguments for atom in atoms if atom.is_fact]

    def number(self, value: Symbol, near: str) -> int:
        if value.type != SymbolType.Number or value.number < 1:
            raise self.fault(f"expected a number from 1 up, found {value}", near)
        return value.number

    def modes(self, declaration: str) -> list[Mode]:
        modes = []
        for name, count in self.facts(declaration, 2):
            near = f"{declaration}({name},"
            if name.type != SymbolType.Function or not name.match(name.name, 0) or not name.name:
                raise self.fault(f"expected a predicate's name, found {name}", near)
            arity = self.number(count, near)
            types = self._per_argument("type", name, arity) or (ANY_TYPE,) * arity
            directions = self._per_argument("direction", name, arity)
            if directions and not {"in", "out"}.issuperset(directions):
                raise self.fault("a direction is in or out", f"direction({name},")
            inputs = tuple(n for n, way in enumerate(directions) if way == "in") if directions else None
            modes.append(Mode(name.name, types, inputs=inputs))
        return modes

    def _per_argument(self, declaration: str, name: Symbol, arity: int) -> tuple[str, ...]:
        given = [_items(value) for owner, value in self.facts(declaration, 2) if owner == name]
        fitting = [items for items in given if len(items) == arity]
        if given and len(fitting) != 1:
            raise self.fault(
                f"{name}/{arity} needs one {declaration}, with {arity} entries", f"{declaration}({name},"
            )
        return fitting[0] if fitting else ()


def _items(value: Symbol) -> tuple[str, ...]:
    is_tuple = value.type == SymbolType.Function and not value.name
    return tuple(map(str, value.arguments if is_tuple else [value]))
