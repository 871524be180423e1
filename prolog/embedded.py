"""Calling SWI-Prolog from any thread. Importing this starts Prolog, and loads nothing into it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .start import import_janus

try:
    janus = import_janus()
except ImportError as error:  # it is not built yet, or its SWI-Prolog has moved or been upgraded
    raise ImportError(f"SWI-Prolog cannot be started ({error}): run `agel setup`", name="janus_swi") from None


class _Thread(threading.local):
    has_engine = False


this_thread = _Thread()
this_thread.has_engine = janus.engine() >= 0


@contextmanager
def engine() -> Iterator[None]:
    """Keep one Prolog engine, and so its thread-local facts, for all the calls made inside."""
    if this_thread.has_engine:
        yield
        return
    janus.attach_engine()  # without one, janus crashes the process
    this_thread.has_engine = True
    try:
        yield
    finally:
        this_thread.has_engine = False
        janus.detach_engine()


def call(module: str, predicate: str, *inputs: Any) -> Any:
    """The last argument of `module:predicate(inputs..., Output)`."""
    if this_thread.has_engine:
        return janus.apply_once(module, predicate, *inputs)
    with engine():
        return janus.apply_once(module, predicate, *inputs)


def load(file: Path) -> None:
    with engine():
        janus.query_once("load_files(user:File, [imports([])])", {"File": str(file)})
