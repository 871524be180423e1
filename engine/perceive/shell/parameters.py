"""The `${name...}` forms."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from tree_sitter import Node

from ..unknown import OPEN, unknown

if TYPE_CHECKING:
    from .walk import Shell

BREAK = "\ue000"  # between the items of an array, and wherever a word is to be split

_FORM = re.compile(r"\s*\$\{(\w+|[@*])(?:\[(\d+|[@*])\])?(:?[-=+?]|##?|%%?|//?|(?=\}))(.*)\}", re.DOTALL)
_LONGEST_TRIMMED = 1_000


def expand(shell: Shell, node: Node, value_of: Callable[[Shell, Node], str]) -> str:
    written = (node.text or b"").decode(errors="replace")
    operand = "".join(value_of(shell, child) for child in node.named_children[1:])
    form = _FORM.fullmatch(written)
    if not form:
        return unknown(written)
    name, index, operator, pattern = form.groups()
    current = shell.lookup(name)
    if index and index.isdecimal() and len(index) < 10 and OPEN not in current:
        current = "".join(current.split(BREAK)[int(index) : int(index) + 1])
    # A variable that the call never set is taken to be unset wherever the call gives a default.
    is_set = current not in ("", unknown(name))
    match operator.lstrip(":"):
        case "" | "?":
            return current
        case "-":
            return current if is_set else operand
        case "=":
            shell.variables[name] = current if is_set else operand
            return shell.variables[name]
        case "+":
            return operand if current else ""
    if OPEN in current or "$" in pattern or len(current) > _LONGEST_TRIMMED:
        return unknown(name)
    return _edited(current, operator, pattern.replace('"', "").replace("'", ""))


def _edited(text: str, operator: str, pattern: str) -> str:
    if operator.startswith("/"):
        old, _, new = pattern.partition("/")
        return text.replace(old, new, -1 if operator == "//" else 1) if old else text
    cuts = range(len(text) + 1)
    for cut in cuts if operator in ("#", "%%") else reversed(cuts):
        dropped, kept = (text[:cut], text[cut:]) if operator[0] == "#" else (text[cut:], text[:cut])
        if fnmatchcase(dropped, pattern):
            return kept
    return text
