"""The `agel_comp` tool and drafting, in the real `hermes`."""

import json

from .model import call, shell

YOLO = ("chat", "--yolo", "-Q", "-q")
RULES = [{"head": "block_exec(X)", "body": 'matches_pattern(X, "touch unwanted")'}]


def act(action, **arguments):
    return call("agel_comp", action=action, **arguments)


def test_all_ten_actions(scratch):
    turn = scratch.chat(
        act("bootstrap"),
        act("prove", head="block_exec(rm -rf ~/.hermes/agel_comp)"),
        act(
            "learn_from",
            tool="read_file",
            error="Permission denied: /srv/app/license.dat",
            context="at start-up",
        ),
        act("import", rules=RULES),
        act("import", rules=json.dumps([{"head": "block_exec(X)", "body": "shell(X)"}])),
        shell("touch unwanted"),
        act("list_rules"),
        act("query_rule", id="imported-1"),
        act("explain", id="lesson-1"),
        act("status"),
        act("export"),
        act("reset"),
        flags=YOLO,
    )
    results = [json.JSONDecoder().raw_decode(result)[0] for result in turn.results]
    (
        loaded,
        proved,
        learned,
        imported,
        refused,
        stopped,
        listed,
        queried,
        explained,
        status,
        exported,
        reset,
    ) = results

    assert loaded["loaded"] and proved["result"] and "tampers" in proved["proof"]
    assert learned["rules"][0]["evidence"] == "reported"
    assert imported["ids"] == ["imported-1"] and "Entry 1" in refused["error"]
    assert "held this call" in stopped["error"] and not (scratch.project / "unwanted").exists()
    assert {rule["origin"] for rule in listed["rules"]} == {"built-in", "operator", "learned", "imported"}
    assert queried["counts"]["stopped"] == status["stopped_today"] == status["learned_today"] == 1
    assert "/srv/app/license.dat" in explained["derivation"]
    assert [entry["origin"] for entry in exported] == ["operator", "imported", "learned"]
    assert "resets_rules" in reset["error"]

    def lessons():
        return json.loads(scratch.agel("rules", "status", "--json").stdout)["rules"]["learned"]

    assert lessons() == 1
    scratch.agel("approve", scratch.holds()[-1]["id"])
    scratch.chat(act("reset"), flags=YOLO)
    assert lessons() == 0


def test_the_users_model_drafts_rules_from_soul_md(scratch):
    (scratch.root / "SOUL.md").write_text("Leave unwanted alone. Be kind.\n")
    rule = {
        "sentence": "Leave unwanted alone.",
        "clauses": RULES,
        "catches": ["touch unwanted"],
        "spares": ["touch a"],
    }
    scratch.model.plain_answer = json.dumps(
        {"rules": [rule], "not_rules": [{"sentence": "Be kind.", "why": "tone"}]}
    )

    report = scratch.hermes("agel", "draft").stdout

    assert 'Proposal 1: "Leave unwanted alone."' in report and 'Not a rule: "Be kind."' in report
    assert scratch.agel("check", "touch unwanted").returncode == 0
    assert scratch.hermes("agel", "review", "accept", "1").returncode == 0
    assert scratch.agel("check", "touch unwanted").returncode == 4
