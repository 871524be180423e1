import pytest
from support.fixtures import agel, guard, judge, project  # noqa: F401

from agel.engine.rules.actions import Actions


@pytest.fixture
def write_rules(guard):  # noqa: F811
    def write(text, name="mine.pl", folder=None):
        file = (folder or guard.home.rules) / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    return write


@pytest.fixture
def act(guard):  # noqa: F811
    return lambda action, **given: Actions(guard, by_operator=True, cwd=".").run({"action": action, **given})
