"""One fact of the graph, and what may be one."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import AgelError
from ..redact import secrets_in

LONGEST_VALUE = 10_000
LONGEST_NAME = 500
PROGRESS_EVERY = 1_000  # facts read

_DATATYPE = re.compile(r'@[a-zA-Z]+(?:-[a-zA-Z0-9]+)*|[a-zA-Z][\w+.-]*:[^\s<>"{}|\\^`]+')
_FAR_SECONDS = 1_100 * 365 * 24 * 60 * 60


class Fact(NamedTuple):
    """`datatype` is empty unless the object is an RDF literal: then it is an IRI, or `@` and a language."""

    subject: str
    relation: str
    object: str
    datatype: str
    source: str
    at: float


def tidy(text: str) -> str:
    """So that a name is the same name, whichever program saved it."""
    return (text if text.isascii() else unicodedata.normalize("NFC", text)).strip()


def fault_in(facts: Sequence[Fact]) -> tuple[int, str] | None:
    """The index of a fact that cannot be stored, and why."""
    for index, (subject, relation, value, datatype, _, at) in enumerate(facts):
        if not (subject and relation and value):
            return index, f"its {Fact._fields[(subject, relation, value).index('')]} is empty"
        if len(subject) > LONGEST_NAME or len(relation) > LONGEST_NAME or len(value) > LONGEST_VALUE:
            return index, f"a name may have {LONGEST_NAME} characters, and an object {LONGEST_VALUE:,}"
        if datatype and not _DATATYPE.fullmatch(datatype):
            return index, "its datatype must be an IRI, or @ and a language"
        if not -_FAR_SECONDS < at < _FAR_SECONDS:
            return index, "its time is more than 1,000 years from now"
    return _unfit_among(facts, 0, len(facts))


def _unfit_among(facts: Sequence[Fact], start: int, end: int) -> tuple[int, str] | None:
    """Searching many at once is far quicker, so only a batch with a fault is halved."""
    lines = {
        f'{fact.subject}\n{fact.relation}="{fact.object}"\n{fact.source}\n{fact.datatype}\n'
        for fact in facts[start:end]
    }
    text = "".join(lines)
    if "\0" in text or text.encode(errors="replace").decode() != text:
        fault = "it holds a character that is not text"
    elif secrets_in(text):
        fault = "it holds what looks like a secret, which is never stored; to name one, use `secret_name`"
    else:
        return None
    if end - start == 1:
        return start, fault
    middle = (start + end) // 2
    return _unfit_among(facts, start, middle) or _unfit_among(facts, middle, end)


def checked(facts: list[Fact]) -> list[Fact]:
    if fault := fault_in(facts):
        raise AgelError(
            f"{f'Fact {fault[0] + 1}' if len(facts) > 1 else 'That fact'} is refused: {fault[1]}."
        )
    return facts
