"""Cold starts: a new process each time."""

import json
import statistics
import subprocess
import sys
from pathlib import Path

from timing import timed

RUNS = 15
REQUEST = {"id": 1, "op": "check", "ticket": 1, "tool": "terminal", "args": {"command": "ls"}, "cwd": "/"}
REQUEST |= {"session": "s", "remote": False}


def first_answer():
    command = [sys.executable, "-I", "-m", "agel.engine.worker"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:

        def ask():
            print(json.dumps(REQUEST), file=worker.stdin, flush=True)
            assert json.loads(worker.stdout.readline()) == {"id": 1}

        return timed(ask)


def command_line(command):
    return timed(
        lambda: subprocess.run(
            [Path(sys.executable).with_name("agel"), "check", command], capture_output=True
        )
    )


def cold_starts():
    cases = {"worker's first answer": first_answer}
    for command in ("ls", "cat .env", "git reset --hard", "psql -c 'delete from t where 1=1'"):
        cases[f"agel check {command}"] = lambda command=command: command_line(command)
    for name, once in cases.items():
        print(f"  {name:48}{statistics.median(once() for _ in range(RUNS)) * 1000:5.0f} ms")
