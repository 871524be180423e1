"""Ed25519 signatures on a room's rulings. Each covers the whole request too, and so its nonce."""

import os
from base64 import b64decode, b64encode
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from ..errors import AgelError
from ..files import staging_beside, trying_to
from ..home import Home

HEADER = "Agel-Signature"
PREFIX = "ed25519:"


class Signer:
    """A server's own key, made when it is first needed."""

    def __init__(self, home: Home) -> None:
        path = home.data / "signing.key"
        if not path.exists():
            _make_key(path)
        try:
            self._key = Ed25519PrivateKey.from_private_bytes(b64decode(private_text(path)))
        except ValueError:
            raise AgelError(f"{path} holds no signing key") from None

    @property
    def public_key(self) -> str:
        return PREFIX + b64encode(self._key.public_key().public_bytes_raw()).decode()

    def sign(self, request: bytes, ruling: bytes) -> str:
        return b64encode(self._key.sign(_signed(request, ruling))).decode()


class PinnedKeys:
    def __init__(self, keys: list[str]) -> None:
        try:
            raw = [b64decode(key.strip().removeprefix(PREFIX), validate=True) for key in keys]
            self._keys = [*map(Ed25519PublicKey.from_public_bytes, raw)]
        except ValueError:
            raise AgelError("each of `pinned_keys` must be as `agel serve --public-key` prints it") from None

    def vouch_for(self, signature: str, request: bytes, ruling: bytes) -> bool:
        for key in self._keys:
            with suppress(InvalidSignature, ValueError):
                key.verify(b64decode(signature), _signed(request, ruling))
                return True
        return False


def private_text(path: Path) -> str:
    with trying_to(f"read {path}"):
        if path.stat().st_mode & 0o077:
            raise AgelError(f"{path} is open to other users, and must have mode 600")
        return path.read_text("utf-8-sig", "replace").strip()


def _signed(request: bytes, ruling: bytes) -> bytes:
    return b"agel-comp ruling 1\n" + sha256(request).digest() + ruling


def _make_key(path: Path) -> None:
    with trying_to(f"write {path}"), staging_beside(path) as staging:
        draft = staging / path.name
        draft.touch(mode=0o600)
        draft.write_bytes(b64encode(Ed25519PrivateKey.generate().private_bytes_raw()) + b"\n")
        with suppress(FileExistsError):  # of two servers that start together, the first one's key stands
            os.link(draft, path)
