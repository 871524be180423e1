"""`agel uninstall`"""

import json
from argparse import ArgumentParser, Namespace

from agel.engine.home import Home
from agel.engine.setup import plugin, team_tools


def configure(parser: ArgumentParser) -> None:
    parser.epilog = """\
Takes the plugin out of the Hermes home (HERMES_HOME, else ~/.hermes) and out of `plugins.enabled`,
with what `agel mcp --install` added. The journal, your rules and your settings stay.

exit codes:
  0  removed, or was not installed
  1  failed; the message names the cause
  2  bad usage"""


def run(options: Namespace) -> int:
    home = Home()
    removed = plugin.uninstall(home)
    team_tools.uninstall(home)
    if options.json:
        print(json.dumps({"removed": removed, "home": str(home.root), "data": str(home.data)}))
    elif removed:
        print(f"Removed the plugin from {home.root}. A running Hermes keeps it until it restarts.")
        print(f"The data stays in {home.data}.")
    else:
        print(f"The plugin is not installed in {home.root}.")
    return 0
