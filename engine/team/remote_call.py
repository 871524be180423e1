"""A call as it may leave the agent's machine: without secrets, and without contents that no rule reads."""

import os
import re
from hashlib import blake2s
from typing import Any

from agel.prolog.text import clean

from ..decision import CONTENTS, Decision
from ..privacy import secret_arguments, strings_in
from ..redact import REDACTED, redact, secrets_in
from ..store import Row

FILE_ARGUMENTS = {"path", "file_path", "patch"}
MOST_BYTES = 4 << 20  # of a request
SHORTEST_LINE = 8  # of a secret file, to be sought in the rest of a call

_PATCH_HEADER = re.compile(r"^\s*\*\*\*.*", re.MULTILINE)
_PLAIN_WORD = re.compile(r"[A-Za-z_./-]{,15}|.{,7}")


def outgoing(decision: Decision, hermes_home: str) -> Row:
    tool, arguments, cwd, _ = decision.facts.question
    parsed = any(name == "acts" and asked[0] != "patch" for name, asked, _ in decision.facts.looks)
    omits_contents = not parsed and not FILE_ARGUMENTS.isdisjoint(decision.call.args)
    named_secrets = secret_arguments(arguments, tool)
    secrets = _secrets(decision, named_secrets)

    def sendable(name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {clean(inner): sendable(inner, item) for inner, item in value.items()}
        if isinstance(value, list):
            return [sendable(name, item) for item in value]
        if secret_arguments([(name, str(value))]) or (name.lower() == "value" and value in named_secrets):
            return REDACTED
        if not isinstance(value, str):
            return value
        text = redact(clean(value))
        for secret in secrets if name not in ("path", "file_path") else ():
            text = text.replace(secret, REDACTED)
        return _outline(name, text) if omits_contents and name in CONTENTS else text

    home = os.path.abspath(os.path.expanduser("~"))
    args = sendable("", decision.call.args)
    return {"tool": tool, "args": args, "cwd": cwd, "home": clean(home), "hermes_home": clean(hermes_home)}


def _secrets(decision: Decision, named_secrets: list[str]) -> list[str]:
    """Those to blank wherever they recur. A password like `postgres` must not hide a host from the rules."""
    found = secrets_in("\n".join(strings_in(decision.facts.question[1]))).union(named_secrets)
    found = {secret for secret in found if not _PLAIN_WORD.fullmatch(secret)}
    for text in map(str.strip, decision.noted("private")):
        found |= {text, *(line for line in text.splitlines() if len(line) >= SHORTEST_LINE)}
    return sorted(filter(None, found), key=len, reverse=True)


def _outline(name: str, text: str) -> str:
    """The files that a patch names, or a name for any other text."""
    if name == "patch":
        return "\n".join(_PATCH_HEADER.findall(text))
    return text and f"<text {blake2s(text.encode(), digest_size=8).hexdigest()}>"
