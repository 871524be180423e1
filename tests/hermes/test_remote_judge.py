"""The real `hermes`, whose guard consults a room."""

import json
import subprocess
from contextlib import closing

from support.team import AGEL, Server, make_team

from .model import shell


def at_server(*words):
    return subprocess.check_output([*AGEL, *map(str, words)], text=True).splitlines()


def test_a_room_blocks_and_holds_and_its_absence_stops_everything(scratch, tmp_path, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "authority"))
    scratch.environment["ROOM_TOKEN"] = make_team()["ops-bot"]
    (tmp_path / "team.pl").write_text('block_exec("touch never").\nrequires_approval("touch later").\n')
    at_server("room", "rules", "ops", tmp_path / "team.pl")
    judge = {"room": "ops", "token_env": "ROOM_TOKEN", "pinned_keys": at_server("serve", "--public-key")}

    def approved():
        [held] = map(json.loads, at_server("--room", "ops", "log", "--json", "-n", 1))
        at_server("--room", "ops", "approve", held["id"])
        return shell("touch later")

    def down():
        server.process.kill()
        server.process.wait()
        return shell("touch unheard")

    with closing(Server()) as server:
        scratch.configure({"remote_judge": judge | {"url": server.url}})
        steps = [shell("touch now"), shell("touch never"), shell("touch later"), approved, down]
        turn = scratch.chat(*steps, flags=("chat", "--yolo", "-Q", "-q"))

    assert {path.name for path in scratch.project.iterdir()} == {".env", "now", "later"}
    _, blocked, held, _, unheard = turn.results
    assert "blocked this call in room ops" in blocked and "held this call in room ops" in held
    assert "cannot be reached" in unheard
