"""Every command, tool action and hook, in a home of the usual size and in one ten times that."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import patch

from timing import timed

from agel.engine import Guard
from agel.engine.graph.fact import Fact
from agel.engine.rules.actions import Actions
from agel.hermes_plugin.hooks import Hooks

USUAL = {"decisions": 5_000, "rules": 100, "lessons": 20, "facts": 10_000}
RUNS = 3
COMMANDS = """\
--help; check ls; check 'cat .env'; explain 'cat .env'; explain 20; explain lesson-1; replay {rows}; log
log --stopped; status; grants; tools; flow; review; rules list; rules status; rules export; rules test
rules query only_copy; rules prove 'block_exec(rm -rf /)'; rules try {rule}; rules lint; rules graph only_copy
graph add a b c; graph query 'reaches(X, needs, n50)'; graph query 'ASK {{ :n99 :needs+ :n0 }}'; graph export
graph draw n50; workflow list; workflow status; workflow draw health-check; room list; token list
records list"""
HOOKS = ("pre_llm_call", "pre_tool_call", "post_tool_call", "transform_tool_result", "transform_llm_output")
ACTIONS = {
    "rules": [{"action": name} for name in ("status", "list_rules", "export", "bootstrap")]
    + [{"action": "prove", "head": "block_read(.env)"}, {"action": "query_rule", "id": "only_copy"}],
    "graph": [{"action": "relations"}, {"action": "query", "goal": "reaches(X, needs, n50)"}],
}


def fill(home, rows, scale):
    size = {name: number * scale for name, number in USUAL.items()}
    with closing(Guard(home)) as guard:
        act = Actions(guard, by_operator=True, cwd="/", remote=True).run
        rules = [{"head": f'block_exec("tool{number} purge")'} for number in range(size["rules"])]
        act({"action": "import", "rules": rules})
        for number in range(size["lessons"]):
            error = f"Permission denied: /srv/team{number}/a{number}.t{number}"
            act({"action": "learn_from", "tool": "read_file", "error": error})
        guard.graph.triples.add(
            Fact(f"n{n}", "needs", f"n{n // 2}", "", "bench", 0) for n in range(1, size["facts"])
        )
        for row in islice(cycle(rows), size["decisions"]):
            guard.check("terminal", row["args"], cwd=row["cwd"], remote=True)
    (home / "agel_comp" / "rules").mkdir()
    (home / "agel_comp" / "rules" / "mine.pl").write_text(
        'block_read("*.db").\nexample(block, "cat a.db").\n'
    )
    (home / "new.pl").write_text('block_exec("pytest").\n')
    (home / "rows.jsonl").write_text("\n".join(map(json.dumps, rows[: 100 * scale])))


def command_times(home):
    def run(words):
        code = subprocess.run(
            [Path(sys.executable).with_name("agel"), *words], capture_output=True
        ).returncode
        assert code in (0, 3), words

    for line in COMMANDS.replace("\n", "; ").split("; "):
        words = shlex.split(line.format(rows=home / "rows.jsonl", rule=home / "new.pl"))
        yield f"agel {line}", statistics.median(timed(run, words) for _ in range(RUNS))


def plugin_times(home):
    """In rounds, so that each hook meets the call that the one before it left."""
    hooks = Hooks(home)
    event = {"session_id": "s", "user_message": "Go on", "response_text": "", "result": "{}"}
    event |= {"tool_name": "terminal", "args": {"command": "ls"}, "tool_call_id": "1"}
    calls = {name: partial(getattr(hooks, name), event) for name in HOOKS}
    for op, actions in ACTIONS.items():
        for args in actions:
            request = {"op": op, "args": args} | ({"cwd": "/", "remote": True} if op == "rules" else {})
            calls[f"the model's {op}: {args['action']}"] = partial(hooks.worker.ask, request)
    rounds = [[timed(call) for call in calls.values()] for _ in range(15)]
    hooks.worker.stop()
    return zip(calls, map(statistics.median, zip(*rounds, strict=True)), strict=True)


def everything(rows):
    times = {}
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, HERMES_HOME=folder):
            fill(Path(folder), rows, scale)
            for name, seconds in [*plugin_times(Path(folder)), *command_times(Path(folder))]:
                times.setdefault(name, []).append(seconds * 1000)
    for name, (usual, large) in times.items():
        print(f"  {name:52}{usual:9.1f} ms{large:9.1f} ms")
