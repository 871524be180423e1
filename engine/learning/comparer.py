"""Asks embedder.py, a process of its own, so that neither loading a model nor a crash stalls a decision."""

import json
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from ..errors import AgelError
from .model import Model


class Comparer:
    def __init__(self, model: Model) -> None:
        self.model = model
        command = [sys.executable, "-I", "-m", f"{__package__}.embedder", *map(str, model)]
        try:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
            )
        except OSError as error:
            raise self._unusable(error) from error
        self._thread = ThreadPoolExecutor(1)

    def scores(self, phrase: str, others: list[str]) -> Future[list[float]]:
        """The cosine of the phrase with each of the others, or an `AgelError`."""
        return self._thread.submit(self._exchange, [phrase, *others])

    def _exchange(self, phrases: list[str]) -> list[float]:
        assert self.process.stdin and self.process.stdout
        with suppress(OSError):  # it may have said why before it ended
            print(json.dumps(phrases), file=self.process.stdin, flush=True)
        try:
            answer = json.loads(self.process.stdout.readline())
        except ValueError:
            answer = "its process ended"
        if not isinstance(answer, list):
            raise self._unusable(answer)
        return answer

    def _unusable(self, why: object) -> AgelError:
        return AgelError(f"the model {self.model.weights} cannot be used: {why}")

    def close(self) -> None:
        self.process.kill()
        self._thread.shutdown(cancel_futures=True)
        with suppress(OSError, ValueError):
            self.process.communicate()
        self.process.wait()
