"""The settings at `plugins.entries.agel-comp.settings` in Hermes's `config.yaml`."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import yaml

from .home import PLUGIN_NAME, Home

PLACE = ("plugins", "entries", PLUGIN_NAME, "settings")
MODES = ("enforce", "monitor")

# Each setting's test, and what it asks for.
_VALID: dict[str, tuple[Callable[[Any], bool], str]] = {
    "mode": (lambda value: value in MODES, "enforce or monitor; enforcing the policy"),
    "soft_proofs": (lambda value: isinstance(value, bool), "true or false"),
    "model_folder": (lambda value: isinstance(value, str) and value.isprintable() and value != "", "a path"),
}


class Settings(NamedTuple):
    """Whatever is missing or invalid takes its strictest value."""

    mode: Literal["enforce", "monitor"] = "enforce"
    problems: tuple[str, ...] = ()
    is_remote: bool = False  # Hermes's own `terminal.backend` is not `local`
    soft_proofs: bool = True
    model_folder: str | None = None


class SettingsFile:
    """A home's settings, read again whenever the file changes."""

    def __init__(self, home: Home) -> None:
        self._path = home.config
        self._stamp: tuple[int, int, int] | None = None
        self._settings = Settings()

    def current(self) -> Settings:
        try:
            status = self._path.stat()
            stamp = (status.st_ino, status.st_ctime_ns, status.st_size)
            if stamp != self._stamp:
                self._settings, self._stamp = self._parse(self._path.read_bytes()), stamp
        except FileNotFoundError:
            return Settings()
        except OSError as fault:
            return self._invalid(fault.strerror)
        return self._settings

    def _parse(self, text: bytes) -> Settings:
        try:
            config = yaml.load(text, yaml.CSafeLoader)
        except yaml.MarkedYAMLError as fault:
            line = f" on line {fault.problem_mark.line + 1}" if fault.problem_mark else ""
            return self._invalid(f"{fault.problem}{line}")
        except (yaml.YAMLError, ValueError) as fault:
            return self._invalid(str(fault).partition("\n")[0])
        section = _at(config, *PLACE)
        if not isinstance(section, dict | None):
            return self._invalid(f"{'.'.join(PLACE)} must be a mapping")
        return self._checked(section or {})._replace(
            is_remote=(_at(config, "terminal", "backend") or "local") != "local"
        )

    def _checked(self, section: dict[Any, Any]) -> Settings:
        valid, problems = {}, []
        for name, value in section.items():
            if name not in _VALID:
                problems.append(f"{self._path}: unknown setting `{name}`")
            elif _VALID[name][0](value):
                valid[name] = value
            else:
                problems.append(f"{self._path}: `{name}` must be {_VALID[name][1]}")
        return Settings(problems=tuple(problems), **valid)

    def _invalid(self, why: str | None) -> Settings:
        return Settings(problems=(f"{self._path}: {why}; enforcing the policy",))


def _at(config: Any, *names: str) -> Any:
    for name in names:
        config = config.get(name) if isinstance(config, dict) else config
    return config
