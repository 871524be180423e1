"""SPARQL, answered by RDFLib straight from the store's indexes."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any
from urllib.parse import unquote

from rdflib import Graph, Literal
from rdflib.plugins.sparql.algebra import translateQuery, traverse
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.store import Store
from rdflib.term import Node

from ..errors import AgelError
from ..store.triples import Triples
from .rdf_names import BASE, Names


class _View(Store):
    def __init__(self, triples: Triples, names: Names) -> None:
        super().__init__()
        self._triples, self._names = triples, names

    def triples(self, triple_pattern: Any, context: Any = None) -> Iterator[Any]:
        names, wanted = self._names, triple_pattern[2]
        texts = ["" if term is None else names.text(term) or None for term in triple_pattern]
        if None in texts:
            return
        columns = ("subject", "relation", "object", "datatype")
        for subject, relation, text, datatype in self._triples.matching(list(map(str, texts)), columns):
            value = names.value(text, datatype)
            if wanted is None or not datatype or value.eq(wanted):  # type: ignore[attr-defined]
                yield (names.entity(subject), names.entity(relation), value), iter(())


def answers(triples: Triples, text: str) -> tuple[list[dict[str, Any]], bool]:
    """The answers, and whether it was an ASK: a true one has one empty answer."""
    names = Names(triples)
    try:
        traverse(parsed := parseQuery(text), _refuse_fetching)
        if all(declaration.name != "PrefixDecl" or declaration.prefix for declaration in parsed[0]):
            parsed[1] = traverse(parsed[1], visitPost=lambda part: _by_short_name(part, names))
        query = translateQuery(parsed, BASE)
        result = Graph(_View(triples, names), bind_namespaces="none").query(query)
        if result.type == "ASK":
            return [{}] * bool(result.askAnswer), True
        variables = list(map(str, result.vars or ("subject", "relation", "object")))
        rows: list[Any] = list(result)
    except AgelError:
        raise
    except RecursionError:
        raise AgelError("That path is too long for SPARQL; ask with reaches/3.") from None
    except Exception as error:  # RDFLib raises bare exceptions
        raise AgelError(f"That SPARQL was refused: {error}") from None
    return [dict(zip(variables, (_plain(term, names) for term in row), strict=True)) for row in rows], False


def _refuse_fetching(part: Any) -> None:
    if getattr(part, "name", None) in ("ServiceGraphPattern", "DatasetClause"):
        raise AgelError("SERVICE and FROM are not answered: nothing is fetched.")


def _by_short_name(part: Any, names: Names) -> Node | None:
    """`:shop` is the entity that rules know as `shop`, whatever its IRI."""
    is_short = getattr(part, "name", None) == "pname" and not part.prefix
    return names.entity(unquote(part.localname or "")) if is_short else None


def _plain(term: Node | None, names: Names) -> Any:
    if isinstance(term, Literal) and isinstance(term.value, int | float | Decimal):
        return float(term.value) if isinstance(term.value, Decimal) else term.value
    return term if term is None else names.text(term) or str(term)
