"""The real Hermes, changed by newer.py to behave as later versions do."""

import shutil
from pathlib import Path

import pytest
import yaml

from .model import call, shell
from .scratch import PLACEHOLDER
from .test_person import NO, YES, answer, begin, finish


@pytest.fixture
def newer(scratch):
    def configure(**approvals):
        folder = scratch.root / "plugins" / "newer"
        folder.mkdir()
        shutil.copy(Path(__file__).with_name("newer.py"), folder / "__init__.py")
        (folder / "plugin.yaml").write_text("name: newer\nkind: standalone\n")
        scratch.configure(**approvals)
        config = yaml.safe_load((scratch.root / "config.yaml").read_text())
        config["plugins"]["enabled"].append("newer")
        (scratch.root / "config.yaml").write_text(yaml.safe_dump(config))

    return configure


def test_a_person_is_asked_though_hooks_run_on_other_threads(scratch, newer):
    newer()
    with scratch.terminal() as terminal:
        _, other_tool = answer(scratch, terminal, NO, shell("cat .env"), call("read_file", path=".env"))
        [allowed] = answer(scratch, terminal, YES, shell("cat .env"))

    assert "AGEL-Comp blocked" in other_tool
    assert PLACEHOLDER in allowed


def test_an_ask_is_held_where_mode_off_would_pass_it(scratch, newer):
    newer(mode="off")
    with scratch.terminal() as terminal:
        [result] = finish(terminal, begin(scratch, terminal, shell("cat .env")))

    assert "held this call" in result


def test_a_single_query_is_held_and_a_search_inside_execute_code_is_screened(scratch, newer):
    newer()
    code = "from hermes_tools import terminal\nprint(terminal(open('a').read()))"
    (scratch.project / "a").write_text("grep -r FLAV[O]UR .")

    held, searched = scratch.chat(shell("cat .env"), call("execute_code", code=code)).results

    assert "held this call" in held
    assert ".env:[redacted]" in searched
    assert PLACEHOLDER not in searched
