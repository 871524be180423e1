"""`agel doctor`"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from agel.engine.home import Home
from agel.engine.setup.doctor import Check, Doctor

COLOURS = {"ok": "green", "fault": "bold red", "skipped": "dim"}
MARGIN = " " * 22


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--hermes", metavar="PATH", help="the hermes program (default: the one on PATH)")
    parser.epilog = """\
The last check has Hermes load the plugin and offer it a call that a rule must block. Nothing is run.

exit codes:
  0  the guard blocks calls in Hermes, and nothing is amiss
  1  at least one fault
  2  bad usage"""


def run(options: Namespace) -> int:
    running = Doctor(Home(), options.hermes).checks()
    checks = list(running) if options.json else _shown(running)
    healthy = all(check.status == "ok" for check in checks)
    if options.json:
        print(json.dumps({"healthy": healthy, "checks": [check._asdict() for check in checks]}))
    return 0 if healthy else 1


def _shown(checks: Iterable[Check]) -> list[Check]:
    """Print each check as it finishes."""
    console = Console(soft_wrap=True)
    shown = []
    for check in checks:
        detail = check.detail.replace("\n", "\n" + MARGIN)
        console.print(Text.assemble((f"{check.status:8}", COLOURS[check.status]), f"{check.name:14}", detail))
        if check.fix:
            console.print(Text(f"{MARGIN}fix: {check.fix}", "bold"))
        shown.append(check)
    return shown
