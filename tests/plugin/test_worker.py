"""The plugin's end of the protocol, against workers that misbehave on purpose."""

import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from agel.hermes_plugin import locate, worker
from agel.hermes_plugin.errors import Declined, Failure

ECHO = """
import json, os, sys
for line in sys.stdin:
    request = json.loads(line)
    exec(request.get("code", ""))
    if request.get("consult") and "model" not in request:
        request["ask_model"] = {"instructions": "Classify.", "text": "hello", "schema": {}}
    print(json.dumps(request), flush=True)
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    client = worker.Worker(tmp_path)

    def start(code=ECHO):
        monkeypatch.setattr(worker, "engine_command", lambda *_: [sys.executable, "-c", code])
        return client

    yield start
    client.stop()


def test_parallel_callers_each_get_their_own_reply(start):
    client = start()
    texts = [f"{number}\ud800\n" * number**2 for number in range(0, 200, 3)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda text: client.ask({"text": text})["text"], texts)) == texts


@pytest.mark.parametrize(
    ("code", "cause"),
    [("sys.exit('no Prolog here')", "status 1: no Prolog here"), ("os.kill(os.getpid(), 9)", "signal 9")],
)
def test_a_crash_is_named_and_the_next_request_gets_a_new_worker(start, code, cause):
    client = start()
    with pytest.raises(Failure, match=cause):
        client.ask({"code": code})
    assert client.ask({"text": "again"})["text"] == "again"


def test_an_error_reply_is_raised_and_keeps_the_worker(start):
    client = start()
    with pytest.raises(Declined, match="no such thing"):
        client.ask({"error": "no such thing"})
    assert client.pid


def test_the_deadline_covers_a_worker_that_stops_reading(start, monkeypatch):
    client = start()
    client.ask({})
    stuck = client.pid
    os.kill(stuck, signal.SIGSTOP)
    with monkeypatch.context() as patch, pytest.raises(Failure, match="did not answer"):
        patch.setattr(worker, "DEADLINE_SECONDS", 0.1)
        client.tell({"text": "x" * 2_000_000})
    client.ask({})
    assert client.pid != stuck


def test_a_slow_starter_is_kept_and_its_late_reply_goes_to_nobody(start, monkeypatch, tmp_path):
    go = tmp_path / "go"
    client = start(f"import os, time\nwhile not os.path.exists({str(go)!r}): time.sleep(0.01)\n{ECHO}")
    with monkeypatch.context() as patch, pytest.raises(Failure, match="did not answer"):
        patch.setattr(worker, "DEADLINE_SECONDS", 0.05)
        client.ask({"text": "late" * 100_000})
    slow = client.pid
    go.touch()
    assert client.ask({"text": "fresh"})["text"] == "fresh"
    assert client.pid == slow


def test_the_model_is_consulted_without_holding_up_other_requests(start):
    client = start()

    def complete_structured(input, **_):
        return SimpleNamespace(parsed=client.ask({"text": input[0]["text"]})["text"].upper())

    llm = SimpleNamespace(complete_structured=complete_structured)
    assert client.ask({"consult": True}, llm)["model"] == {"key": None, "answer": "HELLO"}


def test_a_silent_model_is_reported_to_the_worker(start, monkeypatch):
    monkeypatch.setattr(worker, "MODEL_DEADLINE_SECONDS", 0.1)
    over = threading.Event()
    llm = SimpleNamespace(complete_structured=lambda **_: over.wait())
    assert "did not answer" in start().ask({"consult": True}, llm)["model"]["error"]
    over.set()


def test_the_engine_is_the_recorded_one_or_else_our_own(tmp_path):
    assert locate.engine_command(tmp_path, "m") == [sys.executable, "-I", "-m", "m"]
    (tmp_path / "agel_comp").mkdir()
    (tmp_path / "agel_comp" / "python").write_bytes(b"\xef\xbb\xbf/bin/sh\r\n")
    assert locate.engine_command(tmp_path, "m")[0] == "/bin/sh"


@pytest.mark.parametrize(
    ("script", "python"),
    [
        ("#!/env/bin/python3.12 -E\nimport sys", "/env/bin/python3.12"),
        ("#!/bin/sh\n'''exec' \"/my env/bin/python\" \"$0\" \"$@\"\n' '''", "/my env/bin/python"),
    ],
)
def test_the_last_resort_is_the_interpreter_of_agel_on_the_path(tmp_path, monkeypatch, script, python):
    monkeypatch.setattr(locate, "find_spec", lambda _: None)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Failure, match="agel install"):
        locate.engine_command(tmp_path, "m")
    (tmp_path / "agel").write_text(script)
    (tmp_path / "agel").chmod(0o755)
    assert locate.engine_command(tmp_path, "m")[0] == python
