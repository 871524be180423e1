"""The operator's clauses in an export go back into a rule file, where exceptions and tables can stand."""

from hashlib import blake2s
from typing import TYPE_CHECKING

from agel.prolog import bridge

from ..errors import AgelError
from .catalog import Catalog
from .source import Clause, clauses_in

if TYPE_CHECKING:
    from ..guard import Guard


class RestoredFile:
    def __init__(self, guard: "Guard", clauses: list[Clause]) -> None:
        """The clauses have been vetted one by one. Those that the operator has already are left out."""
        self._operator = guard.rules.operator
        known = {clause[:2] for _, clause in Catalog(guard).operators()} if clauses else set()
        new = [clause for clause in clauses if clause[:2] not in known]
        self._text = "".join(map(_laid_out, new))
        self._file = (
            guard.home.rules / f"exported-{blake2s(self._text.encode(), digest_size=4).hexdigest()}.pl"
        )

    def write(self) -> list[str]:
        """Returns the ids of the new rules."""
        if not self._text:
            return []
        self._operator.add_file(self._file, self._text)
        return [f"{self._file.name}:{clause.line}" for clause in clauses_in(self._text, self._file.name)]


def _laid_out(clause: Clause) -> str:
    """As it was written, if it means the same without the brackets that it was vetted in."""
    try:
        if [found[:2] for found in clauses_in(f"{clause}\n", "")] == [clause[:2]]:
            return f"{clause}\n"
    except AgelError:
        pass
    return str(bridge.call("guest_loading", "rewritten", clause.term))
