"""A workflow as a diagram. The transitions of a state are numbered in their order of priority."""

from ..program_graph.notation import Diagram
from ..redact import redact
from .definition import State, Workflow


def draw(workflow: Workflow) -> Diagram:
    diagram = Diagram()
    nodes = {name: _node(diagram, state, workflow) for name, state in workflow.states.items()}
    for state in workflow.states.values():
        for rank, each in enumerate(state.transitions, 1):
            words = [
                f"({rank})" * (len(state.transitions) > 1),
                " or ".join(each.on),
                f"if {' '.join(redact(each.when.text).split())}" if each.when else "",
            ]
            label = " ".join(filter(None, words)) or "any event"
            diagram.links.append((nodes[state.name], nodes[each.to], label))
    return diagram


def _node(diagram: Diagram, state: State, workflow: Workflow) -> int:
    look = "verdict" if state.final else "rule" if state.step else "predicate"
    name = state.name + " (start)" * (state.name == workflow.initial)
    command, *more = redact(state.step.command).splitlines() if state.step else [""]
    allowed = ", ".join(each.text for each in state.allows)
    return diagram.node(state.name, look, name, command + " …" * bool(more), allowed and f"allows {allowed}")
