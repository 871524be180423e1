"""The call rows of tests/cases, moved into a sample home."""

import json
from pathlib import Path

CASES = Path(__file__).parents[1] / "cases"


def rows_of(name, project):
    text = (CASES / f"{name}.jsonl").read_text().replace("/home/dev", str(project.parent))
    return [json.loads(line) for line in text.splitlines()]
