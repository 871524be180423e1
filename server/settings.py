"""The `server` section of the plugin's settings."""

from contextlib import suppress
from typing import Any

from pydantic import AnyHttpUrl, BaseModel, ConfigDict, ValidationError, field_validator

from agel.engine.errors import AgelError
from agel.engine.settings import Settings
from agel.engine.team.urls import is_safe_url


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid")


class OAuth(Section):
    issuer: str
    audience: str | None = None  # by default, the server's own URL with /mcp
    jwks_url: str | None = None  # by default, as the issuer's metadata says
    name_claim: str = "sub"
    scopes: list[str] = []

    @field_validator("issuer", "jwks_url")
    @classmethod
    def _is_safe(cls, url: str | None) -> str | None:
        if url is not None and not is_safe_url(url):
            raise ValueError("it must be an https URL, or http on this machine")
        return url


class ServerSettings(Section):
    url: str | None = None  # as clients reach the server, where that is through a proxy
    oauth: OAuth | None = None


def section[Checked: Section](settings: Settings, name: str, shape: type[Checked]) -> Checked:
    given: Any = getattr(settings, name)
    try:
        return shape.model_validate(dict(given))
    except ValidationError as error:
        raise AgelError(f"In the setting `{name}`: {faults_of(error)}") from None


def faults_of(error: ValidationError) -> str:
    """Without the values, which may be secrets."""
    return "; ".join(f"`{'.'.join(map(str, fault['loc']))}`: {fault['msg']}" for fault in error.errors())


def canonical_url(given: str) -> str:
    """As a client writes it in `Host` and in a token's audience: in small letters, without a usual port."""
    with suppress(ValidationError):
        url = AnyHttpUrl(given)
        if not (url.username or url.password or url.query or url.fragment):
            return str(url).rstrip("/").removesuffix("/mcp")
    raise AgelError("the server's URL must be like https://agel.example.com, with no password or query")
