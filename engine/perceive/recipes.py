"""The commands that task runners and schedulers would run: make, npm, just, cron, systemd and launchd."""

import json
import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .acts import Act, TooComplex
from .unknown import OPEN, unknown

MAX_DEPTH = 100
MAX_EXPANDED = 8_000_000  # Characters, over all the expansions of one file.


def make(makefile_text: str, targets: list[str], variables: dict[str, str]) -> list[Act]:
    """What `make TARGETS NAME=VALUE` would run if nothing were up to date."""
    makefile = _Makefile(variables)
    makefile.read(_lines(makefile_text))
    for target in targets or makefile.default_goal():
        makefile.build(target)
    return makefile.acts


def package_script(package_json_text: str, name: str, args: list[str]) -> list[Act]:
    """What `npm run NAME -- ARGS` would run."""
    try:
        scripts = json.loads(package_json_text.removeprefix("\ufeff"))["scripts"]
    except ValueError, KeyError, TypeError, RecursionError:
        return []
    if not isinstance(scripts, dict) or not isinstance(scripts.get(name), str):
        return []
    main = " ".join([scripts[name], *map(shlex.quote, args)])
    return _shell([scripts.get(f"pre{name}"), main, scripts.get(f"post{name}")])


def just(text: str, recipes: list[str]) -> list[Act]:
    """What `just WORDS` would run. The words are recipes, each followed by its arguments."""
    justfile = _Justfile()
    justfile.read(_lines(text))
    justfile.run_words(recipes)
    return justfile.acts


def crontab(text: str) -> list[Act]:
    """The commands of a crontab. One in /etc has a user before each, which is taken off if it is root."""
    entries = (_CRON_ENTRY.match(line) for line in _lines(text))
    # An unescaped % ends the command, and starts its input.
    return _shell(re.split(r"(?<!\\)%", entry[1])[0].replace("\\%", "%") for entry in entries if entry)


def service_unit(text: str) -> list[Act]:
    """The commands of a systemd unit or a launchd property list."""
    if "<plist" in text:
        return _launchd_job(text)
    lines = list(_continued(line for line in _lines(text) if not line.lstrip().startswith(("#", ";"))))
    settings = [(name.strip(), value.strip()) for name, _, value in (line.partition("=") for line in lines)]
    commands = [value for name, value in settings if name.startswith("Exec") and name != "ExecSearchPath"]
    starts: list[Act] = [("starts", words) for command in commands for words in _unit_commands(command)]
    folder = dict(settings).get("WorkingDirectory", "").lstrip("-")
    return _within(_specified(folder), starts)


def _lines(text: str) -> list[str]:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n")


def _continued(lines: Iterable[str]) -> Iterator[str]:
    """The lines, with each that ends in a backslash joined to the next by a space."""
    parts: list[str] = []
    for line in lines:
        parts.append(line.lstrip() if parts else line)
        if (len(line) - len(line.rstrip("\\"))) % 2:
            parts[-1] = parts[-1][:-1].rstrip(" ")
        else:
            yield " ".join(parts)
            parts = []
    yield " ".join(parts)


def _shell(commands: Iterable[object]) -> list[Act]:
    return [
        ("interprets", "shell", text.strip()) for text in commands if isinstance(text, str) and text.strip()
    ]


def _within(folder: str, acts: list[Act]) -> list[Act]:
    return [("within", folder, act) for act in acts] if folder else acts


class _Budget:
    """A bound on expansion, since a few lines of definitions can double a value many times over."""

    def __init__(self, what: str) -> None:
        self._what = what
        self._spent = 0

    def spend(self, size: int, depth: int = 0) -> None:
        self._spent += size + 20
        if depth > MAX_DEPTH:
            raise TooComplex(f"the {self._what} nests more than {MAX_DEPTH} deep")
        if self._spent > MAX_EXPANDED:
            raise TooComplex(f"the {self._what} expands to more than {MAX_EXPANDED:,} characters")


# make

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
        self._budget = _Budget("Makefile")

    def read(self, lines: list[str]) -> None:
        rule = _Rule()
        # For each open conditional: whether it holds, or None where that depends on the environment.
        conditions: list[bool | None] = []
        pending = _continued(lines)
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
        self.acts += _shell(["\n".join(commands)] if ".ONESHELL" in self._rules else commands)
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
            self.acts += _shell(arguments)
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


# just

_JUST_STRING = r"""'[^']*+'|"[^"]*+"|`[^`]*+`"""
_JUST_VARIABLE = re.compile(r"(export\s++|alias\s++)?([\w-]++)\s*+:=(.*)")
_JUST_RECIPE = re.compile(rf"@?([\w-]++)((?:{_JUST_STRING}|[^:'\"`])*+):(?!=)([^#]*)")
_JUST_PARAMETER = re.compile(rf"([*+]?)\$?([\w-]++)(?:=({_JUST_STRING}|\S++))?")
_JUST_TERM = re.compile(rf"{_JUST_STRING}|[\w-]++(?:\([^()]*+\))?|\S")
_JUST_FOLDERS = {"justfile_directory()": ".", "invocation_directory()": ".", "home_directory()": "$HOME"}


@dataclass
class _Recipe:
    parameters: list[tuple[str, str, str]]  # Each with its `*` or `+`, and its default.
    dependencies: str
    body: list[str] = field(default_factory=list)


class _Justfile:
    def __init__(self) -> None:
        self.acts: list[Act] = []
        self._variables: dict[str, str] = {}
        self._overrides: dict[str, str] = {}
        self._aliases: dict[str, str] = {}
        self._recipes: dict[str, _Recipe] = {}
        self._done: set[tuple[str, ...]] = set()
        self._budget = _Budget("justfile")

    def read(self, lines: list[str]) -> None:
        body: list[str] = []
        for line in _continued(lines):
            if line[:1].isspace():
                body.append(line)
            elif variable := _JUST_VARIABLE.match(line):
                is_alias = (variable[1] or "").startswith("alias")
                (self._aliases if is_alias else self._variables)[variable[2]] = variable[3].strip()
                body = []
            elif header := _JUST_RECIPE.match(line):
                recipe = self._recipes[header[1]] = _Recipe(_JUST_PARAMETER.findall(header[2]), header[3])
                body = recipe.body

    def run_words(self, words: list[str]) -> None:
        pending = list(reversed(words))
        while pending and "=" in pending[-1]:
            name, _, value = pending.pop().partition("=")
            self._overrides[name] = value
        for expression in self._variables.values():  # Their backticks run whichever recipe is chosen.
            self.acts += _shell(term[1:-1] for term in _JUST_TERM.findall(expression) if term[0] == "`")
        pending = pending or list(self._recipes)[:1]
        while pending and (recipe := self._recipes.get(name := self._aliases.get(pending[-1], pending[-1]))):
            pending.pop()
            count = len(pending) if any(many for many, _, _ in recipe.parameters) else len(recipe.parameters)
            self._run(name, [pending.pop() for _ in range(min(count, len(pending)))], 0)

    def _run(self, name: str, arguments: list[str], depth: int) -> None:
        if name not in self._recipes or (name, *arguments) in self._done:
            return
        self._done.add((name, *arguments))
        recipe = self._recipes[name]
        self._budget.spend(
            len(recipe.dependencies) + sum(map(len, recipe.body)) + len(recipe.parameters), depth
        )
        scope: dict[str, str] = {}
        for i, (many, parameter, default) in enumerate(recipe.parameters):
            scope[parameter] = " ".join(arguments[i : None if many else i + 1]) or self._evaluate(
                default, scope
            )
        before, _, after = recipe.dependencies.partition("&&")
        self._run_dependencies(before, scope, depth)
        lines = [
            re.sub(r"\{\{([^{}]*+)\}\}", lambda m: self._evaluate(m[1], scope), line) for line in recipe.body
        ]
        self.acts += _just_body(lines)
        self._run_dependencies(after, scope, depth)

    def _run_dependencies(self, text: str, scope: dict[str, str], depth: int) -> None:
        for name, arguments, plain in re.findall(r"\(\s*+([\w-]++)([^()]*+)\)|([\w-]++)", text):
            self._run(
                name or plain,
                [self._evaluate(term, scope) for term in _JUST_TERM.findall(arguments)],
                depth + 1,
            )

    def _evaluate(self, expression: str, scope: dict[str, str], depth: int = 0) -> str:
        self._budget.spend(len(expression), depth)
        pieces = []
        for term in _JUST_TERM.findall(expression):
            if term == "#":
                break
            if term == "if":
                return unknown("if")
            if term[0] in "'\"":
                pieces.append(term[1:-1])
            elif term in scope or term in self._overrides:
                pieces.append(scope[term] if term in scope else self._overrides[term])
            elif term in self._variables:
                pieces.append(self._evaluate(self._variables[term], {}, depth + 1))
            else:
                pieces.append({"+": "", "/": "/", **_JUST_FOLDERS}.get(term, unknown(term)))
            self._budget.spend(len(pieces[-1]))
        return "".join(pieces)


def _just_body(lines: list[str]) -> list[Act]:
    if not lines or not lines[0].lstrip().startswith("#!"):
        return _shell(line.lstrip("@- \t") for line in lines if not line.lstrip().startswith("#"))
    indent = lines[0].index("#")
    languages = {"python": "python", "node": "javascript", "ruby": "ruby", "perl": "perl", "sh": "shell"}
    language = next((languages[program] for program in languages if program in lines[0]), None)
    return [("interprets", language, "\n".join(line[indent:] for line in lines[1:]))] if language else []


# Schedulers

_CRON_ENTRY = re.compile(r"\s*+(?:@[a-z]++|[\d*]\S*+(?:\s++\S++){4})\s++(?:root\s++)?(.+)")
_UNIT_WORD = re.compile(r"""(?:"(?:[^"\\]|\\.)*+"?|'[^']*+'?|\\.|[^\s"'\\])++""")


def _unit_commands(line: str) -> list[list[str]]:
    """No shell reads these lines: systemd splits them itself, and `;` alone separates commands."""
    commands: list[list[str]] = [[]]
    for word in _UNIT_WORD.findall(line):
        if word == ";":
            commands.append([])
        else:
            is_quoted = word[0] in "\"'" and word[-1] == word[0]
            commands[-1].append(
                _specified(re.sub(r"""\\([\\"';])""", r"\1", word[1:-1] if is_quoted else word))
            )
    for words in filter(None, commands):
        program = words[0].lstrip("@-:+!|")
        names_itself = "@" in words[0].removesuffix(program)  # Then the second word is only argv[0].
        words[: 1 + names_itself] = [program]
    return [words for words in commands if words]


def _specified(word: str) -> str:
    """The word with gaps for systemd's specifiers and variables."""
    pattern = r"([%$])\1|%[a-zA-Z]|\$\{\w++\}|\A\$\w++\Z"
    return re.sub(pattern, lambda m: m[1] or unknown("HOME" if m[0] == "%h" else m[0]), word)


def _launchd_job(text: str) -> list[Act]:
    import plistlib

    try:
        job: Any = plistlib.loads(text.lstrip("\ufeff \t\r\n").encode(), fmt=plistlib.FMT_XML)
        words = [*job.get("ProgramArguments", [])]
        words[:1] = [job["Program"]] if "Program" in job else words[:1]
        starts: list[Act] = [("starts", [str(word) for word in words])] if words else []
        return _within(str(job.get("WorkingDirectory", "")), starts)
    except Exception:  # plistlib has no one kind of error, and launchd may be more lenient than it is.
        return [("unparsed", re.sub(r"<[^<>]*+>", " ", text).split())]
