"""`agel tools`: how the guard has classified tools that Hermes does not ship."""

import argparse
import json

from agel.engine.gate_text import visible
from agel.engine.home import Home
from agel.engine.store import Journal
from agel.engine.tool_classes import ToolClasses


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = """To correct one, add a line to a rule file:
  tool_class(mcp__notes__clear_filter, harmless).
Classes: reads, writes, deletes, publishes, executes, shows_secrets, harmless.

exit codes: 0 listed, 1 fault"""


def run(options: argparse.Namespace) -> int:
    known = sorted(ToolClasses(Journal(Home())).known.items())
    for tool, tool_class in known:
        print(
            json.dumps({"tool": tool, "class": tool_class})
            if options.json
            else f"{tool_class:14}{visible(tool)}"
        )
    if not known and not options.json:
        print("No tool outside Hermes's own has been called yet.")
    return 0
