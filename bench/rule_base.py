"""The ten actions with 10,000 rules of one origin and a full journal, as the worker answers them."""

import json
import statistics
import tempfile
import time
from contextlib import closing
from itertools import count

import lessons
from timing import percentile, timed

MANY = 10_000
RUNS = 7


def simple_rules():
    patterns = (
        ("block_exec", "git push origin b{}"),
        ("block_read", "/srv/d{}/*"),
        ("requires_approval", "*.ext{}"),
    )
    for number in range(MANY):
        head, pattern = patterns[number % 3]
        yield {"head": f"{head}(X)", "body": f'matches_pattern(X, "{pattern.format(number)}")'}


def fill(guard, origin):
    from agel.engine.rules.actions import Actions

    if origin == "learned":
        lessons.fill(guard, MANY)
    elif origin == "imported":
        Actions(guard, by_operator=True).run({"action": "import", "rules": list(simple_rules())})
    else:
        guard.home.rules.mkdir(parents=True)
        (guard.home.rules / "many.pl").write_text(
            "".join("{head} :- {body}.\n".format(**rule) for rule in simple_rules())
        )
        time.sleep(0.05)  # until the file's time is settled
    guard.refresh()


def requests(origin):
    fresh, added = count(), count(MANY + 1 if origin == "imported" else 1)
    last = {"learned": f"lesson-{MANY}", "imported": f"imported-{MANY}", "operator": f"many.pl:{MANY}"}[
        origin
    ]
    return {
        "bootstrap": dict,
        "prove": lambda: {"head": "block_exec(git push origin b9999 w8)"},
        "learn_from": lambda: {"tool": "read_file", "error": f"Permission denied: /app{next(fresh)}/a"},
        "list_rules": dict,
        "query_rule": lambda: {"id": last},
        "explain": lambda: {"id": last},
        "status": dict,
        "export": dict,
        "import": lambda: {"rules": [{"head": f'block_exec("tool{next(fresh)}")'}]},
        "reset": lambda: {"rule_id": f"imported-{next(added)}"},
    }


def actions(rows):
    from agel.engine import Guard
    from agel.engine.gate import Gate

    for origin in ("imported", "learned", "operator"):
        with tempfile.TemporaryDirectory() as home, closing(Guard(home)) as guard:
            guard.warm_up()
            loading = timed(fill, guard, origin)
            decisions = [
                timed(lambda r: guard.check("terminal", r["args"], cwd=r["cwd"], remote=True), r)
                for r in rows
            ]
            guard.journal.flush()
            median = percentile(decisions, 0.5) * 1e6
            print(f"  {origin}: added in {loading:.1f} s; a decision then takes {median:.0f} us")

            def answer(action, arguments, gate=Gate(guard)):  # noqa: B008
                return timed(lambda: json.dumps(gate.rules({"action": action, **arguments}, "/", True)))

            for action, arguments in requests(origin).items():
                times = [answer(action, arguments()) * 1000 for _ in range(RUNS)]
                print(f"    {action:12}median {statistics.median(times):6.1f} ms, worst {max(times):6.1f} ms")
            if origin == "learned":
                print(f"    reset of all lessons, once: {answer('reset', {}) * 1000:.0f} ms")
