import pytest
from support.agent import Agent
from support.fixtures import agel, guard, project  # noqa: F401


@pytest.fixture
def agent(guard):  # noqa: F811
    return Agent(guard)
