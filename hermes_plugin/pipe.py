"""A child process that speaks in lines, with a deadline on every read and write."""

import os
import select
import subprocess
import threading
import time
from collections import deque
from contextlib import suppress
from typing import IO

from .errors import Failure

CHUNK = 65_536
LAST_WORDS = 400
SPIN_SECONDS = 0.003


class Pipe:
    """Raises `TimeoutError` at a deadline, and `Failure` once the process has ended."""

    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            env=environment,
            cwd="/",
            start_new_session=True,  # Ctrl-C is meant for the agent
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        for pipe in (self._input, self._output):
            os.set_blocking(pipe.fileno(), False)
        self._errors: deque[bytes] = deque(maxlen=32)  # in memory, since the disk may be full
        self._listener = threading.Thread(target=self._listen, args=[self._process.stderr], daemon=True)
        self._listener.start()
        self._writable, self._readable = select.poll(), select.poll()
        self._writable.register(self._input, select.POLLOUT)
        self._readable.register(self._output, select.POLLIN)
        self._unsent, self._unread = bytearray(), bytearray()
        self.pid = self._process.pid
        self.started = time.monotonic()
        self.has_spoken = False

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, line: bytes, deadline: float) -> None:
        self._unsent += line  # what an interrupted send left over goes first, so that lines stay whole
        try:
            while True:
                del self._unsent[: self._input.write(self._unsent) or 0]
                if not self._unsent:
                    return
                _wait(self._writable, deadline)
        except BrokenPipeError:
            raise self._ended() from None

    def receive(self, deadline: float) -> bytearray:
        # Most answers come within this time, and a processor that has slept is slow at first.
        patience = min(time.monotonic() + SPIN_SECONDS, deadline)
        while (end := self._unread.find(b"\n")) < 0:
            if (chunk := self._output.read(CHUNK)) is not None:
                if not chunk:
                    raise self._ended()
                self._unread += chunk
            elif time.monotonic() < patience:
                os.sched_yield()
            else:
                _wait(self._readable, deadline)
        line = self._unread[:end]
        del self._unread[: end + 1]
        self.has_spoken = True
        return line

    def kill(self) -> None:
        self._process.kill()
        self._wait_for_exit()
        for file in (self._input, self._output):
            file.close()

    def _listen(self, errors: IO[bytes]) -> None:
        with errors:
            while chunk := errors.read(CHUNK):
                self._errors.append(chunk)

    def _wait_for_exit(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=0.5)

    def _ended(self) -> Failure:
        self._wait_for_exit()
        status = self._process.returncode or 0
        if status < 0:
            return Failure(f"its worker was killed by signal {-status}")
        self._listener.join(timeout=0.5)
        last_line = b"".join(self._errors).decode(errors="replace").strip().rpartition("\n")[2]
        return Failure(f"its worker exited with status {status}: {last_line[:LAST_WORDS] or 'no message'}")


def _wait(poller: "select.poll", deadline: float) -> None:
    if not poller.poll(max(deadline - time.monotonic(), 0) * 1000):
        raise TimeoutError
