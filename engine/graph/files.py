"""Importing a file of facts. All of it is read and checked before any is stored."""

import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from .. import decoding
from ..errors import AgelError
from ..files import trying_to
from ..store.triples import Triples
from .fact import Fact
from .spreadsheet import Sheet

LARGEST_FILE = 200_000_000
FORMATS = {".csv": "csv", ".tsv": "csv", ".txt": "csv", ".ttl": "turtle", ".nt": "turtle"}
FORMATS |= {".jsonld": "json-ld", ".json": "json-ld"}


@dataclass
class Reading:
    facts: list[Fact]
    iris: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    is_typed_by_hand: bool = False  # it is neither RDF nor an export


def format_of(file: Path) -> str:
    if file.suffix.lower() not in FORMATS:
        raise AgelError(f"{file} does not end in .csv, .ttl or .jsonld; say which it is with --format")
    return FORMATS[file.suffix.lower()]


def content_of(file: Path | None, largest: int = LARGEST_FILE) -> bytes:
    """Of standard input, without a file."""
    with trying_to(f"read {file}"), file.open("rb") if file else sys.stdin.buffer as stream:
        is_too_large = os.fstat(stream.fileno()).st_size > largest
        if is_too_large or len(content := stream.read(largest + 1)) > largest:
            raise AgelError(f"{file or 'the input'} has more than {largest:,} bytes; split it")
    return content


def decoded(content: bytes, source: str, encoding: str | None = None) -> str:
    try:
        return content.decode(encoding) if encoding else decoding.decoded(content)
    except UnicodeError:
        raise AgelError(f"{source} is not {encoding or 'UTF-8'} text; save it as UTF-8") from None
    except LookupError:
        raise AgelError(f"there is no encoding {encoding}") from None


def read(text: str, syntax: str, source: str, triples: Triples, advance: Callable[[int], object]) -> Reading:
    if syntax == "csv":
        sheet = Sheet(text, source, time.time())
        notes = [f"The column `{name}` is not used." for name in sheet.unused_columns]
        return Reading(sheet.facts(advance), {}, notes, is_typed_by_hand="datatype" not in sheet.header)

    from . import rdf, rdf_names  # RDFLib is slow to import

    names = rdf_names.Names(triples)
    facts = rdf.read(text, syntax, source, time.time(), names, advance)
    notes = [f"{iri} is named in full, since another IRI ends the same way." for iri in names.clashes]
    return Reading(facts, names.new, notes)
