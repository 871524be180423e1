"""The capability gate's trace: decisions and tool names, and nothing that anyone wrote or read."""

import json
import logging
import time
from contextlib import closing, suppress
from logging.handlers import RotatingFileHandler

from ..decision import Decision
from ..home import Home
from .turn import Turn

MOST_BYTES = 500_000  # in each of two files


def add_to_trace(home: Home, turn: Turn, decision: Decision) -> None:
    entry = {
        "at": round(time.time(), 3),
        "turn": turn.number,
        "mode": turn.settings.flow,
        "tool": decision.facts.question[0][:100],
        "needs": sorted(set(decision.noted("needs"))),
        "ungranted": sorted(
            {finding.targets[0] for finding in decision.findings if finding.rule == "ungranted"}
        ),
        "classifier": turn.classifier,
        "verdict": decision.verdict,
    }
    with suppress(OSError):  # judging needs no writable home
        home.make_data_folder()
        with closing(
            RotatingFileHandler(home.data / "flow-trace.jsonl", maxBytes=MOST_BYTES, backupCount=1)
        ) as file:
            file.emit(logging.makeLogRecord({"msg": json.dumps(entry)}))
