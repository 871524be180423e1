"""`agel serve`: the policy server and the review page for a team, over HTTP."""

import argparse
import json
import os
import signal
import sys

from agel.engine.errors import AgelError

from .serving import open_authority

PORT = 8737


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
    for file in filter(None, (options.certificate, options.key)):
        if not os.access(file, os.R_OK):
            raise AgelError(f"cannot read {file}")
    with open_authority() as authority:
        from agel.engine.team.signatures import Signer
        from agel.server import settings, web

        if options.public_key:
            key = Signer(authority.team.home).public_key
            print(json.dumps({"public_key": key}) if options.json else key)
            return 0
        chosen = settings.section(authority.team.settings, "server", settings.ServerSettings)
        listener, address = web.listen(options.host, options.port)
        url = (
            options.url or chosen.url or address.replace("http", "https", bool(options.certificate))
        ).rstrip("/")
        if not settings.is_safe_url(url) or (
            options.host in ("0.0.0.0", "::") and not (options.url or chosen.url)
        ):
            raise AgelError(
                "beyond this machine, tokens need HTTPS: give --url https://NAME, "
                "with --certificate or behind a proxy that has one"
            )
        app = web.application(authority, url, chosen.oauth)
        if not (chosen.oauth or authority.team.directory.tokens()):
            print("agel: nobody can call yet; try `agel token add NAME --room default`", file=sys.stderr)
        authority.warm_up()
        ready = {"mcp": f"{url}/mcp", "review": f"{url}/", "listening": address}
        print(
            json.dumps(ready) if options.json else "MCP: {mcp}\nReview page: {review}".format(**ready),
            flush=True,
        )
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the last metrics go out
        web.run(app, listener, options.certificate, options.key)
    return 0
