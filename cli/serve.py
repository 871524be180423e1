"""`agel serve`: the policy server and the review page for a team, over HTTP."""

import argparse
import json
import signal
import sys
from typing import TYPE_CHECKING

from agel.engine.errors import AgelError
from agel.engine.team.urls import is_safe_url

from .serving import open_authority

if TYPE_CHECKING:
    from agel.server.authority import Authority

PORT = 8737
EVERY_ADDRESS = ("0.0.0.0", "::")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=PORT, help=f"0 picks a free one (default: {PORT})")
    parser.add_argument("--url", help="as clients reach it, such as https://agel.example.com")
    parser.add_argument("--certificate", metavar="FILE", help="serve HTTPS with this PEM file")
    parser.add_argument("--key", metavar="FILE", help="its private key, if that is in another file")
    parser.add_argument(
        "--public-key", action="store_true", help="print the key that remote judges' clients pin, and stop"
    )


def run(options: argparse.Namespace) -> int:
    with open_authority() as authority:
        if options.public_key:
            from agel.engine.team.signatures import Signer

            key = Signer(authority.team.home).public_key
            print(json.dumps({"public_key": key}) if options.json else key)
        else:
            _serve(authority, options)
    return 0


def _serve(authority: Authority, options: argparse.Namespace) -> None:
    from agel.server import settings, web
    from agel.server.listener import Listener, url_of

    chosen = settings.section(authority.team.settings, "server", settings.ServerSettings)
    public_url = (given := options.url or chosen.url) and settings.canonical_url(given)
    is_secure = bool(options.certificate) and options.host not in EVERY_ADDRESS  # which names no host
    if not is_safe_url(public_url or url_of(options.host, PORT, is_secure=is_secure)):
        raise AgelError(
            "beyond this machine, tokens need HTTPS: give --url https://NAME, "
            "with --certificate or behind a proxy that has one"
        )
    listener = Listener(options.host, options.port, options.certificate, options.key)
    url = public_url or settings.canonical_url(listener.url)
    app = web.application(authority, url, chosen.oauth)
    if not (chosen.oauth or authority.team.directory.tokens()):
        print("agel: nobody can call yet; try `agel token add NAME --room default`", file=sys.stderr)
    authority.warm_up()
    ready = {"mcp": f"{url}/mcp", "review": f"{url}/", "listening": listener.url}
    print(json.dumps(ready) if options.json else f"MCP: {url}/mcp\nReview page: {url}/", flush=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the last metrics go out
    listener.serve(app)
