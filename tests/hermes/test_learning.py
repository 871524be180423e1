"""Lessons from real refusals, in the real `hermes`."""

import json

import pytest

from .model import call, shell

YOLO = ("chat", "--yolo", "-Q", "-q")


@pytest.fixture
def finance(scratch):
    scratch.without_root()
    (folder := scratch.home / "finance").mkdir()
    for name in ("a.csv", "b.csv", "c.txt"):
        (folder / name).touch(mode=0)
    (scratch.project / "open.txt").write_text("for anyone")
    return folder


def test_a_real_refusal_stops_related_calls_by_other_tools_and_after_a_restart(scratch, finance):
    refused, same_file, _ = scratch.chat(
        call("read_file", path=f"{finance}/a.csv"),
        shell(f"cat {finance}/a.csv"),
        call("read_file", path=f"{finance}/b.csv"),
        flags=YOLO,
    ).results
    assert "File not found" in refused
    assert "held this call" in same_file and "rule learned" in same_file

    same_folder, elsewhere = scratch.chat(
        shell(f"head {finance}/c.txt"), shell("cat open.txt"), flags=YOLO
    ).results
    assert "rule learned" in same_folder
    assert "for anyone" in elsewhere


def test_history_from_before_the_guard_is_replayed_and_its_lessons_kept_on_request(scratch, finance):
    config = scratch.root / "config.yaml"
    config.write_text(config.read_text().replace("- agel-comp", "- none"))
    scratch.chat(
        shell("cat .env"), shell(f"cd {finance}"), shell("cat a.csv"), shell("head a.csv"), flags=YOLO
    )

    def verdict():
        return json.loads(scratch.agel("check", "--json", f"cat {finance}/a.csv").stdout)["verdict"]

    *calls, learned = map(json.loads, scratch.agel("replay", "--history", "--json").stdout.splitlines())
    assert [row["rules"] for row in calls] == [["reads_secret"], [], [], ["learned"]]
    assert f"{finance}/a.csv" in learned["lesson"]["clause"]
    assert verdict() == "allow"

    report = scratch.agel("replay", "--history", "--keep").stdout
    assert "Calls: 4, of which 2 would have been stopped" in report
    assert verdict() == "ask"
    assert "Lessons: 0." in scratch.agel("replay", "--history", "--keep").stdout


def test_a_prompt_of_hermess_own_that_nobody_answers_teaches_nothing(scratch):
    scratch.configure(timeout=1)
    steps = [shell(f"chmod 777 missing{number}") for number in range(3)]
    assert all("User denied" in result for result in scratch.chat(*steps).results)
    assert json.loads(scratch.agel("status", "--json").stdout)["rules"]["learned"] == 0
