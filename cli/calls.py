"""What the commands that judge calls have in common."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from agel.engine.decision import Decision
from agel.engine.errors import AgelError
from agel.engine.gate_text import visible
from agel.engine.home import Home

if TYPE_CHECKING:
    from agel.engine import Guard

EXAMPLES = """examples:
  agel {0} 'git reset --hard'
  agel {0} --tool read_file --args '{{"path": ".env"}}'
"""

chosen_room: Home | None = None


def add_options(parser: argparse.ArgumentParser, command_help: str) -> None:
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument("command", nargs="?", help=command_help)
    subject.add_argument("--tool", help="the name of a Hermes tool")
    parser.add_argument(
        "--args", type=_json_object, default={}, help="the tool's arguments, as a JSON object"
    )
    parser.add_argument("--cwd", help="the working directory of the call (default: this one)")
    parser.add_argument("--remote", action="store_true", help="judge as if the disk could not be seen")


def _json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"not JSON: {error}") from None
    if not isinstance(value, dict):
        raise argparse.ArgumentTypeError('expected an object, such as {"path": ".env"}')
    return value


def home() -> Home:
    """This Hermes home, or the room that `agel --room` names."""
    return chosen_room or Home()


def action_adder(
    parser: argparse.ArgumentParser, around: Callable[..., int] | None = None
) -> Callable[..., argparse.ArgumentParser]:
    """For a command that has actions: `add("name alias", purpose, run)`. `around` is given `run` to call."""
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def add(names: str, purpose: str, run: Callable[..., Any]) -> argparse.ArgumentParser:
        short, *aliases = names.split()
        action = actions.add_parser(short, aliases=aliases, help=purpose, description=purpose)
        action.add_argument("--json", action="store_true", help="print JSON")
        action.set_defaults(action=names.split()[-1], run=partial(around, run) if around else run)
        return action

    return add


def new_guard(*, journal: bool, keep_lessons: bool = False, room: Home | None = None) -> Guard:
    from agel.engine import Guard

    room = room or chosen_room
    if room is None:
        return Guard(Home(), journal=journal, keep_lessons=keep_lessons)
    from agel.engine.team.room_guard import RoomGuard

    return RoomGuard(room, journal=journal, keep_lessons=keep_lessons)


@contextmanager
def open_guard(*, journal: bool, keep_lessons: bool = False) -> Iterator[Guard]:
    with closing(new_guard(journal=journal, keep_lessons=keep_lessons)) as guard:
        for problem in (told := guard.problems):
            print(f"agel: {visible(problem)}", file=sys.stderr)
        yield guard
        if guard.journal.problem and guard.journal.problem not in told:
            print(f"agel: {visible(guard.journal.problem)}", file=sys.stderr)


def judge(guard: Guard, options: argparse.Namespace) -> Decision:
    if options.cwd and not (options.remote or os.path.isdir(os.path.expanduser(options.cwd))):
        raise AgelError(f"there is no folder {options.cwd}; for one on another machine, add --remote")
    args = options.args if options.tool else {**options.args, "command": options.command}
    return guard.check(options.tool or "terminal", args, cwd=options.cwd, remote=options.remote)


def answer(decision: Decision) -> dict[str, Any]:
    return {"verdict": decision.verdict, "reason": decision.reason, "rules": decision.rules}


def headline(decision: Decision) -> str:
    return f"{decision.verdict}: {visible(decision.reason)}"
