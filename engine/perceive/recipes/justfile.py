"""The commands that just would run."""

import re
from dataclasses import dataclass, field

from ..acts import Act
from ..unknown import unknown
from .common import Budget, continued, lines_of, shell_acts

_JUST_STRING = r"""'[^']*+'|"[^"]*+"|`[^`]*+`"""
_JUST_VARIABLE = re.compile(r"(export\s++|alias\s++)?([\w-]++)\s*+:=(.*)")
_JUST_RECIPE = re.compile(rf"@?([\w-]++)((?:{_JUST_STRING}|[^:'\"`])*+):(?!=)([^#]*)")
_JUST_PARAMETER = re.compile(rf"([*+]?)\$?([\w-]++)(?:=({_JUST_STRING}|\S++))?")
_JUST_TERM = re.compile(rf"{_JUST_STRING}|[\w-]++(?:\([^()]*+\))?|\S")
_JUST_FOLDERS = {"justfile_directory()": ".", "invocation_directory()": ".", "home_directory()": "$HOME"}


def just(text: str, recipes: list[str]) -> list[Act]:
    """What `just WORDS` would run. The words are recipes, each followed by its arguments."""
    justfile = _Justfile()
    justfile.read(lines_of(text))
    justfile.run_words(recipes)
    return justfile.acts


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
        self._budget = Budget("justfile")

    def read(self, lines: list[str]) -> None:
        body: list[str] = []
        for line in continued(lines):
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
            self.acts += shell_acts(term[1:-1] for term in _JUST_TERM.findall(expression) if term[0] == "`")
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
        return shell_acts(line.lstrip("@- \t") for line in lines if not line.lstrip().startswith("#"))
    indent = lines[0].index("#")
    languages = {"python": "python", "node": "javascript", "ruby": "ruby", "perl": "perl", "sh": "shell"}
    language = next((languages[program] for program in languages if program in lines[0]), None)
    return [("interprets", language, "\n".join(line[indent:] for line in lines[1:]))] if language else []
