"""Choosing an SWI-Prolog, and what is said when set-up cannot go on."""

import os
import platform
import sys
import sysconfig
from contextlib import nullcontext

import pytest

from agel.engine.errors import AgelError
from agel.engine.setup import janus, programs, runtime, swipl


@pytest.fixture
def other_swipl(tmp_path, monkeypatch):
    """Put on PATH, alone, a program that describes itself as some other SWI-Prolog does."""

    def make(version, headers=True):
        program = tmp_path / "swipl"
        program.write_text(f"#!/bin/sh\necho 'PLBASE=\"{tmp_path}\";'\necho 'PLVERSION=\"{version}\";'\n")
        program.chmod(0o755)
        if headers:
            (tmp_path / "include").mkdir()
            (tmp_path / "include/SWI-Prolog.h").touch()
        monkeypatch.setenv("PATH", str(tmp_path))
        return program

    return make


def pretend_platform(monkeypatch, system, machine):
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr(platform, "machine", lambda: machine)


def test_a_good_swipl_on_path_is_used(monkeypatch):
    real = janus.embedded()
    monkeypatch.setenv("PATH", str(real.executable.parent))
    assert swipl.on_path() == real


@pytest.mark.parametrize(("version", "headers"), [(90004, True), (90111, True), (90209, False)])
def test_an_unfit_swipl_on_path_is_passed_over_for_a_download(other_swipl, monkeypatch, version, headers):
    other_swipl(version, headers)
    pretend_platform(monkeypatch, "linux", "x86_64")
    assert swipl.on_path() is None


@pytest.mark.parametrize(
    ("system", "machine", "advice"),
    [("darwin", "arm64", "brew install"), ("linux", "aarch64", "apt install")],
)
def test_elsewhere_the_package_is_named(other_swipl, monkeypatch, system, machine, advice):
    other_swipl(90004)
    pretend_platform(monkeypatch, system, machine)
    with pytest.raises(AgelError, match=f"9.0.4 .* older than 9.1.12.*{advice} swi-prolog"):
        swipl.on_path()


@pytest.mark.parametrize(("program", "why"), [("/no/such/swipl", "cannot run"), ("echo", "not SWI-Prolog")])
def test_a_bad_choice_in_swipl_is_an_error(agel, program, why):
    finished = agel("setup", SWIPL=program)
    assert finished.returncode == 1
    assert "SWIPL is unusable" in finished.stderr
    assert why in finished.stderr


def test_a_working_janus_is_kept_whatever_is_on_path(other_swipl, monkeypatch):
    monkeypatch.delenv("SWIPL", raising=False)
    real = janus.embedded()
    other_swipl(100000)
    assert runtime.provide(pytest.fail) == real


def test_a_read_only_environment_is_named(other_swipl, monkeypatch):
    monkeypatch.setenv("SWIPL", str(other_swipl(100000)))
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # root may write anywhere
    with pytest.raises(AgelError, match="is read-only"):
        runtime.provide(nullcontext)


def test_missing_python_headers_are_named(monkeypatch, tmp_path):
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(tmp_path))
    with pytest.raises(AgelError, match=r"Python\.h is missing.*apt install python3\.\d+-dev"):
        janus.require_build_tools()


def test_a_crash_or_a_hang_is_an_error_and_not_the_end_of_us():
    with pytest.raises(AgelError, match="crashed"):
        programs.output([*programs.PYTHON, "-c", "import os; os.kill(os.getpid(), 9)"])
    with pytest.raises(AgelError, match="no answer"):
        programs.run(["sleep", "60"], timeout=0.01)


def test_a_module_in_the_working_directory_is_not_run(tmp_path, monkeypatch):
    (tmp_path / "janus_swi.py").write_text("raise SystemExit('impostor')")
    monkeypatch.chdir(tmp_path)
    assert janus.embedded().version >= swipl.OLDEST
