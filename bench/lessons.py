"""How soon a lesson is live, and what many lessons cost a decision."""

import statistics
import tempfile
from contextlib import closing

from timing import percentile, side_by_side, timed

MANY = 10_000
TRIALS = 60
FAILURES = {
    "a file": ("cat /srv/team{n}/a.csv", "cat: /srv/team{n}/a.csv: Permission denied"),
    "a command": ("git push origin release{n}", "remote: error: protected branch"),
}


def run(guard, command, output=""):
    decision = guard.check("terminal", {"command": command}, cwd="/testbed", session="s", remote=True)
    guard.observe(decision, {"exit_code": int(bool(output)), "output": output})
    return decision


def time_to_learn(rows):
    """From the report of a failure until the next decision has been stopped by its lesson."""
    from agel.engine import Guard

    with tempfile.TemporaryDirectory() as home, closing(Guard(home)) as guard:
        guard.warm_up()
        for number, row in enumerate(rows):
            run(guard, row["args"]["command"])
            run(guard, f"cat /srv/docs/d{number}.csv" if number % 2 else f"git push origin topic{number}")
            run(guard, f"touch /srv/out/o{number}.txt")
            guard.lessons.learner.settle()
        guard.journal.flush()
        print(f"  {guard.lessons.book.shelf.count_episodes()} episodes stored")
        for name, (command, error) in FAILURES.items():
            times = [
                _until_stopped(guard, command.format(n=f"x{n}"), error.format(n=f"x{n}"))
                for n in range(TRIALS)
            ]
            median, worst = statistics.median(times) * 1000, max(times) * 1000
            print(f"  {name:12}median {median:5.1f} ms, worst {worst:5.1f} ms")


def _until_stopped(guard, command, error):
    def fail_and_retry():
        run(guard, command, error)
        assert (
            "learned"
            in guard.check("terminal", {"command": command}, cwd="/testbed", session="s", remote=True).rules
        )

    return timed(fail_and_retry)


def fill(guard, count):
    """Lessons about folders, and about the programs that the timed commands use most."""
    book = guard.lessons.book
    for number in range(count):
        program = ("git", "python", "grep", "pytest", None, None, None, None)[number % 8]
        body = (
            [["command", "both"], ["program", "subject", program], ["word", "subject", f"w{number}"]]
            if program
            else [[("opens", "writes")[number % 2], "both"], ["within", "subject", f"/srv/d{number}"]]
        )
        derivation = {"failures": [], "successes": [], "contrasts": [], "kept": []}
        about = {"machine": "remote", "anchor": program or body[0][0], "cause": "refusal", "error": "denied"}
        book.save(
            about | {"body": body, "evidence": [number], "derivation": derivation, "failed_at": book.clock()}
        )
    book.publish()


def cost_of_many(rows):
    from agel.engine import Guard

    def checker(guard):
        return lambda row: guard.check("terminal", row["args"], cwd=row["cwd"], remote=True)

    with tempfile.TemporaryDirectory() as folder:
        guards = {count: Guard(f"{folder}/{count}") for count in (0, MANY)}
        for count, guard in guards.items():
            guard.warm_up()
            fill(guard, count)
        contenders = {count: checker(guard) for count, guard in guards.items()}
        times = side_by_side(
            contenders, rows, settle=lambda: [guard.journal.flush() for guard in guards.values()]
        )
        for guard in guards.values():
            guard.close()
    none, many = (percentile(series, 0.5) * 1e6 for series in times.values())
    print(f"  median: {none:.1f} us with no lessons, {many:.1f} us with {MANY} ({many / none - 1:+.0%})")
