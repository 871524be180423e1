"""`agel status`: the mode, the rules, waiting holds and health."""

import argparse
import json
import time
from contextlib import closing, suppress
from typing import Any

from agel.engine import gate_text
from agel.engine.errors import AgelError
from agel.engine.gate import Gate
from agel.engine.home import Home
from agel.engine.setup.config import Config
from agel.engine.store import Journal, StoreError
from agel.hermes_plugin.errors import Failure
from agel.hermes_plugin.locate import engine_command
from agel.hermes_plugin.pause import Pause

from . import calls

DAY_SECONDS = 24 * 60 * 60

_PLUGIN_STATES = {
    (True, True): "installed and enabled",
    (True, False): "installed but not enabled, so Hermes is unguarded; run `agel install`",
    (False, True): "enabled, but not in Hermes's plugins folder; `agel doctor` checks whether it loads",
    (False, False): "not installed, so Hermes is unguarded; run `agel install`",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "exit codes: 0 healthy, 1 there are problems, 2 bad usage"


def run(options: argparse.Namespace) -> int:
    with closing(calls.new_guard(journal=True)) as guard:
        from agel.engine.rules.catalog import Catalog  # needs SWI-Prolog

        guard.refresh(".")
        status = {
            **Gate(guard).health(),
            "home": str(guard.home.root),
            "plugin": _plugin(guard.home),
            "paused": Pause(guard.home.root).describe(),
            "rules": Catalog(guard).counts(),
            **_stored(guard.journal),
        }
    try:
        engine_command(guard.home.root, "")
    except Failure as fault:
        status["problems"].append(f"The plugin refuses every call, as {fault}.")
    print(json.dumps(status) if options.json else _describe(status))
    return 1 if status["problems"] else 0


def _plugin(home: Home) -> dict[str, bool]:
    enabled = False
    with suppress(AgelError):  # an unreadable config.yaml is among the problems
        config = Config(home)
        enabled = config.lists("enabled") and not config.lists("disabled")
    return {"installed": home.plugin.is_dir(), "enabled": enabled}


def _stored(journal: Journal) -> dict[str, Any]:
    stored: dict[str, Any] = {"store": str(journal.home.store), "last_day": {}, "holds": [], "grants": None}
    with suppress(StoreError):  # it is among the problems
        stored["last_day"] = journal.history.counts(time.time() - DAY_SECONDS)
        stored["holds"] = journal.approvals.holds()
        stored["grants"] = len(journal.approvals.grants())
    return stored


def _describe(status: dict[str, Any]) -> str:
    holds = [f"{hold['state']} {gate_text.entry(hold)}" for hold in status["holds"]]
    facts = {
        "Plugin": _PLUGIN_STATES[status["plugin"]["installed"], status["plugin"]["enabled"]],
        "Mode": status["paused"] or status["mode"],
        "Capability gate": status["flow"],
        "Remote judge": status["remote_judge"],
        "Rules": _counts(status["rules"]),
        "Store": status["store"],
        "Last 24 hours": _counts(status["last_day"]),
        "Standing grants": status["grants"],
        "Holds": _listed(holds),
        "Problems": _listed(status["problems"]),
    }
    if status["grants"] is None:  # the store cannot be read
        facts |= dict.fromkeys(["Last 24 hours", "Standing grants", "Holds"], "unknown")
    return "\n".join(f"{name}: {value}" for name, value in facts.items())


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items()) or "none"


def _listed(lines: list[str]) -> str:
    return "\n  ".join([str(len(lines) or "none"), *map(gate_text.visible, lines)])
