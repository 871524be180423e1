"""The operator's rule files, kept loaded as they change. The last good text of each is kept on disk."""

import json
import os
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from agel.prolog import bridge
from agel.prolog.text import clean

from ..errors import AgelError
from ..files import write_atomically
from ..home import Home
from ..perceive import paths
from ..store import Journal, StoreError
from . import source
from .folder import RuleFolder
from .source import Fault

Sources = dict[str, str]  # the text of each file, by name


class Policy:
    def __init__(self, journal: Journal, user_home: str, new_looker: Callable[[], bridge.Looker]) -> None:
        """`new_looker` answers the rules' questions about one call that is only tried out."""
        self._new_looker = new_looker
        self.home = home = journal.home
        self.landmarks = _landmarks(home, user_home)
        self.module = ""  # the Prolog module that holds the rules now in force
        self.problems: list[str] = []
        self.sources: Sources = {}  # of those rules
        self._last_good_file = home.data / "last_good_rules.json"
        self._is_trying = False
        self._files = journal.room_rules if home.room else RuleFolder(home.rules)
        self._watch = self._files.watch()

    def put_in_force(self) -> None:
        if not self._is_trying and self._watch.has_changed():
            try:
                self._reload()
            except StoreError:
                self._watch = self._files.watch()  # so that the next call tries again
                raise
        bridge.enforce(self.module, self.landmarks)

    def culprit(self, question: list[Any]) -> str:
        """`file:line: fault` for the operator's clause that this call cannot be judged with, if any."""
        with suppress(Exception):  # the fault itself is reported either way
            for file, line, message in self._try(question):
                return f"{file}:{line}: {message}"
        return ""

    def _try(self, question: list[Any]) -> list[Fault]:
        return list(bridge.call_looking(self._new_looker(), "rule_files", "trial", question))

    @contextmanager
    def trying(self, file: Path, text: str, *, alone: bool = False) -> Iterator[None]:
        """Decide as if this were among the rule files, in place of any of the same name, or of all."""
        module, faults = self._load(({} if alone else self.sources) | {file.name: text}, is_new=True)
        if faults:
            self.put_in_force()
            place, line, message = faults[0]
            raise AgelError(f"{file if place == self.path(file.name) else place}:{line}: {message}")
        usual, self.module, self._is_trying = self.module, module, True
        self.put_in_force()
        try:
            yield
        finally:
            self.unload()
            self.module, self._is_trying = usual, False
            self.put_in_force()

    def add_file(self, file: Path, text: str) -> None:
        """Write a new rule file, unless it would not load."""
        with self.trying(file, text):
            self._files.add(file.name, text)

    def _reload(self) -> None:
        sources, faults = self._files.read()
        if self.module and sources == self.sources and not (faults or self.problems):
            return
        last_good = self._last_good()
        sources |= {name: last_good[name] for name in faults if name in last_good}
        may_restore = True
        while True:  # each pass gives up some new text
            module, errors = self._load(sources, is_new=sources != last_good)
            if not errors:
                break
            for file, line, message in errors:
                faults.setdefault(Path(file).name, f"{file}:{line}: {message}")
            files_at_fault = {file for file, _, _ in errors}
            faulty = {name for name in sources if self.path(name) in files_at_fault}
            if may_restore and all(sources[name] == last_good.get(name) for name in faulty):
                # They have not changed, so another file must have lost a predicate that they call.
                sources, may_restore = dict(last_good), False
            else:
                sources = _without_edits(sources, faulty, last_good)
        self.unload()
        self.module, self.sources = module, sources
        doubts = bridge.call("rule_checks", "doubts", module)
        self.problems = [f"{fault} (its last good version, if any, is in force)" for fault in faults.values()]
        self.problems += [f"{file}:{line}: {message}" for file, line, message in doubts]
        if sources != last_good:
            self._keep(sources)

    def _load(self, sources: Sources, *, is_new: bool) -> tuple[str, list[Fault]]:
        """A module that holds these rules, unless there are faults. New rules must judge the samples."""
        files = [[self.path(name), text] for name, text in sources.items()]
        module, faults = bridge.call("rule_files", "load_policy", files)
        if is_new and not faults:
            bridge.enforce(module, self.landmarks)
            faults = next(filter(None, map(self._try, source.SAMPLES)), [])
            if faults:
                self._unload(module)
        return module, faults

    def path(self, name: str) -> str:
        return clean(str(self.home.rules / name))

    def unload(self) -> None:
        if self.module:
            self._unload(self.module)
            self.module = ""

    def _unload(self, module: str) -> None:
        bridge.enforce("", self.landmarks)  # since the same module may come back, with other rules
        bridge.call("rule_files", "unload_policy", module)

    def _last_good(self) -> Sources:
        try:
            return dict(json.loads(self._last_good_file.read_text("utf-8")))
        except OSError, ValueError, TypeError:
            return {}

    def _keep(self, sources: Sources) -> None:
        with suppress(AgelError):  # judging needs no writable home
            write_atomically(self._last_good_file, json.dumps(sources).encode())


def _without_edits(sources: Sources, names: set[str], last_good: Sources) -> Sources:
    """These files go back to their last good text. One that has none, or is there already, is left out."""
    return {
        name: last_good[name] if name in names else text
        for name, text in sources.items()
        if name not in names or last_good.get(name, text) != text
    }


def _landmarks(home: Home, user_home: str) -> list[tuple[str, str]]:
    """The places that prolog/places.pl needs to know, each as written and with links resolved."""
    package = Path(__file__).parents[2]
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
