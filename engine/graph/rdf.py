"""Facts as Turtle and JSON-LD, through RDFLib. Nothing is ever fetched."""

import json
import logging
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Any

from rdflib import BNode, Graph, URIRef
from rdflib.store import Store
from rdflib.term import Node

from ..errors import AgelError
from ..redact import redact
from ..store.triples import Triples
from .fact import PROGRESS_EVERY, Fact, fault_in
from .rdf_names import BASE, Names

logging.getLogger("rdflib").setLevel(logging.ERROR)  # it would print a traceback for each odd literal


class _Collector(Store):
    """Takes triples from a parser without indexing them."""

    context_aware = graph_aware = True

    def __init__(self, advance: Callable[[int], object]) -> None:
        super().__init__()
        self.found: list[tuple[Node, Node, Node]] = []
        self._advance = advance

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        self.found.append(triple)
        if not len(self.found) % PROGRESS_EVERY:
            self._advance(len(self.found))

    def add_graph(self, graph: Graph) -> None:
        """Named graphs are merged."""


def read(
    text: str, syntax: str, source: str, now: float, names: Names, advance: Callable[[int], object]
) -> list[Fact]:
    found = _parse(text, syntax, source, advance)
    names.adopt(str(term) for triple in found for term in triple if isinstance(term, URIRef))
    digest, blanks = sha256(text.encode()).hexdigest()[:8], dict[Node, str]()

    def name(term: Node) -> str:
        if isinstance(term, BNode):  # the same again, when the same file is imported again
            return blanks.setdefault(term, f"_:b{digest}n{len(blanks)}")
        return names.text(term) or ""

    facts = [Fact(name(s), name(r), name(o), names.datatype(o), source, now) for s, r, o in found]
    facts = [fact for fact in facts if fact.object]  # an empty string says nothing
    if fault := fault_in(facts):
        about = redact(" ".join(facts[fault[0]][:2]))[:200]
        raise AgelError(f"{source}: the fact that starts `{about}` is refused: {fault[1]}")
    return facts


def _parse(text: str, syntax: str, source: str, advance: Callable[[int], object]) -> list[Any]:
    collector = _Collector(advance)
    try:
        if syntax == "json-ld":
            _refuse_remote_contexts(json.loads(text), source)
        options: dict[str, Any] = {"context": {"@vocab": BASE}} if syntax == "json-ld" else {}
        Graph(collector, bind_namespaces="none").parse(data=text, format=syntax, publicID=BASE, **options)
    except AgelError:
        raise
    except Exception as error:  # the parsers raise anything, from AssertionError up
        line = getattr(error, "lineno", None) or getattr(error, "lines", 0) + 1
        why = getattr(error, "_why", None) or str(error).partition("\n")[0] or "it ends too soon"
        raise AgelError(f"{source}:{line}: this is not {syntax}: {redact(why)[:200]}") from None
    return collector.found


def _refuse_remote_contexts(document: Any, source: str) -> None:
    for address in _context_addresses(document, is_context=False):
        raise AgelError(f"{source}: the context {redact(address)} is not fetched; paste it into the file")


def _context_addresses(value: Any, *, is_context: bool) -> Iterator[str]:
    if isinstance(value, str) and is_context:
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _context_addresses(item, is_context=is_context)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _context_addresses(item, is_context=key in ("@context", "@import"))


def written(triples: Triples, facts: list[Fact], syntax: str) -> str:
    names, graph = Names(triples), Graph(store="SimpleMemory" if syntax == "turtle" else "Memory")
    graph.bind("", BASE)
    for subject, relation, value, datatype, *_ in facts:
        graph.add((names.entity(subject), names.entity(relation), names.value(value, datatype)))
    return graph.serialize(format=syntax).rstrip()
