"""The one door between Python and SWI-Prolog. Importing it starts Prolog and loads the knowledge base.

Data crosses as arguments, never as query text, so outside text stays text.
"""

import threading
from collections.abc import Callable
from typing import Any

from .compiled import load_knowledge_base
from .embedded import call as call
from .embedded import janus, this_thread

Looker = Callable[[str, list[Any]], Any]

lock = threading.RLock()  # the facts of the call being judged are global, so calls take turns
look: Looker | None = None  # prolog/look.pl calls this
graph: Any = None  # and prolog/graph_store.pl this

_graph_is_open = False
_in_force: tuple[str, object] = ("", None)


def call_looking(looker: Looker, module: str, predicate: str, *inputs: Any) -> Any:
    """As `call`, with `looker` answering the questions that the rules ask."""
    global look
    outer, look = look, looker
    try:
        return (janus.apply_once if this_thread.has_engine else call)(module, predicate, *inputs)
    finally:
        look = outer


def enforce(policy: str, landmarks: list[Any]) -> None:
    """Make this the policy that decides, and these the places that it knows."""
    global _in_force
    if policy != _in_force[0] or landmarks is not _in_force[1]:
        call("verdict", "enforce", policy, landmarks)
        _in_force = (policy, landmarks)


def consult_graph(knowledge: Any) -> None:
    """Make this the graph that rules see, as it is now. That costs nothing until one looks."""
    global graph, _graph_is_open
    graph = knowledge
    if _graph_is_open:
        _graph_is_open = False
        call("graph_store", "close_graph")


def open_graph() -> Any:
    global _graph_is_open
    _graph_is_open = True
    return graph.edition()


def toplevel() -> None:
    janus.query_once("create_prolog_flag(agel_console, true, [])")
    janus.prolog()


load_knowledge_base()
