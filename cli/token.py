"""`agel token`: the credentials of a team's agents and people."""

import argparse
import json
import sys
import time
from contextlib import closing

from agel.engine.errors import AgelError
from agel.engine.store import Row
from agel.engine.store.directory import Caller, Listing
from agel.engine.team.team import Team, local_user

from . import calls
from .log import count

DAYS = 90
MOST_DAYS = 36_500


def configure(parser: argparse.ArgumentParser) -> None:
    add = calls.action_adder(parser)
    adding = add("add", "make a token, and print it this once", _add)
    adding.add_argument("name", help="whose it is")
    adding.add_argument("--room", action="append", default=[], dest="rooms", help="make that name a member")
    adding.add_argument("--person", action="store_true", help="for the review page, and never for an agent")
    adding.add_argument("--days", type=count, default=DAYS, help=f"until it expires (default: {DAYS})")
    add("list", "list the tokens, without their values", _list)
    add("revoke", "end a token at once, on every server", _revoke).add_argument("id", type=int, metavar="ID")


def _add(options: argparse.Namespace) -> int:
    with closing(Team()) as team:
        directory = team.directory
        wanted = {directory.find(local_user(is_person=True), room) for room in options.rooms}
        joined = set(directory.rooms_of(Caller(options.name)))
        if wanted and joined and wanted != joined:
            raise AgelError(
                f"{options.name} is a member of {_slugs(joined)}, and its tokens open all its rooms. "
                "Choose another name, or leave out --room and use `agel room join`."
            )
        for room in wanted:
            directory.join(room, options.name)
        number, token = directory.issue(
            options.name, is_person=options.person, days=min(options.days, MOST_DAYS)
        )
    print(json.dumps({"id": number, "token": token}) if options.json else token)
    if not options.json:
        opened = _slugs(wanted | joined) or "no room until you run `agel room join`"
        print(f"That is token {number}, which opens {opened}. It cannot be shown again.", file=sys.stderr)
    return 0


def _slugs(rooms: set[Listing]) -> str:
    return ", ".join(room.slug for room in sorted(rooms))


def _list(options: argparse.Namespace) -> int:
    with closing(Team()) as team:
        tokens = team.directory.tokens()
    for token in tokens:
        print(json.dumps(token) if options.json else _described(token))
    if not (tokens or options.json):
        print("There are no tokens.")
    return 0


def _described(token: Row) -> str:
    day = time.strftime("%Y-%m-%d", time.localtime(token["expires"]))
    state = (
        "revoked" if token["revoked"] else f"{'until' if token['expires'] > time.time() else 'expired'} {day}"
    )
    return f"{token['id']}: {token['name']} ({'person' if token['is_person'] else 'agent'}), {state}"


def _revoke(options: argparse.Namespace) -> int:
    with closing(Team()) as team:
        team.directory.revoke(options.id)
    print(json.dumps({"revoked": options.id}) if options.json else f"Token {options.id} is revoked.")
    return 0
