"""Redirects and heredocs: where a command's input comes from, and where its output goes."""

from typing import TYPE_CHECKING

from tree_sitter import Node

from . import words
from .parameters import BREAK
from .syntax import HEREDOC

if TYPE_CHECKING:
    from .walk import Shell

KINDS = ("file_redirect", "herestring_redirect")
_WRITES = {">": "overwrites", ">|": "overwrites", "&>": "overwrites", ">&": "overwrites"}
_WRITES |= {">>": "appends", "&>>": "appends"}


class Plumbing:
    """The redirects of one command. Inside `with`, they are in effect."""

    def __init__(self, shell: Shell, redirects: list[Node]) -> None:
        self.shell = shell
        self.stdin = shell.stdin
        self.sinks: list[str] = []
        self.arguments: list[Node] = []  # the grammar files the words after a redirect under it
        for redirect in redirects:
            self._read(redirect)

    def __enter__(self) -> Plumbing:
        self.outer = self.shell.stdin, self.shell.output
        self.shell.stdin = self.stdin
        if self.sinks:
            self.shell.output = []
        return self

    def __exit__(self, *_: object) -> None:
        printed = self.shell.output or ()
        self.shell.stdin, self.shell.output = self.outer
        for path in self.sinks:
            self.shell.emit(("stores", path, "".join(printed)))

    def _read(self, node: Node) -> None:
        children = node.children
        descriptor = words.source(children.pop(0)) if children[0].type == "file_descriptor" else "1"
        if len(children) < 2:
            return
        operator, target = children[0].type, words.value(self.shell, children[1])
        self.arguments += children[2:]
        if operator == "<<<":
            self.stdin = target + "\n"
        elif operator == "<":
            self.stdin = (
                self._heredoc(target) if target.startswith(HEREDOC) else self.shell.contents_of(target)
            )
        elif operator in _WRITES and not (operator == ">&" and (target.isdigit() or target == "-")):
            self.shell.emit((_WRITES[operator], target))
            if descriptor == "1":
                self.sinks.append(target)

    def _heredoc(self, name: str) -> str:
        number = name.removeprefix(HEREDOC)
        if not number.isdecimal() or int(number) >= len(self.shell.heredocs):
            return ""
        body, is_literal = self.shell.heredocs[int(number)]
        return (
            body
            if is_literal
            else words.activate(self.shell, body.replace('\\"', '\\\\"')).replace(BREAK, " ")
        )
