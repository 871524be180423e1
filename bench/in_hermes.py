"""Runs in Hermes's interpreter: the plugin's hook as Hermes calls it, beside Hermes's own patterns."""

import json
import sys
import time

from hermes_cli import plugins
from timing import report, side_by_side
from tools import approval


def ours(row):
    directives = plugins.invoke_hook(
        "pre_tool_call",
        tool_name="terminal",
        args=row["args"],
        session_id=row["session"],
        task_id="t",
        tool_call_id="c",
    )
    assert "could not judge" not in str(directives), directives


def theirs(row):
    if not approval.detect_hardline_command(row["args"]["command"])[0]:
        approval.detect_dangerous_command(row["args"]["command"])


rows = json.load(sys.stdin)
plugins.discover_plugins()
first = {"args": {"command": "rm -rf src"}, "session": "warm-up"}
ours(first), theirs(first)
time.sleep(1)  # as the model's first answer would take
report(side_by_side({"the plugin's hook": ours, "Hermes's patterns": theirs}, rows))

import psutil  # noqa: E402 (Hermes brings it)

print(
    f"  the worker then holds {max(child.memory_info().rss for child in psutil.Process().children()) / 2**20:.0f} MB"
)
