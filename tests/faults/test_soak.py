"""A short run of the benchmark that makes a million calls."""

import runpy
from pathlib import Path

SOAK = runpy.run_path(str(Path(__file__).parents[2] / "bench" / "soak.py"))


def test_edited_rules_and_ended_lessons_leave_nothing_behind():
    early, late = SOAK["soak"]([{"args": {"command": "git status"}}], calls=4_000, every=2_000)
    assert (late["modules"], late["lessons"]) == (early["modules"], early["lessons"])
    assert late["clauses"] - early["clauses"] < 20
