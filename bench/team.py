"""`validate_action` over streamable HTTP, with a token, on a real agent's commands."""

import asyncio
import json
import os
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from timing import percentile

from agel.engine.store import Journal
from agel.engine.team.team import Team

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.postgres import Postgres
from support.team import Server, make_team

HEAD = (
    "POST /mcp HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {token}\r\n"
    "MCP-Protocol-Version: 2025-11-25\r\nContent-Type: application/json\r\n"
    "Accept: application/json, text/event-stream\r\nContent-Length: {size}\r\n\r\n"
)


async def client(url, token, commands, answers):
    """On a bare socket, since a full client would take as much of the two cores as the server."""
    address = urlsplit(url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    for command in commands:
        arguments = {
            "room": "ops",
            "action": "run the next step of the task",
            "tool": "terminal",
            "content": command,
        }
        call = {"method": "tools/call", "params": {"name": "validate_action", "arguments": arguments}}
        body = json.dumps({"jsonrpc": "2.0", "id": 1} | call).encode()
        start = time.perf_counter()
        writer.write(HEAD.format(host=address.netloc, token=token, size=len(body)).encode() + body)
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        reply = await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        answers.append((time.perf_counter() - start, json.loads(reply)["result"]["structuredContent"]))
    writer.close()


async def load(url, token, commands, clients):
    answers, start, shared = [], time.perf_counter(), iter(commands)
    await asyncio.gather(*(client(url, token, shared, answers) for _ in range(clients)))
    return answers, time.perf_counter() - start


def measure(label, commands):
    token, ids = make_team()["ops-bot"], []
    with closing(Server()) as server:
        for clients in (1, 32):
            answers, seconds = asyncio.run(load(server.url, token, commands, clients))
            times = [elapsed * 1000 for elapsed, _ in answers]
            stopped = sum(answer["verdict"] in ("require_approval", "block") for _, answer in answers)
            ids += [answer["evidence_id"] for _, answer in answers]
            print(
                f"  {label}, {clients:2} at once: {len(answers) / seconds:4.0f} a second, "
                f"p50 {percentile(times, 0.5):.1f} ms, p99 {percentile(times, 0.99):.1f} ms, "
                f"{stopped / len(answers):.1%} stopped"
            )
        server.process.kill()
    with closing(Team()) as team, closing(Journal(team.home_of("ops"))) as journal:
        stored = {number for (number,) in journal.store.tuples("SELECT id FROM decisions")}
    kept = len(stored.intersection(ids))
    print(f"  {label}: {kept:,} of {len(ids):,} answers have their evidence after kill -9")


def validate_action(rows):
    commands = [row["args"]["command"] for row in rows]
    measure("SQLite", commands)
    with tempfile.TemporaryDirectory() as folder:
        postgres = Postgres(Path(folder))
        os.environ["AGEL_DATABASE_URL"] = postgres.new_database()
        try:
            measure("PostgreSQL", commands)
        finally:
            del os.environ["AGEL_DATABASE_URL"]
            postgres.stop()
