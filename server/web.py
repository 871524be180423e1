"""`agel serve`: MCP over streamable HTTP, always authenticated."""

import logging
from urllib.parse import urlsplit

from mcp.server.auth.settings import AuthSettings
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from agel.engine.store import StoreError
from agel.engine.team.urls import LOOPBACK

from . import judge, page
from .authority import Authority
from .identity import Verifier, caller_of
from .protocol import OUTAGE, mcp_server
from .settings import OAuth

logger = logging.getLogger(__name__)


def application(authority: Authority, url: str, oauth: OAuth | None) -> Starlette:
    """No request depends on an earlier one, so any of several servers can take it."""

    async def health(_: Request) -> JSONResponse:
        authority.team.directory.rooms()
        return JSONResponse({"ok": True})

    resource = f"{url}/mcp"
    auth: dict[str, object] = {"issuer_url": url, "resource_server_url": None}
    if oauth:
        auth = {"issuer_url": oauth.issuer, "resource_server_url": resource, "required_scopes": oauth.scopes}
        auth["scopes_supported"] = oauth.scopes or None  # so that a 401 names them too
    app = mcp_server(authority, lambda context: caller_of(context.request)).streamable_http_app(
        json_response=True,
        stateless_http=True,
        transport_security=_own_names(url),
        auth=AuthSettings.model_validate(auth | {"validate_token_resource": False}),  # Verifier does that
        token_verifier=Verifier(authority.team.directory, oauth, resource),
    )
    app.routes.extend([Route("/health", health), *judge.routes(authority), *page.routes(authority, url)])
    app.add_middleware(_Outages)
    return app


def _own_names(url: str) -> TransportSecuritySettings:
    """A page in a browser cannot reach the server under a name of its own."""
    parts = urlsplit(url)
    hosts = [parts.netloc, *(f"[{name}]:*" if ":" in name else f"{name}:*" for name in LOOPBACK)]
    return TransportSecuritySettings(
        allowed_hosts=hosts, allowed_origins=[f"{parts.scheme}://{parts.netloc}"]
    )


class _Outages:
    """While the store is down, each request gets a plain refusal and the log one line."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._app(scope, receive, send)
        except StoreError as fault:
            logger.error("%s", fault)
            await JSONResponse({"error": OUTAGE}, 503)(scope, receive, send)
