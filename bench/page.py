"""Each view of the review page over HTTP, in an ordinary home and in a full one."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from lessons import fill
from timing import timed

from agel.engine import Guard
from agel.engine.store.rules import Proposals

SIZES = ((500, 20), (50_000, 10_000))  # decisions and lessons
TRIALS = 15
ANSWERED_SHARE = 50  # a person has answered one decision in this many
HOLDS = 5
RULE = "block_exec(X) :- matches_pattern(X, 'git commit').\n"
COMMANDS = (
    "git commit -m 'Step {}'",
    "pytest tests/test_{}.py | tail",
    "grep -rn name{} src",
    "cat docs/{}.md",
)
VIEWS = {
    "held calls": "holds",
    "grants": "grants",
    "decisions": "decisions",
    "search, no match": "decisions?q=nowhere",
    "one decision": "decisions/2",
    "lessons": "lessons",
    "lessons, no match": "lessons?q=nowhere",
    "review queue": "queue",
    "one proposal": "queue/1",
    "records": "records",
}


def views(sizes=SIZES):
    for decisions, lessons in sizes:
        with tempfile.TemporaryDirectory() as home:
            populate(home, decisions, lessons)
            print(f"  {decisions:,} decisions, {lessons:,} lessons")
            time_views(home)


def populate(home, decisions, lessons):
    with closing(Guard(home)) as guard:

        def judge(command):
            return guard.check("terminal", {"command": command}, cwd="/work", remote=True)

        Proposals(guard.journal.store).add({"kind": "drafted", "title": "Never commit", "text": RULE})
        for number in range(decisions - HOLDS):
            if number % ANSWERED_SHARE:
                judge(COMMANDS[number % len(COMMANDS)].format(number))
            else:
                guard.journal.flush()
                guard.journal.history.mark(judge(f"rm -r /srv/data{number}").id, "denied")
        for held in (judge(f"rm -r /srv/held{number}") for number in range(HOLDS)):
            guard.journal.approvals.attempt(held.id, held.key, held.record())
        guard.journal.approvals.approve(held.id, always=True)
        fill(guard, lessons)


def time_views(home):
    """A small request beside each view shows how long that view could keep a verdict waiting."""
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    command, start = [sys.executable, "-m", "agel.cli", "ui", "--json"], time.perf_counter()
    with subprocess.Popen(command, env=os.environ | {"HERMES_HOME": home}, stdout=subprocess.PIPE) as ui:
        try:
            link = json.loads(ui.stdout.readline())["review"]
            here = browser.open(link).url.removesuffix("holds")
            print(f"    from `agel ui` to the first page: {(time.perf_counter() - start) * 1000:.0f} ms")

            def fetch(url):
                return timed(lambda: browser.open(url).read())

            for name, path in VIEWS.items():
                alone = statistics.median(fetch(here + path) for _ in range(TRIALS))
                waits = []
                for _ in range(3):
                    (view := threading.Thread(target=fetch, args=[here + path])).start()
                    beside = [fetch(link.partition("?")[0])]
                    while view.is_alive():
                        beside.append(fetch(link.partition("?")[0]))
                    waits.append(max(beside))
                wait = statistics.median(waits)
                print(
                    f"    {name:20}median {alone * 1000:6.1f} ms, longest wait beside {wait * 1000:6.1f} ms"
                )
        finally:
            ui.terminate()


if __name__ == "__main__":
    views()
