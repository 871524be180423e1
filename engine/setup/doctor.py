"""Checks of the whole chain, from SWI-Prolog to a call blocked inside Hermes. Each fault names its fix."""

import json
import os
import shlex
import stat
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Literal, NamedTuple

from agel.engine.errors import AgelError
from agel.engine.home import PLUGIN_NAME, Home
from agel.engine.settings import PLACE, SettingsFile
from agel.engine.store.database import Store
from agel.engine.store.errors import DAMAGED, StoreError

from . import hermes, janus, model, plugin, swipl
from .config import Config
from .programs import PYTHON, output

SETUP = "run `agel setup`"
INSTALL = "run `agel install`"
REINSTALL = "install the agel-comp package again, then run `agel install`"
TRUE_FOR_HERMES = ("1", "true", "yes", "on")

_LOAD_RULES = """
import json, sys
from agel.engine import Guard
guard = Guard(home=sys.argv[1], journal=False)
decision = guard.check("terminal", {"command": "true"}, cwd="/")
print(json.dumps([*guard.rules.problems, *([decision.reason] if "guard_error" in decision.rules else [])]))
"""


class Check(NamedTuple):
    name: str
    status: Literal["ok", "fault", "skipped"]
    detail: str
    fix: str | None = None


class Fault(Exception):
    def __init__(self, detail: str, fix: str) -> None:
        self.detail, self.fix = detail, fix


@contextmanager
def _fixed_by(fix: str) -> Iterator[None]:
    try:
        yield
    except (AgelError, OSError) as error:
        raise Fault(str(error), fix) from error


class Doctor:
    def __init__(self, home: Home, hermes_program: str | None) -> None:
        self._home = home
        self._hermes_program = hermes_program

    def checks(self) -> Iterator[Check]:
        """A check is skipped when one that it needs has not passed, so that each fault is told once."""
        chain: list[tuple[str, Callable[[], str], list[str]]] = [
            ("swi-prolog", self._swi_prolog, []),
            ("janus", self._janus, []),
            ("rules", self._rules, ["janus"]),
            ("config", self._config, []),
            ("settings", self._settings, ["config"]),
            ("store", self._store, []),
            ("soft proofs", self._soft_proofs, ["settings"]),
            ("remote judge", self._remote_judge, []),
            ("plugin", self._plugin, []),
            ("enabled", self._enabled, ["config"]),
            ("engine", self._engine, ["janus"]),
            ("profile", self._profile, []),
            ("safe mode", self._safe_mode, []),
            ("hermes", self._hermes, []),
            ("blocked call", self._blocked_call, ["plugin", "enabled", "engine", "safe mode", "hermes"]),
        ]
        passed = set()
        for name, check, needs in chain:
            if unmet := [need for need in needs if need not in passed]:
                yield Check(name, "skipped", f"waits for: {', '.join(unmet)}")
                continue
            try:
                with _fixed_by("mend that, and run `agel doctor` again"):
                    detail = check()
            except Fault as fault:
                yield Check(name, "fault", fault.detail, fault.fix)
            else:
                passed.add(name)
                yield Check(name, "ok", detail)

    def _swi_prolog(self) -> str:
        with suppress(AgelError):
            return str(janus.embedded())
        with _fixed_by(SETUP):
            return str(swipl.chosen() or swipl.examine("swipl"))

    def _janus(self) -> str:
        try:
            janus.embedded()
        except AgelError as error:
            raise Fault(f"janus does not start: {error}", SETUP) from error
        return "Python and Prolog call each other"

    def _rules(self) -> str:
        with _fixed_by(REINSTALL):
            problems = json.loads(output([*PYTHON, "-c", _LOAD_RULES, self._home.root]).splitlines()[-1])
        if problems:
            fix = f"correct your files in {self._home.rules}; if none is at fault, {REINSTALL}"
            raise Fault("\n".join(problems), fix)
        return f"the knowledge base loads, with {len(list(self._home.rules.glob('*.pl')))} file(s) of yours"

    def _config(self) -> str:
        with _fixed_by(f"correct {self._home.config}"):
            Config(self._home).lists("enabled")
        return f"{self._home.config} {'is valid' if self._home.config.exists() else 'is not made yet'}"

    def _settings(self) -> str:
        settings = SettingsFile(self._home).current()
        if settings.problems:
            raise Fault("\n".join(settings.problems), f"correct `{'.'.join(PLACE)}`")
        return f"{settings.mode} mode"

    def _store(self) -> str:
        data, store = self._home.data, self._home.store
        paths = {path: shlex.quote(str(path)) for path in (data, store) if os.path.exists(path)}
        for path, quoted in paths.items():
            if not os.access(path, os.R_OK | os.W_OK):
                raise Fault(f"you cannot write {path}", f"run `chmod u+rw {quoted}`, or chown it")
        exposed = [path for path in paths if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)]
        try:
            with closing(Store(self._home)) as opened:
                opened.check_pages()
                opened.try_writing()
        except StoreError as error:
            recovery = (
                f"stop Hermes, move {store}* aside, and put a backup in its place if you have one; "
                "a new store keeps your rules, but not the lessons, graph, grants or history"
            )
            fix = recovery if error.remedy == DAMAGED else error.remedy
            raise Fault(str(error.cause), fix or "mend that, and run `agel doctor` again") from error
        if exposed:
            raise Fault(f"{exposed[0]} is open to other users", f"run `chmod go-rwx {paths[exposed[0]]}`")
        return f"{store} {'opens, and is private' if store.exists() else 'is made at the first decision'}"

    def _soft_proofs(self) -> str:
        with _fixed_by(f"correct `model_folder` if you set it, else {SETUP}; or set `soft_proofs` to false"):
            weights = model.tested(self._home)
        return f"on, with {weights}" if weights else f"off: {model.why_off(self._home)}"

    def _remote_judge(self) -> str:
        if (settings := SettingsFile(self._home).remote_judge()) is None:
            return "off"
        from agel.engine.team.remote_judge import RemoteJudge

        with _fixed_by(f"check the server, the token and `{'.'.join(PLACE)}.remote_judge`"):
            return RemoteJudge(self._home, settings).health()

    def _plugin(self) -> str:
        folder = self._home.plugin
        if not folder.exists():
            if self._loads_without_folder():
                return "Hermes loads it from the package's entry point"
            raise Fault(f"{folder} is missing", INSTALL)
        if not plugin.is_current(self._home):
            raise Fault(f"{folder} differs from the plugin that belongs to this engine", INSTALL)
        return f"{folder} is current"

    def _loads_without_folder(self) -> bool:
        """Only Hermes knows what is installed in its environment."""
        with suppress(AgelError):
            if Config(self._home).lists("enabled"):
                hermes.probe(hermes.find(self._hermes_program), self._home)
                return True
        return False

    def _enabled(self) -> str:
        config = Config(self._home)
        if config.lists("disabled"):
            raise Fault(f"{PLUGIN_NAME} is in `plugins.disabled`", INSTALL)
        if not config.lists("enabled"):
            raise Fault(f"{PLUGIN_NAME} is not in `plugins.enabled`", INSTALL)
        return f"{PLUGIN_NAME} is in `plugins.enabled`"

    def _engine(self) -> str:
        pointer = plugin.pointer(self._home)
        if not pointer.exists():
            return "none is recorded, so the plugin tries Hermes's Python, then the `agel` on PATH"
        python = pointer.read_text(encoding="utf-8-sig", errors="replace").strip()
        if not os.path.isabs(python):
            raise Fault(f"{pointer} does not hold an absolute path", SETUP)
        try:
            output([python, "-I", "-c", "import agel.engine, janus_swi"])  # -I, as the plugin starts it
        except AgelError as error:
            fix = f"{SETUP} from a virtual environment that has agel-comp"
            raise Fault(f"{pointer} names a Python that cannot run the engine: {error}", fix) from error
        return f"the plugin starts {python}"

    def _profile(self) -> str:
        if advice := plugin.advice_on_profile(self._home):
            raise Fault("Hermes is set to use a profile that is not guarded", advice)
        profile = plugin.profile_in_use(self._home)
        return f"Hermes uses {profile.root}, where it is enabled too" if profile else "Hermes uses this home"

    def _safe_mode(self) -> str:
        if os.environ.get("HERMES_SAFE_MODE", "").strip().lower() in TRUE_FOR_HERMES:
            raise Fault("HERMES_SAFE_MODE is set, so Hermes loads no plugins", "unset HERMES_SAFE_MODE")
        return "off"

    def _hermes(self) -> str:
        with _fixed_by("install Hermes Agent, or name its program with `agel doctor --hermes PATH`"):
            return hermes.find(self._hermes_program)

    def _blocked_call(self) -> str:
        with _fixed_by("mend that; `HERMES_PLUGINS_DEBUG=1 hermes agel probe` shows all that Hermes says"):
            answer = hermes.probe(self._hermes(), self._home)
        if answer.blocked:
            return answer.message
        if SettingsFile(self._home).current().mode == "monitor":
            raise Fault("monitor mode stops nothing", f"set `{'.'.join(PLACE)}.mode` to enforce")
        fix = f"end any pause with `hermes agel resume`; otherwise {INSTALL}"
        raise Fault(f"no rule blocked the test call: {answer.message}", fix)
