"""`agel repl`: SWI-Prolog's own toplevel, on the live knowledge base."""

import argparse

from . import calls

GUIDE = """\
  why("git reset --hard").                         the verdict and its proof
  why(read_file, _{path: ".env"}).                 the same for any tool
  consider("rm -rf src"), trace, ask(call, Why).   step through the rules
  listing(ask/2).   make.   halt."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"{GUIDE}\n\nNothing is run or stored.\nexit codes: 0 the toplevel ended, 1 fault"


def run(options: argparse.Namespace) -> int:
    with calls.open_guard(journal=False) as guard:
        from agel.engine.console import run_toplevel

        print(GUIDE, end="\n\n", flush=True)
        run_toplevel(guard)
    return 0
