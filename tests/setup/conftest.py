import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from agel.engine.home import Home

ROOT = Path(__file__).parents[2]
HUB_CACHE = ROOT / ".cache/huggingface"


@pytest.fixture
def run(tmp_path):
    """Run a program as a user whose home is a scratch folder."""

    def run(*command, **env):
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("HERMES", "SWI"))
        }
        env = inherited | {"HOME": tmp_path, "HERMES_HOME": tmp_path / "hermes", "HF_HOME": HUB_CACHE} | env
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.fixture
def agel(run):
    return lambda *words, **env: run(sys.executable, "-m", "agel.cli", *words, **env)


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "hermes")


@pytest.fixture
def hermes():
    program = Path(os.environ.get("AGEL_TEST_HERMES", ROOT / ".cache/hermes"), "bin/hermes").absolute()
    assert program.exists(), "`make test` installs Hermes; or name its environment in AGEL_TEST_HERMES"
    return program


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """A copy of the checkout, so that builds neither litter it nor pick up an old build."""
    copy = tmp_path_factory.mktemp("source") / "agel-comp"
    litter = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__", "*.qlf")
    return shutil.copytree(ROOT, copy, ignore=litter)
