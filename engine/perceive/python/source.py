"""From text, which may hold gaps or be meant for another Python, to a syntax tree."""

import ast
import re
import string
import textwrap
import unicodedata
import warnings

from ..acts import Act
from ..unknown import GAP

_PUNCTUATION_TO_SPACE = bytes.maketrans(string.punctuation.replace("_", "").encode(), b" " * 31)
_STAND_IN = re.compile(r"__gap(\d{1,7})__")
_MAX_REPAIRS = 4

# Python 2's statements and literals, then the unpacking in comprehensions that 3.15 added.
_OTHER_VERSION = re.compile(
    r"""\b(?:print|exec) +[^\s(=]|\b(?:except|raise) [\w.]+ *,|\b0\d+\b|\dL\b|<>|`|\bur["']|^ *\t"""
    r"""|(?:^|[\[({])\s*\*"""
)
_LAZY_IMPORT = re.compile(r"\blazy[ \t]+(?=import |from [\w.]+ import\b)")  # Python 3.15
_DRASTIC = re.compile(r"\b(?:rmtree|remove|unlink|rename|system|popen|subprocess|open|write_text|execute)\b")


def words_in(code: str) -> set[str]:
    """Every name that the code could use, and more: strings and comments are not told apart."""
    plain = code if code.isascii() else unicodedata.normalize("NFKC", GAP.sub(" ", code)).lstrip("\ufeff")
    return set(plain.encode(errors="replace").translate(_PUNCTUATION_TO_SPACE).decode().split())


class Source:
    """Parsed code, in which each gap has become a name, so that it is valid in and outside strings."""

    def __init__(self, code: str) -> None:
        self._code = code.removeprefix("\ufeff").encode(errors="replace").decode().replace("\r\n", "\n")
        self._gaps: list[str] = []
        self._faulty_line = ""
        text = GAP.sub(self._stand_in, self._code)
        # Python 3.14 takes the common indentation off the text of `-c`.
        self.tree = self._parse(textwrap.dedent(text) if text.lstrip("\n")[:1].isspace() else text)

    def with_gaps(self, text: str) -> str:
        """A string or name from the tree, with its gaps put back."""
        return _STAND_IN.sub(self._gap, text) if self._gaps else text

    def unparsed(self) -> list[Act]:
        """Code with a syntax error runs nothing, unless it is an error only to this parser."""
        may_run = self._gaps or _OTHER_VERSION.search(self._faulty_line)
        if may_run and _DRASTIC.search(self._code):
            return [("unparsed", re.findall(r"[\w/~*⟦⟧-]+", self._code))]
        return []

    def _stand_in(self, gap: re.Match[str]) -> str:
        self._gaps.append(gap[0])
        return f"__gap{len(self._gaps) - 1}__"

    def _gap(self, stand_in: re.Match[str]) -> str:
        index = int(stand_in[1])
        return self._gaps[index] if index < len(self._gaps) else stand_in[0]

    def _parse(self, text: str) -> ast.Module | None:
        lines = text.split("\n")
        for _ in range(_MAX_REPAIRS):
            try:
                with warnings.catch_warnings(action="ignore"):
                    return ast.parse("\n".join(lines))
            except ValueError:
                return None
            except SyntaxError as error:
                row = min(error.lineno or 1, len(lines)) - 1
                self._faulty_line = lines[row]
                if _LAZY_IMPORT.search(lines[row]):
                    lines = [_LAZY_IMPORT.sub("", line) for line in lines]
                else:
                    lines[row] = _without_nearest_gap(lines[row], error.offset or 0)
                if lines[row] == self._faulty_line:
                    return None
        return None


def _without_nearest_gap(line: str, column: int) -> str:
    """A gap may stand where no name can, as in `1⟦ZEROS⟧`."""
    gap = min(_STAND_IN.finditer(line), key=lambda found: abs(found.start() - column), default=None)
    return line[: gap.start()] + line[gap.end() :] if gap else line
