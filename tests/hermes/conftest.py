from contextlib import closing

import pytest

from .model import ScriptedModel
from .scratch import HERMES, Scratch


@pytest.fixture
def scratch(tmp_path):
    if not (HERMES / "bin" / "hermes").exists():
        pytest.fail(f"No Hermes in {HERMES}: run `make test`, or set AGEL_TEST_HERMES to its environment.")
    with closing(ScriptedModel()) as model:
        yield Scratch(tmp_path, model)
