"""`agel serve`: MCP over streamable HTTP, always authenticated."""

import socket
from urllib.parse import urlsplit

import uvicorn
from mcp.server.auth.settings import AuthSettings
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from agel.engine.errors import AgelError
from agel.engine.store import StoreError

from .authority import Authority
from .identity import Verifier, caller_of
from .protocol import mcp_server
from .settings import LOOPBACK, OAuth


def listen(host: str, port: int) -> tuple[socket.socket, str]:
    """A socket, and its URL."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise AgelError(f"cannot listen on {host} port {port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener, f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"


def application(authority: Authority, url: str, oauth: OAuth | None) -> Starlette:
    """No request depends on an earlier one, so any of several servers can take it."""
    resource = f"{url}/mcp"
    auth = (
        {"issuer_url": oauth.issuer, "resource_server_url": resource, "required_scopes": oauth.scopes}
        if oauth
        else {}
    )
    app = mcp_server(authority, lambda context: caller_of(context.request)).streamable_http_app(
        json_response=True,
        stateless_http=True,
        transport_security=_own_names(url),
        auth=AuthSettings.model_validate(
            {"issuer_url": url, "resource_server_url": None, "validate_token_resource": False} | auth
        ),
        token_verifier=Verifier(authority.team.directory, oauth, resource),
        custom_starlette_routes=[Route("/health", lambda _: JSONResponse({"ok": True}))],
    )
    app.add_exception_handler(Exception, _unavailable)
    return app


def run(
    app: ASGIApp, listener: socket.socket, certificate: str | None = None, key: str | None = None
) -> None:
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        timeout_graceful_shutdown=5,
        ssl_certfile=certificate,
        ssl_keyfile=key,
    )
    uvicorn.Server(config).run([listener])


def _own_names(url: str) -> TransportSecuritySettings:
    """A page in a browser cannot reach the server under a name of its own."""
    parts = urlsplit(url)
    hosts = [parts.netloc, *(f"[{name}]:*" if ":" in name else f"{name}:*" for name in LOOPBACK)]
    return TransportSecuritySettings(
        allowed_hosts=hosts, allowed_origins=[f"{parts.scheme}://{parts.netloc}"]
    )


def _unavailable(_: Request, fault: Exception) -> JSONResponse:
    cause = "Its store cannot be used" if isinstance(fault, StoreError) else "It has a fault"
    return JSONResponse({"error": f"The server cannot answer. {cause}; its log says more."}, 503)
