from contextlib import closing

import pytest

from agel.engine.home import Home
from agel.engine.store import Journal


@pytest.fixture
def journal(tmp_path):
    with closing(Journal(Home(tmp_path))) as journal:
        yield journal
