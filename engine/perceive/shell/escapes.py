"""Backslash escapes as `$'...'`, `echo -e` and `printf` read them."""

import re

_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{1,2})|u([0-9a-cA-CefEF][0-9a-fA-F]{3})|(0?[0-7]{1,3})|(.))", re.DOTALL
)
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "e": "\x1b", "\\": "\\", "'": "'", '"': '"'}


def c_escapes(text: str) -> str:
    return _ESCAPE.sub(_character, text)


def _character(escape: re.Match[str]) -> str:
    byte, code_point, octal, letter = escape.groups()
    if letter:
        return _LETTERS.get(letter, escape[0])
    return chr(int(octal, 8) % 256 if octal else int(byte or code_point, 16))
