"""Hermes's real approval queue for chat platforms, with a scripted person in place of the chat."""

import json
from pathlib import Path

from .model import shell
from .scratch import PLACEHOLDER


def test_answers_count_silence_holds_and_asks_still_arrive_after_cron(scratch):
    scratch.configure(timeout=1)
    commands = ["cat .env", "cat .env", "cat .env", "true", "cat .env"]
    turns = [scratch.model.on(f"Errand {number}", shell(command)) for number, command in enumerate(commands)]

    done = scratch.hermes_python(
        Path(__file__).with_name("chat_platform.py"), "once", "deny", "silence", "cron", "once"
    )

    assert done.returncode == 0, done.stderr
    yes, no, silence, after_cron = (
        json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")
    )
    assert [PLACEHOLDER in turn.results[0] for turn in turns] == [True, False, False, False, False]
    assert "cat .env" in yes["prompts"][0]
    assert yes["reply"] == no["reply"] == "Done."
    [hold] = scratch.holds()
    assert f"/agel approve {hold['id']}" in silence["reply"]
    assert f"/agel approve {hold['id']}" in after_cron["reply"]
    assert "cron_mode" not in turns[-1].results[0]
    asked = [row["handling"] for row in scratch.log() if row["verdict"] == "ask"]
    assert asked == ["approved", "denied", "held", "held"]
