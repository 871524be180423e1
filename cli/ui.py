"""`agel ui`: the review page for this home, on loopback."""

import argparse
import json
from contextlib import closing, suppress

from agel.engine.home import DEFAULT_ROOM, Home

from .serving import needing_extra


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=0, help="by default, any free one")
    parser.epilog = "It prints a link to open, and runs until Ctrl-C. Each link signs one browser in."


def run(options: argparse.Namespace) -> int:
    with needing_extra():
        from starlette.applications import Starlette

        from agel.engine.store.directory import Listing
        from agel.engine.team.room import Room
        from agel.server.desk import Desk
        from agel.server.listener import Listener
        from agel.server.page.access import HomeAccess
        from agel.server.page.site import Site
    listener = Listener("127.0.0.1", options.port)

    def announce(key: str) -> None:
        """No browser is started with it, since any process can read another's arguments."""
        link = f"{listener.url}/?key={key}"
        print(json.dumps({"review": link}) if options.json else f"To sign in, open {link}", flush=True)

    # The home's own store, even where a team's default room is in PostgreSQL.
    room = Room(Listing(DEFAULT_ROOM, "This home", None), Home())
    with closing(room.guard), suppress(KeyboardInterrupt):
        access = HomeAccess(room, announce)
        app = Starlette(routes=Site(access, Desk(), listener.url).routes())
        access.offer_key()
        listener.serve(app)
    return 0
