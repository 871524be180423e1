"""Runs the plunit tests that sit beside the rules, and fails if a rule has no case that fires it.

With file names, runs only those, and asks only that the rules beside them are fired.
"""

import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import janus_swi as janus
from support.sample_home import make_home

from agel.engine import Guard
from agel.engine.decision import Petition

KNOWLEDGE_BASE = Path(__file__).resolve().parent.parent / "prolog"
RULES = """
    member(_Head, [policy:block(_, _), policy:ask(_, _), policy:warn(_, _), programs:command(_, _, _)]),
    clause(_Head, _, _Clause),
    clause_property(_Clause, file(File)), clause_property(_Clause, line_count(Line))
"""

fired = set()


def play(rows):
    """prolog/testing.pl calls this with the rows of one case. Each has a guard that has learned nothing."""
    with closing(Guard(home / ".hermes", journal=False)) as guard:
        return answer(guard, rows)


def answer(guard, rows):
    session = "case"
    for role, name, args, remote in rows:
        if role == "said":
            guard.hear(session, name)
            continue
        petition = Petition("agent", "", ("in_room",)) if role == "petition" else None
        decision = guard.check(
            name, dict(args), cwd=project, session=session, remote=remote, petition=petition
        )
        if role == "ran":
            guard.observe(decision, {"exit_code": 0})
        elif role[0] == "showing":
            guard.observe(decision, {"exit_code": 0, "output": role[1]})
        elif role == "refused":
            guard.refuse(decision)
    proofs = guard.explain(decision)["proofs"]
    assert bool(proofs) == bool(decision.findings), f"the proof disagrees with {decision}"
    fired.update(sources(proofs))
    return [decision.verdict, decision.rules, decision.reason]


def sources(steps):
    for step in steps:
        yield step["source"]
        yield from sources(step["because"])


def unfired(test_files):
    beside = {file.with_suffix(".pl") for file in test_files}
    rules = {(Path(rule["File"]).resolve(), rule["Line"]) for rule in janus.query(RULES)}
    places = (
        f"{file.relative_to(KNOWLEDGE_BASE.parent)}:{line}"
        for file, line in sorted(rules)
        if not beside or file in beside
    )
    return [place for place in places if place not in fired]


with tempfile.TemporaryDirectory() as folder:
    home = Path(folder).resolve() / "dev"
    project = make_home(home)
    os.environ["HOME"] = str(home)
    chosen = [Path(name).resolve() for name in sys.argv[1:]]
    files = [
        str(file)
        for file in [KNOWLEDGE_BASE / "testing.pl", *(chosen or sorted(KNOWLEDGE_BASE.rglob("*.plt")))]
    ]
    passed = janus.query_once(
        "load_files(user:Files, []), set_test_options([format(log), output(always)]), run_tests,"
        "statistics(errors, 0), statistics(warnings, 0)",
        {"Files": files},
    )["truth"]
    missing = unfired(chosen)
    for place in missing:
        print(f"{place}: no case fires this rule", file=sys.stderr)
    sys.exit(0 if passed and not missing else 1)
