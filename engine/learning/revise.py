"""Keeps lessons honest: each episode confirms, widens, narrows or retires them."""

from collections.abc import Iterable, Iterator

from ..store.row import SUCCESS, Row
from .book import Book
from .episodes import MOST_EVIDENCE, Episode, Factor, marks
from .generalise import Draft, factors_of, generalise

MOST_PEERS = 200
_MOST_NARROWED = 8
# One no is about that moment, and one odd error may be chance.
_FAILURES_NEEDED = {"person": 2, "unexplained": 3}


class Reviser:
    def __init__(self, book: Book) -> None:
        self.book = book
        self._indexed: object = None
        self._by_factor: dict[Factor, list[int]] = {}

    def covering(self, episode: Episode) -> list[Row]:
        live = self.book.lessons
        if self._indexed is not live:
            self._index(live)
        numbers = sorted(number for factor in episode.roles for number in self._by_factor.get(factor, ()))
        return [
            lesson
            for lesson in filter(None, map(live.get, dict.fromkeys(numbers)))
            if (lesson["machine"], lesson["anchor"]) == (episode.machine, episode.anchor)
            and episode.has(lesson["factors"])
        ]

    def _index(self, live: dict[int, Row]) -> None:
        self._indexed, self._by_factor = live, {}
        for lesson in live.values():
            if "factors" not in lesson:
                lesson["factors"] = factors_of(lesson["body"])
                lesson["filed_under"] = max(lesson["factors"], key=_selectiveness)
            self._by_factor.setdefault(lesson["filed_under"], []).append(lesson["id"])

    def fail(self, failure: Episode) -> int | None:
        """Learn from a stored failure, and return the lesson that now covers it."""
        for lesson in self.covering(failure):
            if failure.reported and not lesson["reported"]:  # hearsay changes nothing that was observed
                return int(lesson["id"])
            if lesson["reported"] and not failure.reported and len(lesson["evidence"]) == 1:
                self.retire(lesson)
            elif (lesson["cause"], lesson["reported"]) == (failure.cause, failure.reported):
                evidence = [failure.id, *lesson["evidence"]][:MOST_EVIDENCE]
                failed_at = max(failure.at, lesson["failed_at"])
                return self.book.save(
                    {"id": lesson["id"], "evidence": evidence, "failed_at": failed_at, "doubted": False}
                )
        peers = self._episodes(failure, failure.cause, [], MOST_PEERS)
        draft = self._draft(failure, [peer for peer in peers if _bears_on(peer, failure)])
        if draft is None:
            return None
        explained = {episode.id for episode in draft.evidence}
        narrower = [
            lesson for lesson in self.book.lessons.values() if explained.issuperset(lesson["evidence"])
        ]
        repair = next((old["repair"] for old in narrower if old["repair"]), "")
        with self.book.shelf.all_or_nothing():
            for lesson in narrower:
                self.retire(lesson)
            return self._adopt(draft, {"repair": repair})

    def contradict(self, lesson: Row, success: Episode) -> None:
        """A call that the lesson covers has succeeded. What is left is in doubt until it fails again."""
        stored = self.book.shelf.episodes_by_id(lesson["evidence"])  # some may be forgiven or reset by now
        failures = [Episode.from_row(row) for row in stored if row["cause"] == lesson["cause"]]
        is_fixed = lesson["doubted"] or any(failure.subject == success.subject for failure in failures)
        drafts = [] if is_fixed else list(self._narrower_drafts(failures))
        with self.book.shelf.all_or_nothing():
            self.retire(lesson)
            if is_fixed:
                self.book.shelf.forgive(lesson["evidence"])
            for draft in drafts:
                self._adopt(draft, {"doubted": True, "repair": lesson["repair"]})

    def _narrower_drafts(self, left: list[Episode]) -> Iterator[Draft]:
        for _ in range(_MOST_NARROWED):
            if left and (draft := self._draft(left[0], left[1:])):
                yield draft
                left = [failure for failure in left if failure not in draft.evidence]
            else:
                left = left[1:]

    def retire(self, lesson: Row) -> None:
        self.book.save({"id": lesson["id"], "live": False})

    def _draft(self, failure: Episode, peers: list[Episode]) -> Draft | None:
        if len(peers) + 1 < (needed := _FAILURES_NEEDED.get(failure.cause, 1)):
            return None
        draft = generalise(
            failure, peers, lambda factors, most: self._episodes(failure, SUCCESS, factors, most)
        )
        return draft if draft and len(draft.evidence) >= needed else None

    def _adopt(self, draft: Draft, extras: Row) -> int:
        failure = draft.evidence[0]
        lesson = {
            name: getattr(failure, name) for name in ("machine", "anchor", "cause", "error", "reported")
        }
        lesson["body"] = [*draft.body, ["machine", "call", failure.machine]]
        lesson["evidence"] = [episode.id for episode in draft.evidence[:MOST_EVIDENCE]]
        return self.book.save(lesson | {"derivation": draft.derivation, "failed_at": failure.at} | extras)

    def _episodes(self, like: Episode, cause: str, factors: Iterable[Factor], most: int) -> list[Episode]:
        rows = self.book.shelf.episodes(like.machine, like.anchor, cause, most, marks(factors))
        return [Episode.from_row(row) for row in rows]


def _bears_on(peer: Episode, failure: Episode) -> bool:
    is_alike = failure.cause != "unexplained" or peer.wording == failure.wording
    return peer.id != failure.id and peer.reported == failure.reported and is_alike


def _selectiveness(factor: Factor) -> tuple[bool, int]:
    return factor[0] in ("exactly", "within", "word"), len(factor[-1])
