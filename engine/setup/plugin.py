"""The plugin's place in a Hermes home: its folder, its entry in config.yaml, and its way to the engine."""

import os
import shlex
import sys
from pathlib import Path

from agel.engine.errors import AgelError
from agel.engine.files import staging_beside, trying_to, write_atomically
from agel.engine.home import Home

from .config import Config


def pointer(home: Home) -> Path:
    """The file that tells the plugin which interpreter has the engine."""
    return home.data / "python"


def point_at_this_engine(home: Home) -> None:
    _require_owner(home)
    with trying_to(f"make {home.data}"):
        home.make_data_folder()
    # Unresolved: a virtual environment's interpreter is a link to one that lacks our packages.
    write_atomically(pointer(home), os.fsencode(sys.executable) + b"\n")


def install(home: Home) -> None:
    """Enabling comes last, so that Hermes never finds half a plugin."""
    config = Config(home)
    config.enable()
    with trying_to(f"install into {home.root}"):
        home.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        point_at_this_engine(home)
        home.rules.mkdir(mode=0o700, exist_ok=True)
        _copy_folder(home)
        config.save_with_undo()


def uninstall(home: Home) -> bool:
    """True if there was anything to remove."""
    with trying_to(f"uninstall from {home.root}"):
        was_enabled = Config(home).withdraw()
        if not os.path.lexists(home.plugin):
            return was_enabled
        with staging_beside(home.plugin) as staging:  # a link goes, and what it points to stays
            home.plugin.rename(staging / "old")
        return True


def is_current(home: Home) -> bool:
    return _shipped().items() <= _contents(home.plugin).items()


def profile_in_use(home: Home) -> Home | None:
    """The home that `hermes profile use` has put in this one's place."""
    choice = home.root / "active_profile"
    name = choice.read_text(errors="replace").strip() if choice.is_file() else ""
    return None if name in ("", "default") else Home(home.root / "profiles" / name)


def advice_on_profile(home: Home) -> str | None:
    """What to do, if Hermes uses another profile and the plugin is not enabled there."""
    profile = profile_in_use(home)
    if profile is None or Config(profile).lists("enabled"):
        return None
    return f"run `HERMES_HOME={shlex.quote(str(profile.root))} agel install`"


def _require_owner(home: Home) -> None:
    """What root made here would be private to root, and the guard would then stop every call."""
    if os.geteuid() == 0 and (owner := home.root.stat().st_uid):
        raise AgelError(
            f"{home.root} belongs to user {owner}, whose Hermes could not read files made by root. "
            "Run this as that user (`sudo -u`, `docker exec -u hermes`)."
        )


def _copy_folder(home: Home) -> None:
    with staging_beside(home.plugin) as staging:
        for name, content in _shipped().items():
            copy = staging / "new" / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
        if os.path.lexists(home.plugin):
            home.plugin.rename(staging / "old")
        (staging / "new").rename(home.plugin)


def _shipped() -> dict[Path, bytes]:
    return _contents(Path(__file__).parents[2] / "hermes_plugin")


def _contents(folder: Path) -> dict[Path, bytes]:
    return {
        path.relative_to(folder): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.parent.name != "__pycache__"
    }
