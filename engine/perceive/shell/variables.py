"""Assignments, `export` and `unset`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tree_sitter import Node

from ..unknown import unknown
from . import words
from .parameters import BREAK

if TYPE_CHECKING:
    from .walk import Shell


def assigned(shell: Shell, node: Node) -> tuple[str, str]:
    """The name and new value of an assignment. What it reads is not shown until the variable is used."""
    target, operator, *rest = node.children
    name = words.source(target).partition("[")[0]
    with shell.unshown() as acts:
        text = words.value(shell, rest[0]) if rest else ""
    if acts:
        shell.withheld[name] = acts
    if target.type == "subscript":
        return name, unknown(name)
    if operator.type == "+=":
        return name, shell.variables.get(name, "") + (
            BREAK if rest and rest[0].type == "array" else ""
        ) + text
    return name, text


def export(shell: Shell, name: str, text: str) -> None:
    shell.around.export(name, text)
    shell.emit(("exports", name, text))


def _assign(shell: Shell, node: Node) -> None:
    name, text = assigned(shell, node)
    shell.variables[name] = text
    if name in shell.around.exported and not shell.callers:
        shell.left_exported[name] = text


def _declare(shell: Shell, node: Node) -> None:
    exports = node.children[0].type == "export"
    for child in node.named_children:
        if child.type == "variable_assignment":
            name = words.source(child.children[0])
            if node.children[0].type == "local":
                shell.shadowed.setdefault(name, shell.lookup(name))
            _assign(shell, child)
        else:
            with shell.unshown():  # as in `export $(cat .env)`
                name, equals, text = words.value(shell, child).partition("=")
            if equals:
                shell.variables[name] = text
        if exports and name in shell.variables:
            shell.left_exported[name] = shell.variables[name]
            export(shell, name, shell.variables[name])


def _unset(shell: Shell, node: Node) -> None:
    for name in [words.value(shell, child) for child in node.named_children]:
        shell.variables[name] = shell.left_exported[name] = ""
        shell.functions.pop(name, None)


STATEMENTS: dict[str, Callable[[Shell, Node], None]] = {
    "variable_assignment": _assign,
    "declaration_command": _declare,
    "unset_command": _unset,
}
