"""What the plugin makes of a Hermes that is laid out differently from the one that the tests run."""

import sys
from types import SimpleNamespace

import pytest

from agel.hermes_plugin import host


@pytest.fixture
def hermes_has(monkeypatch):
    monkeypatch.delenv("TERMINAL_ENV", raising=False)
    return lambda module, **names: monkeypatch.setitem(sys.modules, module, SimpleNamespace(**names))


def test_a_profiles_own_terminal_settings_count_rather_than_the_environment(hermes_has, monkeypatch):
    monkeypatch.setenv("TERMINAL_ENV", "local")
    monkeypatch.setenv("TERMINAL_CWD", "/first")
    hermes_has("tools.terminal_scope", terminal_env={"TERMINAL_ENV": "ssh", "TERMINAL_CWD": "/second"}.get)
    assert (host.is_remote(), host.working_directory("terminal", "task")) == (True, "/second")


def test_a_no_is_told_from_silence_wherever_the_time_limit_is_kept(hermes_has):
    hermes_has("tools.approval_context", _get_approval_timeout=lambda: 300)
    assert [host.person_said_no("BLOCKED: User denied", seconds) for seconds in (5, 301)] == [True, False]


@pytest.mark.parametrize(
    ("module", "mark"),
    [
        ("tools.skill_provenance", "is_background_review"),
        ("agent.delegation_context", "is_delegated_child_context"),
    ],
)
def test_a_run_that_answers_itself_is_known_without_its_thread(hermes_has, module, mark):
    assert not host.answers_itself()
    hermes_has(module, **{mark: lambda: True})
    assert host.answers_itself()
