"""Starting SWI-Prolog the same way for everyone. janus starts it on import, and takes no options."""

import locale
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from typing import Any

# A user's init.pl, packs and own library would run inside the guard, and the agent may write to all three.
_FORGET_OWN_LIBRARY = "ignore(retract(user:file_search_path(library, app_config(lib))))"
_NOTHING_PERSONAL = ("-f", "none", "--no-packs", "-g", _FORGET_OWN_LIBRARY)


def import_janus() -> Any:
    """Its native half goes first, so that our options are in place when the package runs."""
    spec = None if "janus_swi" in sys.modules else find_spec("janus_swi")
    if not (spec and spec.loader and spec.submodule_search_locations):
        return import_module("janus_swi")
    package = sys.modules["janus_swi"] = module_from_spec(spec)
    flags = sys.getdlopenflags()
    try:
        sys.setdlopenflags(flags | os.RTLD_GLOBAL)  # as janus does: Prolog's C libraries need its symbols
        native: Any = import_module("janus_swi._swipl")
        native.initialize = partial(_initialize, native.initialize)
        spec.loader.exec_module(package)
    except BaseException:
        del sys.modules["janus_swi"]
        raise
    finally:
        sys.setdlopenflags(flags)
    return package


def _initialize(initialize: Any, *arguments: str) -> None:
    with _file_names_as_in_python():
        initialize(*arguments, *_NOTHING_PERSONAL)


@contextmanager
def _file_names_as_in_python() -> Iterator[None]:
    """If `LC_ALL` is `C`, or is not installed, Python reads file names as UTF-8, and Prolog as ASCII."""
    given = os.environ.get("LC_ALL")
    if not given or locale.setlocale(locale.LC_CTYPE) not in ("C", "POSIX"):
        yield
        return
    os.putenv("LC_ALL", "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8")
    try:
        yield
    finally:
        os.putenv("LC_ALL", given)
