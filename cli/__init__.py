"""The `agel` command. Each subcommand is a module here with `configure(parser)` and `run(options)`."""

import argparse
import io
import os
import sys
from contextlib import closing
from importlib import import_module
from itertools import pairwise

from agel.engine.errors import AgelError

FAILED = 1

COMMANDS = {
    "check": "judge a command or tool call without running it",
    "explain": "show the proof for a command or a past decision, or how a lesson was learned",
    "replay": "judge a file of call rows, or your Hermes history, in order",
    "log": "list recent decisions",
    "status": "show the mode, the rules, waiting holds and health",
    "approve": "release a held call",
    "deny": "refuse a held call",
    "grants": "list standing grants",
    "revoke": "withdraw a standing grant",
    "rules": "list, prove, import, test, try, lint and draw rules",
    "review": "accept or reject proposed rules and facts, with a preview of each",
    "graph": "add, import, query and draw the facts of the knowledge graph",
    "workflow": "run, tick, inspect and draw workflows",
    "flow": "show or set the mode of the capability gate",
    "tools": "list how MCP and other unknown tools are classified",
    "mcp": "serve the policy as MCP tools for one user, over standard input and output",
    "serve": "serve the policy and the review page to a team, over HTTP",
    "ui": "open the review page for this home",
    "room": "make a team's rooms, and manage their members and rule files",
    "token": "make, list and revoke a team's tokens",
    "records": "list, accept and reject proposed decision records",
    "repl": "open SWI-Prolog with the live knowledge base",
    "induce": "learn a Prolog program from examples, given in the files of a Popper task",
    "setup": "provide SWI-Prolog and janus",
    "install": "set up, and enable the plugin in Hermes",
    "uninstall": "remove the plugin from Hermes, and keep the data",
    "doctor": "check the whole chain, and name the fix for each fault",
}

# Or each of its actions has it.
WITHOUT_JSON = ("repl", "mcp", "rules", "graph", "workflow", "room", "token", "records")
IN_A_ROOM = (
    "check",
    "explain",
    "log",
    "approve",
    "deny",
    "grants",
    "revoke",
    "rules",
    "review",
    "graph",
    "records",
)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # slow to import

        print(f"agel {version('agel-comp')}")
        parser.exit()


def _enter(room: str) -> None:
    from agel.engine.team.team import Team, local_user

    from . import calls

    with closing(Team()) as team:
        calls.chosen_room = team.home_of(team.directory.find(local_user(is_person=True), room).slug)


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)  # whatever the locale
    parser = argparse.ArgumentParser(prog="agel", description="A guard for Hermes Agent, with proofs.")
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    parser.add_argument("--room", dest="in_room", metavar="ROOM", help="act in a team's room")
    chosen = next(
        (word for before, word in pairwise(["", *argv]) if word in COMMANDS and before != "--room"), None
    )
    subcommands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        subparser = subcommands.add_parser(
            name,
            help=purpose,
            description=purpose,
            allow_abbrev=False,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        if name == chosen:  # importing only this one keeps a cold start short
            command = import_module(f"{__name__}.{name}")
            if name not in WITHOUT_JSON:
                subparser.add_argument("--json", action="store_true", help="print JSON")
            subparser.set_defaults(run=getattr(command, "run", None))
            command.configure(subparser)
    options, extra = parser.parse_known_args(argv)
    if extra:
        hint = f"; quote the command, as in: agel {chosen} 'rm -rf build'" * (chosen in ("check", "explain"))
        if any(word.partition("=")[0] == "--room" for word in extra):
            hint = f"; the room comes first, as in: agel --room ROOM {chosen}"
        parser.error(f"unrecognized arguments: {' '.join(extra)}{hint}")
    if options.in_room is not None and chosen not in IN_A_ROOM:
        parser.error(f"--room goes with {', '.join(IN_A_ROOM)}")
    try:
        if options.in_room is not None:
            _enter(options.in_room)
        code = int(options.run(options))
        sys.stdout.flush()
        return code
    except BrokenPipeError:  # as under `| head`; without this, Python would flush again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except (AgelError, ImportError) as error:  # `agel.prolog` words the second, when SWI-Prolog cannot start
        print(f"agel: {error}", file=sys.stderr)
        return FAILED
