"""What `careful-change` costs a decision, and how often it gets in the way of ordinary work."""

import subprocess
import tempfile
from collections import Counter
from contextlib import closing
from itertools import groupby
from pathlib import Path

from timing import percentile, report, side_by_side, timed

from agel.engine import Guard
from agel.engine.home import Home
from agel.engine.workflows.governors import Governors

OK = {"exit_code": 0}


def cost_and_noise(rows):
    with tempfile.TemporaryDirectory() as folder:
        free, governed = Path(folder, "free"), Path(folder, "governed")
        Governors(Home(governed)).govern("careful-change", [])
        with closing(Guard(free)) as one, closing(Guard(governed)) as other:
            _cost({"ungoverned": one, "governed": other}, rows)
            for files in (100, 10_000):
                _push_in_working_copy(other, Path(folder, str(files)), files)
        with closing(Guard(governed, journal=False)) as guard:
            _noise(guard, rows)


def _check(guard, row):
    return guard.check(row["tool"], row["args"], cwd=row["cwd"], session=row["session"], remote=True)


def _cost(guards, rows):
    contenders = {name: lambda row, guard=guard: _check(guard, row) for name, guard in guards.items()}
    report(side_by_side(contenders, rows, settle=lambda: [guard.settle() for guard in guards.values()]))


def _push_in_working_copy(guard, folder, files):
    for number in range(files):
        (file := folder / f"part{number // 100}" / f"{number}.py").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"number = {number}\n")
    for words in ("init -q", "add .", "-c user.name=dev -c user.email=dev@example.com commit -qm Start"):
        subprocess.run(["git", *words.split()], cwd=folder, check=True)

    def check(command):
        return guard.check("terminal", {"command": command}, cwd=folder, session="pusher")

    guard.observe(check("pytest"), OK)
    assert check("git push").verdict == "allow"
    median = percentile([timed(check, "git push") for _ in range(11)], 0.5)
    print(f"  a push from {files:,} files: {median * 1000:.1f} ms")


def _noise(guard, rows):
    """The sessions hold no push, so one is tried at the end of each, and again after a plain test run."""
    counts = Counter()
    for _, calls in groupby(rows, key=lambda row: row["session"]):
        for row in calls:
            decision = _check(guard, row)
            counts["calls"] += 1
            counts["calls refused"] += "out_of_turn" in decision.rules
            counts["test runs"] += any("tests_run" in note[1] for note in decision.notes)
            counts["  that could count as a pass"] += any(
                "tests_passed" in note[1] for note in decision.notes
            )
            guard.observe(decision, row.get("result", {}))
        push, tests = (
            row | {"tool": "terminal", "args": {"command": text}} for text in ("git push", "pytest")
        )
        counts["sessions"] += 1
        counts["  that could push at their end"] += _check(guard, push).verdict == "allow"
        guard.observe(_check(guard, tests), OK)
        counts["  and after one more test run"] += _check(guard, push).verdict == "allow"
    for name, count in counts.items():
        print(f"  {name:34}{count:7,}")
