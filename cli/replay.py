"""`agel replay`: verdicts on a file of call rows, or on Hermes's history. It runs nothing."""

import argparse
import gzip
import json
import sys
import zlib
from io import BufferedReader

from agel.engine.decoding import NOT_TEXT, lines_of
from agel.engine.errors import AgelError
from agel.engine.replay import replay

from . import calls


def configure(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "file", nargs="?", help="JSON Lines, gzipped if its name ends in .gz; - is standard input"
    )
    source.add_argument("--history", action="store_true", help="replay your own conversations with Hermes")
    parser.add_argument("--keep", action="store_true", help="keep the lessons; without it, nothing is stored")
    parser.epilog = """rows:
  {"session": "s1", "user": "Clean up the build"}
  {"session": "s1", "tool": "terminal", "args": {"command": "rm -rf build"}, "cwd": "/home/dev/shop"}

exit codes: 0 every row was answered, 1 a bad row or another fault, 2 bad usage"""


def _open(name: str) -> BufferedReader:
    if name.endswith(".gz"):
        return BufferedReader(gzip.open(name))
    return open(sys.stdin.fileno() if name == "-" else name, "rb")


def run(options: argparse.Namespace) -> int:
    if options.history:
        from .replay_history import report

        report(keep=options.keep, as_json=options.json)
        return 0
    try:
        with (
            _open(options.file) as stream,
            calls.open_guard(journal=False, keep_lessons=options.keep) as guard,
        ):
            for decision in replay(guard, lines_of(stream)):
                print(
                    json.dumps(calls.answer(decision)) if options.json else calls.headline(decision),
                    flush=True,
                )
    except UnicodeError:
        raise AgelError(f"{options.file}: {NOT_TEXT}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise AgelError(f"cannot replay {options.file}: {error}") from None
    return 0
