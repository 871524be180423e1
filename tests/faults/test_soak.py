"""A short run of the benchmark that makes a million calls."""

import gc
import runpy
import sys
from pathlib import Path

SOAK = runpy.run_path(str(Path(__file__).parents[2] / "bench" / "soak.py"))


def test_edited_rules_and_ended_lessons_leave_nothing_behind():
    early, late = SOAK["soak"]([{"args": {"command": "git status"}}], calls=4_000, every=2_000)
    assert (late["modules"], late["lessons"]) == (early["modules"], early["lessons"])
    assert late["clauses"] - early["clauses"] < 20


def test_notes_and_proofs_leave_no_objects_behind(guard):
    def live_after(calls):
        for number in range(calls):
            decision = guard.consider("terminal", {"command": f"grep a {number}/.env"}, "/", remote=True)
            assert decision.notes and guard.explain(decision)["proofs"]
        sys._clear_internal_caches()  # which keep up to thousands of the names that janus looks up
        gc.collect()
        return sys.getallocatedblocks()

    warmed_up = live_after(100)
    assert live_after(500) - warmed_up < 500  # a leak costs a block for each call, or more
