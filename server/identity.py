"""Who is calling: the bearer of one of our tokens, or of an access token from the team's own issuer."""

import json
import logging
import time
from http.client import HTTPException
from typing import Any
from urllib.parse import urlsplit, urlunsplit
from urllib.request import urlopen

import anyio
import jwt
from mcp.server.auth.provider import AccessToken
from pydantic import SkipValidation

from agel.engine.store.directory import TOKEN_PREFIX, Caller, Directory, digest
from agel.engine.team.urls import is_safe_url

from .settings import OAuth

logger = logging.getLogger(__name__)

ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
CLOCK_SKEW_SECONDS = 10
FETCH_SECONDS = 5
KEYS_LAST_SECONDS = 300
REFETCH_SECONDS = 10  # so that tokens with made-up key ids cannot keep the issuer busy


class Admitted(AccessToken):
    caller: SkipValidation[Caller]


class Verifier:
    """Whoever passes is an agent. A person's token is refused, so that nobody gives theirs to one."""

    def __init__(self, directory: Directory, oauth: OAuth | None, resource: str) -> None:
        self._directory = directory
        self._issuer = oauth and Issuer(oauth, resource)
        self._scopes = oauth.scopes if oauth else []

    async def verify_token(self, token: str) -> AccessToken | None:
        if token.startswith(TOKEN_PREFIX):
            caller, scopes = self._directory.bearer(digest(token)), self._scopes
        else:
            name, scopes = await self._issuer.bearer(token) if self._issuer else (None, [])
            caller = Caller(name) if name else None
        if caller is None or caller.is_person:
            return None
        return Admitted(token="", client_id=caller.name, scopes=scopes, caller=caller)


def caller_of(request: Any) -> Caller:
    admitted: Admitted = request.user.access_token
    return admitted.caller


class Issuer:
    def __init__(self, settings: OAuth, resource: str) -> None:
        self._settings = settings
        self._audience = settings.audience or resource
        self._keys: list[jwt.PyJWK] = []
        self._fetched_at = -float(KEYS_LAST_SECONDS)
        self._fetching = anyio.Lock()

    async def bearer(self, token: str) -> tuple[str | None, list[str]]:
        """The name and the scopes in a valid token."""
        try:
            claims = jwt.decode(
                token,
                await self._key(jwt.get_unverified_header(token).get("kid")),
                ALGORITHMS,
                {"require": ["exp", "iss", "aud", self._settings.name_claim]},
                issuer=self._settings.issuer,
                audience=self._audience,
                leeway=CLOCK_SKEW_SECONDS,
            )
        except jwt.PyJWTError as fault:
            logger.info("An access token was refused: %s", type(fault).__name__)
            return None, []
        is_unverified = claims.get("email_verified") in (False, "false")  # some issuers send it as text
        is_doubtful = is_unverified and self._settings.name_claim == "email"
        scopes = claims.get("scope") or claims.get("scp") or []
        name = None if is_doubtful else str(claims[self._settings.name_claim])
        return name, scopes.split() if isinstance(scopes, str) else list(scopes)

    async def _key(self, key_id: str | None) -> jwt.PyJWK:
        if self._is_due(key_id):
            async with self._fetching:
                if self._is_due(key_id):
                    await anyio.to_thread.run_sync(self._fetch_keys)
        if (key := self._known(key_id)) is None:
            raise jwt.InvalidKeyError
        return key

    def _known(self, key_id: str | None) -> jwt.PyJWK | None:
        return next((key for key in self._keys if key_id in (None, key.key_id)), None)

    def _is_due(self, key_id: str | None) -> bool:
        return time.monotonic() - self._fetched_at > (
            KEYS_LAST_SECONDS if self._known(key_id) else REFETCH_SECONDS
        )

    def _fetch_keys(self) -> None:
        """While the issuer is down, the keys that it last gave stand."""
        try:
            keys = jwt.PyJWKSet.from_dict(
                _fetch(self._settings.jwks_url or self._metadata()["jwks_uri"])
            ).keys
            self._keys = [
                key for key in keys if key.algorithm_name in ALGORITHMS and key.public_key_use != "enc"
            ]
        except (OSError, HTTPException, ValueError, TypeError, KeyError, jwt.PyJWTError) as fault:
            logger.warning("The keys of %s cannot be fetched: %s", self._settings.issuer, fault)
        self._fetched_at = time.monotonic()

    def _metadata(self) -> dict[str, Any]:
        """From where RFC 8414 puts it, or else from where OpenID Connect does."""
        issuer = urlsplit(self._settings.issuer.rstrip("/"))
        try:
            found = _fetch(
                urlunsplit(issuer._replace(path=f"/.well-known/oauth-authorization-server{issuer.path}"))
            )
        except OSError, ValueError:
            found = _fetch(f"{urlunsplit(issuer)}/.well-known/openid-configuration")
        if found["issuer"] != self._settings.issuer:
            raise ValueError(f"it calls itself {found['issuer']}")
        return found


def _fetch(url: str) -> dict[str, Any]:
    if not is_safe_url(url):
        raise ValueError(f"{url} is not an https URL")
    with urlopen(url, timeout=FETCH_SECONDS) as response:
        return dict(json.load(response))
