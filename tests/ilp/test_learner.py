"""The learner on facts held in Python, against a search that tries every program."""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, permutations, product

import pytest

from agel.ilp import Bias, Literal, Mode, TaskError, induce_from_facts, learn

THINGS = "abcdef"


def coverage(body, facts, examples):
    """The numbers of the examples for which some values of the other variables make the body true."""
    others = sorted({v for literal in body for v in literal.variables if v >= len(examples[0])})

    def holds(example, values):
        value = dict(enumerate(example)) | dict(zip(others, values, strict=True))
        return all((part.name, *map(value.get, part.variables), *part.constants) in facts for part in body)

    choices = list(product(THINGS, repeat=len(others)))
    return frozenset(n for n, example in enumerate(examples) if any(holds(example, c) for c in choices))


def is_clause(body, bias):
    head = set(range(len(bias.head.types)))
    used, linked = {v for literal in body for v in literal.variables}, set(head)
    for literal in body * len(body):
        if linked.intersection(literal.variables):
            linked.update(literal.variables)
    return used <= linked and (head <= used or not bias.datalog)


def smallest_programs(bias, facts, examples):
    """For each set of examples that a program covers, the fewest literals that do it."""
    literals = [
        Literal(mode.name, variables, constants)
        for mode in bias.body
        for variables in permutations(range(bias.max_vars), len(mode.types))
        for constants in mode.constants or [()]
    ]
    clauses = {}
    for length in range(1, bias.max_body + 1):
        for body in combinations(literals, length):
            if is_clause(body, bias):
                clauses.setdefault(coverage(body, facts, examples), length + 1)
    programs = newest = {frozenset(): 0}
    for _ in range(bias.max_clauses or len(examples)):
        last, newest = newest, {}
        for (covered, size), (more, extra) in product(last.items(), clauses.items()):
            if size + extra < programs.get(covered | more, 999):
                newest[covered | more] = min(size + extra, newest.get(covered | more, 999))
        programs = programs | newest
    return programs


def random_task(rng, noisy):
    arity = rng.choice([1, 2, 2])
    body = [Mode("p", ("t",)), Mode("hue", ("t",), (("red",), ("blue",))), Mode("r", ("t", "t"))]
    limits = {"max_clauses": rng.choice([None, None, 1, 2]), "datalog": rng.random() < 0.7}
    bias = Bias(Mode("f", ("t",) * arity), body, max_vars=3, max_body=3, **limits)
    facts = {("p", x) for x in THINGS if rng.random() < 0.5}
    facts |= {("hue", x, rng.choice(["red", "blue"])) for x in THINGS}
    facts |= {("r", x, y) for x, y in product(THINGS, repeat=2) if rng.random() < 0.3}
    examples = list(product(THINGS, repeat=arity))
    examples = rng.sample(examples, min(len(examples), 11))
    if noisy:  # with repeats, a clause has enough examples to pay for itself
        examples = [example for example in examples for _ in range(rng.randint(1, 5))]
    programs = smallest_programs(bias, facts, examples)
    positives = set(rng.choice(list(programs)))
    if noisy or rng.random() < 0.3:
        positives ^= set(rng.sample(range(len(examples)), 2))
    return bias, facts, examples, positives, programs


@pytest.mark.parametrize("noisy", [False, True])
@pytest.mark.parametrize("seed", range(30))
def test_no_program_is_better(seed, noisy, monkeypatch):
    if seed % 2:  # take the paths of a large task
        monkeypatch.setattr(learn, "FEW", 0)
        monkeypatch.setattr(learn, "BATCH", 5)
    bias, facts, examples, positives, programs = random_task(random.Random(seed), noisy)

    def cost(covered, size):
        errors = len(covered ^ positives)
        return size + errors if noisy else (len(covered - positives), errors, size)

    right = [example for n, example in enumerate(examples) if n in positives]
    wrong = [example for n, example in enumerate(examples) if n not in positives]
    result = induce_from_facts(bias, sorted(facts), right, wrong, noisy=noisy, seconds=60)

    covered = frozenset().union(*(coverage(clause.body, facts, examples) for clause in result.program))
    assert result.optimal
    assert cost(covered, result.size) == min(cost(*program) for program in programs.items())
    assert result.false_negatives == len(positives - covered)
    assert result.false_positives == len(covered - positives)
    assert len(result.program) <= (bias.max_clauses or len(examples))
    for clause in result.program:
        assert is_clause(clause.body, bias)
        assert clause.covers == coverage(clause.body, facts, right)


def denied_folder(folder):
    folders = Mode("under", ("path",), (("/srv",), (folder,), ("/srv/docs",)))
    bias = Bias(Mode("fails", ("call",)), [Mode("reads", ("call", "path")), folders], max_vars=2)
    facts = [("reads", f"call{n}", f"file{n}") for n in range(3)]
    facts += [("under", f"file{n}", "/srv") for n in range(3)]
    facts += [("under", "file0", folder), ("under", "file1", folder), ("under", "file2", "/srv/docs")]
    return induce_from_facts(bias, facts, [("call0",), ("call1",)], [("call2",)], seconds=60)


@pytest.mark.parametrize("folder", ["/srv/finance", "X", "'). halt. %", '"). :- 1=1.', "\ud800\0\n"])
def test_a_constant_is_learned_and_stays_text(folder):
    (clause,) = denied_folder(folder).program
    assert clause.body == (Literal("reads", (0, 1)), Literal("under", (1,), (folder,)))
    assert clause.covers == {0, 1}


def test_threads_learn_side_by_side():
    folders = [f"/srv/{n}" for n in range(16)]
    with ThreadPoolExecutor(4) as pool:
        learned = [result.program[0].body[1].constants for result in pool.map(denied_folder, folders)]
    assert learned == [(folder,) for folder in folders]


def test_wherever_time_runs_out_the_best_program_so_far_is_given(monkeypatch):
    class Countdown(learn.Deadline):
        """Runs out after a number of looks at the clock."""

        def __init__(self, looks):
            self.looks = looks

        def left(self):
            self.looks -= 1
            if self.looks < 0:
                raise learn.OutOfTime
            return 60

    monkeypatch.setattr("agel.ilp.facts.Deadline", Countdown)
    bias = Bias(Mode("f", ("t",)), [Mode("p", ("t",)), Mode("q", ("t",)), Mode("r", ("t", "t"))], 3, 3)
    facts = {("p", "a"), ("r", "b", "e"), ("q", "e"), ("r", "c", "f"), ("r", "d", "c")}
    examples = [("a",), ("b",), ("c",), ("d",)]
    results = []
    while not (results and results[-1].optimal):
        results.append(induce_from_facts(bias, facts, examples[:2], examples[2:], seconds=len(results)))

    missed = [result.false_negatives for result in results]
    assert missed == sorted(missed, reverse=True) and set(missed) == {2, 1, 0}
    for result in results:
        covered = set().union(*(coverage(clause.body, facts, examples) for clause in result.program))
        assert covered <= {0, 1} and len(covered) == 2 - result.false_negatives


def test_an_example_of_the_wrong_arity_is_named():
    with pytest.raises(TaskError, match=r"\('a', 'b'\) does not fit the head f/1"):
        induce_from_facts(Bias(Mode("f", ("t",)), [Mode("p", ("t",))]), [], [("a", "b")], [], seconds=60)
