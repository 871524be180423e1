"""A folder in which `upstream.py` runs, and the calls that have reached it there."""

import json
import sys
from pathlib import Path

COMMAND = [sys.executable, "-I", str(Path(__file__).with_name("upstream.py"))]


def stdio_upstream(folder, room="ops", **more):
    return {"room": room, "command": COMMAND, "cwd": str(folder)} | more


def calls_in(folder):
    noted = folder / "calls.jsonl"
    return [json.loads(line) for line in noted.read_text().splitlines()] if noted.exists() else []
