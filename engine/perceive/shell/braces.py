"""Brace expansion. Unquoted braces and commas are marked first, so that quoted ones stay text."""

import re
from math import prod

from ..acts import TooComplex

OPEN, COMMA, CLOSE = "\ue001", "\ue002", "\ue003"
MOST_WORDS = 10_000

_MARK = str.maketrans("{,}", OPEN + COMMA + CLOSE)
_UNMARK = str.maketrans(OPEN + COMMA + CLOSE, "{,}")
_INNERMOST = re.compile(f"{OPEN}([^{OPEN}{CLOSE}]*+){CLOSE}")
_RANGE = re.compile(r"(-?\d{1,9})\.\.(-?\d{1,9})")
_MARKED_RANGE = re.compile(OPEN + _RANGE.pattern + CLOSE)
_NUMBER = "[0-9]*"  # covers a long range at a fraction of the cost
_LONGEST_RANGE = 200
_MOST_FROM_RANGES = 1_000  # words


def mark(text: str) -> str:
    return text.translate(_MARK) if "{" in text or "," in text or "}" in text else text


def literal(text: str) -> str:
    return text if text.isascii() else text.translate(_UNMARK)


def expand(text: str) -> list[str]:
    done: dict[str, None] = {}
    waiting = [_with_long_ranges_as_globs(text)]
    for _ in range(2 * MOST_WORDS):
        if not waiting:
            return list(done)
        word = waiting.pop()
        if group := _INNERMOST.search(word):
            before, after = word[: group.start()], word[group.end() :]
            waiting += [before + choice + after for choice in reversed(_choices(group[1]))]
        else:
            done[literal(word)] = None
    raise TooComplex(f"its braces expand to more than {MOST_WORDS:,} words")


def _with_long_ranges_as_globs(text: str) -> str:
    """Short ranges multiply, as in `{1..99}-{1..99}`."""
    sizes = (abs(int(high) - int(low)) + 1 for low, high in _MARKED_RANGE.findall(text)[:20])
    return _MARKED_RANGE.sub(_NUMBER, text) if prod(sizes) > _MOST_FROM_RANGES else text


def _choices(inside: str) -> list[str]:
    if COMMA in inside:
        return inside.split(COMMA)
    if bounds := _RANGE.fullmatch(inside):
        low, high = sorted(map(int, bounds.groups()))
        width = len(bounds[1]) if bounds[1].startswith("0") else 0
        return [f"{n:0{width}}" for n in range(low, high + 1)] if high - low < _LONGEST_RANGE else [_NUMBER]
    if len(inside) == 4 and inside[1:3] == "..":
        return [f"[{inside[0]}-{inside[3]}]"]
    return [f"{{{inside}}}"]
