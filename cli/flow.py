"""`agel flow`: show or set the mode of the capability gate."""

import argparse
import json

from agel.engine.home import Home
from agel.engine.settings import FLOW_MODES, PLACE, SettingsFile
from agel.engine.setup.config import Config

_MEANINGS = {
    "off": "no model is asked. Provenance rules apply in every mode",
    "monitor": "ungranted calls are recorded in the log, and run",
    "enforce": "after outside content, a sensitive call that the request did not grant needs approval",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("mode", nargs="?", type=str.lower, choices=["status", *FLOW_MODES], default="status")
    parser.epilog = (
        "A new mode applies from each conversation's next turn.\n\nexit codes: 0 done, 1 a fault, 2 bad usage"
    )


def run(options: argparse.Namespace) -> int:
    home = Home()
    if options.mode != "status":
        Config(home).set([*PLACE, "flow"], options.mode)
    settings = SettingsFile(home).current()
    since = ", from the next turn" * (options.mode != "status")
    text = "\n".join(
        [f"The capability gate is {settings.flow}{since}: {_MEANINGS[settings.flow]}.", *settings.problems]
    )
    print(json.dumps({"flow": settings.flow, "problems": settings.problems}) if options.json else text)
    return 0
