"""Loads the knowledge base from a compiled copy beside it, which takes a tenth of the time."""

import fcntl
import os
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from .embedded import janus

_FOLDER = Path(__file__).parent
_COMPILE = "qcompile(user:File, [include(user)]), statistics(errors, Errors), statistics(warnings, Warnings)"


def load_knowledge_base() -> None:
    source, stamp = _FOLDER / "kb.pl", _stamp()
    compiled = _sound_copy(stamp)
    if not compiled and os.access(_FOLDER, os.W_OK):
        with source.open() as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            if not (compiled := _sound_copy(stamp)) and _compile(source, stamp):
                return
    janus.query_once("load_files(user:File, [])", {"File": str(compiled or source)})


def _sound_copy(stamp: int) -> Path | None:
    with suppress(OSError):
        return next((file for file in _FOLDER.glob("kb-*.qlf") if file == _place_for(file, stamp)), None)
    return None


def _place_for(compiled: Path, stamp: int) -> Path:
    """The name is a checksum, since Prolog would load half of a damaged file without a word."""
    return _FOLDER / f"kb-{crc32(compiled.read_bytes(), stamp):08x}.qlf"


def _compile(source: Path, stamp: int) -> bool:
    """This loads the source as well, unless the disk is full."""
    try:
        faults = janus.query_once(_COMPILE, {"File": str(source)})
    except janus.PrologError:
        return False
    draft = source.with_suffix(".qlf")
    with suppress(OSError):
        for outdated in _FOLDER.glob("kb-*.qlf"):
            outdated.unlink()
        if not faults["Errors"] + faults["Warnings"]:  # or they would never be shown again
            draft.replace(_place_for(draft, stamp))
        draft.unlink(missing_ok=True)
    return True


def _stamp() -> int:
    """Of the sources and their place, and of SWI-Prolog. File times do not survive a container image."""
    stamp = crc32(ascii([_FOLDER, janus.apply_once("system", "current_prolog_flag", "version")]).encode())
    for folder in (_FOLDER, _FOLDER / "policy", _FOLDER / "programs"):
        for path in sorted(entry.path for entry in os.scandir(folder) if entry.name.endswith(".pl")):
            with open(path, "rb", buffering=0) as source:
                stamp = crc32(source.read(), stamp)
    return stamp
