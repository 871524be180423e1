"""pyDatalog's answers against plain Python's, on random graphs."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from agel.engine.program_graph import datalog
from agel.engine.program_graph.analysis import Analysis
from agel.engine.program_graph.model import Edge, Graph, Predicate

SEEDS = range(40)


def random_links(rng):
    size = rng.randint(1, 30)
    return size, {(rng.randrange(size), rng.randrange(size)) for _ in range(rng.randint(0, 2 * size))}


def reachable(links, starts):
    found = set(starts)
    while more := {end for start, end in links if start in found} - found:
        found |= more
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_closure(seed):
    size, links = random_links(rng := random.Random(seed))
    starts = rng.sample(range(size), rng.randint(0, min(size, 3)))
    assert datalog.closure(links, starts) == reachable(links, starts)


@pytest.mark.parametrize("seed", SEEDS)
def test_loops(seed):
    size, links = random_links(random.Random(seed))
    below = {node: reachable(links, [end for start, end in links if start == node]) for node in range(size)}
    expected = {frozenset(other for other in below[node] if node in below[other]) for node in below}
    assert sorted(map(sorted, datalog.loops(links))) == sorted(map(sorted, filter(None, expected)))


def random_body(rng, predicates, depth):
    form = rng.choice(["goal"] * 6 + ["never"] + ["all", "all", "all", "any", "not", "try"] * bool(depth))
    if form in ("all", "any"):
        return form, tuple(random_body(rng, predicates, depth - 1) for _ in range(rng.randint(2, 3)))
    if form in ("not", "try"):
        return form, random_body(rng, predicates, depth - 1)
    return form, rng.choice(predicates) if form == "goal" else "it calls fail"


def holds(tree, known):
    form, content = tree
    if form in ("all", "any"):
        return {"all": all, "any": any}[form](holds(part, known) for part in content)
    return content in known if form == "goal" else form != "never"


@pytest.mark.parametrize("seed", SEEDS)
def test_what_can_hold(seed):
    rng = random.Random(seed)
    own = [Predicate("operator", f"p{number}/0", "defined") for number in range(rng.randint(2, 25))]
    known = {Predicate("system", "atom/1", "library")}
    edges = [
        Edge("", "operator", "", 0, rng.choice(own), random_body(rng, [*own, *known], 3))
        for _ in range(2 * len(own))
    ]
    while more := {edge.head for edge in edges if holds(edge.body, known)} - known:
        known |= more
    analysis = Analysis(Graph(edges))
    assert [analysis.can_hold(edge.body) for edge in edges] == [holds(edge.body, known) for edge in edges]


def test_a_long_chain_and_a_long_cycle():
    chain = {(node, node + 1) for node in range(2000)}
    assert len(datalog.closure(chain, [0])) == 2001
    assert datalog.loops(chain) == []
    assert datalog.loops(chain | {(2000, 0)}) == [set(range(2001))]


def test_any_thread_may_ask():
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda node: datalog.closure({(node, node + 1)}, [node]), range(8)))
    assert answers == [{node, node + 1} for node in range(8)]


def test_text_never_reaches_pydatalog():
    with pytest.raises(ValueError, match="invalid literal"):
        datalog.closure([("a", "b")], [])
