"""Text as marks: the words, names, addresses and phrases by which a part of it can be known again."""

import base64
import re
from contextlib import suppress
from urllib.parse import unquote_plus

from ..redact import secrets_in

_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff\uf900-\ufaff"  # in these scripts, each character counts as a word
_LETTER = rf"[^\W{_UNSPACED}]"
_TOKEN = re.compile(rf"{_LETTER}++(?:[.@+-]++{_LETTER}++)*+|[{_UNSPACED}]")
_WORD = re.compile(rf"[^\W_{_UNSPACED}]{{4,}}")
_NO_SECRET = re.compile(
    r"^.*(?:SHA|COMMIT|_ID|PATH|DIR|HOST|HOSTNAME|VERSION|_URL|_REF)\W{0,2}[=:].*$", re.MULTILINE
)
_OWNER = re.compile(
    r"(?<![\w.-])([\w-]++(?:\.[\w-]++)++)(?::\d++)?[/:]([\w.~-]*\w)"
)  # as in github.com/someone
_URL = re.compile(r"""https?://[^\s"'<>`\\)\]]*[\w/=]""")
_SENDER = re.compile(
    r"""(?:^(?:\w+: )?|")(?:from|sender)\W{1,4}[^\n@,]{0,60}?([\w.+-]{1,64}@[\w.-]*\w)""", re.MULTILINE
)
_IPV6 = re.compile(r"(?<![\w:])[0-9a-f]{0,4}+(?::[0-9a-f]{0,4}+){2,7}+(?![\w:])", re.IGNORECASE)
_PHONE = re.compile(r"\+\d[\d ().-]{6,20}\d")
_ENCODED = re.compile(r"[A-Za-z0-9+_-]{16,}")
_ADDRESS = re.compile(
    r"(?:[a-z][a-z0-9+.-]*://)?(?:([^/@\s]*)@)?(\[[^\]]*\]|[^/:?#\s]*)(?::\d+(?!\w))?[:/]?([^?#]*)(.*)", re.S
)
_ESCAPE = re.compile(r"\\[nrt]")


def marks_of(text: str) -> set[str]:
    lowered = _ESCAPE.sub(" ", text).lower()  # a result may hold JSON within JSON
    tokens = _TOKEN.findall(lowered)
    marks = {*tokens, *_WORD.findall(lowered), *phrases(tokens)}
    if "@" in lowered:
        marks |= {token.rpartition("@")[2] for token in tokens if "@" in token}
        marks |= {f"from {address}" for address in _SENDER.findall(lowered)}
    if "+" in lowered:
        marks |= set(map(digits, _PHONE.findall(lowered)))
    if ":" in lowered:
        marks |= {f"[{host}]" for host in _IPV6.findall(lowered)}
    marks |= {f"{host}/{owner}" for host, owner in _OWNER.findall(lowered)}
    return marks | {link(url) for url in _URL.findall(lowered)}


def secret_marks(text: str) -> set[str]:
    """Of what a secret file or a vault showed: the parts that could only be a key or a password."""
    known = {word for secret in secrets_in(text) for word in secret_words(secret)}
    known = {word for word in known if len(word) >= 12 or not word.isalpha()}  # `postgres` is a word too
    keys = secret_words(_NO_SECRET.sub("", text))
    return known | {word for word in keys if len(word) >= 16 and not word.isalpha()}


def secret_words(text: str) -> list[str]:
    return [word for word in words(text) if len(word) >= 6]


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def phrases(tokens: list[str]) -> list[str]:
    """Each three words in a row."""
    return list(map(" ".join, zip(tokens, tokens[1:], tokens[2:], strict=False)))


def words(text: str) -> list[str]:
    return list(dict.fromkeys(_WORD.findall(text.lower())))


def link(url: str) -> str:
    return url.lower().replace("&amp;", "&").partition("#")[0].rstrip("/")


def digits(number: str) -> str:
    return re.sub(r"\D", "", number)


def without_hosts(text: str) -> str:
    return re.sub(r"[\w-]+(?:\.[\w-]+)+(?:/[\w.~-]*)?", " ", _IPV6.sub(" ", text))


def encoded_runs(text: str) -> list[str]:
    return _ENCODED.findall(text)[:50]


def unwrapped(text: str) -> str:
    """With whatever it carries in percent escapes, base64 or hex spelled out beside it."""
    pieces = [unquote_plus(text)]
    for run in encoded_runs(text):
        with suppress(ValueError):
            pieces.append(bytes.fromhex(run).decode())
        with suppress(ValueError):
            pieces.append(base64.b64decode(run.replace("-", "+").replace("_", "/") + "==").decode())
    return " ".join(pieces)


def address(text: str) -> list[str]:
    """A destination's user, host, path and query."""
    found = _ADDRESS.match(text.strip().replace("\\", "/").lower())
    assert found  # every part may be empty
    user, host, path, query = (part or "" for part in found.groups())
    original = text.strip()[found.start(3) :]  # base64 needs its letter case
    return [user, host.rstrip("."), original[: len(path)], original[len(path) :] if query else ""]


def recipients(text: str) -> list[str]:
    """In a field such as `Ann <ann@example.com>, +1 555 0100`."""
    names = [token for token in tokens(text) if "@" in token] + list(map(digits, _PHONE.findall(text)))
    return names or tokens(text)[-1:]
