from types import SimpleNamespace

import pytest
from support.fixtures import agel, guard, project  # noqa: F401
from support.host import Host

from agel.hermes_plugin import hooks, worker


@pytest.fixture
def host(project, monkeypatch):  # noqa: F811
    host = Host(project.parent / ".hermes")
    monkeypatch.setenv("TERMINAL_CWD", str(project))
    monkeypatch.setattr(hooks, "_homes", {})
    monkeypatch.setattr(worker, "engine_command", lambda *_: host.engine_command())
    monkeypatch.setattr(worker, "DEADLINE_SECONDS", 60)
    yield host
    host.stop()


@pytest.fixture
def earned(host, agel):  # noqa: F811
    """A home with one of each thing that a person would miss: an import, a lesson, a grant and a hold."""
    assert agel("rules", "import", "-", stdin=b'[{"head": "block_exec(\\"make deploy\\")"}]').returncode == 0
    host.denied("/srv/finance/a.csv", "/srv/finance/b.csv")
    assert agel("approve", host.hold("rm notes.md"), "--always").returncode == 0
    hold = host.hold("cat .env")
    host.settle()
    host.stop()

    def is_whole():
        verdicts = host.verdicts("make deploy", "cat /srv/finance/c.csv", "rm notes.md")
        return verdicts == ["blocked", "held", "ran"] and host.hold("cat .env") == hold

    return SimpleNamespace(is_whole=is_whole)
