"""`agel mcp`: the policy server for one user, over standard input and output."""

import argparse

from agel.engine.home import Home

from .serving import open_authority


def configure(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "--install", action="store_true", help="give Hermes this server, and the skill for using it"
    )
    either.add_argument("--uninstall", action="store_true", help="take both away again")


def run(options: argparse.Namespace) -> int:
    if options.install or options.uninstall:
        return _set_up(options)
    with open_authority() as authority:
        import anyio

        from agel.server import stdio

        anyio.run(stdio.serve, authority)
    return 0


def _set_up(options: argparse.Namespace) -> int:
    from agel.engine.setup import team_tools

    home = Home()
    if options.uninstall:
        team_tools.uninstall(home)
        told = f"The skill, and the server that --install adds, are not in {home.root} now."
    elif team_tools.install(home):
        told = f"Installed {team_tools.skill(home)} and the MCP server `agel`. Restart Hermes to use them."
    else:
        told = f"Installed {team_tools.skill(home)}. Your own MCP server `agel` stays as it is."
    print(told)
    return 0
