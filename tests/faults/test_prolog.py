"""Rules that never end, and an SWI-Prolog that is not the one that janus was built for."""

import os
import shutil
from pathlib import Path

import janus_swi
import pytest

from agel import prolog
from agel.hermes_plugin import worker

ENDLESS = {
    "loop": "spin(X) :- spin(X).",
    "recursion": "spin(X) :- spin([X]), spin(X).",
    "stack": "spin(_) :- length(List, 1_000_000_000), List == [].",
}


def write_rules(host, text):
    (host.data / "rules").mkdir(parents=True, exist_ok=True)
    (host.data / "rules" / "mine.pl").write_text(text)


@pytest.mark.parametrize("kind", ENDLESS)
def test_a_rule_that_never_ends_stops_its_calls_names_its_line_and_keeps_the_worker(host, kind):
    write_rules(host, f'block_exec(X) :- matches_pattern(X, "zap"), spin(X).\n{ENDLESS[kind]}')
    assert host.verdicts("ls") == ["ran"]
    first = host.worker.pid
    refusal = host.refusal("zap")
    assert "blocked" in refusal and "mine.pl:2: this rule" in refusal and len(refusal) < 600
    assert host.verdicts("ls") == ["ran"] and host.worker.pid == first


def test_a_rule_that_waits_for_ever_costs_one_call_and_one_worker(host, monkeypatch):
    write_rules(host, 'block_exec(X) :- matches_pattern(X, "zap"), thread_get_message(never).')
    assert host.verdicts("ls") == ["ran"]
    with monkeypatch.context() as patch:
        patch.setattr(worker, "DEADLINE_SECONDS", 0.2)
        assert "did not answer" in host.refusal("zap")
    assert host.verdicts("ls", "rm -rf ~") == ["ran", "blocked"]


def test_after_swi_prolog_has_moved_nothing_runs_and_the_message_names_the_fix(host, tmp_path):
    folder = shutil.copytree(Path(janus_swi.__file__).parent, tmp_path / "site" / "janus_swi")
    [library] = folder.glob("*.so")
    library.write_bytes(library.read_bytes().replace(b"libswipl.", b"libmoved."))
    host.prelude = f"import sys; sys.path.insert(0, {str(folder.parent)!r})\n"
    refusal = host.refusal("ls")
    assert "did not run" in refusal and "libmoved" in refusal and "run `agel setup`" in refusal
    host.prelude = ""
    assert host.verdicts("ls") == ["ran"]


def test_a_compiled_knowledge_base_that_is_damaged_is_made_again(host, tmp_path):
    folder = shutil.copytree(Path(prolog.__file__).parent, tmp_path / "prolog")
    host.prelude = f"import agel.prolog; agel.prolog.__path__[:] = [{str(folder)!r}]\n"
    assert host.verdicts("ls") == ["ran"]
    host.stop()
    for share_left in (0, 0.9):
        [compiled] = folder.glob("kb-*.qlf")
        os.truncate(compiled, int(compiled.stat().st_size * share_left))
        assert host.verdicts("ls", "rm -rf ~", "cat .env") == ["ran", "blocked", "held"]
        host.stop()
