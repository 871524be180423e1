"""triple/3 and reaches/3, in questions and in rules."""

import random
from contextlib import closing
from threading import Thread

import pytest

from agel.engine import Guard
from agel.engine.errors import AgelError
from agel.engine.graph import knowledge
from agel.engine.graph import query as query_module
from agel.engine.graph.fact import Fact
from agel.engine.graph.query import Query
from agel.engine.proof_text import plain
from agel.engine.rules.actions import Actions


def test_an_answer_is_proved_by_facts_with_their_source_and_day(guard, shop):
    query = Query(guard, '?- reaches(X, blocks, "TASK-001").')
    assert list(map(query.answer, query.rows)) == [{"X": "TASK-002"}, {"X": "TASK-003"}]
    assert query.proof(query.rows[1]).split("\n")[1:] == [
        "├ triple('TASK-003', blocks, 'TASK-002')  % inventory.csv, 1971-01-01",
        "└ triple('TASK-002', blocks, 'TASK-001')  % inventory.csv, 1971-01-01",
    ]


def test_numbers_are_those_that_are_written_as_numbers(add, ask):
    add("a v 8080; b v 0.5; c v -3; d v 007; e v 1.10; f v 0x1A; g v 1e3; h v 1.5NaN; i v true; 42 v x")
    assert ask("triple(X, v, N), N < 9000") == [("a", 8080), ("b", 0.5), ("c", -3)]
    assert ask("triple(X, v, 8080)") == ask("triple(X, v, '8080')") == [("a",)]
    assert ask("triple(d, v, X) ; triple(i, v, X)") == [("007",), ("true",)]
    assert ask("triple(X, v, x)") == [(42,)] and ask("triple('', v, _)") == []


def closure(edges):
    found = set(edges)
    while more := {(a, d) for a, b in found for c, d in edges if b == c} - found:
        found |= more
    return found


@pytest.mark.parametrize("few_lookups", [1, 5, 10_000])
@pytest.mark.parametrize("seed", range(4))
def test_every_way_of_asking_agrees_with_the_closure(guard, add, ask, monkeypatch, seed, few_lookups):
    monkeypatch.setattr(knowledge, "FEW_LOOKUPS", few_lookups)
    dice, nodes = random.Random(seed), list("abcdefgh")
    edges = {(dice.choice(nodes), dice.choice(nodes)) for _ in range(10)}
    add(";".join(f"{a} r {b}; {b} other z" for a, b in edges))
    expected = closure(edges)

    for one in nodes:
        assert ask(f"reaches({one}, r, X)") == sorted((b,) for a, b in expected if a == one)
        assert ask(f"reaches(X, R, {one})") == sorted((a, "r") for a, b in expected if b == one)
        for other in nodes:
            query = Query(guard, f"reaches({one}, r, {other})")
            assert bool(query.rows) == ((one, other) in expected)
            if query.rows:
                steps = [
                    line.split("(")[1].split(")")[0].split(", r, ")
                    for line in query.proof(()).split("\n")[1:]
                ]
                assert set(map(tuple, steps)) <= edges
                assert [one, *(b for _, b in steps)] == [*(a for a, _ in steps), other]
    assert ask("reaches(A, r, B)") == sorted(expected) and ask("triple(A, r, B)") == sorted(edges)
    assert ask("reaches(A, r, A)") == sorted((a,) for a, b in expected if a == b)


def test_a_long_path_shows_its_ends(guard, add):
    add(";".join(f"n{number} r n{number + 1}" for number in range(3_000)))
    proof = Query(guard, "reaches(n0, r, n3000)").proof(()).split("\n")
    assert len(proof) == 12 and "more_steps(2990)" in proof[6] and "n3000" in proof[-1]


def test_each_thread_and_each_home_sees_its_own_graph_as_it_is_now(guard, shop, ask, agel, tmp_path):
    goal, seen = "reaches(shop, depends_on, X)", []
    assert ask(goal) == [("api",), ("postgresql",)]
    with closing(Guard(tmp_path / "other")) as other:
        assert Query(other, goal).rows == [] and not other.home.store.exists()
    agel("graph", "remove", "api", "depends_on", "_")
    thread = Thread(target=lambda: seen.extend(ask(goal)))
    thread.start()
    thread.join()
    assert seen == ask(goal) == [("api",)]


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ("reaches(X, blocks, TASK-001)", "in quotes"),
        ("triple(report.pdf, made_by, X)", "in quotes"),
        ("triple(X, Y, Z), shell(X)", "pure"),
        ("graph_store:close_graph(_)", "pure"),
        ("triple(X", "syntax"),
        ("", "from 1 to"),
    ],
)
def test_a_bad_goal_is_refused_with_its_cause(ask, goal, cause):
    with pytest.raises(AgelError, match=cause):
        ask(goal)


def test_a_name_is_only_ever_text(guard, ask):
    name = "x'), halt, triple(' OR 1=1; -- \\"
    guard.graph.triples.add([Fact(name, "r", "b", "", "s", 0), Fact("b", "r", name, "", "s", 0)])
    assert ask("triple(b, r, X), reaches(X, r, b)") == [(name,)]


def test_a_search_that_would_outlast_the_deadline_ends(guard, shop, ask):
    guard.graph.patience = 0
    with pytest.raises(AgelError, match="searched for more than"):
        ask("triple(_, _, _)")


def test_a_model_cannot_keep_the_worker_busy(guard, shop, monkeypatch):
    monkeypatch.setattr(query_module, "SECONDS_BESIDE_DECISIONS", 0.2)
    doubling = ", ".join(f"_A{n} = f(_A{n + 1}, _A{n + 1})" for n in range(60))
    query = Query(guard, f"{doubling}, X = _A0, Y = [], Z = 1r3", most=5)
    assert (
        len(query.rows[0][0]) < 1_000
        and query.rows[0][1:] == ("[]", "1r3")
        and query.proof(query.rows[0]) == ""
    )
    with pytest.raises(AgelError, match="takes more than"):
        Query(guard, f"sub_atom({'a' * 9_000}, _, _, _, _S), upcase_atom(_S, x)", most=5)


def test_an_imported_rule_is_not_charged_for_the_search(guard, add, judge):
    add(";".join(f"n{number} needs n{number + 1}" for number in range(40_000)))
    rule = {"head": "block(Call, deep(Unit))", "body": "restarts(Call, Unit), reaches(n0, needs, Unit)"}
    Actions(guard, by_operator=True, cwd=".").run({"action": "import", "rules": [rule]})
    assert judge("docker restart n40000").verdict == "block"


RESTARTS = """sudo systemctl restart postgresql.service; systemctl stop postgresql@16-main
service postgresql restart; docker restart -t 5 api; docker container stop api; docker-compose kill api
docker compose -f prod.yml restart api; docker rm -f api; kubectl -n prod rollout restart deployment/api
kubectl scale deploy api --replicas=0; ssh db1 'sudo systemctl restart postgresql'; pm2 restart api
supervisorctl restart web:api; pkill -9 postgresql; docker compose rm -sf api
docker service update --force api; kubectl delete pod api-7d9f8-xk2"""
HARMLESS = """docker restart redis; docker restart shop; docker logs api; systemctl status postgresql
systemctl reload postgresql; kubectl rollout status deployment/api; echo docker restart api
docker restart --help api"""


@pytest.mark.parametrize("command", RESTARTS.replace("\n", ";").split(";"))
def test_never_restart_what_production_depends_on(shop, policy, judge, command):
    assert judge(command).rules[0] == "needed"


@pytest.mark.parametrize("command", HARMLESS.replace("\n", ";").split(";"))
def test_other_commands_go_through(shop, policy, judge, command):
    assert judge(command).verdict == "allow"


@pytest.mark.parametrize("command", ["docker compose restart", "docker restart $NAME", "pm2 restart all"])
def test_services_that_are_not_named_are_a_star(policy, judge, command):
    policy("ask(Call, anything) :- restarts(Call, *).")
    assert judge(command).rules == ["anything"]


def test_a_verdict_follows_the_graph_and_its_proof_names_the_facts(guard, shop, policy, judge, add):
    assert judge("docker restart redis").verdict == "allow"
    add("api depends_on redis")
    proof = plain(guard.explain(judge("docker restart redis")))
    assert "triple(api, depends_on, redis)  % inventory.csv" in proof


def test_only_a_call_that_needs_an_unreadable_graph_is_stopped(guard, policy, judge):
    guard.home.store.write_text("not a database, but long enough to look like the start of one" * 9)
    assert judge("ls").verdict == "allow"
    assert judge("docker restart api").verdict == "block"


def test_an_imported_rule_and_prove_can_use_the_graph(guard, shop, judge):
    actions = Actions(guard, by_operator=False, cwd=".")
    rule = {"head": "ask(Call, shared(Unit))", "body": "restarts(Call, Unit), reaches(_, depends_on, Unit)"}
    actions.run({"action": "import", "rules": [rule]})
    assert [judge(f"docker restart {unit}").verdict for unit in ("redis", "mail")] == ["ask", "allow"]
    assert actions.run({"action": "prove", "head": "reaches(shop, depends_on, postgresql)"})["result"]


def test_a_rule_file_keeps_its_own_helper_of_the_same_name(guard, policy, judge):
    policy("""block(Call, mine(X)) :- runs(Call, [touch, X]), reaches(X, by, me), restarts(Call, X).
              reaches(a, by, me). restarts(_, _).""")
    assert [judge(f"touch {name}").verdict for name in "ab"] == ["block", "allow"] and not guard.problems


def test_an_unquoted_name_in_a_rule_is_reported_with_its_line(guard, policy):
    policy("\nask(Call, x) :- restarts(Call, Unit), reaches(web-1, depends_on, Unit).")
    guard.refresh()
    assert "graph.pl:2: a name with a capital letter or punctuation must be in quotes" in guard.problems[0]
