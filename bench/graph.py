"""The knowledge graph: imports, the three kinds of question, and what a large one costs everything else."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing
from itertools import product
from pathlib import Path

from timing import timed

from agel.engine import Guard
from agel.engine.graph.fact import Fact
from agel.engine.graph.query import Query

POLICY = """block(Call, needed(Unit)) :-
    restarts(Call, Unit), triple(Service, environment, production), reaches(Service, depends_on, Unit)."""


SHAPES = {  # the earlier nodes that a node points to
    "tree": lambda number, dice: [dice.randrange(number)],
    "chain": lambda number, dice: [number - 1],
    "dense": lambda number, dice: [dice.randrange(number) for _ in range(4)],
}


def facts(nodes, shape):
    """Every node is typed, and every node leads to node 0."""
    dice = random.Random(nodes)
    for number in range(nodes):
        yield f"n{number}", "type", dice.choice(["task", "service", "artifact"])
        yield f"n{number}", "made_by", f"agent{dice.randrange(50)}"
        for relation in ("blocks", "depends_on") if number else ():
            yield from ((f"n{number}", relation, f"n{other}") for other in SHAPES[shape](number, dice))
        if number % 100 == 99:
            yield f"n{number}", "environment", "production"


def agel(home, *words):
    environment = os.environ | {"HERMES_HOME": str(home)}
    subprocess.run(
        [sys.executable, "-m", "agel.cli", *words], env=environment, capture_output=True, check=True
    )


def questions(guard, nodes):
    def restart(node):
        return lambda: guard.check("terminal", {"command": f"docker restart {node}"}).verdict

    def ask(goal):
        def answer():
            query = Query(guard, goal)
            query.proof(query.rows[0]) if query.rows else None
            return f"{len(query.rows):,} answers"

        return answer

    return {
        "who made it": ask(f"triple(n{nodes // 2}, made_by, Who)"),
        "what blocks a task": ask(f"reaches(X, blocks, n{nodes // 100})"),
        "what blocks the root": ask("reaches(X, blocks, n0)"),
        "restart a leaf": restart(f"n{nodes - 2}"),
        "restart the root": restart("n0"),
    }


def sizes(counts=(10_000, 100_000)):
    for nodes, shape in product(counts, SHAPES):
        with tempfile.TemporaryDirectory() as folder:
            print(f"  {nodes:,} nodes, {shape}")
            imports(Path(folder), list(facts(nodes, shape)), ("csv", "ttl") if shape == "tree" else ("csv",))
            answers(Path(folder) / "csv", nodes)


def imports(folder, triples, endings):
    (folder / "graph.csv").write_text("\n".join(map(",".join, [("subject", "relation", "object"), *triples])))
    turtle = [f":{subject} :{relation} :{value} ." for subject, relation, value in triples]
    (folder / "graph.ttl").write_text("\n".join(["@prefix : <http://example.org/> .", *turtle]))
    for ending in endings:
        seconds = timed(agel, folder / ending, "graph", "import", str(folder / f"graph.{ending}"))
        print(f"    import {ending}: {seconds:.1f} s for {len(triples):,} facts")


def answers(home, nodes):
    (home / "agel_comp" / "rules").mkdir()
    (home / "agel_comp" / "rules" / "graph.pl").write_text(POLICY)
    with closing(Guard(home)) as guard:
        guard.warm_up()
        for name, question in questions(guard, nodes).items():
            first, again = [], []
            for attempt in range(3):
                guard.graph.triples.add([Fact(name, "changed", str(attempt), "", "bench", 0)])
                first.append(timed(question))
                again.append(timed(question))
            figures = (f"{statistics.median(times) * 1000:6.1f} ms" for times in (first, again))
            print("    {:22}{} after a change, {} again  ({})".format(name, *figures, question()))
    for label, words in {
        "query": ("graph", "query", "reaches(X, blocks, n100)"),
        "check": ("check", "ls"),
    }.items():
        seconds = statistics.median(timed(agel, home, *words) for _ in range(5))
        print(f"    agel {label}, whole process: {seconds * 1000:.0f} ms")
