import pytest
from support.fixtures import agel, guard, judge, project  # noqa: F401

from agel.engine.graph.fact import Fact
from agel.engine.graph.query import Query

SHOP = """shop environment production; shop depends_on api; api depends_on postgresql; postgresql port 5432;
blog environment staging; blog depends_on redis; TASK-002 blocks TASK-001; TASK-003 blocks TASK-002"""
POLICY = """block(Call, needed(Unit, Service)) :-
    restarts(Call, Unit), triple(Service, environment, production), reaches(Service, depends_on, Unit)."""


@pytest.fixture
def add(guard):  # noqa: F811
    return lambda text: guard.graph.triples.add(
        [Fact(*fact.split(), "", "inventory.csv", 86_400 * 365.5) for fact in text.split(";")]
    )


@pytest.fixture
def shop(add):
    add(SHOP)


@pytest.fixture
def ask(guard):  # noqa: F811
    return lambda goal: Query(guard, goal).rows


@pytest.fixture
def policy(guard):  # noqa: F811
    def write(text):
        guard.home.rules.mkdir(parents=True, exist_ok=True)
        (guard.home.rules / "graph.pl").write_text(text)

    write(POLICY)
    return write
