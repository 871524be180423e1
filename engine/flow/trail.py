"""What one conversation has taken in, as keyed hashes. Callers hold the bridge's lock."""

from collections import deque
from collections.abc import Callable, Iterable
from hashlib import blake2s
from typing import NamedTuple

from . import marks

PIECE = 8_000  # characters that are hashed at a time
OVERLAP = 400
HASH_BYTES = 6
MOST_BYTES = 3_000_000  # of hashes, for each origin
MOST_WAITING = 2_000  # pieces
_MOST_CLUES = 30


class Piece(NamedTuple):
    origin: str  # prolog/provenance.pl lists them
    source: Callable[[], str]  # names the call that brought it in
    text: str
    echo: str  # what the call itself supplied, which its result did not bring in


class Trace(NamedTuple):
    origin: str
    source: str
    hashes: bytes


class Trail:
    """Text waits in pieces, and is hashed at a quiet moment or when a rule asks about it."""

    def __init__(
        self, key: Callable[[], bytes], recall: Callable[[], list[Trace]], keep: Callable[[Trace], None]
    ) -> None:
        self._key, self._recall, self._keep = key, recall, keep
        self._waiting: deque[Piece] = deque()
        self._traces: dict[str, deque[Trace]] | None = None  # by origin, once a rule has asked

    def take_in(self, origin: str, source: Callable[[], str], text: str, echo: str = "") -> None:
        starts = range(0, len(text), PIECE)
        self._waiting += (
            Piece(origin, source, text[start : start + PIECE + OVERLAP], echo) for start in starts
        )
        if len(self._waiting) * PIECE > MOST_BYTES:
            self._drop_oldest(origin)
        while len(self._waiting) > MOST_WAITING:
            self.hash_next()

    def has_waiting(self) -> bool:
        return bool(self._waiting)

    def _drop_oldest(self, origin: str) -> None:
        """Their hashes would only make way for the newer ones."""
        room, kept = MOST_BYTES, deque[Piece]()
        for piece in reversed(self._waiting):
            if piece.origin != origin or (room := room - len(piece.text)) > 0:
                kept.appendleft(piece)
        self._waiting = kept

    def hash_next(self) -> None:
        if self._waiting:
            self._hash(self._waiting.popleft())

    def _hash(self, piece: Piece) -> None:
        if piece.origin == "secret":
            found = marks.secret_marks(piece.text)
        else:  # a page still names its own host
            echo = marks.without_hosts(piece.echo) if piece.origin == "web" else piece.echo
            found = marks.marks_of(piece.text) - marks.marks_of(echo)
        trace = Trace(
            piece.origin, piece.source(), b"".join(sorted(self._hashes(found)))
        )  # sorted, to hide their order
        if self._traces is not None:
            add(self._traces, trace)
        self._keep(trace)

    def _hashes(self, found: Iterable[str]) -> list[bytes]:
        keyed, hashes = blake2s(key=self._key(), digest_size=HASH_BYTES).copy, []
        for mark in found:
            (state := keyed()).update(mark.encode(errors="replace"))
            hashes.append(state.digest())
        return hashes

    def sources(self, sought: list[str], origins: list[str]) -> dict[tuple[str, str], set[str]]:
        """Which of these marks each origin and source holds, earliest first."""
        self._hash_those_with(sought, origins)
        if self._traces is None:
            self._traces = {}
            for trace in self._recall():
                add(self._traces, trace)
        hashes = dict(zip(self._hashes(sought), sought, strict=True))
        found: dict[tuple[str, str], set[str]] = {}
        for trace in (trace for origin in origins for trace in self._traces.get(origin, ())):
            if held := _among(hashes, trace.hashes):
                found.setdefault(trace[:2], set()).update(held)
        return found

    def _hash_those_with(self, sought: list[str], origins: list[str]) -> None:
        """A piece cannot hold a mark unless it holds that mark's longest word. A number may be spaced out."""
        clues = {"+" if mark.isdigit() and len(mark) > 7 else "" for mark in sought} - {""}
        clues |= {max(marks.words(mark) or marks.tokens(mark) or [mark], key=len) for mark in sought}
        for _ in range(len(self._waiting)):
            piece = self._waiting.popleft()
            if piece.origin in origins and (
                len(clues) > _MOST_CLUES or any(map(piece.text.lower().__contains__, clues))
            ):
                self._hash(piece)
            else:
                self._waiting.append(piece)

    def let_go(self) -> None:
        """Of what can be recalled."""
        self._traces = None


def add(traces: dict[str, deque[Trace]], trace: Trace) -> None:
    kept = traces.setdefault(trace.origin, deque())
    kept.append(trace)
    if len(kept) % 16 == 0:
        excess = sum(len(one.hashes) for one in kept) - MOST_BYTES
        while excess > 0:
            excess -= len(kept.popleft().hashes)


def _among(hashes: dict[bytes, str], held: bytes) -> list[str]:
    if len(hashes) < 30:
        return [mark for digest, mark in hashes.items() if digest in held]
    each = (held[start : start + HASH_BYTES] for start in range(0, len(held), HASH_BYTES))
    return [hashes[digest] for digest in hashes.keys() & each]
