"""Two ways to use the review page: headless Chromium, and plain HTTP for what no browser would send."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from .team import AGEL

NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
MISSING = (
    "These tests need Chromium. Install it (Debian: `apt-get install chromium`; Fedora: `dnf install "
    "chromium`), or set CHROMIUM to the path of any Chromium or Chrome."
)


@pytest.fixture(scope="module")
def chromium():
    if not (program := next(filter(None, map(shutil.which, [os.environ.get("CHROMIUM", ""), *NAMES])), None)):
        pytest.fail(MISSING, pytrace=False)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(chromium):
    with closing(chromium.new_context()) as context:
        context.set_default_timeout(30_000)
        yield context.new_page()


class Ui:
    """A real `agel ui`."""

    def __init__(self):
        self.process = subprocess.Popen(
            [*AGEL, "ui", "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        self.link = self.next_link()
        self.url = self.link.partition("/?")[0]

    def next_link(self):
        return json.loads(self.process.stdout.readline())["review"]

    def close(self):
        """Gives what it logged."""
        self.process.send_signal(signal.SIGINT)
        return self.process.communicate(timeout=30)[1].decode()


@pytest.fixture
def ui(project):
    started = Ui()
    yield started
    if started.process.returncode is None:
        started.close()


class Client:
    """Keeps one session. Each reply has a `status`, `headers` and `text`."""

    def __init__(self, url, origin=None):
        self.url, self.origin = url, origin or url
        self.cookie = self.home = ""

    def send(self, path, form=None, **headers):
        headers = {"Cookie": self.cookie, "Origin": self.origin} | headers
        with closing(HTTPConnection(urlsplit(self.url).netloc, timeout=30)) as connection:
            connection.request(
                "GET" if form is None else "POST",
                path if path.startswith("/") else self.home + path,
                form and urlencode(form),
                {name.replace("_", "-"): value for name, value in headers.items() if value},
            )
            reply = connection.getresponse()
            reply.text = reply.read().decode()
        if cookie := reply.headers["Set-Cookie"]:
            self.cookie, self.home = cookie.partition(";")[0], reply.headers["Location"]
        return reply

    def sign_in(self, token):
        assert self.send("/", {"token": token}).status == 303
        return self

    def form(self, path, answer):
        """The first form on that page, as its button would send it."""
        fields = re.findall(r'name="(csrf|seen)" value="(\w+)"', self.send(path).text)
        return dict(reversed(fields)) | {"answer": answer}
