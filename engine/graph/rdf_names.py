"""Between RDF's terms and the graph's short names, so that one rule serves facts from any kind of file."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from urllib.parse import quote, unquote

from rdflib import RDF, RDFS, XSD, BNode, Literal, URIRef
from rdflib.term import Node

from ..store.triples import Triples
from .fact import tidy

BASE = "https://agel.invalid/"  # of the names that never had an IRI

_USUAL = {"type": str(RDF.type), "label": str(RDFS.label)}
_LAST_PART = re.compile(r"([^/#:]+)[/#]*\Z")
_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]*)\.(?:0|[0-9]*[1-9])")


class Names:
    def __init__(self, triples: Triples) -> None:
        self._triples = triples
        self._iris = triples.iris()
        self._names = {iri: name for name, iri in self._iris.items()}
        self.new: dict[str, str] = {}
        self.clashes: list[str] = []  # IRIs that stay whole, since another has their last part

    def adopt(self, found: Sequence[Sequence[Node]], prefixes: Iterable[str]) -> None:
        """Name the new IRIs. Those that the file describes choose first, and a mere link stays whole."""
        described = {str(term) for triple in found for term in triple[:2] if isinstance(term, URIRef)}
        described |= {str(triple[2]) for triple in found if triple[1] == RDF.type}
        namespaces = {_LAST_PART.sub("", iri) for iri in described}.union(prefixes)
        every = {str(term) for triple in found for term in triple if isinstance(term, URIRef)}
        new = [iri for iri in every - self._names.keys() if not iri.startswith(BASE)]
        for iri in sorted(new, key=lambda iri: (iri not in _USUAL.values(), iri not in described, iri)):
            last = _LAST_PART.search(iri) if _LAST_PART.sub("", iri) in namespaces else None
            if (name := (last and tidy(unquote(last[1]))) or iri) in self._iris:
                self.clashes.append(name := iri)
            self.new[name] = self._iris[name] = iri
            self._names[iri] = name

    def text(self, term: Node) -> str | None:
        """None for an IRI that the graph has never met."""
        if isinstance(term, Literal):
            return _number(term) or tidy(str(term))
        if isinstance(term, BNode):
            return f"_:{term}"
        if (iri := str(term)).startswith(BASE):
            return tidy(unquote(iri.removeprefix(BASE)))
        return self._names.get(iri) or next((name for name in _USUAL if _USUAL[name] == iri), None)

    def datatype(self, term: Node) -> str:
        if not isinstance(term, Literal):
            return ""
        return f"@{term.language}" if term.language else str(term.datatype or XSD.string)

    def entity(self, name: str) -> URIRef | BNode:
        if name.startswith("_:") and name[2:].isalnum():
            return BNode(name[2:])
        return URIRef(self._iris.get(name) or _USUAL.get(name) or BASE + quote(name, safe=""))

    def value(self, text: str, datatype: str) -> Node:
        if datatype.startswith("@"):
            return Literal(text, lang=datatype[1:])
        if datatype:
            return Literal(text, datatype=None if datatype == str(XSD.string) else datatype)
        literal = _guessed_literal(text)
        return (
            self.entity(text) if literal is None or text in self._iris or text in self._subjects else literal
        )

    @cached_property
    def _subjects(self) -> set[str]:
        return {subject for (subject,) in self._triples.matching((), ["subject"])}


def _guessed_literal(text: str) -> Literal | None:
    """What an object from CSV is in RDF: numbers and phrases are literals, and the rest are entities."""
    if _INTEGER.fullmatch(text) or _DECIMAL.fullmatch(text):
        return Literal(text, datatype=XSD.decimal if "." in text else XSD.integer)
    return Literal(text) if " " in text else None


def _number(literal: Literal) -> str | None:
    """`0.50` as `0.5`, which rules see as a number."""
    if isinstance(literal.value, Decimal) and Decimal(short := repr(float(literal.value))) == literal.value:
        return short
    return None
