"""How long `agel rules lint` and `agel rules graph` take, start-up included, with many imported rules."""

import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing

from timing import timed

MANY = 10_000
RUNS = 3
COMMANDS = ("status", "lint", "graph", "graph only_copy --rests-on", "graph matches_pattern --affects")


def patterns():
    return [{"head": "block_read(X)", "body": f'matches_pattern(X, "team{n}.db")'} for n in range(MANY)]


def with_helpers():
    """No two rules have one shape, which is the hard case."""
    rules = []
    for n in range(MANY // 2):
        rules.append({"head": f"own{n}(X)", "body": f'matches_pattern(X, "team{n}.db")'})
        rules.append({"head": "block_read(X)", "body": f'matches_pattern(X, "team{n}.*"), own{n}(X)'})
    return rules


def agel(home, command):
    words = [sys.executable, "-m", "agel.cli", "rules", *command.split()]
    subprocess.run(words, env=os.environ | {"HERMES_HOME": home}, cwd=home, check=True, capture_output=True)


def main():
    from agel.engine import Guard
    from agel.engine.rules.actions import Actions

    for name, rules in {"none": [], "patterns": patterns(), "with helpers": with_helpers()}.items():
        with tempfile.TemporaryDirectory() as home:
            with closing(Guard(home)) as guard:
                Actions(guard, by_operator=True).run({"action": "import", "rules": rules})
            print(f"{len(rules):,} imported rules ({name}), median of {RUNS}")
            for command in COMMANDS:
                seconds = statistics.median(timed(agel, home, command) for _ in range(RUNS))
                print(f"  {command:34}{seconds:6.1f} s", flush=True)


if __name__ == "__main__":
    main()
