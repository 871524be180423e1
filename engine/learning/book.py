"""A home's live lessons: kept in the store, loaded into Prolog, and mirrored in `learned.pl`."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

from agel.prolog import bridge

from ..files import write_mirror
from ..store import Journal, StoreError
from ..store.row import SUCCESS, Row
from .episodes import marks
from .model import has_extra

if TYPE_CHECKING:
    from ..store.shelf import Shelf
    from .likeness import Likeness


DAY = 24 * 60 * 60
MOST_DAYS_FIRM = 7
_HEADER = "% What AGEL-Comp has learned. This file mirrors cpg.db, and changing it changes nothing.\n"
_names = map("book_{}".format, count())


class Book:
    _open: Book | None = None  # the one that Prolog consults

    def __init__(self, journal: Journal) -> None:
        self.name = next(_names)
        self.lessons: dict[int, Row] = {}
        self._problem: str | None = None
        self._store_fault: str | None = None
        self.clock: Callable[[], float] = time.time  # a replay of history sets it back
        self._revision = 0
        self._own_home = journal.home  # the model stays there, even if the lessons move
        self._compared_links: list[str] = []
        self._loads_ahead = False
        self.move_to(journal)

    @property
    def problem(self) -> str | None:
        of_model = self.likeness.problem if "likeness" in vars(self) else None
        return self._store_fault or self._problem or of_model

    @problem.setter
    def problem(self, text: str | None) -> None:
        self._problem = text

    def move_to(self, journal: Journal) -> None:
        """Use this journal's store from now on."""
        self._journal = journal
        self._store_read: object = None  # a store that takes its place counts revisions afresh
        self._mirror = journal.home.data / "learned.pl"
        self._watch = self._journal.watch(self._mirror)
        vars(self).pop("shelf", None)

    @cached_property
    def shelf(self) -> Shelf:
        from ..store.shelf import Shelf

        return Shelf(self._journal.store)

    @cached_property
    def likeness(self) -> Likeness:
        from .likeness import Likeness

        return Likeness(self._own_home)

    def put_in_force(self) -> None:
        """Take up what any worker has learned. The caller holds the bridge's lock."""
        if self._watch.has_changed():
            self._catch_up()
        if Book._open is not self:
            bridge.call("lessons", "open_book", self.name, self._compared_links)
            Book._open = self

    def _catch_up(self) -> None:
        try:
            changed = self._changes() if self._journal.exists() else []
        except StoreError as fault:
            self._store_fault = str(fault)
            self._watch = self._journal.watch_again(self._watch)
            return
        self._store_fault = None
        if not changed:
            return
        rows = [[row["id"], row.get("anchor", ""), row.get("body", [])] for row in changed]
        bridge.call("lessons", "learn", self.name, rows)
        lessons = self.lessons | {row["id"]: row | {"file_name": _file_name(row)} for row in changed}
        self.lessons = {number: row for number, row in lessons.items() if "body" in row}
        self._revision, Book._open = max(row["revision"] for row in changed), None
        self._offer_names()

    def _changes(self) -> list[Row]:
        """A lesson that has ended, or is gone from the store, is a bare row."""
        identity = self._journal.store.identity()
        since = self._revision if self._store_read in (None, identity) else 0
        changed, gone = self.shelf.changed_since(since), set[int]()
        if self.lessons and (not since or self.shelf.may_have_pruned(since, changed)):
            gone = self.lessons.keys() - self.shelf.live_ids()
        self._store_read, self._revision = identity, since
        return changed + [{"id": number, "revision": since} for number in gone]

    def _offer_names(self) -> None:
        """Tell soft proofs of the firm lessons that name a file."""
        named = [
            (lesson, name)
            for lesson in self.lessons.values()
            if (name := lesson["file_name"]) and self._is_firm(lesson)
        ]
        if "likeness" in vars(self) or (named and has_extra()):
            self._compared_links = self.likeness.take(named, loads_ahead=self._loads_ahead)

    def load_model_ahead(self) -> None:
        """For a process that serves many conversations: from now on, no decision waits for the model."""
        with bridge.lock:
            self._loads_ahead, Book._open = True, None
            self._offer_names()

    def save(self, lesson: Row) -> int:
        """Add a lesson, or change the one with its id. `publish` then makes that known."""

        def clause(number: int) -> str:
            return str(bridge.call("lessons", "clause_text", number, lesson["body"]))

        return self.shelf.save(lesson, clause if "body" in lesson else None)

    def publish(self) -> None:
        with bridge.lock:
            self._catch_up()
        write_mirror(self._mirror, _HEADER + "".join(map(_entry, self.lessons.values())))

    def standing(self, number: int) -> list[Any] | None:
        """What the rules need to know of a lesson."""
        if not (lesson := self.lessons.get(number)):
            return None
        standing = "firm" if self._is_firm(lesson) else "in_doubt"
        return [lesson["cause"], standing, len(lesson["evidence"]), lesson["error"], lesson["repair"]]

    def _is_firm(self, lesson: Row) -> bool:
        """A lesson stays firm for a day for each of its failures."""
        lasts = min(len(lesson["evidence"]), MOST_DAYS_FIRM) * DAY
        return not lesson["doubted"] and self.clock() <= max(lesson["failed_at"], lesson["probed_at"]) + lasts

    def has_succeeded(self, link: str, machine: str, path: str) -> bool:
        with suppress(StoreError):
            return bool(self.shelf.episodes(machine, link, SUCCESS, 1, marks([("exactly", path)])))
        return False

    def derivation(self, number: int) -> Row | None:
        with suppress(StoreError):
            if lesson := self.shelf.find(number):
                shown = ("id", "live", "reported", "cause", "clause", "repair", "failed_at")
                return dict(
                    {name: lesson[name] for name in shown}
                    | {"count": len(lesson["evidence"])}
                    | lesson["derivation"]
                )
        return None

    def close(self) -> None:
        with bridge.lock:
            bridge.call("lessons", "learn", self.name, [[number, "", []] for number in self.lessons])
            self.lessons, self._revision, self._watch = {}, 0, self._journal.watch(self._mirror)
            self._offer_names()


def _file_name(lesson: Row) -> str | None:
    literals = lesson["body"] if lesson.get("anchor") in ("opens", "writes") else ()
    return next((literal[2] for literal in literals if literal[0] in ("exactly", "named")), None)


def _entry(lesson: Row) -> str:
    if "entry" not in lesson:
        day = datetime.fromtimestamp(lesson["failed_at"]).date()
        lesson["entry"] = f"\n% {lesson['cause']}, last on {day}: {lesson['error']!r}\n{lesson['clause']}\n"
    return str(lesson["entry"])
