"""Loads the knowledge base from a compiled copy beside it, which takes a tenth of the time."""

import fcntl
import os
from contextlib import suppress
from pathlib import Path
from zlib import crc32

import janus_swi as janus

_FOLDER = Path(__file__).parent
_COMPILE = "qcompile(user:File, [include(user)]), statistics(errors, Errors), statistics(warnings, Warnings)"


def load_knowledge_base() -> None:
    source, compiled = _FOLDER / "kb.pl", _FOLDER / f"kb-{_stamp():08x}.qlf"
    if not compiled.exists() and os.access(_FOLDER, os.W_OK):
        with source.open() as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            if not compiled.exists() and _compile(source, compiled):
                return
    janus.query_once("load_files(user:File, [])", {"File": str(compiled if compiled.exists() else source)})


def _compile(source: Path, compiled: Path) -> bool:
    """This loads the source as well, unless the disk is full."""
    try:
        faults = janus.query_once(_COMPILE, {"File": str(source)})
    except janus.PrologError:
        return False
    with suppress(OSError), (draft := source.with_suffix(".qlf")).open() as file:
        os.fsync(file.fileno())
        if not faults["Errors"] + faults["Warnings"]:  # or they would never be shown again
            draft.replace(compiled)
        for outdated in set(_FOLDER.glob("kb*.qlf")) - {compiled}:
            outdated.unlink()
    return True


def _stamp() -> int:
    """Of the sources, and of the SWI-Prolog that compiles them."""
    files = sorted(
        (entry.path, entry.stat().st_ctime_ns)
        for folder in (_FOLDER, _FOLDER / "policy", _FOLDER / "programs")
        for entry in os.scandir(folder)
        if entry.name.endswith(".pl")
    )
    return crc32(ascii([files, janus.apply_once("system", "current_prolog_flag", "version")]).encode())
