"""Running one command so that it outlasts neither its time nor this process."""

import os
import selectors
import signal
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import IO, NamedTuple, cast

KEPT_BYTES = 1_000_000  # the end of each stream
GRACE_SECONDS = 2
TIMED_OUT = 124
_GLANCE_SECONDS = 0.2
_WATCH = 'read group && ! read finished && kill -KILL "-$group"'


class Ended(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str
    timed_out: bool = False


def run(
    command: str, folder: str, environment: Mapping[str, str], timeout: float, is_unwanted: Callable[[], bool]
) -> Ended:
    with _watcher() as watch:
        try:
            child = Popen(
                ["bash", "-c", command],
                cwd=folder,
                env=environment,
                stdin=DEVNULL,
                stdout=PIPE,
                stderr=PIPE,
                start_new_session=True,
            )
        except OSError as error:
            return Ended(126, "", f"cannot start the command: {error}")
        watch(child.pid)
        with child:
            deadline = time.monotonic() + timeout
            try:
                stdout, stderr = _output(child, lambda: time.monotonic() > deadline or is_unwanted())
            finally:
                if timed_out := child.poll() is None:
                    _end_group(child)
    code = TIMED_OUT if timed_out else child.returncode if child.returncode >= 0 else 128 - child.returncode
    return Ended(code, stdout, stderr, timed_out)


@contextmanager
def _watcher() -> Iterator[Callable[[int], object]]:
    """A process that kills the command's group if its input closes early, as it does after `kill -9`."""
    with Popen(
        ["/bin/sh", "-c", _WATCH],
        stdin=PIPE,
        stdout=DEVNULL,
        stderr=DEVNULL,
        bufsize=0,
        start_new_session=True,
    ) as watcher:
        pipe = cast("IO[bytes]", watcher.stdin)
        yield lambda group: pipe.write(b"%d\n" % group)
        with suppress(BrokenPipeError):
            pipe.write(b"finished\n")


def _output(child: Popen[bytes], is_over: Callable[[], bool]) -> list[str]:
    """Reads until the shell exits: something that it left in the background may keep the pipes open."""
    streams = {pipe.fileno(): bytearray() for pipe in (child.stdout, child.stderr) if pipe}
    with selectors.DefaultSelector() as selector:
        for descriptor in streams:
            selector.register(descriptor, selectors.EVENT_READ)
        has_exited, glanced = False, time.monotonic()
        while not has_exited:
            has_exited = child.poll() is not None
            pause = _GLANCE_SECONDS if selector.get_map() else 0.002
            for key, _ in selector.select(0 if has_exited else pause):
                if not (chunk := os.read(key.fd, KEPT_BYTES)):
                    selector.unregister(key.fd)
                streams[key.fd] += chunk
                del streams[key.fd][:-KEPT_BYTES]
            if time.monotonic() - glanced >= _GLANCE_SECONDS:
                if is_over():
                    break
                glanced = time.monotonic()
    return [_text(kept) for kept in streams.values()]


def _text(kept: bytearray) -> str:
    """A line that was cut is dropped, since half a secret would not be recognised."""
    whole = kept if len(kept) < KEPT_BYTES else b"[earlier output is left out]\n" + kept.partition(b"\n")[2]
    return whole.decode("utf-8-sig", errors="replace").replace("\0", "?").strip()


def _end_group(child: Popen[bytes]) -> None:
    with suppress(OSError, TimeoutExpired):
        os.killpg(child.pid, signal.SIGTERM)
        child.wait(GRACE_SECONDS)
    with suppress(OSError):
        os.killpg(child.pid, signal.SIGKILL)
