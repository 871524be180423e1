"""The review page as a person uses it, in headless Chromium."""

from contextlib import closing
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect
from support import browser

from agel.engine import Guard
from agel.engine.store.rules import Proposals

chromium, page, ui = browser.chromium, browser.page, browser.ui

KEY = "ghp_" + "a1B2" * 9
MARKUP = "</pre><img src=x onerror=alert(1)><script>alert(1)</script>"


def sign_in(page, server, token):
    page.goto(server.url)
    page.get_by_label("Your personal token").fill(token)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Held calls")).to_be_visible()


def click(page, name, role="link"):
    page.get_by_role(role, name=name).click()


@pytest.fixture
def other_site():
    """Another port of loopback, as an agent's development server is. It notes the cookies that it is sent."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.cookies.append(self.headers["Cookie"])
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(site.html.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.cookies, site.html, site.url = [], "", f"http://127.0.0.1:{site.server_port}"
        Thread(target=partial(site.serve_forever, 0.02)).start()
        yield site
        site.shutdown()


def test_a_member_reads_the_proof_and_approves_once_by_keyboard(page, server, tokens):
    server.validate(tokens["ops-bot"], "cat .env")
    sign_in(page, server, tokens["ops-member"])
    for words in ("from ops-bot", "cat .env", "run it", "rule reads_secret"):
        expect(page.get_by_role("article")).to_contain_text(words)
    step = page.get_by_text("reads(call, '/workspace/.env')").first
    expect(step).to_be_hidden()
    page.get_by_text("Proof", exact=True).press("Enter")
    expect(step).to_be_visible()
    page.locator(".tree summary").first.press("Enter")
    expect(step).to_be_hidden()

    page.get_by_role("button", name="Approve once").press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Approved")
    verdicts = [server.validate(tokens["ops-bot"], "cat .env")["verdict"] for _ in range(2)]
    assert verdicts == ["allow", "require_approval"]

    inside = page.url
    click(page, "Sign out", "button")
    page.wait_for_url(f"{server.url}/")
    assert page.goto(inside).status == 401


def test_markup_and_hidden_characters_stay_text_even_on_a_phone(page, server, tokens):
    command = f"cat .env '{MARKUP}' \u202egnp.exe \x1b[2K {'x' * 150} # {KEY}"
    server.call(
        tokens["ops-bot"], "validate_action", room="ops", action=MARKUP, content=command, tool="terminal"
    )
    text = f"**Bold** {MARKUP} [here](javascript:alert(1)) ![](/x.png) &#x202e; \u202e\n\n[hidden]: words"
    record = {"title": MARKUP, "context_md": text, "options_md": "", "recommendation_md": "Yes."}
    server.call(tokens["ops-bot"], "propose_decision", room="ops", type="adr", **record)
    page.set_viewport_size({"width": 360, "height": 700})
    sign_in(page, server, tokens["ops-owner"])
    expect(page.locator(".call")).to_contain_text(f"'{MARKUP}' \\u202egnp.exe \\x1b[2K")

    here = page.url.removesuffix("holds")
    for path in ("holds", "decisions", "decisions/1", f'decisions?q=">{MARKUP}', "records", "records/1"):
        assert page.goto(here + path).ok
        assert page.locator("img, script, .prose a").count() == 0
        assert not any(hidden in page.content() for hidden in ("\u202e", "\x1b", KEY))
        assert page.locator("html").evaluate("html => html.scrollWidth") == 360
    expect(page.locator(".prose strong")).to_have_text("Bold")
    expect(page.locator(".prose").first).to_contain_text("[hidden]: words")


def test_another_port_gets_no_cookie_frame_or_approval(page, server, tokens, other_site):
    server.validate(tokens["ops-bot"], "cat .env")
    sign_in(page, server, tokens["ops-owner"])
    holds, form = page.url, page.locator("form.answers").evaluate("form => form.outerHTML")
    # The other site is given more than it could ever learn: the whole form, with its CSRF token.
    other_site.html = form.replace('action="', f'action="{server.url}') + f'<iframe src="{holds}"></iframe>'
    page.goto(f"{other_site.url}/review/")
    assert other_site.cookies and not any(other_site.cookies)
    assert "cat .env" not in page.frames[1].content()
    click(page, "Approve once", "button")
    expect(page.get_by_role("alert")).to_contain_text("came from another site")
    assert server.validate(tokens["ops-bot"], "cat .env")["verdict"] == "require_approval"


def test_one_user_reviews_their_homes_holds_lessons_and_queue(page, ui):
    with closing(Guard()) as guard:

        def judge(command):
            return guard.check("terminal", {"command": command}, cwd="/work", session="s", remote=True)

        held = judge("npm publish")
        guard.journal.approvals.attempt(held.id, held.key, held.record())
        guard.observe(
            judge("cat /srv/a.csv"), {"exit_code": 1, "output": "cat: /srv/a.csv: Permission denied"}
        )
        judge("make deploy")
        guard.settle()
        rule = "block_exec(X) :- matches_pattern(X, 'make deploy').\n"
        Proposals(guard.journal.store).add({"kind": "drafted", "title": "Never deploy", "text": rule})

        page.goto(ui.link)
        click(page, "Approve always", "button")
        expect(page.get_by_role("status")).to_contain_text("until you revoke")
        assert judge("npm publish").verdict == "allow"

        click(page, "Lessons")
        page.get_by_text("Evidence").click()
        expect(page.locator(".fold pre")).to_contain_text("/srv/a.csv: Permission denied")

        click(page, "Review queue")
        click(page, "Never deploy")
        expect(page.get_by_role("listitem").filter(has_text="make deploy")).to_contain_text("allow → block")
        click(page, "Accept", "button")
        expect(page.get_by_role("status")).to_contain_text("in force")
    with closing(Guard()) as guard:
        assert judge("make deploy").verdict == "block"
