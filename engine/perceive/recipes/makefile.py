"""The commands that make would run."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ..acts import Act
from ..unknown import OPEN, unknown
from .common import Budget, continued, lines_of, shell_acts


def make(makefile_text: str, targets: list[str], variables: dict[str, str]) -> list[Act]:
    """What `make TARGETS NAME=VALUE` would run if nothing were up to date."""
    makefile = _Makefile(variables)
    makefile.read(lines_of(makefile_text))
    for target in targets or makefile.default_goal():
        makefile.build(target)
    return makefile.acts


_ASSIGNMENT = re.compile(r"(?:(?:export|override|private)\s++)*+([^\s:=#+?!]++)\s*+(:{0,3}=|[+?!]=)\s*+(.*)")
_MAKE_DEFAULTS = {
    "RM": "rm -f",
    "MAKE": "make",
    "CC": "cc",
    "CXX": "g++",
    "AR": "ar",
    "CURDIR": ".",
    "PWD": ".",
    "HOME": "$${HOME}",
    "SHELL": "/bin/sh",
}


@dataclass
class _Rule:
    prerequisites: list[str] = field(default_factory=list)
    recipe: list[str] = field(default_factory=list)


def _substituted(pattern: str, replacement: str, text: str) -> str:
    stems = ((word, _stem(pattern, word)) for word in text.split())
    return " ".join(word if stem is None else replacement.replace("%", stem, 1) for word, stem in stems)


def _stem(pattern: str, word: str) -> str | None:
    prefix, percent, suffix = pattern.partition("%")
    if not percent:
        return "" if word == pattern else None
    fits = word.startswith(prefix) and word.endswith(suffix) and len(word) >= len(pattern) - 1
    return word[len(prefix) : len(word) - len(suffix)] if fits else None


# Each function, with how many arguments it takes.
_MAKE_FUNCTIONS: dict[str, tuple[int, Callable[..., str]]] = {
    **dict.fromkeys(["wildcard", "strip", "sort", "abspath", "realpath"], (1, str.strip)),
    **dict.fromkeys(["info", "warning", "error"], (1, lambda _: "")),
    "subst": (3, lambda old, new, text: text.replace(old, new) if old else text),
    "patsubst": (3, lambda pattern, new, text: _substituted(pattern.strip(), new.strip(), text)),
    "addprefix": (2, lambda prefix, text: _substituted("%", prefix.strip() + "%", text)),
    "addsuffix": (2, lambda suffix, text: _substituted("%", "%" + suffix.strip(), text)),
    "dir": (1, lambda text: " ".join((posixpath.dirname(word) or ".") + "/" for word in text.split())),
    "notdir": (1, lambda text: " ".join(map(posixpath.basename, text.split()))),
    "basename": (1, lambda text: " ".join(posixpath.splitext(word)[0] for word in text.split())),
    "firstword": (1, lambda text: "".join(text.split()[:1])),
    "lastword": (1, lambda text: "".join(text.split()[-1:])),
}


class _Makefile:
    def __init__(self, overrides: dict[str, str]) -> None:
        self.acts: list[Act] = []
        self._overrides = overrides
        self._variables = dict(_MAKE_DEFAULTS)
        self._locals: dict[str, str] = {}  # Automatic variables, and those of `call` and `foreach`.
        self._target_variables: dict[str, list[re.Match[str]]] = {}
        self._rules: dict[str, list[_Rule]] = {}
        self._patterns: list[tuple[str, _Rule]] = []
        self._built: set[str] = set()
        self._expanding: list[str] = []
        self._budget = Budget("Makefile")

    def read(self, lines: list[str]) -> None:
        rule = _Rule()
        # For each open conditional: whether it holds, or None where that depends on the environment.
        conditions: list[bool | None] = []
        pending = continued(lines)
        for whole in pending:
            line = re.split(r"(?<!\\)#", whole, maxsplit=1)[0].strip().replace("\\#", "#")
            word, rest = [*line.split(maxsplit=1), "", ""][:2]
            self._budget.spend(0, len(conditions))
            if whole.startswith("\t") and (self._rules or self._patterns):
                rule.recipe += [whole] if False not in conditions else []
            elif word in ("ifeq", "ifneq", "ifdef", "ifndef"):
                conditions.append(self._holds(word, rest))
            elif word == "else" and conditions:
                conditions[-1] = (
                    False if conditions[-1] else True if conditions[-1] is False and not rest else None
                )
            elif word == "endif":
                del conditions[-1:]
            elif word == "define":
                body = "\n".join(iter(lambda: _unless_endef(next(pending, "endef")), None))
                self._variables[rest.rstrip(":?+= ")] = body
            elif False in conditions:
                continue
            elif assignment := _ASSIGNMENT.match(line):
                self._assign(assignment)
            elif line:
                rule = self._read_rule(line, whole) or rule

    def default_goal(self) -> list[str]:
        if ".DEFAULT_GOAL" in self._variables:
            return self._expand("$(.DEFAULT_GOAL)").split()
        return [name for name in self._rules if not name.startswith(".") or "/" in name][:1]

    def build(self, target: str, depth: int = 0) -> None:
        if target in self._built:
            return
        self._built.add(target)
        self._budget.spend(len(self._patterns) * 5, depth)
        rules, stem = self._rules_for(target)
        prerequisites = [
            name.replace("%", stem) for rule in rules for name in rule.prerequisites if name != "|"
        ]
        self._budget.spend(20 * len(prerequisites))
        outer = self._variables
        if target in self._target_variables:
            self._budget.spend(len(outer))
            self._variables = dict(outer)
            for assignment in self._target_variables[target]:
                self._assign(assignment)
        for name in prerequisites:
            self.build(name, depth + 1)
        everything, first = " ".join(prerequisites), "".join(prerequisites[:1])
        self._locals = {"@": target, "<": first, "^": everything, "+": everything, "?": everything, "*": stem}
        self._locals |= {"@D": posixpath.dirname(target) or ".", "@F": posixpath.basename(target)}
        expanded = [self._expand(line) for rule in rules for line in rule.recipe]
        commands = [line.lstrip("@-+ \t") for text in expanded for line in text.split("\n")]
        self.acts += shell_acts(["\n".join(commands)] if ".ONESHELL" in self._rules else commands)
        self._variables = outer

    def _rules_for(self, target: str) -> tuple[list[_Rule], str]:
        rules = self._rules.get(target, [])
        if not any(rule.recipe for rule in rules):
            for pattern, rule in self._patterns:
                # A rule for any name at all would otherwise be taken for every source file.
                applies = pattern != "%" or len(self._built) == 1
                if applies and rule.recipe and (stem := _stem(pattern, target)) is not None:
                    return [rule, *rules], stem
        return rules, ""

    def _read_rule(self, line: str, with_comment: str) -> _Rule | None:
        head, *recipe = _split_outside_brackets(line, ";", 1)
        recipe = (
            recipe and _split_outside_brackets(with_comment, ";", 1)[1:]
        )  # In a command, # is the shell's.
        names, *rest = _split_outside_brackets(head, ":", 1)
        targets = self._expand(names).split()
        if not rest:
            return None
        if assignment := _ASSIGNMENT.match(rest[0].strip()):
            for target in targets:
                self._target_variables.setdefault(target, []).append(assignment)
            return None
        rule = _Rule(self._expand(rest[0]).rpartition(":")[2].split(), recipe)
        for target in targets:
            if "%" in target:
                self._patterns.append((target, rule))
            else:
                self._rules.setdefault(target, []).append(rule)
        return rule

    def _assign(self, assignment: re.Match[str]) -> None:
        name, sign, value = self._expand(assignment[1]), assignment[2], assignment[3]
        if sign == "!=":
            value = f"$(shell {value})"
        if sign[0] in ":!":
            value = self._expand(value).replace("$", "$$")
        elif sign == "+=":
            value = f"{self._variables.get(name, '')} {value}".strip()
            self._budget.spend(len(value) // 100)
        if sign != "?=" or name not in self._variables:
            self._variables[name] = value

    def _holds(self, test: str, text: str) -> bool | None:
        if test.endswith("def"):
            is_set = text in self._overrides or self._variables.get(text)
            return test == "ifdef" if is_set else None
        sides = [self._expand(side).strip() for side in _split_outside_brackets(text[1:-1], ",", 1)]
        if len(sides) < 2 or any(OPEN in side or "$" in side for side in sides):
            return None
        return (sides[0] == sides[1]) == (test == "ifeq")

    def _expand(self, text: str, depth: int = 0) -> str:
        self._budget.spend(len(text), depth)
        pieces, position = [], 0
        while (start := text.find("$", position)) >= 0:
            is_bracketed = text[start + 1 : start + 2] in ("(", "{")
            end = _closing(text, start) if is_bracketed else start + 2
            inner = text[start + 2 : end - 1] if is_bracketed else text[start + 1 : end]
            pieces += [text[position:start], "$" if inner in ("$", "") else self._reference(inner, depth + 1)]
            self._budget.spend(len(pieces[-1]))
            position = end
        return "".join(pieces) + text[position:]

    def _reference(self, text: str, depth: int) -> str:
        function, space, rest = text.partition(" ")
        if space and re.fullmatch(r"[a-z-]+", function):
            return self._function(function, rest.lstrip(), depth)
        name, _, change = self._expand(text, depth).partition(":")
        value = self._variable(name, depth)
        old, equals, new = change.partition("=")
        if not equals:
            return value
        self._budget.spend(len(value.split()) * len(new))
        return _substituted(old, new, value) if "%" in old else _substituted(f"%{old}", f"%{new}", value)

    def _variable(self, name: str, depth: int) -> str:
        if name in self._locals:
            return self._locals[name]
        value = self._overrides.get(name, self._variables.get(name))
        if value is None or name in self._expanding:
            return unknown(name)
        self._expanding.append(name)
        expanded = self._expand(value, depth)
        self._expanding.pop()
        return expanded

    def _function(self, name: str, text: str, depth: int) -> str:
        if name == "foreach" and len(parts := _split_outside_brackets(text, ",", 2)) == 3:
            words = self._expand(parts[1], depth).split()
            return " ".join(self._with({parts[0].strip(): word}, parts[2], depth) for word in words)
        count, function = _MAKE_FUNCTIONS.get(name, (1 if name == "shell" else len(text), None))
        arguments = [self._expand(part, depth) for part in _split_outside_brackets(text, ",", count - 1)]
        if name == "shell":
            self.acts += shell_acts(arguments)
            return "." if arguments[0].strip() == "pwd" else unknown(name)
        if name == "call":
            return self._with(
                {str(i): value for i, value in enumerate(arguments)}, f"$({arguments[0]})", depth
            )
        if not function or len(arguments) != count:
            return unknown(name)
        self._budget.spend(len(arguments[-1]) * sum(map(len, arguments[:-1])) // 8)
        return function(*arguments)

    def _with(self, variables: dict[str, str], text: str, depth: int) -> str:
        outer, self._locals = self._locals, self._locals | variables
        expanded = self._expand(text, depth)
        self._locals = outer
        return expanded


def _unless_endef(line: str) -> str | None:
    return None if line.strip() == "endef" else line


def _closing(text: str, start: int) -> int:
    """Where the reference that starts here ends."""
    opening, depth = text[start + 1], 0
    for sign in re.compile(r"[()]" if opening == "(" else r"[{}]").finditer(text, start):
        depth += 1 if sign[0] == opening else -1
        if depth == 0:
            return sign.end()
    return len(text) + 1


def _split_outside_brackets(text: str, separator: str, most: int) -> list[str]:
    parts: list[str] = []
    start = depth = 0
    for sign in re.finditer(r"[(){},:;]", text):
        depth += (sign[0] in "({") - (sign[0] in ")}")
        if sign[0] == separator and depth <= 0 and len(parts) < most:
            parts.append(text[start : sign.start()])
            start = sign.end()
    return [*parts, text[start:]]
