"""Fixtures for tests that judge calls in a sample home."""

import json
import subprocess
import sys
from contextlib import closing

import pytest

from agel.engine import Guard

from .sample_home import make_home


@pytest.fixture
def project(tmp_path, monkeypatch):
    home = tmp_path.resolve() / "dev"
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("HERMES_HOME", str(home / ".hermes"))
    monkeypatch.chdir(folder := make_home(home))
    return folder


@pytest.fixture
def guard(project):
    with closing(Guard()) as guard:
        yield guard


@pytest.fixture
def judge(guard):
    return lambda command, **options: guard.check("terminal", {"command": command}, **options)


@pytest.fixture
def agel(project):
    def run(*words, stdin=b""):
        done = subprocess.run(
            [sys.executable, "-I", "-m", "agel.cli", *words], input=stdin, capture_output=True
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        done.rows = [json.loads(line) for line in done.stdout.splitlines()] if "--json" in words else None
        return done

    return run
