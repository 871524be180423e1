"""`learn_from`: a failure that someone reports, put to the learner as if it had been observed."""

import re
from typing import TYPE_CHECKING, Any

from ..errors import AgelError
from ..outcome import fields_of

if TYPE_CHECKING:
    from ..guard import Guard

_PATH_TOOLS = ("read_file", "write_file", "patch", "search_files")
_PATH = re.compile(r"""['"`‘]([~/][^'"`’\n]+)['"`’]|(?<![\w/:])(~?/[^\s'"`:,]+)|: +([\w./-]+\.\w+)\s*$""")  # noqa: RUF001


def learn_from_report(
    guard: "Guard", tool: str, error: str, context: Any, cwd: str | None, remote: bool
) -> list[int]:
    """The lessons that now cover the failure. `context` is the call's arguments, its command or its path."""
    tool, arguments = _call(tool.strip(), error, context)
    decision = guard.consider(tool, arguments, cwd, remote=remote)
    return guard.lessons.report(decision, {"error": error, "exit_code": 1})


def _call(tool: str, error: str, context: Any) -> tuple[str, dict[str, Any]]:
    fields = fields_of(context)
    arguments = fields["args"] if isinstance(fields.get("args"), dict) else fields
    text = context.strip() if isinstance(context, str) and not fields else ""
    if tool == "terminal" and (text or "command" in arguments):
        return tool, {"command": text} | arguments
    if tool not in (*_PATH_TOOLS, "terminal") or "path" in arguments:
        return tool, arguments
    named = _PATH.search(error) or _PATH.search(text)
    if not (path := named[named.lastindex or 0].rstrip(".") if named else text if " " not in text else ""):
        raise AgelError("Give the call's arguments, its command or its path as `context`.")
    return "read_file" if tool == "terminal" else tool, arguments | {"path": path}
