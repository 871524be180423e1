"""A job's run, as it is stored between ticks."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from ..errors import AgelError
from ..files import trying_to
from ..home import Home
from ..store import Journal, Row
from ..store.runs import Runs

Phase = Literal[
    "ready",  # the state's step has yet to start, at `due` or later
    "held",  # the guard holds it for a person
    "running",
    "interrupted",  # it started, and nobody saw it end
    "finished",  # it ended with `events`, and no transition is chosen yet
    "waiting",  # for a tick
    "done",
    "failed",
    "stopped",
]
ENDED = ("done", "failed", "stopped")


@dataclass
class Run:
    name: str
    file: str = ""  # unless the library has the workflow
    number: int = 0
    state: str = ""
    phase: Phase = "stopped"
    since: float = 0
    due: float = 0
    retries: int = 0
    hold: int | None = None

    events: list[str] = field(default_factory=list)  # these four are of the latest step
    exit_code: int | None = None
    output: str = ""
    failure: str = ""
    measured: dict[str, dict[str, str]] = field(default_factory=dict)  # by state, the latest last

    # The rest outlives a run. A round lasts from a start or a tick until the run rests or ends.
    began: float = 0
    rounds: int = 0
    wakes: int = 0  # rounds that had something to tell
    has_woken: bool = False
    troubles: dict[str, tuple[float, str]] = field(default_factory=dict)  # of this round: when told, and how
    earlier_troubles: dict[str, tuple[float, str]] = field(default_factory=dict)
    untold: list[str] = field(default_factory=list)

    @property
    def is_active(self) -> bool:
        return self.phase not in ENDED

    @property
    def values(self) -> dict[str, str]:
        return {name: value for values in self.measured.values() for name, value in values.items()}

    def enter(self, state: str) -> None:
        self.state, self.phase, self.since = state, "ready", time.time()
        self.due, self.retries, self.hold = 0, 0, None

    def begin_round(self) -> None:
        self.began, self.rounds, self.has_woken = time.time(), self.rounds + 1, False
        self.earlier_troubles, self.troubles = self.troubles, {}

    def tell(self, message: str) -> None:
        self.untold.append(message)
        self.wakes += not self.has_woken
        self.has_woken = True

    def raise_troubles(self, troubles: dict[str, str], remind: float) -> bool:
        """Tell them all, if any is new since the last round or was told too long ago."""
        now, known = time.time(), self.earlier_troubles | self.troubles
        is_news = any(key not in known or now - known[key][0] >= remind for key in troubles)
        for key, text in troubles.items():
            self.troubles[key] = (now if is_news else known[key][0], text)
            if is_news:
                self.tell(f"{self.name}: {text}")
        return is_news


class Overtaken(AgelError):
    """Another process has changed the run, as `stop` does."""


class Ledger:
    """One workflow's run, and the events that are saved with it in one transaction."""

    def __init__(self, journal: Journal, name: str) -> None:
        self._runs = Runs(journal.store)
        row = self._runs.find(name)
        self.run = Run(**row["run"]) if row else Run(name)
        self._revision = row["revision"] if row else 0
        self._events: list[Row] = []

    def note(self, event: str, detail: str = "", to: str | None = None) -> None:
        where = {"workflow": self.run.name, "run": self.run.number, "state": self.run.state}
        self._events.append(where | {"at": time.time(), "event": event, "to": to, "detail": detail})

    def save(self) -> None:
        if not self._runs.save(self.run.name, self._revision, asdict(self.run), self._events):
            raise Overtaken(f"another command has just changed the run of `{self.run.name}`")
        self._revision, self._events = self._revision + 1, []

    def is_overtaken(self) -> bool:
        with suppress(AgelError):  # a store that cannot be read for a moment is no reason to end a step
            return bool((row := self._runs.find(self.run.name)) and row["revision"] != self._revision)
        return False


@contextmanager
def turn(home: Home, name: str) -> Iterator[bool]:
    """Whether this process has the workflow to itself. The kernel ends the turn of one that dies."""
    with trying_to(f"lock the workflow `{name}`"):
        home.make_data_folder()
        _lock_file(home, name).parent.mkdir(exist_ok=True)
        lock = _lock_file(home, name).open("a")
    with lock:
        is_mine = _takes(lock.fileno(), fcntl.LOCK_EX)
        if not is_mine:
            time.sleep(0.01)  # `is_taken` holds it for a moment
        yield is_mine or _takes(lock.fileno(), fcntl.LOCK_EX)


def is_taken(home: Home, name: str) -> bool:
    with suppress(OSError), _lock_file(home, name).open() as lock:
        return not _takes(lock.fileno(), fcntl.LOCK_SH)
    return False


def _takes(descriptor: int, mode: int) -> bool:
    with suppress(BlockingIOError):
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
        return True
    return False


def _lock_file(home: Home, name: str) -> Path:
    return home.data / "locks" / name
