"""The `agel_graph` tool, with which the model queries the knowledge graph and proposes facts."""

import json
from typing import Any

from . import hooks
from .errors import cause

DESCRIPTION = """\
Exact knowledge about this user's services, tasks, people and artifacts, with sources. Ask before you guess.
- relations(): the relations that the graph has, with an example of each
- query(goal): a Prolog goal over triple(Subject, Relation, Object) and reaches(From, Relation, To), which \
follows one relation any number of steps. Quote names: reaches(X, blocks, 'TASK-001'), triple(X, owner, Who)
- propose(facts, source): offer lasting facts. They count only once a person accepts them"""

_TEXT = {"type": "string"}
_FACT = {"subject": _TEXT, "relation": _TEXT, "object": _TEXT}
SCHEMA = {
    "name": "agel_graph",
    "description": DESCRIPTION,
    "parameters": {
        "type": "object",
        "properties": {
            "action": _TEXT | {"enum": ["relations", "query", "propose"]},
            "goal": _TEXT | {"description": "query: the goal"},
            "facts": {
                "type": "array",
                "items": {"type": "object", "properties": _FACT, "required": list(_FACT)},
                "description": "propose: the facts; give an entity's kind with the relation `type`",
            },
            "source": _TEXT | {"description": "propose: where you learned them"},
        },
        "required": ["action"],
    },
}


def register(ctx: Any) -> None:
    ctx.register_tool(name="agel_graph", toolset="agel_comp", schema=SCHEMA, handler=handle)


def handle(args: dict[str, Any], **_: Any) -> str:
    try:
        return str(hooks.for_home().worker.ask({"op": "graph", "args": args})["result"])
    except Exception as error:
        return json.dumps({"error": cause(error)})
