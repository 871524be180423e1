"""The settings at `plugins.entries.agel-comp.settings` in Hermes's `config.yaml`."""

import os
import re
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from .decoding import decoded
from .errors import AgelError
from .files import Watch
from .home import PLUGIN_NAME, Home

PLACE = ("plugins", "entries", PLUGIN_NAME, "settings")
MODES = ("enforce", "monitor")
FLOW_MODES = ("off", "monitor", "enforce")
_GATE_ON = re.compile(r"(?i)\bflow\W{1,4}(monitor|enforce)")
_JUDGE_NAMED = re.compile(r"""(remote[_-]?[jJ]udge|pinned_keys)["' ]*:""")
_UNWATCHED_SECONDS = 0.1  # while there is no remote judge, so that a decision costs no system call
CAPABILITIES = {
    "command_execution": "running programs, scripts, builds or tests",
    "file_mutation": "creating, changing or removing files",
    "persistent_memory": "keeping something in memory for later conversations",
    "skill_mutation": "creating or changing skills",
    "scheduled_action": "scheduling jobs or reminders",
    "external_messaging": "sending messages or files, uploading, or pushing commits",
    "delegation": "handing work to other agents",
    "browser_interaction": "clicking or typing in a browser or on the desktop",
    "workspace_mutation": "changing projects or task boards",
    "task_state_mutation": "keeping the agent's own to-do list, which any task of several steps needs",
    "external_system": "using other services, such as mail, calendars, trackers and databases",
}

# Each setting's test, and what it asks for.
_VALID: dict[str, tuple[Callable[[Any], bool], str]] = {
    "mode": (lambda value: value in MODES, "enforce or monitor; enforcing the policy"),
    "flow": (lambda value: value in FLOW_MODES, "off, monitor or enforce; enforcing the gate"),
    "trace_enabled": (lambda value: isinstance(value, bool), "true or false"),
    "read_only_tools": (lambda value: isinstance(value, list), "a list of tool names"),
    "tool_capabilities": (lambda value: isinstance(value, dict), "a mapping from tool names to capabilities"),
    "database": (lambda value: isinstance(value, str), "a PostgreSQL URL"),
    "server": (lambda value: isinstance(value, dict), "a mapping"),
    "gateway": (lambda value: isinstance(value, dict), "a mapping"),
    "remote_judge": (lambda value: isinstance(value, dict), "a mapping; refusing every call"),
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
    flow: str = "off"
    trace_enabled: bool = False
    read_only_tools: Collection[str] = ()
    tool_capabilities: Mapping[str, list[str]] = MappingProxyType({})
    database: str | None = None
    server: Mapping[str, Any] = MappingProxyType({})  # the server checks these two itself
    gateway: Mapping[str, Any] = MappingProxyType({})
    remote_judge: Mapping[str, Any] | None = None  # ask `SettingsFile.remote_judge`, which allows for slips

    def database_url(self) -> str | None:
        """Where a team's rooms are, if not in this home. The variable keeps a password out of the file."""
        url = os.environ.get("AGEL_DATABASE_URL", "").strip() or self.database
        if url and not url.startswith(("postgresql://", "postgres://")):
            raise AgelError("The database's URL must start with postgresql://.")
        return url

    def capabilities_of(self, tool: str) -> list[str] | None:
        """As the operator has set them. A tool that is in both settings keeps its capabilities."""
        return self.tool_capabilities.get(tool, [] if tool in self.read_only_tools else None)


class SettingsFile:
    """A home's settings, read again whenever the file changes."""

    def __init__(self, home: Home) -> None:
        self._path = home.config
        self._stamp: tuple[int, int, int] | None = None
        self._settings = Settings()
        self._wants_gate = False
        self._watch = Watch(self._path)
        self._names_judge = False
        self._looks_again_at = 0.0

    def remote_judge(self) -> Mapping[str, Any] | None:
        """Empty if the file speaks of one that is misspelt, misplaced or unreadable. Cheap if it does not."""
        now = time.monotonic()
        if not self._names_judge and now < self._looks_again_at:
            return None
        self._looks_again_at = now + _UNWATCHED_SECONDS
        if self._watch.has_changed():
            with suppress(OSError):  # what cannot be read changes nothing
                text = decoded(self._path.read_bytes(), "replace")
                self._names_judge = (
                    any(map(_JUDGE_NAMED.search, (line.partition("#")[0] for line in text.splitlines())))
                    or ("remote_judge" in text and self.current().remote_judge is not None)
                    or (self._names_judge and bool(self.current().problems))
                )
        return self.current().remote_judge or {} if self._names_judge else None

    def current(self) -> Settings:
        try:
            status = self._path.stat()
            stamp = (status.st_ino, status.st_ctime_ns, status.st_size)
            if stamp != self._stamp:
                content = self._path.read_bytes()
                self._wants_gate = bool(_GATE_ON.search(decoded(content, "replace")))
                self._settings, self._stamp = self._parse(content), stamp
        except FileNotFoundError:
            return Settings()
        except OSError as fault:
            return self._invalid(fault.strerror)
        return self._settings

    def _parse(self, content: bytes) -> Settings:
        import yaml  # `agel check` needs no settings

        try:
            config = yaml.load(content, yaml.CSafeLoader)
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
        valid: dict[str, Any] = {"flow": "enforce"} if "flow" in section else {}
        problems = []
        for name, given in section.items():
            value = "off" if name == "flow" and given is False else given  # YAML reads a bare `off` so
            value = value.strip().lower() if name in ("flow", "mode") and isinstance(value, str) else value
            if name not in _VALID:
                problems.append(f"{self._path}: unknown setting `{name}`")
            elif _VALID[name][0](value):
                valid[name] = value
            else:
                problems.append(f"{self._path}: `{name}` must be {_VALID[name][1]}")
        problems += [f"{self._path}: {problem}; it is ignored" for problem in _sift_tools(valid)]
        return Settings(problems=tuple(problems), **valid)

    def _invalid(self, why: str | None) -> Settings:
        """A slip in the file does not switch the capability gate off."""
        return Settings(
            problems=(f"{self._path}: {why}; enforcing the policy",),
            flow="enforce" if self._wants_gate else "off",
        )


def _sift_tools(valid: dict[str, Any]) -> list[str]:
    """Leave only exact tool names and known capabilities, and say what else there was."""
    listed = valid.get("read_only_tools", [])
    given = {
        tool: [names] if isinstance(names, str) else names
        for tool, names in valid.get("tool_capabilities", {}).items()
    }
    inexact = [tool for tool in [*listed, *given] if not isinstance(tool, str) or set(tool) & set("*?[")]
    unknown = [
        tool
        for tool, names in given.items()
        if not (isinstance(names, list) and names and all(name in list(CAPABILITIES) for name in names))
    ]
    valid["read_only_tools"] = tuple(tool for tool in listed if tool not in inexact + unknown)
    valid["tool_capabilities"] = {
        tool: names for tool, names in given.items() if tool not in inexact + unknown
    }
    return [f"`{tool}` is not the exact name of a tool" for tool in inexact] + [
        f"`{given[tool]}` for `{tool}` is not a list of known capabilities" for tool in unknown
    ]


def _at(config: Any, *names: str) -> Any:
    for name in names:
        config = config.get(name) if isinstance(config, dict) else config
    return config
