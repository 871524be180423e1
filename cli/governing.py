"""The actions of `agel workflow` that govern conversations."""

import argparse
import json
import os
from collections.abc import Callable
from typing import Any

from agel.engine.errors import AgelError
from agel.engine.gate_text import visible
from agel.engine.home import Home


def add_actions(add: Callable[..., argparse.ArgumentParser]) -> None:
    govern = add("govern", "have a workflow govern conversations, from their next turn", run_govern)
    govern.add_argument("name", metavar="NAME")
    govern.add_argument(
        "--folder", action="append", metavar="DIR", help="only their work in this folder (may be repeated)"
    )
    add("ungovern", "stop a workflow from governing", run_ungovern).add_argument("name", metavar="NAME")
    move = add("move", "put a governed conversation in another state", run_move)
    move.add_argument("state", metavar="STATE")
    release = add("release", "free one conversation from a workflow, until it is moved", run_move)
    release.set_defaults(state=None)
    for action in (move, release):
        action.add_argument("--conversation", metavar="ID", help="default: the latest to take a step")
        action.add_argument("--workflow", metavar="NAME", help="needed if several govern")


def run_govern(options: argparse.Namespace) -> int:
    from agel.engine.workflows.governors import Governors

    governors = Governors(Home())
    governors.govern(options.name, [_folder(name) for name in getattr(options, "folder", None) or []])
    folders = governors.in_force[options.name].folders
    where = f"work in {', '.join(folders)}" if folders else "every conversation"
    told = (
        f"{options.name} governs {where}, from the next turn. Undo with `workflow ungovern {options.name}`."
    )
    return _print(options, {"workflow": options.name, "governs": True, "folders": folders}, told)


def run_ungovern(options: argparse.Namespace) -> int:
    from agel.engine.workflows.governors import Governors

    Governors(Home()).ungovern(options.name)
    return _print(options, {"workflow": options.name, "governs": False}, f"{options.name} no longer governs.")


def run_move(options: argparse.Namespace) -> int:
    from agel.engine.workflows import governed

    row = governed.move(Home(), options.state, options.conversation, options.workflow)
    standing = f"in state {row['state']} of" if options.state else "released from"
    return _print(options, row, f"Conversation {row['conversation']} is now {standing} {row['workflow']}.")


def _folder(name: str) -> str:
    """One on a backend that cannot be seen from here need not exist."""
    from agel.engine.settings import SettingsFile

    folder = os.path.abspath(os.path.expanduser(name))
    if not (name and (os.path.isdir(folder) or SettingsFile(Home()).current().is_remote)):
        raise AgelError(f"there is no folder `{name}`")
    return folder


def _print(options: argparse.Namespace, answer: dict[str, Any], sentence: str) -> int:
    print(json.dumps(answer) if options.json else visible(sentence))
    return 0
