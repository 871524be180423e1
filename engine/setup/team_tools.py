"""Giving Hermes the room tools: the stdio server in config.yaml, and the skill where it is advertised."""

import sys
from contextlib import suppress
from pathlib import Path

from agel.engine.files import trying_to, write_atomically
from agel.engine.home import Home

from .config import Config

SERVER = ("mcp_servers", "agel")
_ARGUMENTS = ["-I", "-m", "agel.cli", "mcp"]
_SKILL = Path("skills", "team-policy", "SKILL.md")


def skill(home: Home) -> Path:
    return home.root / _SKILL


def install(home: Home) -> bool:
    """False if the name already stands for another server, such as the team's. That one stays."""
    config = Config(home)
    if may_set := (known := config.get(SERVER)) is None or _is_ours(known):
        # Hermes does not pass HERMES_HOME on to a server.
        ours = {"command": sys.executable, "args": _ARGUMENTS, "env": {"HERMES_HOME": str(home.root)}}
        if (wanted := (known or {}) | ours) != known:
            config.set(SERVER, wanted)
    write_atomically(skill(home), (Path(__file__).parents[2] / "hermes_plugin" / _SKILL).read_bytes())
    return may_set


def uninstall(home: Home) -> None:
    config = Config(home)
    if _is_ours(config.get(SERVER)):
        config.unset(SERVER)
    with trying_to(f"remove {skill(home)}"):
        skill(home).unlink(missing_ok=True)
    with suppress(OSError):  # whatever else is there stays
        skill(home).parent.rmdir()


def _is_ours(server: object) -> bool:
    return isinstance(server, dict) and server.get("args") == _ARGUMENTS
