"""The wheel as a user gets it: built, installed and set up for real. These tests download packages."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from agel.engine.setup import janus


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, source], check=True
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_package_file_and_nothing_else(wheel, source):
    packages = [marker.parent for marker in source.glob("*/__init__.py")]
    files = [
        path
        for package in packages
        for path in package.rglob("*")
        if path.is_file() and path.suffix != ".plt"
    ]
    shipped = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert shipped == {f"agel/{path.relative_to(source)}" for path in files}


def test_setup_builds_and_repairs_janus_in_an_environment_made_without_pip(wheel, run, home, tmp_path):
    venv = tmp_path / "my venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    subprocess.run([sys.executable, "-m", "pip", "--python", venv, "install", "-q", wheel], check=True)

    def agel(*words, **env):
        return run(venv / "bin/agel", *words, HOME=os.environ["HOME"], **env)  # pip's settings are there

    def janus_fault():
        return next(c for c in json.loads(agel("doctor", "--json").stdout)["checks"] if c["name"] == "janus")

    assert "agel setup" in janus_fault()["fix"]
    assert "needs a C compiler" in agel("setup", CC="no-such-compiler").stderr

    first = agel("setup", "--json")
    assert first.returncode == 0, first.stderr
    assert "Building janus" in first.stderr
    assert not home.root.exists()
    assert agel("setup", CC="no-such-compiler").stderr == ""

    swipl = Path(json.loads(first.stdout)["swipl"])
    if swipl.is_relative_to(venv):
        shutil.move(venv / "swi-prolog", tmp_path / "moved")
        assert janus_fault()["status"] == "fault"
        ours = janus.embedded().executable
        repaired = agel("setup", "--json", SWIPL=ours)
        assert json.loads(repaired.stdout)["swipl"] == str(ours), repaired.stderr

    assert agel("install").returncode == 0
    assert (home.data / "python").read_text().startswith(f"{venv}/bin/python")
    assert janus_fault()["status"] == "ok"
