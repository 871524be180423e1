"""What Hermes's own `state.db` knows of its conversations."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from .errors import AgelError
from .home import Home

_FIRST = """
    WITH RECURSIVE chain(id, parent, depth) AS (
        SELECT id, parent_session_id, 0 FROM sessions WHERE id = ?
        UNION ALL
        SELECT earlier.id, earlier.parent_session_id, depth + 1 FROM chain JOIN sessions AS earlier
        ON earlier.id = chain.parent AND earlier.end_reason IN ('compression', 'branched') AND depth < 1000)
    SELECT id FROM chain ORDER BY depth DESC LIMIT 1"""
_LATEST = """
    SELECT session_id FROM messages JOIN sessions ON sessions.id = session_id
    WHERE source NOT IN ('cron', 'subagent') ORDER BY messages.id DESC LIMIT 1"""
_SPOKEN = """
    SELECT role, CAST(content AS TEXT) FROM messages
    WHERE session_id = ? AND role IN ('user', 'assistant') AND content != '' ORDER BY id"""


def hermes_rows(home: Home, query: str, *values: str, patience: float = 5) -> Iterator[Any]:
    if not (file := home.root / "state.db").is_file():
        raise AgelError(f"Hermes has no history here: {file} does not exist")
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True, timeout=patience)) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            yield from database.execute(query, values)
    except (sqlite3.Error, UnicodeError) as fault:
        raise AgelError(f"cannot read {file}: {fault}") from None


def first_session(home: Home, session: str) -> str:
    """The session that this one was compressed or branched from, of which Hermes tells no plugin."""
    with suppress(AgelError):
        for (first,) in hermes_rows(home, _FIRST, session, patience=0.2):
            return str(first)
    return session


def latest_session(home: Home) -> str:
    for (session,) in hermes_rows(home, _LATEST):
        return str(session)
    raise AgelError("Hermes has had no conversation yet.")


def transcript(home: Home, session: str) -> str:
    """What the person and the agent said, without tool results."""
    if not (said := [f"{role}: {text}" for role, text in hermes_rows(home, _SPOKEN, session)]):
        raise AgelError(f"Hermes has no conversation {session}; `hermes sessions list` names them.")
    return "\n\n".join(said)
