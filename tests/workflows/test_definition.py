"""Reading and checking a workflow file."""

import pytest

from agel.engine.home import Home
from agel.engine.workflows import definition, library
from agel.engine.workflows.machine import Machine

SOUND = """\
kind: job
initial: on
states:
  on:
    measure: echo size=3
    timeout: 2m
    transitions:
      - when: measured(size, N), N > 2
        to: no
      - to: off
  no: {final: yes}
  off: {final: true}
"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        file = tmp_path / "w.yaml"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return definition.load(file)

    return load


def test_words_that_yaml_takes_for_booleans_stay_names(load):
    workflow = load(SOUND)
    assert (workflow.name, workflow.initial, list(workflow.states)) == ("w", "on", ["on", "no", "off"])
    assert workflow.states["on"].step.timeout == 120


def test_a_command_that_is_no_text_is_one_fault(load):
    with pytest.raises(definition.WorkflowError) as raised:
        load(SOUND.replace("echo size=3", "[ -e x ]"))
    assert len(raised.value.faults) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_from_windows_read_like_clean_ones(load, encoding):
    assert load(SOUND.replace("\n", "\r\n").encode(encoding)).states == load(SOUND).states


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("to: off", "to: offf", ":10: unknown state `offf`; did you mean `off`?"),
        ("to: off", "to: no", ":12: state `off` is unreachable"),
        ("initial: on", "initial: of", ":2: unknown state `of`"),
        ("no: {final: yes}", "no:", ":11: state `no` is a dead end"),
        ("no: {final: yes}", "no: {transitions: [{to: no}]}", ":11: state `no` is a dead end: no path"),
        (
            "no: {final: yes}",
            "no: {run: x, transitions: [{on: failed, to: off}]}",
            ":11: state `no` is a dead",
        ),
        ("no: {final: yes}", "no: {transitions: [{on: [ok, failed], to: off}]}", ":11: `failed` cannot"),
        ("when: measured(size, N), N > 2", "hint: always", ":10: this transition never fires"),
        ("off: {final: true}", "no: {final: true}", ":12: `no` is already on line 11"),
        ("timeout: 2m", "timout: 2m", ":6: unknown key `timout`; did you mean `timeout`?"),
        ("timeout: 2m", "timeout: soon", ":6: `timeout` must be a length of time"),
        ("timeout: 2m", "retries: -1", ":6: `retries` must be a whole number"),
        ("timeout: 2m", "allows: [read]", ":6: unknown key `allows`"),
        ("echo size=3", "! test -e x", ":5: `measure` begins with `!`"),
        ("echo size=3", "[ -e x ]", ":5: `measure` must be text"),
        ("- to: off", "- {on: fail, to: off}", ":10: `on` cannot be `fail`; did you mean `failed`?"),
        ("N > 2", "shell(N)", ":8: in this guard, shell/1 is not one of the pure predicates"),
        ("N > 2", "N > (", ":8: in this guard, syntax error"),
        ("N > 2", "M > 2", ":8: in this guard, the variable M appears only once"),
        ("measured(size, N), N > 2", "", ":8: `when` is empty"),
        ("kind: job", "kind: task", ":1: a workflow needs `kind: job`"),
        ("  off:", "\toff:", ":12: this is not YAML"),
    ],
)
def test_a_fault_is_reported_with_its_line(load, old, new, fault):
    with pytest.raises(definition.WorkflowError) as raised:
        load(SOUND.replace(old, new))
    assert f"w.yaml{fault}" in str(raised.value)


@pytest.mark.parametrize("content", [b"", b"- a", b"\x00\x01", b"kind: \xe9", b"[" * 5000, b"&a {kind: *a}"])
def test_a_file_that_is_no_workflow_is_a_fault_of_its_first_line(load, content):
    with pytest.raises(definition.WorkflowError, match=r"w\.yaml:1: "):
        load(content)


def test_the_first_transition_that_holds_wins_and_text_stays_text(load):
    machine = Machine(load(SOUND))
    targets = [machine.fire("on", ["ok"], [("measured", "size", size)]).to for size in (3, 2, "3), true, (X")]
    assert targets == ["no", "off", "off"]
    assert machine.fire("on", ["failed"]) is None


def test_the_operators_workflow_replaces_a_shipped_one_and_a_broken_one_hides_no_other(tmp_path):
    folder = library.folder(home := Home(tmp_path))
    folder.mkdir(parents=True)
    (folder / "health-check.yml").write_text(SOUND)
    (folder / "broken.yaml").write_text("kind: job")
    found = library.Library(home)
    assert found.find("health-check").initial == "on"
    assert found.problems == [f"{folder}/broken.yaml:1: a workflow needs `states`"]
