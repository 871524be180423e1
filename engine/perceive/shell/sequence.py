"""Shell text as its acts in order, each with what would show that it had succeeded.

An exit code of 0 vouches for `pytest` in `cd app && pytest`, and not in `pytest | tail` or `pytest; echo ok`.
Whatever is not plainly shown counts as not shown.
"""

import re
from typing import NamedTuple

from tree_sitter import Node

from ..acts import Act
from . import words
from .state import Surroundings
from .walk import Shell, is_in_background

_GIVES_UP = re.compile(r"exit(?: +(?:[1-9]\d?|\$\{?\?\}?))?")
_BLOCKS = ("program", "subshell", "compound_statement")


class Witness(NamedTuple):
    """A command that starts between these offsets runs only if the act has succeeded."""

    start: int = 0
    end: int = 0
    decides_exit_code: bool = False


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
        self._options: set[str] = set()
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

    def _witness(self, node: Node) -> Witness:
        """Climb for as long as the statement above fails whenever this one does."""
        start, ends_shell = node.end_byte, "errexit" in self._options
        while (above := node.parent) is not None:
            is_last = _is_last(node)
            if is_in_background(node):
                break
            if above.type == "list":
                if above.children[1].type == "&&":
                    ends_shell = ends_shell and is_last
                elif not is_last and _gives_up(above.children[-1]):
                    start, ends_shell = above.end_byte, True
                else:
                    break
            elif above.type == "pipeline":
                if not (is_last or "pipefail" in self._options) or "||" in words.source(above):
                    break
                start, ends_shell = above.end_byte, "errexit" in self._options and ends_shell
            elif above.type in _BLOCKS:
                if not (is_last or (ends_shell and above.type == "program")):
                    break
                ends_shell = False
            elif above.type != "redirected_statement":
                break
            node = above
        return Witness(start, node.end_byte, node.parent is None)


def _is_last(node: Node) -> bool:
    later = node.next_named_sibling
    while later is not None and later.type == "comment":
        later = later.next_named_sibling
    return later is None


def _gives_up(node: Node) -> bool:
    """An `exit` that passes a failure on, as in `pytest || exit 1`."""
    text, before = words.source(node), node.prev_sibling
    follows_failure = before is not None and before.type == "||"
    return _GIVES_UP.fullmatch(text) is not None and (follows_failure or text[-1].isdigit())


def _is_unconditional(node: Node) -> bool:
    while node.parent and node.parent.type in ("list", "redirected_statement") and not node.prev_sibling:
        node = node.parent
    return node.parent is not None and node.parent.type == "program"
