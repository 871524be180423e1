"""Decisions to store, with no Guard behind them."""

import time


class Sample:
    def __init__(self, summary="ls", verdict="allow", key="key", call_id="call", session="chat"):
        self.key = key
        self._record = {
            "at": time.time(),
            "call_id": call_id,
            "session": session,
            "tool": "terminal",
            "summary": summary,
            "cwd": "/project",
            "verdict": verdict,
            "reason": "Because.",
            "rules": ["some_rule"],
            "facts": [["runs", summary]],
        }

    def record(self):
        return self._record


def attempt(journal, key="key", session="chat"):
    decision = Sample("cat .env", "ask", key, session=session)
    return journal.approvals.attempt(journal.now(decision, None), key, decision.record())
