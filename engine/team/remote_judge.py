"""The agent's end of `POST /judge`: it asks a room, and believes only what a pinned key has signed."""

import json
import os
import ssl
import time
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from threading import Thread
from typing import Any, Literal, NamedTuple
from urllib.parse import SplitResult, urlsplit

from ..decision import Decision
from ..errors import AgelError
from ..home import Home
from ..store import Row
from .remote_call import MOST_BYTES, outgoing
from .urls import is_safe_url

Approval = Literal["spend", "keep", "ignore"]

DEADLINE_SECONDS = 2  # of the plugin's 5, which calls that wait their turn share
REST_SECONDS = 5  # after a missed deadline, so that the calls behind it do not miss theirs
OUTAGES = (502, 503, 504)
SETTINGS = ("url", "room", "pinned_keys", "token_env", "unreachable")


class Unreachable(AgelError):
    """No answer. A refusal, or an answer that cannot be verified, is another kind of fault."""


class Answer(NamedTuple):
    status: int
    headers: Any
    body: bytes


class RemoteJudge:
    def __init__(self, home: Home, settings: Mapping[str, Any]) -> None:
        self.settings = settings
        self._home = home
        self._url = _checked_url(settings)
        try:
            from . import signatures
        except ImportError:
            raise AgelError("verifying its verdicts needs the package `cryptography`") from None
        self._signatures = signatures
        self._keys = signatures.PinnedKeys(settings["pinned_keys"])
        self.name = f"room {settings['room']} at {settings['url']}"
        self.is_optional = settings.get("unreachable") == "allow"
        self._connection: HTTPConnection | None = None
        self._rests_until = 0.0

    def rule_on(self, decision: Decision, approval: Approval) -> Row:
        return self._ask(call=outgoing(decision, str(self._home.root)), approval=approval)

    def health(self) -> str:
        """Raises `AgelError` unless the room answers, and its answer is verified."""
        self._ask()
        return f"{self.name} answers, and its signature is good"

    def _ask(self, **question: Any) -> Row:
        question |= {"room": self.settings["room"], "nonce": os.urandom(16).hex()}
        request = json.dumps(question).encode()
        if len(request) > MOST_BYTES:  # the server would hang up, which would pass for an outage
            raise AgelError("the call is too large to send to it")
        status, headers, body = self._post(request, self._token())
        if status in OUTAGES:
            raise Unreachable(f"{self.name} cannot be reached (HTTP {status})")
        if status != 200:
            raise AgelError(f"{self.name} gave no verdict (HTTP {status}: {_complaint(status, body)})")
        if not self._keys.vouch_for(headers.get(self._signatures.HEADER, ""), request, body):
            raise AgelError(f"the answer of {self.name} has no signature that a pinned key verifies")
        return dict(json.loads(body))

    def _token(self) -> str:
        """Read each time, so that a new one needs no restart."""
        if variable := self.settings.get("token_env"):
            place, token = f"the variable {variable}", os.environ.get(variable, "").strip()
        else:
            path = self._home.data / "judge.token"
            place, token = str(path), self._signatures.private_text(path)
        if not (token and token.isascii() and token.isprintable()):
            raise AgelError(f"{place} holds no token")
        return token

    def _post(self, request: bytes, token: str) -> Answer:
        """On a thread, since a socket's timeout bounds neither a name lookup nor a trickle of bytes."""
        late = Unreachable(f"{self.name} cannot be reached (no answer within {DEADLINE_SECONDS} seconds)")
        if time.monotonic() < self._rests_until:
            raise late
        connection, self._connection = self._connection or self._connect(), None
        answer: Future[Answer] = Future()
        Thread(target=self._deliver, args=[connection, request, token, answer], daemon=True).start()
        try:
            found = answer.result(DEADLINE_SECONDS)
        except TimeoutError:
            self._rests_until = time.monotonic() + REST_SECONDS
            raise late from None
        except (OSError, HTTPException) as fault:
            if isinstance(fault, OSError) and not _is_distrust(fault):
                raise Unreachable(f"{self.name} cannot be reached ({fault.strerror or fault})") from None
            raise AgelError(f"{self.name} cannot be verified ({fault!r:.200})") from None
        self._connection = connection
        return found

    def _connect(self) -> HTTPConnection:
        kind = HTTPSConnection if self._url.scheme == "https" else HTTPConnection
        return kind(self._url.netloc, timeout=DEADLINE_SECONDS)

    def _deliver(
        self, connection: HTTPConnection, request: bytes, token: str, answer: Future[Answer]
    ) -> None:
        def exchange() -> Answer:
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            connection.request("POST", f"{self._url.path.rstrip('/')}/judge", request, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read(MOST_BYTES))

        try:
            if connection.sock:
                with suppress(ConnectionError, ssl.SSLEOFError):  # the server closes idle connections
                    return answer.set_result(exchange())
                connection.close()
            answer.set_result(exchange())
        except Exception as fault:
            connection.close()
            answer.set_exception(fault)


def _checked_url(settings: Mapping[str, Any]) -> SplitResult:
    if not settings:
        raise AgelError("config.yaml speaks of one, but its setting cannot be read there")
    url, keys = _split(settings.get("url")), settings.get("pinned_keys")
    unknown = [str(name) for name in settings if name not in SETTINGS]
    needs = {
        f"has no `{'`, `'.join(unknown)}`": not unknown,
        "needs a `url` that is https, or http on this machine, with no password or query": url,
        "needs a `room`": isinstance(settings.get("room"), str),
        "needs a list of `pinned_keys`": isinstance(keys, list) and {*map(type, keys)} == {str},
        "needs a variable's name as `token_env`": _is_variable(settings.get("token_env", "NONE")),
        "needs block or allow as `unreachable`": settings.get("unreachable", "block") in ("block", "allow"),
    }
    if url and all(needs.values()):
        return url
    raise AgelError(f"its setting {', and '.join(need for need, is_met in needs.items() if not is_met)}")


def _split(text: Any) -> SplitResult | None:
    with suppress(ValueError):
        url = urlsplit(str(text))
        is_plain = url.port != 0 and "@" not in url.netloc and not url.query and " " not in str(text)
        return url if is_safe_url(str(text)) and is_plain else None
    return None


def _is_variable(name: Any) -> bool:
    """In capitals, so that a token put there by mistake is never shown."""
    return isinstance(name, str) and name.isidentifier() and name.isupper()


def _is_distrust(fault: OSError) -> bool:
    return isinstance(fault, ssl.SSLError) and not isinstance(fault, ssl.SSLEOFError)


def _complaint(status: int, body: bytes) -> str:
    with suppress(ValueError, KeyError, TypeError):
        return str(json.loads(body)["error"])[:200].rstrip(".")
    return "redirects are not followed" if status in range(300, 400) else "it is no answer of `agel serve`"
