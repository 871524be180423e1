"""Keeps secrets and file contents out of whatever is stored or shown about a call."""

import re
from collections.abc import Iterator
from hashlib import blake2s
from typing import Any

from .perceive.unknown import GAP
from .redact import REDACTED, secrets_in

LONGEST_KEPT = 300
_SHORTEST_SOUGHT = 4  # a shorter secret is blanked only where it is a whole word


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from strings_in(item)


class Scrubber:
    """Blanks a secret wherever it turns up, even after parsing has parted it from the name that gave it away."""

    def __init__(self, texts: set[str], private: list[str]) -> None:
        secrets = secrets_in("\n".join(texts)) | {
            line.strip() for text in private for line in text.splitlines()
        }
        secrets |= {word for text in private for word in re.findall(r"[^\s=:,\"']{4,}", text)}
        patterns = [
            re.escape(secret) if len(secret) >= _SHORTEST_SOUGHT else rf"(?<!\w){re.escape(secret)}(?!\w)"
            for secret in sorted(secrets, key=len, reverse=True)
            if secret and not GAP.fullmatch(secret)
        ]
        self._secret = re.compile("|".join(patterns)) if patterns else None

    def text(self, text: str) -> str:
        return self._secret.sub(REDACTED, text) if self._secret else text

    def word(self, text: str) -> str:
        """As `text`, but a long text or one of several lines gives way to a name, the same one each time."""
        text = self.text(text)
        if len(text) <= LONGEST_KEPT and "\n" not in text.rstrip("\n"):
            return text
        gap = GAP.match(text)
        return f"{gap[0] if gap else ''}<text {blake2s(text.encode(), digest_size=4).hexdigest()}>"

    def data(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.word(value)
        return [self.data(item) for item in value] if isinstance(value, list | tuple) else value
