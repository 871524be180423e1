"""The operator's rule files, kept loaded as they change. The last good text of each is kept on disk."""

import json
import os
import sys
import sysconfig
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from agel.prolog import bridge
from agel.prolog.text import clean

from .home import Home
from .perceive import paths

Sources = dict[str, str]  # the text of each file, by name

_CLOCK_TICK_NS = 20_000_000


class Policy:
    def __init__(self, home: Home, user_home: str, new_looker: Callable[[], bridge.Looker]) -> None:
        """`new_looker` answers the rules' questions about one call that is only tried out."""
        self._new_looker = new_looker
        self.home = home
        self.landmarks = _landmarks(home, user_home)
        self.module = ""  # the Prolog module that holds the rules now in force
        self.problems: list[str] = []
        self._folder = str(home.rules)
        self._last_good_file = home.data / "last_good_rules.json"
        self._watched = [self._folder]
        self._stamps: object = None

    def put_in_force(self) -> None:
        if self._stamp() != self._stamps:
            self._reload()
        bridge.enforce(self.module, self.landmarks)

    def culprit(self, question: list[Any]) -> str:
        """`file:line: ` for the operator's clause that this call cannot be judged with, if there is one."""
        with suppress(Exception):  # the fault itself is reported either way
            for file, line, _ in self._try(question):
                return f"{file}:{line}: "
        return ""

    def _try(self, question: list[Any]) -> list[tuple[str, int, str]]:
        return list(bridge.call_looking(self._new_looker(), "rule_files", "trial", question))

    def _stamp(self) -> list[int]:
        try:
            return [os.stat(path).st_ctime_ns for path in self._watched if os.access(path, os.F_OK)]
        except OSError:
            return []

    def _reload(self) -> None:
        files = sorted(self.home.rules.glob("[!.]*.[pP][lL]"))
        self._watched = [self._folder, *map(str, files)]
        stamps = self._stamp()
        # File times are coarse, so a file that changed just now can change again and keep its stamp.
        self._stamps = (
            stamps if time.time_ns() - max(stamps, default=0) not in range(_CLOCK_TICK_NS) else None
        )
        sources, faults = _read(files)
        last_good = self._last_good()
        # A faulty file gives way to its last good text, and that may uncover faults in files that lean on it.
        for name in faults.keys() & last_good.keys():
            sources[name] = last_good[name]
        module, errors = self._load(sources)
        while errors:
            for name, line, message in errors:
                faults.setdefault(name, f"{self.home.rules / name}:{line}: {message}")
            faulty = {name for name, _, _ in errors}
            if all(sources[name] == last_good.get(name) for name in faulty) and sources != last_good:
                sources = dict(last_good)  # a sound file lost a predicate that another one defined
            else:
                sources = {
                    name: last_good[name] if name in faulty else text
                    for name, text in sources.items()
                    if name not in faulty or last_good.get(name, text) != text
                }
            module, errors = self._load(sources)
        self.unload()
        self.module, self.problems = module, list(faults.values())
        if sources != last_good:
            self._keep(sources)

    def _load(self, sources: Sources) -> tuple[str, list[tuple[str, int, str]]]:
        files = [[clean(str(self.home.rules / name)), text] for name, text in sources.items()]
        module, errors = bridge.call("rule_files", "load_policy", files)
        names = {clean(str(self.home.rules / name)): name for name in sources}
        return module, [(names[file], line, message) for file, line, message in errors]

    def unload(self) -> None:
        if self.module:
            bridge.call("rule_files", "unload_policy", self.module)

    def _last_good(self) -> Sources:
        try:
            return dict(json.loads(self._last_good_file.read_text("utf-8")))
        except (OSError, ValueError, TypeError):
            return {}

    def _keep(self, sources: Sources) -> None:
        draft = self._last_good_file.with_suffix(f".{os.getpid()}")
        with suppress(OSError):  # judging needs no writable home
            draft.touch(0o600)
            draft.write_text(json.dumps(sources), "utf-8")
            draft.replace(self._last_good_file)


def _read(files: list[Path]) -> tuple[Sources, dict[str, str]]:
    sources, faults = {}, {}
    for file in files:
        try:
            sources[file.name] = file.read_text("utf-8-sig")
        except UnicodeError:
            faults[file.name] = f"{file}:1: this is not UTF-8 text; save it as UTF-8"
        except OSError as error:
            faults[file.name] = f"{file}:1: {error.strerror}"
    return sources, faults


def _landmarks(home: Home, user_home: str) -> list[tuple[str, str]]:
    """The places that prolog/places.pl needs to know, each as written and with links resolved."""
    package = Path(__file__).parent.parent
    in_virtual_environment = sys.prefix != sys.base_prefix
    places: list[tuple[str, str | Path]] = [
        ("home", user_home),
        ("hermes", home.root),
        ("temp", os.environ.get("TMPDIR") or "/tmp"),
        ("guard", sys.prefix if in_virtual_environment else sysconfig.get_path("purelib")),
        ("guard", bridge.call("places", "runtime_folder")),
        *(
            ("guard", package / part)
            for part in ("prolog", "ilp", "engine", "cli", "server", "hermes_plugin")
        ),
        *(("guard", os.path.realpath(path)) for path in (home.config, home.data, home.plugin)),
    ]
    named = [
        (kind, paths.normal(name)) for kind, path in places for name in (str(path), os.path.realpath(path))
    ]
    return clean([(kind, path) for kind, path in dict.fromkeys(named) if path != "/"])
