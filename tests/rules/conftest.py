import pytest
from support.fixtures import agel, guard, judge, project  # noqa: F401

from agel.engine.rules.actions import Actions


def _acting(guard, by_operator):  # noqa: F811
    return lambda action, **arguments: Actions(guard, by_operator=by_operator, cwd=".").run(
        {"action": action, **arguments}
    )


@pytest.fixture
def model(guard):  # noqa: F811
    return _acting(guard, by_operator=False)


@pytest.fixture
def operator(guard):  # noqa: F811
    return _acting(guard, by_operator=True)


@pytest.fixture
def write(guard):  # noqa: F811
    def write(text, file=guard.home.rules / "mine.pl"):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
        return file

    return write
