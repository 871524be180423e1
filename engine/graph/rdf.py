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
from ..redact import redact, secrets_in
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
        self.prefixes: list[str] = []
        self._advance = advance

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        self.found.append(triple)
        if not len(self.found) % PROGRESS_EVERY:
            self._advance(len(self.found))

    def bind(self, prefix: str, namespace: URIRef, override: bool = True) -> None:
        self.prefixes.append(str(namespace))

    def add_graph(self, graph: Graph) -> None:
        """Named graphs are merged."""


def read(
    text: str, syntax: str, source: str, now: float, names: Names, advance: Callable[[int], object]
) -> list[Fact]:
    collector = _parse(text, syntax, source, advance)
    found = collector.found
    names.adopt(found, collector.prefixes)
    if secrets_in("\n".join(names.new.values())):
        raise AgelError(f"{source}: an IRI holds what looks like a secret, and the store keeps none")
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


def _parse(text: str, syntax: str, source: str, advance: Callable[[int], object]) -> _Collector:
    collector = _Collector(advance)
    try:
        if syntax == "json-ld":
            _check_json_ld(json.loads(text), source)
        options: dict[str, Any] = {"context": {"@vocab": BASE}} if syntax == "json-ld" else {}
        Graph(collector, bind_namespaces="none").parse(data=text, format=syntax, publicID=BASE, **options)
    except AgelError:
        raise
    except Exception as error:  # the parsers raise anything, from AssertionError up
        line = getattr(error, "lineno", None) or getattr(error, "lines", 0) + 1
        why = getattr(error, "_why", None) or str(error).partition("\n")[0] or "it ends too soon"
        raise AgelError(f"{source}:{line}: this is not {syntax}: {redact(why)[:200]}") from None
    return collector


def _check_json_ld(document: Any, source: str) -> None:
    """RDFLib would fetch a remote context, drop a node whose id has a space, and take any JSON at all."""
    keywords = [(key, text) for key, text in _texts(document, "") if key.startswith("@")]
    for key, text in keywords:
        if key in ("@context", "@import"):
            raise AgelError(f"{source}: the context {redact(text)} is not fetched; paste it into the file")
        if key in ("@id", "@type") and " " in text:
            raise AgelError(f"{source}: an {key} cannot hold a space; write `{redact(text)[:100]}` with %20")
    if not (keywords or "@context" in document):
        raise AgelError(f"{source}: this is JSON without an @id or a @context; save plain rows as CSV")


def _texts(value: Any, key: str) -> Iterator[tuple[str, str]]:
    """Each string, with the key that it is under."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, key)
    elif isinstance(value, dict):
        for inner, item in value.items():
            yield from _texts(item, inner)


def written(triples: Triples, facts: list[Fact], syntax: str) -> str:
    names, graph = Names(triples), Graph(store="SimpleMemory" if syntax == "turtle" else "Memory")
    graph.bind("", BASE)
    for subject, relation, value, datatype, *_ in facts:
        graph.add((names.entity(subject), names.entity(relation), names.value(value, datatype)))
    return graph.serialize(format=syntax).rstrip()
