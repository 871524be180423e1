"""Runs in Hermes's interpreter: the plugin's hook as Hermes calls it, beside Hermes's own patterns."""

import json
import sys
import time

import psutil
from hermes_cli import plugins
from timing import percentile, report, side_by_side, timed
from tools import approval


def call(row):
    return {"tool_name": "terminal", "args": row["args"], "session_id": row["session"], "tool_call_id": "c"}


def ours(row):
    directives = plugins.invoke_hook("pre_tool_call", **call(row))
    assert "could not judge" not in str(directives), directives


def report_result(row):
    """As in a real conversation, so that the guard knows which files are the agent's own.

    There the worker takes the result in while the model thinks, so this waits until it has.
    """
    start = time.perf_counter()
    plugins.invoke_hook("post_tool_call", **call(row), status="ok", result=json.dumps(row.get("result", {})))
    worker.ask({"op": "forget", "session": "nobody"})
    reports.append(time.perf_counter() - start)


def theirs(row):
    if not approval.detect_hardline_command(row["args"]["command"])[0]:
        approval.detect_dangerous_command(row["args"]["command"])


rows = json.load(sys.stdin)
plugins.discover_plugins()
[hooks] = [module for name, module in sys.modules.items() if name.endswith("agel_comp.hooks")]
worker, reports = hooks.for_home().worker, []
first = {"args": {"command": "rm -rf src"}, "session": "warm-up"}
ours(first), theirs(first)
time.sleep(1)  # as the model's first answer would take
contenders = {"the plugin's hook": ours, "Hermes's patterns": theirs}
report(side_by_side(contenders, rows, afterwards={ours: report_result}, settle=lambda: time.sleep(0.1)))

print(f"  taking in a result takes the worker {percentile(reports, 0.5) * 1000:.3f} ms at the median")
print(f"  the worker then holds {psutil.Process(worker.pid).memory_info().rss / 2**20:.0f} MB")


def after_a_pause(function):
    """Calls that a model makes are far apart, so each finds the processors asleep."""
    times = []
    for row in rows[::25]:
        time.sleep(0.02)
        times.append(timed(function, row | {"session": "paced"}))
    return percentile(times, 0.5) * 1000


print(f"  after a pause of 20 ms: {after_a_pause(ours):.2f} ms, and Hermes's {after_a_pause(theirs):.2f} ms")
