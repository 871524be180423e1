"""`agel replay`: verdicts on a file of call rows. It runs nothing and stores nothing."""

import argparse
import gzip
import json
import sys
from typing import TextIO

from agel.engine.errors import AgelError
from agel.engine.replay import replay

from . import calls


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="JSON Lines, gzipped if its name ends in .gz; - is standard input")
    parser.epilog = """rows:
  {"session": "s1", "user": "Clean up the build"}
  {"session": "s1", "tool": "terminal", "args": {"command": "rm -rf build"}, "cwd": "/home/dev/shop"}

exit codes: 0 every row was answered, 1 a bad row or another fault, 2 bad usage"""


def _open(name: str) -> TextIO:
    if name.endswith(".gz"):
        return gzip.open(name, "rt", encoding="utf-8-sig")
    return open(sys.stdin.fileno() if name == "-" else name, encoding="utf-8-sig")


def run(options: argparse.Namespace) -> int:
    try:
        with _open(options.file) as lines, calls.open_guard(journal=False) as guard:
            for decision in replay(guard, lines):
                print(
                    json.dumps(calls.answer(decision)) if options.json else calls.headline(decision),
                    flush=True,
                )
    except UnicodeDecodeError:
        raise AgelError(f"{options.file} is not UTF-8 text; save it as UTF-8") from None
    except (OSError, EOFError) as error:
        raise AgelError(f"cannot replay {options.file}: {error}") from None
    return 0
