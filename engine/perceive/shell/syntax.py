"""Parsing, after rewriting the few forms that the grammar misreads.

It ends a heredoc at any line that merely starts with the delimiter, loses what follows `<<EOF` on its
line, merges neighbouring backquotes, stumbles on a lone `$` and on `$a/$b/`, puts word and line
breaks in the wrong places around a backslash, and takes the keywords `time` and `coproc` for programs.
"""

import re
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from ..acts import TooComplex

HEREDOC = "\ue004"  # with a number, names a heredoc as if it were a file

_parser = Parser(Language(tree_sitter_bash.language()))

_LONE_DOLLAR = r"""\$(?![\w{(\['"@*\#?$!-])"""
_NEEDS_MENDING = re.compile(r"<<|[`$\\]")
_BACKQUOTED = r"`(?P<command>(?:[^`\\]|\\.)*+)`"
_IN_QUOTES = re.compile(rf'\\.|"|\$\(|{_BACKQUOTED}', re.DOTALL)
_IN_CODE = re.compile(
    rf"""\\. | \$'(?:[^'\\]|\\.)*+' | '[^']*+' | (?<![^\s;&|(])\#[^\n]*+ | ["()\n] | {_BACKQUOTED}
       | \$\$ | \$(?P<name>[A-Za-z_][A-Za-z0-9_]*+|[0-9]) | {_LONE_DOLLAR}
       | <<< | <<(?P<indented>-?)[ \t]*+(?P<delimiter>(?:'[^'\n]*+'|"[^"\n]*+"|[^\s;&|<>()'"])++)""",
    re.DOTALL | re.VERBOSE,
)
_PREFIX = re.compile(
    rb"\b(?:time[ \t]++(?:-p[ \t]++)?+|coproc[ \t]++(?:\w++[ \t]++(?=[{(]))?+)(?=[^-\s;&|)])"
)
_MOST_PREFIXES = 16  # inside one another
_WORD = re.compile(r"[^\s;|&()<>`'\"\\]+")


class Heredoc(NamedTuple):
    body: str
    is_literal: bool


def parse(text: str, heredocs: list[Heredoc]) -> Node:
    """The syntax tree. Heredocs are added to the list, and appear in the tree as redirects from `HEREDOC`."""
    if _NEEDS_MENDING.search(text):
        text = _Mender(text, heredocs).mended()
    source = text.encode()
    for _ in range(_MOST_PREFIXES):
        root = _parser.parse(source).root_node
        if (bare := _without_prefixes(source, root)) == source:
            return root
        source = bare
    raise TooComplex(f"it nests `time` or `coproc` more than {_MOST_PREFIXES} deep")


def _without_prefixes(source: bytes, root: Node) -> bytes:
    """Only where the grammar has read one as a command's name. What follows may then parse differently."""
    if not _PREFIX.search(source):
        return source
    nodes = [root]
    for node in nodes:  # tree-sitter's own queries take quadratic time on a long chain
        nodes += node.named_children
    starts = {node.start_byte for node in nodes if node.type == "command_name"}
    return _PREFIX.sub(lambda prefix: b"" if prefix.start() in starts else prefix[0], source)


def unparsed_words(root: Node) -> list[str]:
    """The distinct words from the first statement that the grammar could not follow, onwards."""
    first = next((child for child in root.children if child.has_error), root)
    text = (root.text or b"")[first.start_byte - root.start_byte :].decode(errors="replace")
    return list(dict.fromkeys(_WORD.findall(text)))


class _Mender:
    def __init__(self, text: str, heredocs: list[Heredoc]) -> None:
        self.text = text
        self.heredocs = heredocs
        self.position = 0
        self.inside = ["code"]
        self.awaited: list[re.Match[str]] = []  # heredocs whose bodies start on the next line

    def mended(self) -> str:
        parts = []
        while token := (_IN_QUOTES if self.inside[-1] == "quotes" else _IN_CODE).search(
            self.text, self.position
        ):
            parts.append(self.text[self.position : token.start()])
            self.position = token.end()
            parts.append(self._rewritten(token))
        self.heredocs += [Heredoc("", True)] * len(self.awaited)
        return "".join(parts) + self.text[self.position :]

    def _rewritten(self, token: re.Match[str]) -> str:
        written = token[0]
        if token["command"] is not None:
            return "$( {}\n)".format(
                _Mender(re.sub(r"\\([`$\\])", r"\1", token["command"]), self.heredocs).mended()
            )
        if token.lastgroup == "delimiter" and self.inside[-1] != "arithmetic":
            self.awaited.append(token)
            return f"< {HEREDOC}{len(self.heredocs) + len(self.awaited) - 1}"
        if token.lastgroup == "name":
            return f"${{{token['name']}}}"
        if written == "\n":
            self.heredocs += map(self._body, self.awaited)
            self.awaited = []
            return written
        self._track_nesting(written)
        if written[0] == "\\" and written[1] != "\n" and self.inside[-1] != "quotes":
            return f'"{written[1]}"' if written[1] == "'" else f"'{written[1]}'"
        return {"\\\n": "", "$": "'$'"}.get(written, written)

    def _track_nesting(self, written: str) -> None:
        if written in ("(", "$("):
            is_arithmetic = self.text.startswith("(", self.position) or self.inside[-1] == "arithmetic"
            self.inside.append("arithmetic" if is_arithmetic else "code")
        elif written == '"' and self.inside[-1] != "quotes":
            self.inside.append("quotes")
        elif written in ('"', ")") and len(self.inside) > 1:
            self.inside.pop()

    def _body(self, start: re.Match[str]) -> Heredoc:
        delimiter = re.sub(r"""['"\\]""", "", start["delimiter"])
        line_start = "\n\t*" if start["indented"] else "\n"
        closing = re.compile(rf"{line_start}{re.escape(delimiter)}\r?(?:\n|\Z)")
        end = closing.search(self.text, self.position - 1)
        body = self.text[self.position : end.start() + 1 if end else None]
        self.position = end.end() if end else len(self.text)
        return Heredoc(
            re.sub(r"(?m)^\t+", "", body) if start["indented"] else body, delimiter != start["delimiter"]
        )
