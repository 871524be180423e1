"""The process that judges calls for the Hermes plugin: `python -I -m agel.engine.worker`.

It reads JSON Lines until its input closes. A request is `{"id", "op", ...arguments}`, where `op` names a
method of `Gate`. The reply has the same `id`, and `error` if the request failed; without an `id` there is
no reply. A reply may be `{"id", "ask_model": {"instructions", "text", "schema", "key"}}`: the plugin then
repeats the request with `model`, either `{"answer"}` or `{"error"}`, so that the worker never waits.
"""

import gc
import json
import os
import select
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib import import_module
from typing import Any, BinaryIO

from .errors import AgelError
from .gate import Gate
from .guard import Guard
from .redact import redact

SWITCH_SECONDS = 0.0005  # how long a background thread may keep a decision waiting for the interpreter
# The calls of a batch follow each other closely, and a processor that has slept is slow at first.
SPIN_SECONDS = 0.0003
CHUNK = 65_536

_encode = json.JSONEncoder(check_circular=False).encode
_decode = json.JSONDecoder().raw_decode


def main() -> None:
    requests, replies = _take_pipes()
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(20_000)  # a decision leaves no cycles to speak of
    try:
        with closing(Guard()) as guard, suppress(BrokenPipeError):
            threading.Thread(target=_warm_up, args=[guard], daemon=True).start()
            serve(Gate(guard), requests, replies)
    except AgelError as error:
        sys.exit(" ".join(str(error).split()))  # the plugin reports the last line


def serve(gate: Gate, requests: BinaryIO, replies: BinaryIO) -> None:
    for line in _lines(requests):
        request = _decode(line.decode())[0]
        request_id = request.pop("id", None)
        reply = _answer(gate, request)
        if request_id is not None:
            text = _encode({"id": request_id, **reply}) if reply else f'{{"id": {request_id:d}}}'
            replies.write(f"{text}\n".encode())
            replies.flush()


def _lines(requests: BinaryIO) -> Iterator[bytearray]:
    """Whole lines only: Hermes may end in mid-request."""
    readable, unread = select.poll(), bytearray()
    readable.register(requests, select.POLLIN)
    while chunk := os.read(requests.fileno(), CHUNK):
        unread += chunk
        if b"\n" in chunk:
            *lines, unread = unread.split(b"\n")
            yield from lines
            patience = time.monotonic() + SPIN_SECONDS
            while not readable.poll(0) and time.monotonic() < patience:
                pass


def _answer(gate: Gate, request: dict[str, Any]) -> dict[str, Any]:
    try:
        return getattr(gate, request.pop("op"))(**request) or {}
    except AgelError as error:
        return {"error": redact(str(error))}
    except Exception as error:
        return {"error": redact(f"{type(error).__name__}: {error}")}


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the protocol off the standard streams, where a rule's `write/1` or `read/1` would break it."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "r+b") as nowhere:
        os.dup2(nowhere.fileno(), 0)
        os.dup2(nowhere.fileno(), 1)
    return requests, replies


def _warm_up(guard: Guard) -> None:
    import_module("agel.engine.store.approvals")
    guard.warm_up()
    gc.freeze()  # or each full collection would walk these libraries, and stall a decision for 30 ms


if __name__ == "__main__":
    main()
