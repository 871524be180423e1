"""What the readers of recipes share: lines, and a bound on expansion."""

from collections.abc import Iterable, Iterator

from ..acts import Act, TooComplex

MAX_DEPTH = 100
MAX_EXPANDED = 8_000_000  # Characters, over all the expansions of one file.


def lines_of(text: str) -> list[str]:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n")


def continued(lines: Iterable[str]) -> Iterator[str]:
    """The lines, with each that ends in a backslash joined to the next by a space."""
    parts: list[str] = []
    for line in lines:
        parts.append(line.lstrip() if parts else line)
        if (len(line) - len(line.rstrip("\\"))) % 2:
            parts[-1] = parts[-1][:-1].rstrip(" ")
        else:
            yield " ".join(parts)
            parts = []
    yield " ".join(parts)


def shell_acts(commands: Iterable[object]) -> list[Act]:
    return [
        ("interprets", "shell", text.strip()) for text in commands if isinstance(text, str) and text.strip()
    ]


class Budget:
    """A bound on expansion, since a few lines of definitions can double a value many times over."""

    def __init__(self, what: str) -> None:
        self._what = what
        self._spent = 0

    def spend(self, size: int, depth: int = 0) -> None:
        self._spent += size + 20
        if depth > MAX_DEPTH:
            raise TooComplex(f"the {self._what} nests more than {MAX_DEPTH} deep")
        if self._spent > MAX_EXPANDED:
            raise TooComplex(f"the {self._what} expands to more than {MAX_EXPANDED:,} characters")
