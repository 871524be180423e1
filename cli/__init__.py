"""The `agel` command. Each subcommand is a module here with `configure(parser)` and `run(options)`."""

import argparse
import io
import os
import sys
from importlib import import_module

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
    "repl": "open SWI-Prolog with the live knowledge base",
    "induce": "learn a Prolog program from examples, given in the files of a Popper task",
    "setup": "provide SWI-Prolog and janus",
    "install": "set up, and enable the plugin in Hermes",
    "uninstall": "remove the plugin from Hermes, and keep the data",
    "doctor": "check the whole chain, and name the fix for each fault",
}


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # slow to import

        print(f"agel {version('agel-comp')}")
        parser.exit()


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)  # whatever the locale
    parser = argparse.ArgumentParser(prog="agel", description="A guard for Hermes Agent, with proofs.")
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    subcommands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        subparser = subcommands.add_parser(
            name,
            help=purpose,
            description=purpose,
            allow_abbrev=False,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        if argv[:1] == [name]:  # importing only this one keeps a cold start short
            command = import_module(f"{__name__}.{name}")
            if name not in ("repl", "rules", "graph", "workflow"):
                subparser.add_argument("--json", action="store_true", help="print JSON")
            subparser.set_defaults(run=getattr(command, "run", None))  # or each action has its own
            command.configure(subparser)
    options, extra = parser.parse_known_args(argv)
    if extra:
        hint = f"; quote the command, as in: agel {argv[0]} 'rm -rf build'" * (
            argv[0] in ("check", "explain")
        )
        parser.error(f"unrecognized arguments: {' '.join(extra)}{hint}")
    try:
        code = int(options.run(options))
        sys.stdout.flush()
        return code
    except BrokenPipeError:  # as under `| head`; without this, Python would flush again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except AgelError as error:
        print(f"agel: {error}", file=sys.stderr)
        return FAILED
