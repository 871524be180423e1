"""SWI-Prolog starts the same way whatever its user has set up for it."""

import json
import subprocess
import sys

import pytest


@pytest.fixture
def verdict(tmp_path):
    def check(command, folder, **environment):
        words = [sys.executable, "-I", "-m", "agel.cli", "check", "--json", command]
        done = subprocess.run(
            words, cwd=folder, env={"HOME": str(tmp_path), **environment}, capture_output=True, timeout=100
        )
        assert not done.stderr
        return json.loads(done.stdout)["verdict"]

    return check


def test_a_users_own_prolog_files_are_not_loaded(verdict, tmp_path):
    for name, text in {
        ".config/swi-prolog/init.pl": "",
        ".config/swi-prolog/lib/lists.pl": ":- module(lists, []).",
        ".local/share/swi-prolog/pack/mine/pack.pl": "name(mine).",
        ".local/share/swi-prolog/pack/mine/prolog/lists.pl": ":- module(lists, []).",
    }.items():
        (file := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{text}\n:- writeln(loaded).\n")
    assert verdict("cat .env", tmp_path) == "ask"


def test_prologs_own_c_libraries_still_load():
    code = "from agel.prolog.embedded import janus; janus.query_once('use_module(library(time))')"
    done = subprocess.run([sys.executable, "-I", "-c", code], capture_output=True, timeout=100)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("name", ["C", "xx_XX.UTF-8"])
def test_file_names_beyond_ascii_are_read_in_any_locale(verdict, tmp_path, name):
    (folder := tmp_path / "café").mkdir()
    (rules := folder / "agel_comp" / "rules").mkdir(parents=True)
    (rules / "mine.pl").write_text('block_read(X) :- matches_pattern(X, "*.é").\n', encoding="utf-8")
    assert verdict("cat a.é", folder, LC_ALL=name, HERMES_HOME=str(folder)) == "block"
