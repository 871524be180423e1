"""Cuts prose into pieces, which prolog/prose.pl reads as English, as shell, or as both."""

import re

from ..redact import redact

Piece = tuple[str, str, list[str]]  # its kind, its text, and its words, with `,` for any stop

_PIECE = re.compile(
    r"""```(?:\w*\r?\n)?(?P<fenced>[^`]*)``` | `(?P<inline>[^`]+)` | \n
      | (?: "[^"\n]*" | (?<!\w)'[^'\n]*' | [^\s`] )+""",
    re.VERBOSE,
)
_WORD = re.compile(
    r"(?P<stop>[,;!?\n]|[.:](?![\w/.]))|(?:[\w~/*@$-]|[.:'](?=[\w/])|\.\.)+|[^\s\"'`(){}\[\]=]"
)
_SHELL_SYNTAX = re.compile(r"^-|[/=|&<>$*\"~]|^'|\.\w")


def pieces(text: str) -> list[Piece]:
    """Secrets go first, since the parts of one could not be recognised in the journal."""
    plain = redact(text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").replace("\ufeff", "")
    return [_piece(found) for found in _PIECE.finditer(plain)]


def _piece(found: re.Match[str]) -> Piece:
    text = found["fenced"] or found["inline"] or found[0]
    words = ["," if word["stop"] else word[0].strip("'") for word in _WORD.finditer(text)]
    kind = "code" if found.lastgroup else "syntax" if _SHELL_SYNTAX.search(text) else "word"
    return kind, text, words
