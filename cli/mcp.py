"""`agel mcp`: the policy server for one user, over standard input and output."""

import argparse

from .serving import open_authority


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "To give it to Hermes: hermes mcp add agel --command agel --args mcp"


def run(options: argparse.Namespace) -> int:
    with open_authority() as authority:
        import anyio

        from agel.server import stdio

        anyio.run(stdio.serve, authority)
    return 0
