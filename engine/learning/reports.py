"""`learn_from`: a failure that someone reports, put to the learner as if it had been observed."""

import os
import re
from typing import TYPE_CHECKING, Any

from ..errors import AgelError
from ..outcome import fields_of

if TYPE_CHECKING:
    from ..guard import Guard

_PATH_TOOLS = ("read_file", "write_file", "patch", "search_files")
_PATHS = [
    re.compile(pattern)
    for pattern in (
        r"""['"`\u2018]([~/][^'"`\u2019\n]+)['"`\u2019]""",
        r"(?:^|: +)(~?/[^:\n]*\.\w+)(?::|\.?\s*$)",  # one that stands by itself may have spaces in it
        r"""(?<![\w/:])(~?/[^\s'"`:,()]*[\w/])""",
        r": +([\w./-]+\.\w+)\s*$",
    )
]
_URL = re.compile(r"""https?://[^\s'"<>()]*[\w/]""")


def learn_from_report(
    guard: Guard, tool: str, error: str, context: Any, cwd: str | None, remote: bool
) -> list[int]:
    """The lessons that now cover the failure. `context` is the call's arguments, its command or its path."""
    tool, arguments = _call(tool.strip(), error, context)
    decision = guard.consider(tool, arguments, cwd, remote=remote)
    return guard.lessons.report(decision, {"error": error, "exit_code": 1})


def _call(tool: str, error: str, context: Any) -> tuple[str, dict[str, Any]]:
    fields = fields_of(context)
    arguments = fields["args"] if isinstance(fields.get("args"), dict) else fields
    text = context.strip() if isinstance(context, str) and not fields else ""
    path = _path_in(error)
    is_prose = path is not None and os.path.basename(path) not in text
    if tool == "terminal" and ("command" in arguments or (text and not is_prose)):
        return tool, {"command": text} | arguments
    if tool in (*_PATH_TOOLS, "terminal") and "path" not in arguments:
        arguments = arguments | {"path": path or _path_in(text) or (text if " " not in text else "")}
    elif not arguments and (url := _URL.search(f"{text} {error}")):
        arguments = {"url": url[0]}
    if not any(arguments.values()):
        raise AgelError("Give the call's arguments, its command or its path as `context`.")
    return "read_file" if tool == "terminal" else tool, arguments


def _path_in(text: str) -> str | None:
    return next((found[1] for pattern in _PATHS if (found := pattern.search(text))), None)
