"""What may be kept of a step's output, and what it says."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..decision import STOPPING, Decision
from ..redact import REDACTED, is_ordinary_value, is_secret_name, redact, secrets_in

if TYPE_CHECKING:
    from ..guard import Guard

WITHHELD = "[the output is withheld, since the command met a secret]"
MOST_MEASUREMENTS = 200
LONGEST_VALUE = 4_000
_LARGEST_SECRET_FILE = 100_000
_SHORTEST_SECRET = 6
_MEASUREMENT = re.compile(r"^[ \t]*([A-Za-z_]\w{0,63})[ \t]*=(.*)$", re.MULTILINE | re.ASCII)
_VALUE_IN_FILE = re.compile(r"""[=:]\s*["']?([^\s"']+)|([^\s"',=:]{16,})|\A\s*([^\s=:]+)\s*\Z""")


def without_secrets(guard: Guard, decision: Decision, text: str) -> str:
    """A command that only uses secret files, as `source .env` does, loses their values and keeps the rest."""
    if not text:
        return ""
    secrets = {value for name, value in os.environ.items() if is_secret_name(name)}
    if not (safe := guard.safe_error(decision, text)):
        if not (files := _secret_files_used(guard, decision)):
            return WITHHELD
        for content in files:
            secrets |= secrets_in(content) | {"".join(found) for found in _VALUE_IN_FILE.findall(content)}
        safe = decision.hide_secrets(text)
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET and not is_ordinary_value(secret):
            safe = safe.replace(secret, REDACTED)
    return redact(safe)


def _secret_files_used(guard: Guard, decision: Decision) -> list[str]:
    """Their contents; none if the command shows a secret, or has one that cannot be looked up."""
    from agel.prolog import bridge

    from ..particulars import Particulars

    with bridge.lock:
        guard.refresh()
        files = [Path(name) for name in Particulars(decision).of_kind("meets_secret", "unfathomed")]
    if decision.searches or any(finding.verdict in STOPPING for finding in decision.findings):
        return []
    with suppress(OSError):
        if all(f.is_absolute() and f.is_file() and f.stat().st_size <= _LARGEST_SECRET_FILE for f in files):
            return [file.read_text(errors="replace") for file in files]
    return []


def measurements(text: str) -> dict[str, str]:
    """The `name=value` lines. One that is too long is left out, since a cut value would be another value."""
    found = [(name, value.strip()) for name, value in _MEASUREMENT.findall(text)]
    return dict([pair for pair in found if 0 < len(pair[1]) <= LONGEST_VALUE][:MOST_MEASUREMENTS])


def as_number(value: str) -> str | int | float:
    """`93`, `93%` and awk's `1.2e+06` are numbers to a guard. The rest is text, like the hash `12e45`."""
    if re.fullmatch(r"[-+]?[0-9](\.[0-9]+[eE][-+]?|[eE][-+])[0-9]{1,2}", value):
        return float(value)
    if not (match := re.fullmatch(r"([-+]?(?:[0-9]{1,18}|[0-9]{0,18}(\.[0-9]+))) ?%?", value)):
        return value
    return float(match[1]) if match[2] else int(match[1])


def wants_silence(text: str) -> bool:
    """Whether a script's output is one that Hermes's cron would pass over."""
    with suppress(ValueError, RecursionError, AttributeError):
        return not text or json.loads(text.splitlines()[-1]).get("wakeAgent") is False
    return False


def ending(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"…{text[-longest:]}"
