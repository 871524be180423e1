"""The worker, with one more request: `vitals` counts what it holds in memory."""

import gc
import sys

import janus_swi as janus

from agel.engine import worker
from agel.engine.gate import Gate
from agel.prolog import bridge

COUNTS = """
statistics(atoms, Atoms), statistics(functors, Functors), statistics(modules, Modules),
aggregate_all(sum(_N), ( current_module(_M), current_predicate(_, _M:_Head),
                         predicate_property(_M:_Head, dynamic),
                         \\+ predicate_property(_M:_Head, imported_from(_)),
                         predicate_property(_M:_Head, number_of_clauses(_N)) ), Clauses),
get_flag(agel_graph_tabled, Tabled)
"""


def _live_blocks():
    sys._clear_internal_caches()
    gc.collect()
    return sys.getallocatedblocks()


def vitals(gate):
    guard = gate._guard
    with bridge.lock:
        counts = janus.query_once(COUNTS)
    return {name.lower(): count for name, count in counts.items() if name != "truth"} | {
        "conversations": len(guard._conversations._known),
        "python blocks": _live_blocks(),
        "lessons": len(guard.lessons.book.lessons),
        "problems": guard.problems + [guard.journal.problem] * bool(guard.journal.problem),
    }


Gate.vitals = vitals
worker.SPIN_SECONDS = 0  # nothing is timed, and spinning would take half of the run
worker.main()
