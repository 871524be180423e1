"""Stands where Hermes would, unattended, before the real hooks and a real worker. It runs no command."""

import json
import re
import sqlite3
import sys
from contextlib import closing

from agel.hermes_plugin import hooks

WORKER = """
from agel.engine import gate, worker
gate.Gate.settle = lambda self: self._guard.settle()
worker.main()
"""
# Without its capabilities, root heeds permissions as any owner does.
UNPRIVILEGED = """
import ctypes, os
if os.getuid() == 0:
    assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()) == 0
"""


class Host:
    def __init__(self, home):
        self.data = home / "agel_comp"
        self.store = self.data / "cpg.db"
        self.prelude = ""  # Python that each worker runs first
        self._calls = 0

    def engine_command(self):
        return [sys.executable, "-I", "-c", UNPRIVILEGED + self.prelude + WORKER]

    @property
    def worker(self):
        return hooks.for_home().worker

    def stop(self):
        self.worker.stop()

    def settle(self):
        self.worker.ask({"op": "settle"})

    def problems(self):
        return " ".join(self.worker.ask({"op": "health"})["problems"])

    def refusal(self, command, result=None):
        """What the model is told, if the call may not run. Otherwise it ends with the `result`, if any."""
        self._calls += 1
        event = {"tool_name": "terminal", "args": {"command": command}, "session_id": f"chat{self._calls}"}
        reply = hooks._callback("pre_tool_call")(**event)
        if result and not reply:
            hooks._callback("post_tool_call")(**event, result=json.dumps(result))
        return reply and reply["message"]

    def verdicts(self, *commands):
        """Each is `ran`, or the word that follows the guard's name: `blocked`, `held`, `refused`, `could`."""
        return [(self.refusal(command) or "it ran").split()[1] for command in commands]

    def hold(self, command):
        return re.match(r"AGEL-Comp held this call as (\d+)", self.refusal(command))[1]

    def denied(self, *paths):
        for path in paths:
            self.refusal(f"cat {path}", {"exit_code": 1, "output": f"cat: {path}: Permission denied"})
            self.settle()

    def sql(self, statement):
        with closing(sqlite3.connect(self.store)) as store, store:
            return store.execute(statement).fetchall()
