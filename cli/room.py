"""`agel room`: a team's rooms, their members and their rule files."""

import argparse
import json
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from agel.engine.errors import AgelError
from agel.engine.gate_text import visible
from agel.engine.team.team import Team, local_user

from . import calls

OPERATOR = local_user(is_person=True)


def configure(parser: argparse.ArgumentParser) -> None:
    add = calls.action_adder(parser, _with_team)
    parser.epilog = (
        "For what is in a room: agel --room ROOM log|explain|approve|deny|rules|review|graph|records …"
    )
    add("list", "list the rooms, with their owners and members", _list)
    adding = add("add", "make a room, or change its name or owner", _add)
    adding.add_argument("slug", help="such as ops")
    adding.add_argument("--name", help="its display name")
    adding.add_argument("--owner", help="the person who makes decisions and proposals binding")
    for name, purpose, run in (("join", "add members", _join), ("leave", "remove members", _leave)):
        action = add(name, purpose, run)
        action.add_argument("room")
        action.add_argument("names", nargs="+", metavar="NAME", help="a token's name, or an OAuth subject")
    filing = add("rules", "list a room's rule files, or add, replace, print or remove one", _rules)
    filing.add_argument("room")
    which = filing.add_mutually_exclusive_group()
    which.add_argument("file", nargs="?", type=Path, help="a rule file to check and put in force")
    which.add_argument("--print", metavar="NAME")
    which.add_argument("--remove", metavar="NAME")


def _with_team(
    run: Callable[[Team, argparse.Namespace], tuple[Any, str]], options: argparse.Namespace
) -> int:
    with closing(Team()) as team:
        data, text = run(team, options)
    print(json.dumps(data) if options.json else text)
    return 0


def _list(team: Team, _: argparse.Namespace) -> tuple[Any, str]:
    rooms = [
        room._asdict() | {"members": team.directory.members(room.slug)} for room in team.directory.rooms()
    ]
    lines = (
        f"{room['slug']} ({room['name']}): owner {room['owner'] or 'none'}; "
        f"members {', '.join(room['members']) or 'none'}"
        for room in rooms
    )
    return rooms, "\n".join(map(visible, lines))


def _add(team: Team, options: argparse.Namespace) -> tuple[Any, str]:
    room = team.directory.put_room(options.slug, options.name, options.owner)
    return (
        room._asdict(),
        f"The room {room.slug} is ready. Let an agent in: agel token add NAME --room {room.slug}",
    )


def _join(team: Team, options: argparse.Namespace) -> tuple[Any, str]:
    room = team.directory.find(OPERATOR, options.room)
    for name in options.names:
        team.directory.join(room, name)
    return _members(team, room.slug)


def _leave(team: Team, options: argparse.Namespace) -> tuple[Any, str]:
    room = team.directory.find(OPERATOR, options.room)
    for name in options.names:
        team.directory.leave(room, name)
    return _members(team, room.slug)


def _members(team: Team, slug: str) -> tuple[Any, str]:
    members = team.directory.members(slug)
    return members, f"Members of {slug}: {', '.join(members) or 'none'}."


def _rules(team: Team, options: argparse.Namespace) -> tuple[Any, str]:
    home = team.home_of(team.directory.find(OPERATOR, options.room).slug)
    if not home.room:
        raise AgelError(f"this room's rules are your own: the files in {home.rules}")
    with closing(calls.new_guard(journal=False, room=home)) as guard:
        from agel.engine.rules import source

        files, policy = guard.journal.room_rules, guard.rules.operator
        texts, _ = files.read()
        if (name := options.print or options.remove) and name not in texts:
            raise AgelError(f"the room has no file {name}")
        if options.print:
            return texts[name], texts[name].rstrip("\n")
        if options.file or options.remove:
            file = options.file or Path(name)
            text = source.read(file) if options.file else None
            with policy.trying(file, text or ""):
                files.put(file.name, text)
        names = list(files.read()[0])
    return names, f"Rule files of {home.room}: {', '.join(names) or 'none'}."
