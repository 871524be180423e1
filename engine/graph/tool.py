"""The model's `agel_graph` tool."""

from typing import TYPE_CHECKING, Any

from ..errors import AgelError
from ..proofs import written
from ..store import Row
from .proposing import propose
from .query import Query

if TYPE_CHECKING:
    from ..guard import Guard

MOST_ANSWERS = 100
MOST_PROOFS = 3
MOST_RELATIONS = 200
LONGEST_SHOWN = 300


def run(guard: Guard, args: Row) -> Row:
    match str(args.get("action")).strip().lower():
        case "relations":
            return {"examples": examples(guard)}
        case "query":
            return _answers(Query(guard, str(args.get("goal") or ""), MOST_ANSWERS))
        case "propose":
            source = f"the model: {args['source']}" if args.get("source") else "the model"
            return {"result": propose(guard, args.get("facts"), source)}
    raise AgelError("`action` must be relations, query or propose.")


def examples(guard: Guard) -> list[str]:
    """One fact of each relation, which shows which way it points."""
    return [
        written([None, "triple", *fact], _shortened) for fact in guard.graph.triples.examples(MOST_RELATIONS)
    ]


def _answers(query: Query) -> Row:
    answers = [query.answer(tuple(map(_shortened, row))) for row in query.rows]
    result = {
        "true": bool(answers),
        "answers": answers,
        "proofs": list(map(query.proof, query.rows[:MOST_PROOFS])),
    }
    if query.has_more:
        return result | {"note": f"There are more than these {MOST_ANSWERS}; narrow the goal."}
    return result | ({"unknown_names": names} if (names := query.unknown_names()) else {})


def _shortened(value: Any) -> Any:
    return f"{value[:LONGEST_SHOWN]}…" if isinstance(value, str) and len(value) > LONGEST_SHOWN else value
