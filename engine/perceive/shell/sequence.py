"""Shell text as its acts in order, each with what would show that it had succeeded.

An exit code of 0 vouches for `pytest` in `cd app && pytest`, and not in `pytest | tail` or `pytest; echo ok`.
Whatever is not plainly shown counts as not shown.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from ..acts import Act
from . import words
from .state import Surroundings
from .walk import Shell

_EXIT_WITH_FAILURE = re.compile(r"exit +[1-9]\d?")
_EXIT_WITH_LAST_CODE = re.compile(r"exit(?: +\$\{?\?\}?)?")
_MAY_LEAVE = re.compile(r"\b(?:exit|return|exec|eval|source)\b")
_NEGATED_BLOCK = re.compile(r"(?<![^\s;&|(])!\s+(?:[{!]|if|for|while|until|case)\s")
_LAST_CODE, _FIRST_CODE_OF_PIPE = "$?", "$PIPESTATUS[0]"


class Witness(NamedTuple):
    """A command that starts between these offsets runs only if the act has succeeded."""

    start: int = 0
    end: int = 0
    decides_exit_code: bool = False

    def after(self, node: Node) -> Witness:
        return self._replace(start=max(self.start, node.end_byte))


def sequence(text: str, around: Surroundings, cwd: str, stdin: str, argv: list[str]) -> list[list[object]]:
    """Each row is an act, the offset of its command, and the fields of its `Witness`."""
    shell = _Tracer(around, cwd, stdin, argv)
    acts = shell.read(text)
    if any("exit" in trap for trap in shell.traps):
        shell.marks.clear()
    return [[act, *shell.marks.get(id(act), (-1, *Witness()))] for act in acts]


class _Tracer(Shell):
    def __init__(self, around: Surroundings, cwd: str, stdin: str, argv: list[str]) -> None:
        super().__init__(around, cwd, stdin, argv)
        self.marks: dict[int, tuple[int, int, int, bool]] = {}
        self._marked: list[Act] = []  # kept alive, so that their ids stay their own
        self._options: frozenset[str] = frozenset()
        self._witnesses: dict[frozenset[str], dict[int, Witness]] = {}  # under each set of options
        self._texts_open = 0
        self._may_have_left = False

    def run_text(self, text: str) -> None:
        self._texts_open += 1
        super().run_text(text)
        self._texts_open -= 1

    def _start(self, argv: list[str], node: Node) -> None:
        is_own = self._texts_open == 1 and not self.callers  # not in a function, an alias or an `eval`
        is_program = bool(argv) and argv[0] not in self.functions and argv[0] not in self.aliases
        witness = self._witness(node) if is_own and is_program and not self._may_have_left else Witness()
        first = len(self.acts)
        super()._start(argv, node)
        if is_own and len(self.acts) > first:
            self._marked.append(self.acts[first])
            self.marks[id(self.acts[first])] = node.start_byte, *witness
        if argv[:1] == ["set"]:
            self._set(argv[1:], is_sure=is_own and _is_unconditional(node))
        elif argv[:1] in (["exit"], ["return"], ["exec"]) and not _gives_up(node):
            self._may_have_left = self._may_have_left or argv != ["exec"]

    def _set(self, arguments: list[str], *, is_sure: bool) -> None:
        named = {"pipefail", "errexit"}.intersection(arguments)
        named |= {"errexit" for word in arguments if re.fullmatch(r"[-+][a-z]*e[a-z]*", word)}
        if any(word.startswith("+") for word in arguments):
            self._options -= named
        elif is_sure:
            self._options |= named

    def _witness(self, command: Node) -> Witness:
        if self._options not in self._witnesses:
            program = command
            while program.parent:
                program = program.parent
            self._witnesses[self._options] = dict(_witnesses(program, self._options))
        return self._witnesses[self._options].get(command.start_byte, Witness())


# How far a failure reaches, from the whole text down to each command


class _Part(NamedTuple):
    node: Node
    failing: Witness  # what its failure would stop
    leaving: Witness  # and what an `exit 1` in it would
    is_strict: bool = False  # `set -e` holds here

    @property
    def ending(self) -> Witness:
        return self.leaving if self.is_strict else self.failing


def _within(node: Node, witness: Witness) -> _Part:
    return _Part(node, witness, witness)


def _alone(node: Node) -> _Part:
    return _within(node, Witness(end=node.end_byte))


def _witnesses(program: Node, options: frozenset[str]) -> Iterator[tuple[int, Witness]]:
    """By the offset of each command."""
    if _NEGATED_BLOCK.search(words.source(program)):  # which the parser takes for a simple command
        return
    whole = Witness(end=program.end_byte, decides_exit_code=True)
    waiting = [_Part(program, whole, whole, "errexit" in options)]
    for part in waiting:
        node = part.node
        match node.type:
            case "program" | "compound_statement":
                waiting += _block(part, node.children)
            case "subshell":
                waiting += _block(part._replace(failing=part.ending, leaving=part.ending), node.children)
            case "list":
                waiting += _chain(part)
            case "pipeline":
                waiting += _pipeline(part, "pipefail" in options)
            case "if_statement":
                waiting += _conditional(part)
            case "redirected_statement":
                body, *redirects = node.named_children
                waiting += [part._replace(node=body), *map(_alone, redirects)]
            case kind:
                if kind == "command":
                    yield node.start_byte, part.ending.after(node)
                waiting += map(_alone, node.named_children)


def _block(part: _Part, children: list[Node]) -> Iterator[_Part]:
    statements = _statements(children)
    in_background = {node.start_byte for node, mark in pairwise(children) if mark.type == "&"}
    relay = None if in_background else _relay(statements)
    for node in statements:
        if node.start_byte in in_background:
            yield _alone(node)
        elif node is statements[-1]:
            yield part._replace(node=node)
        elif relay and node is relay[0]:
            yield from _relayed(part._replace(node=node), relay[1])
        else:
            yield part._replace(node=node, failing=Witness(end=node.end_byte))


def _chain(part: _Part) -> Iterator[_Part]:
    """`set -e` vouches for neither side: after `false && pytest` the shell goes on, with no test run."""
    left, *_, right = part.node.named_children
    if part.node.children[1].type == "&&":
        yield from (_within(left, part.failing), _within(right, part.failing))
    else:
        yield _within(left, part.leaving.after(right)) if _gives_up(right) else _alone(left)
        yield _alone(right)


def _pipeline(part: _Part, is_pipefail: bool) -> Iterator[_Part]:
    stages = _statements(part.node.children)
    witness = part.failing if any(map(_is_chain, stages)) else part.ending
    is_plain = _is_plain(part.node)
    for stage in stages:
        counts = is_plain and (is_pipefail or stage is stages[-1])
        yield _within(stage, witness.after(part.node)) if counts else _alone(stage)


def _conditional(part: _Part) -> Iterator[_Part]:
    children = part.node.children
    then = next((index for index, child in enumerate(children) if child.type == "then"), 0)
    others = [child for child in children if child.type in ("elif_clause", "else_clause")]
    branch = _statements([child for child in children[then:] if child not in others])
    if not (branch and (conditions := _statements(children[:then]))) or children[then - 1].type == "&":
        return
    *earlier, condition = conditions
    yield from map(_alone, earlier + branch + others)
    if condition.type != "negated_command":
        is_fatal = [other.type for other in others] == ["else_clause"] and _ends_in_failure(
            others[0].children
        )
        yield _within(condition, Witness(0, branch[-1].end_byte, is_fatal and part.leaving.decides_exit_code))
    elif (negated := condition.named_children[0]).type == "command" and _ends_in_failure(branch):
        yield _within(negated, part.leaving.after(branch[-1]))


def _relay(statements: list[Node]) -> tuple[Node, str] | None:
    """The statement whose exit code is passed on, as in `pytest; code=$?; ls; exit $code`, and how."""
    texts = [re.sub('["{}]', "", words.source(node)) for node in statements]
    if len(texts) < 2 or not (found := re.fullmatch(r"exit +(\S+)", texts[-1])):
        return None
    code, taken = found[1], len(texts) - 1
    if name := re.fullmatch(r"\$(\w+)", code):
        setting = [index for index, text in enumerate(texts) if re.search(rf"(?<![\w$]){name[1]}\b", text)]
        if len(setting) != 1:
            return None
        code, taken = texts[setting[0]].removeprefix(f"{name[1]}="), setting[0]
        if any(map(_MAY_LEAVE.search, texts[:-1])):
            return None
    return (statements[taken - 1], code) if taken else None


def _relayed(part: _Part, code: str) -> Iterator[_Part]:
    """What comes between runs either way, so only the exit code shows anything."""
    node, shown = part.node, Witness(0, part.node.end_byte, part.leaving.decides_exit_code)
    last = node.named_children[-1] if node.type == "list" and node.children[1].type == "&&" else node
    first_stage = last.children[0] if last.type == "pipeline" and _is_plain(node) else None
    if code == _LAST_CODE:
        yield part._replace(failing=shown)
    elif code == _FIRST_CODE_OF_PIPE and first_stage and "|" not in words.source(first_stage):
        yield _within(first_stage, shown.after(node))
    else:
        yield part._replace(failing=Witness(end=node.end_byte))


def _statements(children: list[Node]) -> list[Node]:
    return [child for child in children if child.is_named and child.type != "comment"]


def _is_plain(pipeline: Node) -> bool:
    """With no `||` or `!`, which the parser may bind to one stage where the shell binds it to all."""
    return not re.search(r"\|\||!\s", words.source(pipeline))


def _is_chain(node: Node) -> bool:
    """The parser takes `a && b 2>&1 | c` for a pipeline that starts with the chain."""
    return (node.named_children[0] if node.type == "redirected_statement" else node).type == "list"


def _gives_up(node: Node) -> bool:
    """An `exit` that passes a failure on, as in `pytest || exit` and `pytest || { echo Broken; exit 1; }`."""
    if _EXIT_WITH_LAST_CODE.fullmatch(words.source(node)):
        return node.prev_sibling is not None and node.prev_sibling.type == "||"
    return _ends_in_failure(node.children if node.type == "compound_statement" else [node])


def _ends_in_failure(children: list[Node]) -> bool:
    *earlier, last = [words.source(node) for node in _statements(children)] or [""]
    return _EXIT_WITH_FAILURE.fullmatch(last) is not None and not any(map(_MAY_LEAVE.search, earlier))


def _is_unconditional(node: Node) -> bool:
    while (above := node.parent) and not node.prev_sibling:
        if above.type not in ("list", "redirected_statement") and not (
            above.type == "pipeline" and _is_chain(node)
        ):
            break
        node = above
    return node.parent is not None and node.parent.type == "program"
