"""Where a token may be sent."""

from contextlib import suppress
from urllib.parse import urlsplit

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def is_safe_url(url: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(url)
        return bool(parts.hostname) and parts.scheme in (
            "https",
            "http" if parts.hostname in LOOPBACK else None,
        )
    return False
