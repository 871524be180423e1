"""Which conversation a call belongs to."""

import threading
from typing import NamedTuple, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

REMEMBERED = 4096


class Recent(dict[Key, Value]):
    """A dict that forgets its oldest entries, since Hermes does not report the end of everything."""

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def put(self, key: Key, value: Value) -> None:
        with self._lock:
            self.pop(key, None)
            self[key] = value
            if len(self) > REMEMBERED:
                for old in list(self)[: REMEMBERED // 4]:
                    self.pop(old, None)


class Session(NamedTuple):
    conversation: str | None
    unattended: bool = False


class Sessions:
    """Subagents share their parent's conversation, and calls from `execute_code` carry only a task id."""

    def __init__(self) -> None:
        self._sessions: Recent[str, Session] = Recent()
        self._session_of_task: Recent[str, str] = Recent()

    def find(self, session_id: str, task_id: str = "") -> Session:
        if not session_id:
            session_id = self._session_of_task.get(task_id, task_id)
        elif self._session_of_task.get(task_id) != session_id:
            self._session_of_task.put(task_id, session_id)
        return self._sessions.get(session_id) or Session(session_id or None)

    def mark_unattended(self, session_id: str, *, parent: str | None = None) -> None:
        self._sessions.put(session_id, Session(self.find(parent or session_id).conversation, unattended=True))
