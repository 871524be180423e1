"""`agel ui`: the review page for this home, on loopback."""

import argparse
import json
import socket
from contextlib import closing, suppress

from agel.engine.errors import AgelError
from agel.engine.home import DEFAULT_ROOM, Home

HOST = "127.0.0.1"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=0, help="by default, any free one")
    parser.epilog = "It prints a link to open, and runs until Ctrl-C. Each link signs one browser in."


def run(options: argparse.Namespace) -> int:
    try:
        import uvicorn
        from starlette.applications import Starlette

        from agel.engine.store.directory import Listing
        from agel.engine.team.room import Room
        from agel.server.desk import Desk
        from agel.server.page.access import HomeAccess
        from agel.server.page.site import Site
    except ImportError as error:
        is_prolog = "janus" in f"{error.name} {error.path}"
        fix = "Run `agel setup`" if is_prolog else "Install the extra: pip install 'agel-comp[server]'"
        raise AgelError(f"the page cannot start ({error}). {fix}.") from error
    try:
        listener = socket.create_server((HOST, options.port))
    except (OSError, OverflowError) as error:
        raise AgelError(f"cannot listen on {HOST} port {options.port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    url = f"http://{HOST}:{listener.getsockname()[1]}"

    def announce(key: str) -> None:
        """No browser is started with it, since any process can read another's arguments."""
        link = f"{url}/?key={key}"
        print(json.dumps({"review": link}) if options.json else f"To sign in, open {link}", flush=True)

    # The home's own store, even where a team's default room is in PostgreSQL.
    room = Room(Listing(DEFAULT_ROOM, "This home", None), Home())
    with closing(room.guard), suppress(KeyboardInterrupt):
        access = HomeAccess(room, announce)
        app = Starlette(routes=Site(access, Desk(), url).routes())
        access.offer_key()
        uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False)).run([listener])
    return 0
