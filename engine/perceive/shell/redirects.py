"""Redirects and heredocs: where a command's input comes from, and where its output goes."""

from typing import TYPE_CHECKING

from tree_sitter import Node

from . import words
from .parameters import BREAK

if TYPE_CHECKING:
    from .walk import Shell

KINDS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_WRITES = {">": "overwrites", ">|": "overwrites", "&>": "overwrites", ">&": "overwrites"}
_WRITES |= {">>": "appends", "&>>": "appends", "<>": "edits"}


class Plumbing:
    """The redirects of one command, read and applied."""

    def __init__(self, shell: "Shell", redirects: list[Node]) -> None:
        self.shell = shell
        self.stdin = shell.stdin
        self.sinks: list[str] = []
        # The grammar files whatever follows a redirect on its line under that redirect.
        self.arguments: list[Node] = []
        self.piped_to: Node | None = None
        self.followed_by: Node | None = None
        for redirect in redirects:
            self._read(redirect)

    def _read(self, node: Node) -> None:
        if node.type == "file_redirect":
            self._file(node)
        elif node.type == "heredoc_redirect":
            self._heredoc(node)
        else:
            self.stdin = words.value(self.shell, node.children[-1]) + "\n"

    def _file(self, node: Node) -> None:
        children = node.children
        descriptor = words.source(children.pop(0)) if children[0].type == "file_descriptor" else "1"
        operator, *targets = children
        if not targets:
            return
        self.arguments += targets[1:]
        path = words.value(self.shell, targets[0])
        if operator.type == "<":
            self.stdin = self.shell.contents_of(path)
        elif operator.type in _WRITES and not (operator.type == ">&" and (path.isdigit() or path == "-")):
            self.shell.emit((_WRITES[operator.type], path))
            if descriptor == "1":
                self.sinks.append(path)

    def _heredoc(self, node: Node) -> None:
        literal = False
        self.stdin = ""
        for child in node.named_children:
            if child.type == "heredoc_start":
                literal = any(quote in words.source(child) for quote in "'\"\\")
            elif child.type == "heredoc_body":
                self.stdin = self._body(child, literal)
            elif child.type in KINDS:
                self._read(child)
            elif child.type == "pipeline" and child.children[0].type in ("|", "|&"):
                self.piped_to = child
        self.arguments += node.children_by_field_name("argument")
        self.followed_by = node.child_by_field_name("right")

    def _body(self, node: Node, literal: bool) -> str:
        # The grammar skips the first line's indentation, which matters to Python.
        indent = " " * node.start_point.column if node.start_point.column and node.text else ""
        if literal:
            return indent + words.source(node)
        return indent + words.interpolate(self.shell, node, 0, len(node.text or b"")).replace(BREAK, " ")
