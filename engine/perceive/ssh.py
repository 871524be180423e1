"""The hosts that the user's own SSH set-up knows."""

import hmac
import re
from base64 import b64decode
from contextlib import suppress

from . import disk

_HASHED = re.compile(r"^\|1\|([\w+/=]+)\|([\w+/=]+)", re.MULTILINE)


def has_logged_in(home: str, host: str) -> bool:
    config, known = (disk.text(f"{home}/.ssh/{name}") or "" for name in ("config", "known_hosts"))
    names = re.findall(r"(?im)^\s*host(?:name)?[ =]+(.*)", config) + re.findall(r"(?m)^[^|#\s]\S*", known)
    with suppress(ValueError):
        for salt, digest in _HASHED.findall(known):
            if hmac.digest(b64decode(salt), host.encode(), "sha1") == b64decode(digest):
                return True
    return host in re.split(r"[\s,\[\]]+", " ".join(names).lower())
