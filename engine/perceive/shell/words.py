"""Word expansion: quotes, tildes, braces, variables and substitutions. Globs are left for the disk."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from tree_sitter import Node

from ..unknown import unknown
from . import braces, parameters
from .escapes import c_escapes
from .parameters import BREAK

if TYPE_CHECKING:
    from .walk import Shell

_SPACE = re.compile(r"[ \t\n]+")
# What a shell still acts on inside double quotes or a heredoc.
_ACTIVE = re.compile(r'\\([$`"\\\n])|`((?:[^`\\]|\\.)*+)`|\$(?:(\w+)|\{(\w+)\})|(\$\()', re.DOTALL)


def source(node: Node) -> str:
    """After a syntax error, a node may end in mid-character."""
    return (node.text or b"").decode(errors="replace")


def fields(shell: Shell, node: Node) -> list[str]:
    """The arguments that one written word becomes."""
    text = _expand(shell, node, False)
    words = braces.expand(text) if braces.OPEN in text else [text]
    if braces.OPEN in text and node.type != "brace_expression":
        words = [_tilde(shell, word) for word in words]
    if BREAK in text:
        return [field for word in words for field in word.split(BREAK) if field]
    return words if text or node.type in ("string", "raw_string", "concatenation") else []


def value(shell: Shell, node: Node) -> str:
    """A word where the shell does not split it: an assignment, a redirect, a here-string."""
    return braces.literal(_expand(shell, node, True))


def _quoted(shell: Shell, node: Node) -> str:
    """What stands between double quotes."""
    raw, base, start = node.text or b"", node.start_byte, 1
    parts = []
    for child in node.named_children:
        if child.type in _EXPANSIONS:
            text = child.text or b""
            begins = child.start_byte - base + len(text) - len(text.lstrip())
            parts += [
                activate(shell, raw[start:begins].decode(errors="replace")),
                _EXPANSIONS[child.type](shell, child),
            ]
            start = child.end_byte - base
    return "".join([*parts, activate(shell, raw[start:-1].decode(errors="replace"))])


def activate(shell: Shell, text: str) -> str:
    parts, position = [], 0
    while found := _ACTIVE.search(text, position):
        parts.append(text[position : found.start()])
        escaped, command, name, braced_name, opening = found.groups()
        position = found.end()
        if opening:
            position = _closing_parenthesis(text, position)
            command = text[found.end() : position - 1]
        if command is not None:
            parts.append(shell.substitute(command))
        else:
            parts.append(escaped.strip("\n") if escaped else shell.lookup(name or braced_name))
    return "".join([*parts, text[position:]])


def _closing_parenthesis(text: str, position: int) -> int:
    depth = 1
    while depth and position < len(text):
        depth += {"(": 1, ")": -1}.get(text[position], 0)
        position += 1
    return position


def _expand(shell: Shell, node: Node, quoted: bool) -> str:
    kind = node.type
    if kind in _EXPANSIONS:
        text = _EXPANSIONS[kind](shell, node)
        return text if quoted else _SPACE.sub(BREAK, text)
    if kind in ("concatenation", "command_name", "translated_string"):
        return _joined(shell, node.children, quoted)
    if kind == "array":
        return BREAK.join(word for item in node.named_children for word in fields(shell, item))
    text = source(node)
    if kind == "raw_string":
        return text[1:-1]
    if kind == "string":
        return _quoted(shell, node) if "$" in text or "\\" in text or "`" in text else text[1:-1]
    if kind == "ansi_c_string":
        return c_escapes(text[2:-1])
    if kind == "process_substitution":
        return shell.substitute_process(node)
    return braces.mark(_tilde(shell, text))


def _joined(shell: Shell, pieces: list[Node], quoted: bool) -> str:
    # Only a word's first piece can start with a live tilde.
    rest = [
        braces.mark(source(piece)) if piece.type == "word" else _expand(shell, piece, quoted)
        for piece in pieces[1:]
    ]
    first = pieces[0]
    return "".join(["" if first.type == "$" and rest else _expand(shell, first, quoted), *rest])


def _tilde(shell: Shell, text: str) -> str:
    name, equals, rest = text.partition("=~")
    if equals and name.isidentifier():  # as in `dd of=~/disk.img`
        return f"{name}={_tilde(shell, '~' + rest)}"
    if not text.startswith("~"):
        return text
    user, slash, rest = text[1:].partition("/")
    variable = {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(user)
    if variable or shell.lookup("HOME").endswith(f"/{user}"):
        return shell.lookup(variable or "HOME") + slash + rest
    return ("/root" if user == "root" else f"/home/{user}") + slash + rest


def _arithmetic(shell: Shell, node: Node) -> str:
    shell.run_children(node)
    return unknown("number")


_EXPANSIONS: dict[str, Callable[[Shell, Node], str]] = {
    "simple_expansion": lambda shell, node: shell.lookup(source(node).strip()[1:]),
    "expansion": lambda shell, node: parameters.expand(shell, node, value),
    "command_substitution": lambda shell, node: shell.substitute(node),
    "arithmetic_expansion": _arithmetic,
}
