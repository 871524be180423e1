"""Putting the worker's questions to the user's model, through Hermes's `ctx.llm`."""

import contextvars
import threading
from concurrent.futures import Future
from typing import Any

from .errors import cause
from .sessions import Recent

Message = dict[str, Any]


class Consultations:
    """Calls that race with one question, known by its `key`, share one request."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._outcomes: Recent[Any, Future[Message]] = Recent()

    def answer(self, llm: Any, question: Message, seconds: float) -> Message:
        key = question.get("key")
        with self._lock:
            if key is None or key not in self._outcomes:
                self._outcomes.put(key, _begin(llm, question, seconds))
            outcome = self._outcomes[key]
        try:
            return {"key": key, **outcome.result(timeout=seconds)}
        except TimeoutError:
            return {"key": key, "error": f"the model did not answer within {seconds:.0f} seconds"}


def _begin(llm: Any, question: Message, seconds: float) -> Future[Message]:
    """On a thread of its own, since Hermes's retries can outlast the time-out that it is given."""
    outcome: Future[Message] = Future()

    def complete() -> None:
        try:
            result = llm.complete_structured(
                instructions=question["instructions"],
                input=[{"type": "text", "text": question["text"]}],
                json_schema=question["schema"],
                timeout=seconds,
            )
            outcome.set_result({"answer": result.parsed})
        except Exception as error:
            outcome.set_result({"error": cause(error)})

    threading.Thread(target=contextvars.copy_context().run, args=[complete], daemon=True).start()
    return outcome
