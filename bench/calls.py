"""The time that one call takes, through `Guard.check` and through the plugin's hook."""

import json
import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from timing import report, side_by_side, timed


def warm_guard():
    from agel.engine import Guard

    guard = Guard()
    guard.warm_up()
    guard.check("terminal", {"command": "rm -rf /"})  # makes the store
    return closing(guard)


def check_beside_seatbelt(rows):
    import seatbelt.engine
    import seatbelt.preview

    seatbelt.preview.collect = lambda *_, **__: []  # so that it does not look at the disk either
    seatbelt.engine.analyze("rm -rf /")
    with warm_guard() as guard:

        def ours(row):
            guard.check("terminal", row["args"], cwd=row["cwd"], remote=True)

        def theirs(row):
            seatbelt.engine.analyze(row["args"]["command"])

        journal = []
        contenders = {"Guard.check": ours, "seatbelt-guard": theirs}
        report(side_by_side(contenders, rows, settle=lambda: journal.append(timed(guard.journal.flush))))
    later = sum(journal) / len(rows) * 1000
    print(f"  {len(rows)} commands; the journal's later write takes {later:.3f} ms a call")


def hook_beside_hermes(rows, hermes):
    subprocess.run([sys.executable, "-m", "agel.cli", "install"], check=True, capture_output=True)
    subprocess.run(
        [hermes / "bin" / "python", Path(__file__).with_name("in_hermes.py")],
        input=json.dumps(rows),
        text=True,
        env=os.environ | {"TERMINAL_ENV": "docker", "TERMINAL_CWD": "/testbed"},
        check=True,
    )


SHAPES = {
    "a list of commands": lambda count: "".join(f"cat dir/file{n:06}.py; " for n in range(count // 24)),
    "a chain of removals": lambda count: (
        "ls" + "".join(f" && rm dir/file{n:06}.c" for n in range(count // 23))
    ),
    "one command's words": lambda count: "rm" + "".join(f" dir/file{n:06}.c" for n in range(count // 17)),
    "redirects": lambda count: "".join(f"cat a{n:06}.py > b{n:06}.py\n" for n in range(count // 28)),
    "a heredoc": lambda count: "cat > a.py <<EOF\n" + "print('a line of text')\n" * (count // 24) + "EOF",
    "inline Python": lambda count: (
        "python - <<EOF\nimport os\n" + "os.remove('/tmp/a.txt')\n" * (count // 24) + "EOF"
    ),
}


def growth_with_size():
    sizes = (10_000, 100_000, 1_000_000, 2_000_000)
    print(f"  {'':22}" + "".join(f"{size // 1000:>12} kB" for size in sizes))
    with warm_guard() as guard:
        failed = guard.check("terminal", {"command": "fd a"}, session="s", remote=True)
        guard.observe(failed, {"exit_code": 127, "output": "bash: fd: command not found"})
        guard.settle()  # so that lessons and provenance take part
        for name, shape in SHAPES.items():
            print(f"  {name:22}" + "".join(time_of(guard, shape(size)) for size in sizes), flush=True)


def time_of(guard, command):
    start = time.perf_counter()
    decision = guard.check("terminal", {"command": command}, cwd="/srv/app", session="s", remote=True)
    seconds = time.perf_counter() - start
    guard.journal.flush()
    return f"{seconds * 1000:6.0f} ms {'limit' if 'too_complex' in decision.rules else '':5}"
