"""Facts as CSV, however a spreadsheet has saved it."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from itertools import islice
from typing import TYPE_CHECKING, TextIO

from ..errors import AgelError
from .fact import PROGRESS_EVERY, Fact, fault_in, tidy

if TYPE_CHECKING:
    from _csv import Reader

NEEDED = ("subject", "relation", "object")
COLUMNS = (*NEEDED, "source", "time", "datatype")
ROWS_ABOVE_HEADER = 20

_SYNONYMS = {"predicate": "relation"}
_FORMULA = re.compile(
    r"'*[=+@\t\r]|'*-(?![\d.]+\Z)"
)  # a spreadsheet would run it, unless an apostrophe leads


class Sheet:
    def __init__(self, text: str, source: str, now: float) -> None:
        self._source, self._now = source, now
        self._reader, self.header = self._find_header(text)
        self.unused_columns = [name for name in self.header if name and name not in COLUMNS]
        if twice := [name for name in COLUMNS if self.header.count(name) > 1]:
            raise self._fault(f"there are two columns named {twice[0]}")
        self._places = [self.header.index(name) if name in self.header else -1 for name in COLUMNS]

    def facts(self, advance: Callable[[int], object]) -> list[Fact]:
        facts, lines = [], []
        try:
            for row in self._reader:
                if any(cells := [_unescaped(tidy(cell)) for cell in row]) and not self._is_header(cells):
                    facts.append(self._fact(cells))
                    lines.append(self._reader.line_num)
                    if not len(facts) % PROGRESS_EVERY:
                        advance(len(facts))
        except csv.Error as error:
            raise self._fault(f"{error}; is a quote left open?") from None
        if fault := fault_in(facts):
            raise AgelError(f"{self._source}:{lines[fault[0]]}: {fault[1]}")
        return facts

    def _find_header(self, text: str) -> tuple[Reader, list[str]]:
        for delimiter in ",;\t|":
            reader = csv.reader(
                io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
            )
            try:
                for row in islice(reader, ROWS_ABOVE_HEADER):
                    if set(NEEDED) <= set(header := list(map(_column, row))):
                        return reader, header
            except csv.Error:  # quotes beside another delimiter
                continue
        raise AgelError(f"{self._source}:1: no row names the columns subject, relation and object")

    def _is_header(self, cells: list[str]) -> bool:
        """It comes again where files were joined."""
        return cells[0].lower().endswith(self.header[0]) and list(map(_column, cells)) == self.header

    def _fact(self, cells: list[str]) -> Fact:
        if any(
            cell and not name for cell, name in zip(cells, [*self.header, *[""] * len(cells)], strict=False)
        ):
            raise self._fault("a cell is under no column; put quotes around a value that holds the separator")
        cells += [""] * (len(self.header) + 1 - len(cells))
        subject, relation, value, source, time, datatype = (cells[place] for place in self._places)
        return Fact(subject, relation, value, datatype, source or self._source, self._time(time))

    def _time(self, text: str) -> float:
        try:
            return datetime.fromisoformat(text).timestamp() if text else self._now
        except ValueError, OverflowError, OSError:
            raise self._fault(f"write the time `{text[:40]}` as 2027-01-31 or 2027-01-31T09:30") from None

    def _fault(self, why: str) -> AgelError:
        return AgelError(f"{self._source}:{self._reader.line_num}: {why}")


def _column(cell: str) -> str:
    name = cell.strip("\ufeff").strip().lower()
    return _SYNONYMS.get(name, name)


def _unescaped(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def write(facts: Iterable[Fact], stream: TextIO) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(COLUMNS)
    for fact in facts:
        writer.writerow([f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells(fact)])


def cells(fact: Fact) -> tuple[str, ...]:
    time = datetime.fromtimestamp(fact.at, UTC).isoformat(timespec="seconds")
    return *fact[:3], fact.source, time, fact.datatype
