"""What a caller describes to a room, as a call that the guard can judge."""

import json
from contextlib import suppress
from functools import partial
from typing import Any

from agel.prolog import bridge
from agel.prolog.text import clean

from ..arguments import flatten
from ..decision import PROSE
from ..errors import AgelError
from ..privacy import secret_arguments
from ..redact import REDACTED
from .room import Action

LONGEST_PROSE = 20_000


def described(action: str, content: str | dict[str, Any], tool: str | None, cwd: str | None) -> Action:
    """With a tool, the content is its JSON arguments, or else its main one: a command, code or a path."""
    text = content if isinstance(content, str) else json.dumps(content)
    if not (tool := clean(tool or "").strip()) or tool == PROSE:
        return _prose(action, text, cwd)
    given = _parsed(content)
    speaks_of_loss = bridge.call("prose", "speaks_of_loss", clean(action))
    stated = _prose(action, "", cwd)._replace(traits=("account",)) if speaks_of_loss else None
    if known := bridge.call("tools", "main_argument", tool):
        tool, main = known
        args = given if isinstance(given, dict) else {main: given}
        if not (isinstance(args.get(main), str) and args[main].strip()):
            raise AgelError(f"For {tool}, `content` must be its {main}, or a JSON object with `{main}`.")
        return Action(tool, args, action, cwd, stated=stated)
    if not isinstance(given, dict):
        return _prose(action, f"{tool} {text}", cwd)
    in_words = _prose(action, f"{tool} {_without_secrets(tool, given)}"[:LONGEST_PROSE], cwd)
    return Action(tool, given, action, cwd, described=in_words, stated=stated)


def _without_secrets(tool: str, args: dict[str, Any]) -> str:
    """In prose, nothing would mark them."""
    as_json = partial(json.dumps, ensure_ascii=False)
    text = as_json(args)
    for secret in secret_arguments(flatten(args), tool):
        text = text.replace(as_json(secret), as_json(REDACTED))
    return text


def _prose(action: str, content: str, cwd: str | None) -> Action:
    if not (action + content).strip():
        raise AgelError("Say what you mean to do, in `action` or `content`.")
    if len(content) > LONGEST_PROSE:
        raise AgelError(f"Prose may have {LONGEST_PROSE:,} characters. For a longer call, name its `tool`.")
    return Action(PROSE, {"action": action, "content": content}, "", cwd)


def _parsed(content: str | dict[str, Any]) -> Any:
    """Text that is JSON stands for its value: as a command, `["rm", "-r", "/"]` would name no program."""
    if not isinstance(content, str):
        return content
    content = content.removeprefix("\ufeff")
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(content), dict | list | str):
            return value
    return content
