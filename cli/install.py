"""`agel install`"""

import json
import sys
from argparse import ArgumentParser, Namespace

from agel.engine.home import Home
from agel.engine.setup import plugin, runtime

from .setup import described, progress


def configure(parser: ArgumentParser) -> None:
    parser.epilog = """\
Provides SWI-Prolog, copies the plugin into the Hermes home (HERMES_HOME, else ~/.hermes) and
enables it. The rest of config.yaml stays as it is. Run it again after an upgrade.

exit codes:
  0  installed
  1  failed, and config.yaml is unchanged
  2  bad usage"""


def run(options: Namespace) -> int:
    home = Home()
    swipl = runtime.provide(progress)
    plugin.install(home)
    if options.json:
        places = {"home": str(home.root), "plugin": str(home.plugin), "rules": str(home.rules)}
        print(json.dumps(described(swipl) | places))
    else:
        print(f"Installed {home.plugin} and enabled it.")
        print(f"Your own rules go in {home.rules}.")
        print("Restart Hermes to load the guard. `agel doctor` checks that it works.")
    if advice := plugin.advice_on_profile(home):
        print(f"agel: Hermes is set to use a profile that is not guarded: {advice} too.", file=sys.stderr)
    return 0
