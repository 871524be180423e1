"""Providing the native half of the engine: an SWI-Prolog, and a janus built against it."""

import os
import sys
import sysconfig
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from agel.engine.errors import AgelError

from . import janus, swipl
from .swipl import Swipl

Progress = Callable[[str], AbstractContextManager[object]]  # shows a slow step while it lasts


def provide(progress: Progress) -> Swipl:
    """Leave a working janus alone, unless `$SWIPL` asks for another SWI-Prolog; otherwise build one."""
    chosen = swipl.chosen()
    with suppress(AgelError):
        current = janus.embedded()
        if chosen is None or chosen.home == current.home:
            return current
    _require_writable_environment()
    janus.require_build_tools()
    prolog = chosen or swipl.on_path()
    if prolog is None:
        with progress("Fetching SWI-Prolog from conda-forge"):
            prolog = swipl.fetch()
    with progress(f"Building janus against {prolog}"):
        janus.build(prolog)
    try:
        return janus.embedded()
    except AgelError as error:
        raise AgelError(f"janus was built against {prolog}, but does not start: {error}") from error


def _require_writable_environment() -> None:
    for folder in (sys.prefix, sysconfig.get_path("platlib")):
        if not os.access(folder, os.W_OK):
            raise AgelError(
                f"cannot add janus to this Python environment: {folder} is read-only. Run `agel setup` as "
                "its owner, or install agel-comp into an environment of your own (a venv, or pipx)."
            )
