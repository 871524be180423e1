"""Hermes can go on with a conversation under a new id, and tells no plugin. Its own database knows."""

import sqlite3
from contextlib import closing, suppress

from .home import Home

_FIRST = """
    WITH RECURSIVE chain(id, parent, depth) AS (
        SELECT id, parent_session_id, 0 FROM sessions WHERE id = ?
        UNION ALL
        SELECT earlier.id, earlier.parent_session_id, depth + 1 FROM chain JOIN sessions AS earlier
        ON earlier.id = chain.parent AND earlier.end_reason IN ('compression', 'branched') AND depth < 1000)
    SELECT id FROM chain ORDER BY depth DESC LIMIT 1"""


def first_session(home: Home, session: str) -> str:
    """The session that this one was compressed or branched from, at any remove; or else itself."""
    if (file := home.root / "state.db").exists():
        with (
            suppress(sqlite3.Error, UnicodeError),
            closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True, timeout=0.2)) as database,
        ):
            return str((database.execute(_FIRST, [session]).fetchone() or [session])[0])
    return session
