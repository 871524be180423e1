"""A team with two rooms, and real `agel serve` processes on loopback."""

import json
import subprocess
import sys
from contextlib import closing
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import yaml

from agel.engine.home import Home
from agel.engine.team.team import Team

AGEL = [sys.executable, "-I", "-m", "agel.cli"]
MEMBERS = {"ops": ["ops-bot", "ops-bot-2", "ops-member"], "web": ["web-bot"]}
PEOPLE = ["ops-owner", "ops-member", "web-owner"]


class ToolError(Exception):
    pass


class ProtocolError(Exception):
    pass


class Server:
    def __init__(self, *options, environment=None):
        command = [*AGEL, "serve", "--port", "0", "--json", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, env=environment)
        self.url = json.loads(self.process.stdout.readline())["listening"]

    def request(self, path, body=None, token=None, **headers):
        """The status, the headers and the body."""
        headers = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        } | headers
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        request = Request(self.url + path, body and json.dumps(body).encode(), headers)
        try:
            response = build_opener(ProxyHandler({})).open(request, timeout=30)
        except HTTPError as refusal:
            response = refusal
        with response:
            return response.status, response.headers, response.read().decode()

    def rpc(self, token, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return self.request("/mcp", message, token, **{"MCP-Protocol-Version": "2025-11-25"})

    def call(self, token, name, /, **arguments):
        status, _, body = self.rpc(token, "tools/call", name=name, arguments=arguments)
        assert status == 200, body
        if error := json.loads(body).get("error"):
            raise ProtocolError(error["code"], error["message"])
        result = json.loads(body)["result"]
        if result.get("isError"):
            raise ToolError(result["content"][0]["text"])
        return result.get("structuredContent") or result["content"]

    def validate(self, token, command, room="ops"):
        return self.call(
            token, "validate_action", room=room, action="run it", content=command, tool="terminal"
        )

    def close(self):
        self.process.terminate()
        self.process.communicate(timeout=30)


def configure(**settings):
    Home().root.mkdir(parents=True, exist_ok=True)
    Home().config.write_text(yaml.safe_dump({"plugins": {"entries": {"agel-comp": {"settings": settings}}}}))


def make_team():
    """The rooms `ops` ("Platform Ops") and `web`. Gives each name's token."""
    with closing(Team()) as team:
        for slug, name in (("ops", "Platform Ops"), ("web", "Web")):
            room = team.directory.put_room(slug, name, f"{slug}-owner")
            for member in MEMBERS[slug]:
                team.directory.join(room, member)
        names = {*PEOPLE, *MEMBERS["ops"], *MEMBERS["web"]}
        return {name: team.directory.issue(name, is_person=name in PEOPLE, days=1)[1] for name in names}


@pytest.fixture
def tokens(project):
    return make_team()


@pytest.fixture
def serve(project):
    started = []

    def serve(*options, **more):
        started.append(Server(*options, **more))
        return started[-1]

    yield serve
    for server in started:
        server.close()


@pytest.fixture
def server(tokens, serve):
    return serve()
