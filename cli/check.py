"""`agel check`: the verdict on one call."""

import argparse
import json

from . import calls

EXIT_CODES = {"allow": 0, "warn": 0, "ask": 3, "block": 4}


def configure(parser: argparse.ArgumentParser) -> None:
    calls.add_options(parser, "a shell command, quoted as one argument")
    parser.epilog = (
        f"{calls.EXAMPLES.format('check')}\nexit codes: 0 allow or warn, 3 ask, 4 block, 1 fault, 2 bad usage"
    )


def run(options: argparse.Namespace) -> int:
    with calls.open_guard(journal=True) as guard:
        decision = calls.judge(guard, options)
    print(
        json.dumps(calls.answer(decision) | {"id": decision.id}) if options.json else calls.headline(decision)
    )
    return EXIT_CODES[decision.verdict]
