"""Running other programs, whose every way of failing becomes an error that people can read."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence

from agel.engine.errors import AgelError

PYTHON = (sys.executable, "-P")  # -P: a file in the working directory must not stand in for a module
PATIENCE = 60.0

Command = Sequence[str | os.PathLike[str]]
Finished = subprocess.CompletedProcess[str]


def run(command: Command, env: Mapping[str, str] | None = None, timeout: float | None = PATIENCE) -> Finished:
    """Run a program to its end, with `env` added to the environment."""
    try:
        return subprocess.run(
            command,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
        )
    except OSError as error:
        raise AgelError(f"cannot run {command[0]}: {error.strerror}") from error
    except subprocess.TimeoutExpired as error:
        raise AgelError(f"{command[0]} gave no answer in {timeout:g} s") from error


def output(command: Command) -> str:
    """What a program that has to succeed printed."""
    finished = run(command)
    if finished.returncode:
        raise AgelError(last_words(finished))
    return finished.stdout


def last_words(finished: Finished, lines: int = 1) -> str:
    """Why a program failed, as far as it said."""
    if finished.returncode < 0:
        return f"{finished.args[0]} crashed ({signal.strsignal(-finished.returncode)})"
    said = (finished.stderr.strip() or finished.stdout.strip()).splitlines()
    return "\n".join(said[-lines:]) or f"{finished.args[0]} exited with status {finished.returncode}"
