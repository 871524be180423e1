"""From code to tokens."""

import re
from typing import NamedTuple

from ..unknown import unknown
from .languages import JAVASCRIPT, Language

BRACKETS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_BEFORE_REGEX = {"if", "unless", "and", "or", "not", "return", "when", "while", "split", "grep", "print"}
_REGEX = re.compile(r"/(?:[^/\\\n\[]|\\.|\[[^\]\n]*+\]?)*+/?")


class Token(NamedTuple):
    kind: str  # "name", "number", "gap", "sign", or a string: "text", "template", "command" or "words".
    text: str


def tokenize(code: str, language: Language) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    while found := language.tokens.match(code, position):
        kind, text, position = found.lastgroup or "sign", found[0], found.end()
        if kind == "string":
            tokens.append(_string(text, language))
        elif kind == "special":
            token, position = _special_quote(text, code, position)
            tokens.append(token)
        elif text == "/" and language.has_regexes and _expects_value(tokens):
            position = (_REGEX.match(code, found.start()) or found).end()
            tokens.append(Token("gap", unknown("pattern")))
        elif kind != "skip":
            tokens.append(Token(kind, text))
    return tokens


def _string(quoted: str, language: Language) -> Token:
    quote = quoted[0]
    is_raw = quote == "'" and language.joiner != "+"
    text = re.sub(
        r"\\([\\\"'`/n])", lambda m: ("\\n" if is_raw else "\n") if m[1] == "n" else m[1], quoted[1:-1]
    )
    if quote == language.command_quote:
        return Token("command", text)
    return Token("template" if quote == ("`" if language is JAVASCRIPT else '"') else "text", text)


def _special_quote(opener: str, code: str, start: int) -> tuple[Token, int]:
    """A here-document, or a quote such as `qx{...}`, `%w(...)` or `s/.../.../`, and where it ends."""
    if opener.startswith("<<"):
        label = opener.strip("<~-\"'")
        closing = re.compile(rf"(?m)^[ \t]*+{label}\b").search(code, start)
        end = closing.end() if closing else len(code)
        return Token("template", code[start:end].partition("\n")[2].rpartition("\n")[0]), end
    end = _quote_end(code, start)
    text = code[start + 1 : end - 1]
    if opener in ("s", "y", "tr"):
        end = _quote_end(code, end if code[start] in BRACKETS else end - 1)
    kinds = {
        "qx": "command",
        "%x": "command",
        "qw": "words",
        "%w": "words",
        "qq": "template",
        "%Q": "template",
    }
    return Token(kinds.get(opener, "text"), text), end + (opener == "[")


def _quote_end(code: str, start: int) -> int:
    opening = code[start : start + 1]
    closing, depth = BRACKETS.get(opening, opening), 1
    for found in re.compile(rf"(?s)\\.|[{re.escape(opening + closing or ' ')}]").finditer(code, start + 1):
        depth += -1 if found[0] == closing else found[0] == opening
        if depth == 0:
            return found.end()
    return len(code) + 1


def _expects_value(tokens: list[Token]) -> bool:
    """Whether a slash here starts a regular expression, rather than dividing."""
    kind, text = tokens[-1] if tokens else ("sign", ";")
    return text not in (")", "]") if kind == "sign" else kind == "name" and text in _BEFORE_REGEX


def closers_in(tokens: list[Token]) -> dict[int, int]:
    """For each opening bracket, the position of its closing one."""
    closers, opened = {}, []
    for i, (kind, text) in enumerate(tokens):
        if kind == "sign" and text in "([{":
            opened.append(i)
        elif kind == "sign" and text in ")]}" and opened:
            closers[opened.pop()] = i
    return closers | dict.fromkeys(opened, len(tokens))
