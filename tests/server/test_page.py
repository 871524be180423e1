"""Who may do what on the review page, over plain HTTP to real servers."""

import re
from contextlib import closing

import pytest
from support.browser import Client, ui  # noqa: F401

from agel.engine.graph.proposing import propose
from agel.engine.home import Home
from agel.engine.rules.preview import Preview
from agel.engine.store.directory import DAY_SECONDS
from agel.engine.team.room import Action
from agel.engine.team.team import Team, local_user

DRAFT = {
    "type": "adr",
    "title": "Use queues",
    "context_md": "",
    "options_md": "",
    "recommendation_md": "Yes.",
}


@pytest.fixture
def team(tokens):
    with closing(Team()) as team:
        yield team


@pytest.fixture
def room(team):
    return team.enter(local_user(is_person=True), "ops")


@pytest.fixture
def owner(server, tokens):
    return Client(server.url).sign_in(tokens["ops-owner"])


@pytest.fixture
def member(server, tokens):
    return Client(server.url).sign_in(tokens["ops-member"])


@pytest.fixture
def held(server, tokens):
    return f"ops/holds/{server.validate(tokens['ops-bot'], 'cat .env')['approval']['hold']}"


def test_only_a_persons_live_token_is_a_session(server, tokens, team, owner):
    stranger = Client(server.url)
    for token in (tokens["ops-bot"], "agelkey_forged", "eyJ.an.access-token", "", "é\0"):
        assert stranger.send("/", {"token": token}).status == 401
    page = f"{owner.home}ops/holds"
    assert stranger.send(page).status == 401
    assert stranger.send(page, Cookie=f"agel={tokens['ops-bot']}").status == 401
    assert stranger.send(page, Authorization=f"Bearer {tokens['ops-owner']}").status == 401
    assert stranger.send("/", {"token": "x" * 10_000}).status == 413

    assert owner.send(page).status == 200
    team.directory.revoke(next(one["id"] for one in team.directory.tokens() if one["name"] == "ops-owner"))
    assert owner.send(page).status == 401


def test_a_session_ends_when_its_token_expires(server, team, owner):
    _, token = team.directory.issue("ops-owner", is_person=True, days=-1 / DAY_SECONDS)
    assert owner.send("ops/holds", Cookie=f"agel={token}").status == 401


def test_nothing_crosses_between_rooms(server, tokens, held, owner):
    other = Client(server.url).sign_in(tokens["web-owner"])
    assert "cat .env" not in other.send("web/holds").text + other.send("web/decisions").text
    assert other.send("ops/holds").status == other.send("nowhere/holds").status == 404
    form = owner.form("ops/holds", "once") | {"csrf": other.form("web/holds", "once")["csrf"]}
    assert other.send(held, form).status == 409
    assert "cat .env" in owner.send("ops/holds").text


def test_an_answer_needs_the_pages_own_origin_form_and_method(server, tokens, held, owner, member):
    form = owner.form("ops/holds", "once")
    for headers in (
        {"Origin": None},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec_Fetch_Site": "same-site"},
    ):
        assert owner.send(held, form, **headers).status == 403
    assert owner.send(held, form | {"csrf": "é"}).status == member.send(held, form).status == 403
    assert owner.send(held, form, Host="rebound.example", Origin="http://rebound.example").status == 421
    assert owner.send(f"{held}?answer=once&csrf={form['csrf']}&seen={form['seen']}").status == 404
    assert owner.send(held, form | {"answer": "maybe"}).status == 400
    assert server.validate(tokens["ops-bot"], "cat .env")["verdict"] == "require_approval"
    assert owner.send(held, form).status == 303  # though the call was tried again meanwhile


def test_every_page_forbids_scripts_frames_and_caches(owner):
    odd = ["ops/nothing", "ops/decisions/9", f"ops/records/{'9' * 30}", "ops/queue/1", "ops/lessons?start=x"]
    tabs = ["ops/holds", "ops/grants", "ops/decisions?q=%00%25", "ops/lessons", "ops/queue", "ops/records"]
    for path in ["/", *tabs, *odd]:
        reply = owner.send(path)
        assert reply.status == (404 if path in odd else 200), path
        assert re.match(
            "default-src 'none'.*frame-ancestors 'none'", reply.headers["Content-Security-Policy"]
        )
        assert reply.headers["Cache-Control"] == "no-store"


def test_a_hold_that_was_answered_meanwhile_keeps_its_answer(server, tokens, held, owner, member):
    stale = owner.form("ops/holds", "once")
    assert member.send(held, member.form("ops/holds", "reject")).status == 303
    assert "since you saw it" in owner.send(held, stale).text
    assert "Refused by ops-member" in server.validate(tokens["ops-bot"], "cat .env")["approval"]["path"]


def test_a_form_answers_no_other_hold(server, tokens, held, owner):
    other = server.validate(tokens["ops-bot"], "npm publish")["approval"]["hold"]
    assert owner.send(f"ops/holds/{other}", owner.form("ops/holds", "once")).status == 409


def test_only_the_owner_grants_and_settles(server, tokens, held, room, owner, member):
    server.call(tokens["ops-bot"], "propose_decision", room="ops", **DRAFT)
    propose(room.guard, [["shop", "depends_on", "orders"]], "a note")
    for page, target, answer in (
        ("ops/holds", held, "always"),
        ("ops/records/1", "ops/records/1", "accept"),
        ("ops/queue/1", "ops/queue/1", "accept"),
    ):
        form = owner.form(page, answer)
        assert f'value="{answer}"' not in member.send(page).text
        assert "Only the owner" in member.send(target, form | member.form(page, answer)).text
        assert owner.send(target, form).status == 303
        assert owner.send(target, form).status == 409
    assert room.records.find(1)["state"] == "accepted"
    assert room.guard.graph.triples.spelt_like("shop")
    assert server.validate(tokens["ops-bot"], "cat .env")["verdict"] == "allow"

    assert member.send(held.replace("holds", "grants"), member.form("ops/grants", "revoke")).status == 303
    assert server.validate(tokens["ops-bot"], "cat .env")["verdict"] == "require_approval"
    assert owner.send("ops/records/1", owner.form("ops/records/1", "withdraw")).status == 303
    assert room.records.find(1)["state"] == "rejected"


def test_behind_https_a_session_works_on_every_server(tokens, serve):
    url = "https://agel.example"
    first, second = (Client(serve("--url", url).url, origin=url) for _ in range(2))
    cookie = first.send("/", {"token": tokens["ops-owner"]}).headers["Set-Cookie"]
    assert cookie.startswith("__Host-") and {"HttpOnly", "Secure", "SameSite=strict"} <= {*cookie.split("; ")}
    assert second.send("/", Cookie=first.cookie, Host="agel.example").headers["Location"] == first.home
    assert second.send(first.home, first.form("ops/holds", ""), Cookie=first.cookie).status == 303


def test_decisions_are_filtered_and_paged_without_a_gap(room, owner):
    with room.in_session():
        for number in range(60):
            command = f"cat {number}/.env" if number % 2 else f"ls {number}"
            room.rule_on(local_user(is_person=False), Action("terminal", {"command": command}))

    def listed(path):
        text = owner.send(path).text
        following = re.search(r'rel="next" href="([^"]+)"', text)
        found = [int(number) for number in re.findall(r"/decisions/(\d+)", text)]
        return found + (listed(following[1].replace("&amp;", "&")) if following else [])

    assert listed("ops/decisions") == list(range(60, 0, -1))
    assert listed("ops/decisions?verdict=ask") == list(range(60, 0, -2))
    assert listed("ops/decisions?q=LS+58") == [59]
    assert listed("ops/decisions?q=%25") == []


def test_a_preview_out_of_time_keeps_the_newest_calls(guard):
    for number in range(3):
        guard.check("terminal", {"command": f"ls {number}"})
    guard.journal.flush()
    past = Preview(guard, 3, seconds=0)
    changes = past.changes(guard.home.rules / "new.pl", "block_exec(X) :- matches_pattern(X, ls).")
    assert [row["summary"] for row in past.calls] == [row["summary"] for row in changes] == ["ls 2"]


def test_a_broken_store_is_a_plain_message(owner):
    store = Home(room="ops").store
    store.parent.mkdir(parents=True, exist_ok=True)
    store.write_text("not a database " * 100)
    reply = owner.send("ops/holds")
    assert reply.status == 503 and "The store cannot be used" in reply.text


def test_each_link_of_agel_ui_works_once_and_is_kept_nowhere(ui):  # noqa: F811
    person, agent, key = Client(ui.url), Client(ui.url), ui.link.partition("=")[2]
    assert key not in agent.send("/").text and agent.send("/?key=guess").status == 401
    assert person.send(f"/?key={key}").status == 303
    assert "Nothing is waiting" in person.send("default/holds").text
    assert agent.send(f"/?key={key}").status == 401
    assert agent.send(f"{person.home}default/holds", Cookie=f"agel={key}").status == 401
    assert agent.send(ui.next_link().removeprefix(ui.url)).status == 303
    assert (ui.close(), ui.process.returncode) == ("", 0)
    assert not any(key.encode() in file.read_bytes() for file in Home().root.rglob("*") if file.is_file())


def test_a_hold_says_what_it_cannot_show(server, tokens, owner):
    for content in ("one line", "two\nlines"):
        call = {"path": f"/etc/{len(content)}.conf", "content": content}
        server.call(
            tokens["ops-bot"], "validate_action", room="ops", action="", content=call, tool="write_file"
        )
    server.validate(tokens["ops-bot"], f"echo {'x ' * 1_000}; cat .env")
    short, lines, long = owner.send("ops/holds").text.split("<article")[1:]
    assert "one line" in short and "not shown" not in short.lower()
    assert "Not shown" in lines
    assert "its end is not shown" in long and "/workspace/.env" in long
