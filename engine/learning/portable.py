"""A lesson as an entry of an export, and back."""

import time
from functools import cache
from typing import Any

from agel.prolog import bridge
from agel.prolog.text import clean

from ..errors import AgelError
from ..store import Row
from .book import Book
from .episodes import MOST_EVIDENCE

_FIELDS: dict[str, Any] = {
    **dict.fromkeys(("machine", "anchor", "cause", "error", "repair"), str),
    **dict.fromkeys(("doubted", "reported"), bool),
    "failed_at": (int, float),
    "body": list,
}


@cache
def _verdicts() -> dict[str, str]:
    """What a firm lesson gives, by its cause."""
    return dict(bridge.call("lessons", "firm_verdicts"))


def exported(lesson: Row) -> Row:
    """Its `head` and `body` alone make a rule that does the same, but never ages."""
    head, _, body = lesson["clause"].partition(" :- ")
    subject = head.rpartition(" ")[2].removesuffix(")")
    return {
        "head": f"{_verdicts()[lesson['cause']]}(Call, failed_before({subject}))",
        "body": body.removesuffix("."),
        "origin": "learned",
        "lesson": {name: lesson[name] for name in _FIELDS} | {"failures": len(lesson["evidence"])},
    }


def checked(given: Any) -> Row:
    is_whole = isinstance(given, dict) and all(
        isinstance(given.get(name), kind) for name, kind in _FIELDS.items()
    )
    if not (is_whole and given["cause"] in _verdicts() and isinstance(given.get("failures"), int)):
        raise AgelError('its "lesson" is not as an export wrote it')
    lesson = {name: clean(given[name]) for name in _FIELDS}
    is_text = all(
        isinstance(literal, list) and all(isinstance(part, str) for part in literal)
        for literal in lesson["body"]
    )
    if not (is_text and bridge.call("lessons", "is_lesson", [lesson["anchor"], lesson["body"]])):
        raise AgelError('the body of its "lesson" is not made of factors')
    derivation = {"failures": [["(imported)", lesson["error"]]], "successes": [], "contrasts": [], "kept": []}
    return lesson | {
        "evidence": [0]
        * min(max(given["failures"], 1), MOST_EVIDENCE),  # the episodes stay in the other home
        "failed_at": min(max(lesson["failed_at"], 0), time.time()),
        "derivation": derivation,
    }


def adopt(book: Book, lessons: list[Row]) -> list[int]:
    """Store those that the book lacks."""
    known = {repr(lesson["body"]) for lesson in book.lessons.values()} if lessons else set()
    new = {repr(lesson["body"]): lesson for lesson in lessons if repr(lesson["body"]) not in known}
    return [book.save(lesson) for lesson in new.values()]
