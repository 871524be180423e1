"""A queue that a background thread empties, when that is least in the way."""

import atexit
import threading
import time
from collections import deque
from collections.abc import Callable

BATCH = 8
IDLE_SECONDS = 0.02
MAX_AGE_SECONDS = 2.0
MAX_ENTRIES = 10_000
RETRY_SECONDS = 1.0


class Backlog[Entry]:
    """`write` takes a batch and says whether it is dealt with. If not, the batch is offered again later."""

    def __init__(self, write: Callable[[list[Entry]], bool], *, is_urgent: bool = False) -> None:
        self._write = write
        self._is_urgent = is_urgent  # so it waits for no quiet moment
        self._entries: deque[Entry] = deque()
        self._busy = False
        self._failing = False
        self._wanted = threading.Event()
        self._writing = threading.Lock()
        self._starting = threading.Lock()
        self._thread: threading.Thread | None = None

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, entry: Entry) -> None:
        self._entries.append(entry)
        self._busy = not self._is_urgent
        if not self._wanted.is_set():
            self._wake()
        if len(self._entries) > MAX_ENTRIES and not self._failing:
            self._write_batch()  # one call in a batch pays; a racing thread would slow them all

    def flush(self) -> None:
        while self._entries and self._write_batch():
            pass

    def close(self) -> None:
        """Write what can be written, and let the thread go."""
        self.flush()
        with self._starting:
            self._thread = None
            wanted, self._wanted = self._wanted, threading.Event()
            wanted.set()
            atexit.unregister(self.close)

    def _wake(self) -> None:
        with self._starting:
            self._wanted.set()
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, args=[self._wanted], daemon=True)
                self._thread.start()
                atexit.register(self.close)

    def _run(self, wanted: threading.Event) -> None:
        while wanted is self._wanted:
            wanted.wait()
            overdue = time.monotonic() + MAX_AGE_SECONDS
            while self._entries and wanted is self._wanted:
                if self._busy:
                    self._busy = False
                    time.sleep(IDLE_SECONDS)
                if (not self._busy or time.monotonic() > overdue) and not self._write_batch():
                    time.sleep(RETRY_SECONDS)
            wanted.clear()
            if self._entries:  # added just before the flag was cleared
                wanted.set()

    def _write_batch(self) -> bool:
        with self._writing:
            batch = [self._entries[index] for index in range(min(BATCH, len(self._entries)))]
            written = not batch or self._write(batch)
            self._failing = not written
            done = len(batch) if written else len(self._entries) - MAX_ENTRIES
            for _ in range(done):
                self._entries.popleft()
            return written
