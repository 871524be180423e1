"""Keeps secrets and file contents out of whatever is stored or shown about a call."""

import re
from collections.abc import Sequence
from hashlib import blake2s
from typing import Any

from .perceive.unknown import GAP
from .redact import REDACTED, is_ordinary_value, is_secret_name, secrets_in

LONGEST_KEPT = 300
LONGEST_LIST = 12
MOST_LOOKS = 2_000
_SHORTEST_SOUGHT = 4  # a shorter secret is blanked only where it is a whole word
_WORD = re.compile(r"[^\s=:,\"']{4,}")
_ASSIGNED = re.compile(r"""=("[^"]*"|'[^']*'|.*)""")


def strings_in(value: Any) -> set[str]:
    waiting = [value]
    for item in waiting:
        if isinstance(item, (list, tuple)):
            waiting += item
    return {item for item in waiting if isinstance(item, str)}


def secret_arguments(arguments: list[tuple[str, str]], tool: str = "") -> list[str]:
    """The whole value of each argument that has a secret's name. A `value` goes by the name beside it."""
    titles = [tool, *(text[-100:] for name, text in arguments if name.lower() in ("name", "key"))]
    return [
        text
        for name, text in arguments
        if any(map(is_secret_name, titles if name.lower() == "value" else [name]))
        and not is_ordinary_value(text)
    ]


def unspoken(secret_files: list[str], question: list[Any], looks: list[Any]) -> list[str]:
    """The values in secret files that were read as scripts, but for those that the call itself spells out."""
    texts = [text for name, asked, text in looks if name == "text" and text and asked[0] in secret_files]
    values = " ".join(_ASSIGNED.findall("\n".join(texts)))
    spoken = "\n".join(strings_in(question)) if values else ""
    return [word for word in _WORD.findall(values) + re.findall(r"[\w-]{4,}", values) if word not in spoken]


class Scrubber:
    """Blanks a secret wherever it turns up, even where parsing has parted it from its telltale name.

    The `spared` paths stay readable, or `TOKEN=notes.md; rm notes.md` would hide what a person approves.
    """

    def __init__(self, texts: set[str], private: list[str], spared: list[str]) -> None:
        secrets = secrets_in("\n".join(texts)) | {
            line.strip() for text in private for line in text.splitlines()
        }
        secrets |= {word for text in private for word in _WORD.findall(text)}
        self._spared = (
            {name for path in spared for name in (path, path.rpartition("/")[2])} if secrets else set()
        )
        patterns = [
            re.escape(secret)
            if len(secret) >= _SHORTEST_SOUGHT and secret not in self._spared
            else rf"(?<!\w){re.escape(secret)}(?!\w)"
            for secret in sorted(secrets | self._spared, key=len, reverse=True)
            if secret and not GAP.fullmatch(secret)
        ]
        self._secret = re.compile("|".join(patterns)) if patterns else None

    def text(self, text: str) -> str:
        return self._secret.sub(self._blanked, text) if self._secret else text

    def _blanked(self, found: re.Match[str]) -> str:
        return found[0] if found[0] in self._spared else REDACTED

    def word(self, text: str) -> str:
        return _abridged(self.text(text))

    def data(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.word(value)
        return [self.data(item) for item in value] if isinstance(value, (list, tuple)) else value

    def facts(self, facts: Sequence[Any]) -> list[Any]:
        question, landmarks, looks = facts
        kept = [
            [name, self.data(short_arguments(asked)), self.data(answer)]
            for name, asked, answer in looks[:MOST_LOOKS]
        ]
        return [self.data(question), landmarks, kept]


def short_arguments(arguments: list[Any]) -> list[Any]:
    """A look's arguments, with a name in place of any long table that the rules passed along."""
    return [
        _name(repr(item)) if isinstance(item, list) and len(item) > LONGEST_LIST else item
        for item in arguments
    ]


def _abridged(text: str) -> str:
    """A long text, or one of several lines, gives way to a name."""
    if len(text) <= LONGEST_KEPT and "\n" not in text.rstrip("\n"):
        return text
    gap = GAP.match(text)
    return (gap[0] if gap else "") + _name(text)


def _name(text: str) -> str:
    return f"<text {blake2s(text.encode(), digest_size=4).hexdigest()}>"
