"""The plugin's end of the protocol in `agel.engine.worker`.

The calling thread does its own writing and reading: a hand-off would cost more than the verdict.
"""

import itertools
import json
import threading
import time
from pathlib import Path
from typing import Any

from .errors import Declined, Failure
from .locate import engine_command, engine_environment
from .model import Consultations
from .pipe import Pipe

Message = dict[str, Any]

DEADLINE_SECONDS = 5.0
MODEL_DEADLINE_SECONDS = 20.0
START_SECONDS = 30.0

_encode = json.JSONEncoder(separators=(",", ":"), default=str, check_circular=False).encode
_decode = json.JSONDecoder().raw_decode


class Worker:
    """One home's worker process, started again whenever it has died or hung."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._ids = itertools.count(1)
        self._lock = threading.Lock()
        self._pipe: Pipe | None = None
        self._consultations = Consultations()

    @property
    def pid(self) -> int | None:
        return self._pipe.pid if self._pipe else None

    def start(self) -> None:
        """Start the process without waiting for it."""
        with self._lock:
            self._running()

    def stop(self) -> None:
        if self._pipe:
            self._pipe.kill()
            self._pipe = None

    def tell(self, request: Message) -> None:
        self._exchange(request, None)

    def ask(self, request: Message, llm: Any = None, seconds: float | None = None) -> Message:
        """Get the reply, consulting Hermes's `ctx.llm` if the worker asks for that."""
        deadline = time.monotonic() + (seconds or MODEL_DEADLINE_SECONDS)
        reply = self._exchange(request, next(self._ids))
        if "ask_model" in reply:
            model = self._consultations.answer(llm, reply["ask_model"], deadline - time.monotonic())
            reply = self._exchange({**request, "model": model}, next(self._ids))
            if "ask_model" in reply:
                raise Failure("its worker asked for the model twice")
        if "error" in reply:
            raise Declined(reply["error"])
        return reply

    def _exchange(self, request: Message, request_id: int | None) -> Message:
        line = f"{_encode({'id': request_id, **request})}\n".encode()
        deadline = time.monotonic() + DEADLINE_SECONDS
        if not self._lock.acquire(timeout=DEADLINE_SECONDS):
            raise _late()
        try:
            pipe = self._running()
            return self._converse(pipe, line, request_id, deadline)
        finally:
            self._lock.release()

    def _converse(self, pipe: Pipe, line: bytes, request_id: int | None, deadline: float) -> Message:
        reply: Message = {}
        try:
            pipe.send(line, deadline)
            while reply.get("id") != request_id:  # skip replies that came too late for their callers
                reply = _decode(pipe.receive(deadline).decode())[0]
        except TimeoutError:
            # On a loaded machine, killing a worker that is still starting would never let one start.
            if pipe.has_spoken or time.monotonic() - pipe.started > START_SECONDS:
                self.stop()
            raise _late() from None
        except Exception:
            self.stop()
            raise
        return reply

    def _running(self) -> Pipe:
        if self._pipe is None or not self._pipe.is_alive():
            self.stop()
            self._consultations = Consultations()  # a new worker numbers its questions afresh
            self._pipe = Pipe(
                engine_command(self._home, "agel.engine.worker"), engine_environment(self._home)
            )
        return self._pipe


def _late() -> Failure:
    return Failure(f"its worker did not answer within {DEADLINE_SECONDS:g} seconds")
