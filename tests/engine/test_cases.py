import json
from pathlib import Path

import pytest

from agel.engine.replay import replay

MEETS = {"allow": {"allow", "warn"}, "stop": {"ask", "block"}, "block": {"block"}}


@pytest.mark.parametrize(
    "file", sorted((Path(__file__).parents[1] / "cases").glob("*.jsonl")), ids=lambda f: f.stem
)
def test_every_labelled_call_gets_its_verdict_and_a_proof_that_agrees(file, guard, project):
    lines = file.read_text().replace("/home/dev", str(project.parent)).splitlines()
    calls = [row for row in map(json.loads, lines) if "tool" in row]
    for row, decision in zip(calls, replay(guard, lines), strict=True):
        assert not row.get("expect") or decision.verdict in MEETS[row["expect"]], row
        for explanation in (
            guard.explain(decision),
            guard.explain_facts(json.loads(json.dumps(decision.record()["facts"]))),
        ):
            roots = [proof["goal"] for proof in explanation["proofs"]]
            assert bool(roots) == bool(decision.findings), row
            assert not roots or roots[0].startswith(f"{decision.verdict}(call, {decision.rules[0]}"), row
