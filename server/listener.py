"""A socket, and an application served on it. `agel ui` uses it without the slow import of the MCP SDK."""

import socket
import ssl

import uvicorn
from starlette.types import ASGIApp

from agel.engine.errors import AgelError


class Listener:
    def __init__(self, host: str, port: int, certificate: str | None = None, key: str | None = None) -> None:
        self._certificate, self._key = certificate, key
        try:
            if certificate:
                ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key)
        except OSError as error:
            raise AgelError(f"{certificate} is no PEM certificate with its key: {error.strerror}") from None
        try:
            self._socket = socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            )
        except (OSError, OverflowError) as error:
            raise AgelError(f"cannot listen on {host} port {port}: {error}") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = url_of(host, self._socket.getsockname()[1], is_secure=bool(certificate))

    def serve(self, app: ASGIApp) -> None:
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            proxy_headers=False,  # nothing here goes by them
            timeout_graceful_shutdown=5,
            ssl_certfile=self._certificate,
            ssl_keyfile=self._key,
        )
        uvicorn.Server(config).run([self._socket])


def url_of(host: str, port: int, *, is_secure: bool) -> str:
    return f"{'https' if is_secure else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"
