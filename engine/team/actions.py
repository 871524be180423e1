"""What a caller describes to a room, as a call that the guard can judge."""

import json
from contextlib import suppress
from typing import Any

from agel.prolog import bridge
from agel.prolog.text import clean

from ..decision import PROSE
from ..errors import AgelError
from .room import Action

LONGEST_PROSE = 20_000


def described(action: str, content: str | dict[str, Any], tool: str | None, cwd: str | None) -> Action:
    """With a tool, the content is its JSON arguments, or else its main one: a command, code or a path."""
    if not tool:
        return _prose(action, content if isinstance(content, str) else json.dumps(content), cwd)
    known = bridge.call("tools", "main_argument", clean(tool))
    if (args := _arguments(content)) is None:
        if not known:
            return _prose(action, f"{tool} {content}", cwd)
        args = {known[1]: content}
    if known and not (isinstance(main := args.get(known[1]), str) and main.strip()):
        raise AgelError(f"For {known[0]}, `content` must be its {known[1]}, or JSON with `{known[1]}`.")
    return Action(known[0] if known else tool, args, action, cwd)


def _prose(action: str, content: str, cwd: str | None) -> Action:
    if not (action + content).strip():
        raise AgelError("Say what you mean to do, in `action` or `content`.")
    if len(content) > LONGEST_PROSE:
        raise AgelError(f"Prose may have {LONGEST_PROSE:,} characters. For a longer call, name its `tool`.")
    return Action(PROSE, {"action": action, "content": content}, "", cwd)


def _arguments(content: str | dict[str, Any]) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        found = json.loads(content) if isinstance(content, str) else content
        return found if isinstance(found, dict) else None
    return None
