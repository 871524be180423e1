"""An episode: how one subject of an observed call fared, as a set of factors."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2s
from typing import Any

from ..perceive.unknown import OPEN
from ..redact import REDACTED
from ..store.row import SUCCESS, Row

Factor = tuple[str, ...]  # a predicate of prolog/factors.pl, and its constants

MOST_EVIDENCE = 50  # failures that a lesson keeps
_UNUSABLE = (OPEN, REDACTED, "<text ")


@dataclass
class Episode:
    at: float
    machine: str  # `local`, or `remote` for a backend whose disk cannot be seen
    anchor: str
    cause: str
    link: str
    subject: str
    error: str
    roles: dict[Factor, str]
    id: int = 0
    reported: bool = False

    @classmethod
    def from_part(cls, part: list[Any], at: float, machine: str, reported: bool) -> Episode | None:
        """From a row of prolog/failures.pl. None if its subject is too little known to learn about."""
        cause, link, anchor, subject, error, factors = part
        roles = {tuple(factor): role for role, *factor in reversed(factors) if _is_usable(factor)}
        is_known = _is_usable([anchor if link in ("command", "calls") else subject])
        return (
            cls(at, machine, anchor, cause, link, subject, error, dict(reversed(roles.items())), 0, reported)
            if is_known
            else None
        )

    @classmethod
    def from_row(cls, row: Row) -> Episode:
        columns = {
            name: row[name]
            for name in ("at", "machine", "anchor", "cause", "link", "subject", "error", "id", "reported")
        }
        return cls(**columns, roles={tuple(factor): role for role, *factor in row["factors"]})

    def row(self, call_id: str) -> Row:
        searchable = " ".join(marks(self.roles))
        identity = [
            self.machine,
            self.anchor,
            searchable,
            "" if self.cause == SUCCESS else f"{call_id} {self.at}",
        ]
        columns = {name: value for name, value in vars(self).items() if name not in ("roles", "id")}
        factors = [[role, *factor] for factor, role in self.roles.items()]
        return columns | {"factors": factors, "marks": searchable, "digest": _digest(repr(identity), 12)}

    @property
    def wording(self) -> str:
        """The error, without what differs from one time to the next."""
        own_words = set(self.subject.split()[1:])
        return re.sub(
            r"\d+",
            "0",
            " ".join(word for word in self.error.split() if word.strip("'\":,.") not in own_words),
        )

    def has(self, factors: Iterable[Factor]) -> bool:
        return all(factor in self.roles for factor in factors)


def marks(factors: Iterable[Factor]) -> list[str]:
    return [_digest(repr(factor), 5) for factor in factors]


def _digest(text: str, size: int) -> str:
    return blake2s(text.encode(), digest_size=size).hexdigest()


def _is_usable(words: list[str]) -> bool:
    return not any(mark in word for word in words for mark in _UNUSABLE)
