"""The `agel_comp` tool, with which the model may ask about the rules and tighten them."""

import json
from typing import Any

from . import hooks, host
from .errors import Declined, cause

DESCRIPTION = """\
Ask the AGEL-Comp guard about its rules, or add to them. You can tighten the guard, never loosen it.
- prove(head): would the guard stop this? e.g. block_exec(rm -rf data), block_read(.env), block_write(/etc/a)
- explain(id): the proof of a decision (a number), or where a rule came from
- list_rules(): one page of rules; pass the id that it names as next to go on
- query_rule(id): one rule and its counts
- learn_from(tool, error, context): learn from a failure that the guard did not see
- import(rules): add rules, e.g. [{"head": "block_exec(X)", "body": "matches_pattern(X, \\"sudo rm\\")"}]
- export(), status(), bootstrap()
- reset(rule_id): remove one learned or imported rule, or with no id all learned ones; a person decides"""

ACTIONS = [
    "bootstrap",
    "prove",
    "learn_from",
    "list_rules",
    "query_rule",
    "explain",
    "status",
    "export",
    "import",
    "reset",
]
ARGUMENTS = {
    "head": "prove: a head such as block_exec(COMMAND), or a Prolog goal",
    "tool": "learn_from: the tool that failed",
    "error": "learn_from: its error message",
    "context": "learn_from: the failed command or path, or the call's arguments as JSON",
    "id": "query_rule, explain: a rule's id; explain: or a decision's number",
    "rules": 'import: a JSON array of {"head", "body"}',
    "rule_id": "reset: the rule to remove",
}
SCHEMA = {
    "name": "agel_comp",
    "description": DESCRIPTION,
    "parameters": {
        "type": "object",
        "properties": {"action": {"type": "string", "enum": ACTIONS}}
        | {name: {"type": "string", "description": text} for name, text in ARGUMENTS.items()},
        "required": ["action"],
    },
}


def register(ctx: Any) -> None:
    ctx.register_tool(name="agel_comp", toolset="agel_comp", schema=SCHEMA, handler=handle)


def handle(args: dict[str, Any], task_id: str | None = None, **_: Any) -> str:
    try:
        guard = hooks.for_home()
        if guard.pause.seconds_left() and "reset" in str(args.get("action")).lower():
            raise Declined("A reset needs a person's yes, and while the guard is paused nobody is asked.")
        cwd = host.working_directory("terminal", task_id or "")
        return str(
            guard.worker.ask({"op": "rules", "args": args, "cwd": cwd, "remote": host.is_remote()})["result"]
        )
    except Exception as error:
        return json.dumps({"error": cause(error)})
