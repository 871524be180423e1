"""A million calls through one worker, to see that its memory stays flat and its store within retention.

Every path and word is new. Conversations come and go, a third of them are finalised, and one never ends.
"""

import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import count
from pathlib import Path
from unittest.mock import patch

from agel.hermes_plugin import pipe, worker

CALLS_IN_A_CONVERSATION = 40
TABLES = ("decisions", "memories", "episodes", "lessons", "holds", "traces")
RULES = """
ask(Call, breaks(Service)) :- runs(Call, [halt_service, Name]), reaches(Service, depends_on, Name).
block_exec(X) :- matches_pattern(X, "forbidden{edit}").
block_exec(X) :- withdrawn(X).
withdrawn("old_tool{edit}").
"""


class Soak:
    def __init__(self, folder, rows):
        self.home, self.project = folder / ".hermes", folder / "shop"
        self.data = self.home / "agel_comp"
        (self.data / "rules").mkdir(parents=True)
        (self.project / ".agel").mkdir(parents=True)
        self.worker = worker.Worker(self.home)
        self.rows, self.random, self.tickets = rows, random.Random(9), count(1)

    def call(self, session, tool, args, result, remote=False):
        """Whether it was stopped. With a `result`, a person lets it run all the same."""
        ticket = next(self.tickets)
        call = {"tool": tool, "args": args, "cwd": str(self.project), "session": session, "remote": remote}
        reply = self.worker.ask({"op": "check", "ticket": ticket, **call})
        assert "could not be" not in reply.get("refusal", ""), reply
        ended = {"ticket": ticket, "ran": result is not None, "result": json.dumps(result)}
        self.worker.tell({"op": "ended", **ended})
        return "refusal" in reply

    def run(self, session, command, output="", exit_code=0, remote=False):
        result = None if output is None else {"exit_code": exit_code, "output": output}
        return self.call(session, "terminal", {"command": command}, result, remote)

    def step(self, number):
        chat, turn = divmod(number, CALLS_IN_A_CONVERSATION)
        session, word = f"chat{chat}" if chat % 10 else "endless", f"w{self.random.getrandbits(48):x}"
        if turn == 0:
            self.worker.ask({"op": "turn", "session": session, "words": f"Please look into {word}.txt"})
        if number % 500 == 0:
            self.edit_rules(number)
        if number % 50_000 == 0:
            self.agel("graph", "add", f"service{number}", "depends_on", "db")
        self.act(number, session, word)
        if turn == CALLS_IN_A_CONVERSATION - 1 and chat % 3 == 0 and session != "endless":
            self.worker.ask({"op": "notice", "session": session, "attended": False})
            self.worker.tell({"op": "forget", "session": session})

    def act(self, number, session, word):
        ledger = f"/srv/ledger{number // 500}/q.csv"
        if number % 500 == 1:  # a lesson
            self.run(session, f"cat {ledger}", f"cat: {ledger}: Permission denied", 1, remote=True)
        elif number % 500 == 251 and number % 5_000 != 251:  # and, nine times in ten, its end
            self.run(session, f"cat {ledger}", "1,2", remote=True)
        elif number % 500 == 2:
            stops = [f"cat {word}/.env", "halt_service db", f"forbidden{number - 2} {word}"]
            assert self.run(session, stops[number % 3], None), stops[number % 3]
        elif number % 100 == 3:
            self.run(session, f"halt_service {word}")
        elif number % 100 == 4:
            self.call(session, "web_extract", {"urls": [f"https://{word}.example"]}, {"content": word})
        elif number % 10 == 5:
            self.run(session, self.random.choice(self.rows)["args"]["command"], word, remote=True)
        elif number % 10 == 6:
            self.call(session, "write_file", {"path": f"{word}.py", "content": word}, {"bytes_written": 9})
        else:
            self.run(session, f"{self.random.choice(['echo', 'ls', 'mkdir', 'wc -l'])} {word}", word)

    def edit_rules(self, edit):
        (self.data / "rules" / "mine.pl").write_text(RULES.format(edit=edit))
        (self.project / ".agel" / "ours.pl").write_text(f'block_read("*.secret{edit}").')

    def agel(self, *words):
        environment = os.environ | {"HERMES_HOME": str(self.home)}
        command = [sys.executable, "-I", "-m", "agel.cli", *words]
        subprocess.run(command, env=environment, check=True, capture_output=True)

    def measure(self):
        figures = self.worker.ask({"op": "vitals"})
        assert not (problems := figures.pop("problems")), problems
        del figures["id"]
        kilobytes = subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.worker.pid)])
        figures["rss MB"] = int(kilobytes) // 1024
        with closing(sqlite3.connect(self.data / "cpg.db")) as store:
            for table in TABLES:
                [(figures[f"{table} rows"],)] = store.execute(f"SELECT COUNT(*) FROM {table}")
        sizes = {name: (self.data / f"cpg.{name}").stat().st_size for name in ("db", "db-wal")}
        return figures | {f"{name} MB": size >> 20 for name, size in sizes.items()}


def soak(rows, calls, every):
    """Yields the figures after each so many calls."""
    command = [sys.executable, "-I", str(Path(__file__).with_name("soak_worker.py"))]
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(worker, "engine_command", lambda *_: command),
        patch.object(worker, "DEADLINE_SECONDS", 60),
        patch.object(pipe, "SPIN_SECONDS", 0),
    ):
        run = Soak(Path(folder).resolve(), rows)
        try:
            run.worker.start()
            first = run.worker.pid
            for number in range(calls):
                run.step(number)
                if (number + 1) % every == 0:
                    assert run.worker.pid == first, "the worker was replaced"
                    yield {"calls": number + 1} | run.measure()
        finally:
            run.worker.stop()


def million(rows, calls=1_000_000):
    start = time.monotonic()
    for figures in soak(rows, calls, calls // 20):
        shown = ", ".join(f"{name} {value:,}" for name, value in figures.items())
        print(f"  {time.monotonic() - start:5.0f} s: {shown}", flush=True)
