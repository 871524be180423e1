"""The operator's clauses in an export go back into a rule file, where exceptions and tables can stand."""

from hashlib import blake2s
from typing import TYPE_CHECKING

from agel.prolog import bridge

from ..errors import AgelError
from ..store.rules import Proposals
from .source import Clause, clauses_in

if TYPE_CHECKING:
    from ..guard import Guard

UNCHECKED = "unchecked"  # a kind of proposal


class RestoredFile:
    """Clauses that are not pure could do anything, so then the file waits in the review queue, unloaded."""

    def __init__(self, guard: Guard, clauses: list[Clause]) -> None:
        self._guard = guard
        files = guard.rules.operator.sources.items() if clauses else ()
        known = {clause[:2] for file, text in files for clause in clauses_in(text, file)}
        self._new = [clause for clause in clauses if clause[:2] not in known]
        rows = [["", "operator", "entry", 0, clause.term] for clause in clauses]
        self._is_pure = not (self._new and guard.rules.vet(rows))
        self._text = "".join(map(laid_out, self._new))

    def write(self) -> tuple[list[str], int]:
        """Returns the ids of the new rules, and the number of clauses that wait for review."""
        if self._new and not self._is_pure:
            title = "Restore rule files from an export. They can run any Prolog, so read them first"
            Proposals(self._guard.journal.store).add({"kind": UNCHECKED, "title": title, "text": self._text})
        if not (self._new and self._is_pure):
            return [], len(self._new)
        name = f"exported-{blake2s(self._text.encode(), digest_size=4).hexdigest()}.pl"
        self._guard.rules.operator.add_file(self._guard.home.rules / name, self._text)
        return [f"{name}:{clause.line}" for clause in clauses_in(self._text, name)], 0


def laid_out(clause: Clause) -> str:
    """As it was written, if it means the same without the brackets that it was vetted in."""
    try:
        if [found[:2] for found in clauses_in(f"{clause}\n", "")] == [clause[:2]]:
            return f"{clause}\n"
    except AgelError:
        pass
    if not (rewritten := bridge.call("guest_loading", "rewritten", clause.term)):
        raise AgelError(f"Nothing was imported: `{clause.head[:60]}` is not one Prolog clause.")
    return str(rewritten)
