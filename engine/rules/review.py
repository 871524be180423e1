"""The review queue. Nothing in it takes effect until the operator accepts it."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agel.prolog import bridge

from ..errors import AgelError
from ..graph.fact import Fact
from ..store import Row
from ..store.rules import Proposals
from .preview import Preview, judged_again
from .restored import UNCHECKED

if TYPE_CHECKING:
    from ..guard import Guard

MOST_ANSWERS = 1_000


class Review:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._proposals = Proposals(guard.journal.store)

    def waiting(self) -> list[Row]:
        self.propose_exceptions(list(self.answers()))
        return self.listed()

    def listed(self) -> list[Row]:
        """What waits, without looking for new exceptions."""
        self._guard.refresh()
        return [
            one for one in self._proposals.waiting() if one["kind"] != "confirm" or self._unconfirmed(one)
        ]

    def answers(self) -> Iterator[list[list[Any]]]:
        """What each answered call is asked about today. Other calls may be judged between any two."""
        for row in self._guard.journal.history.answered(MOST_ANSWERS):
            with bridge.lock:
                self._guard.refresh()
                findings = judged_again(self._guard, row["facts"]).findings
            yield [
                [row["handling"], row["id"], one.rule, one.targets]
                for one in findings
                if one.verdict == "ask"
            ]

    def propose_exceptions(self, answers: list[list[list[Any]]]) -> None:
        """Calls that an exception covers by now are no longer asked about, so they propose nothing."""
        with bridge.lock:
            self._guard.refresh()
            exceptions = bridge.call("user", "induce_exceptions", list(chain.from_iterable(answers)))
        for rule, approvals, clause in exceptions:
            title = f"Stop asking under {rule} for whatever fits this, after {approvals} approvals"
            text = f"% Proposed because a person kept approving such calls.\n{clause}"
            self._proposals.add({"kind": "exception", "title": title, "text": text})

    def _unconfirmed(self, proposal: Row) -> list[int]:
        rules = self._guard.rules.imports.rules
        return [number for number in proposal["rules"] if number in rules and not rules[number]["confirmed"]]

    def find(self, number: int) -> Row:
        if not (proposal := next((one for one in self.listed() if one["id"] == number), None)):
            raise AgelError(f"No proposal {number} is waiting; `agel review` lists them.")
        return proposal

    def file_for(self, proposal: Row) -> Path:
        return self._guard.home.rules / f"{proposal['kind']}-{proposal['id']}.pl"

    def changes(self, proposal: Row, past: Preview) -> list[Row]:
        """The past verdicts that accepting it would change."""
        if proposal["kind"] == UNCHECKED:
            raise AgelError("that would run it")
        if proposal["facts"]:
            return past.changes_under(self._guard.graph.supposing(_facts_of(proposal)))
        return past.changes(self.file_for(proposal), proposal["text"])

    def accept(self, number: int) -> Row:
        proposal = self.find(number)
        if proposal["kind"] == "confirm":
            return self._settle(proposal, "accepted", confirmed=True)
        if proposal["facts"]:
            self._guard.graph.triples.add(_facts_of(proposal))
            return self._settle(proposal, "accepted")
        file = self.file_for(proposal)
        with bridge.lock:
            self._guard.rules.operator.add_file(file, proposal["text"])
        return self._settle(proposal, "accepted") | {"file": str(file)}

    def reject(self, number: int) -> Row:
        """Rules that the model added are removed. The same proposal is not made again."""
        return self._settle(self.find(number), "rejected", live=False)

    def _settle(self, proposal: Row, state: str, **changes: bool) -> Row:
        imports = self._guard.rules.imports
        with bridge.lock:
            if numbers := self._unconfirmed(proposal):
                imports.table.change(numbers, **changes)
                imports.publish()
        self._proposals.settle(proposal["id"], state)
        return proposal | {"state": state}


def _facts_of(proposal: Row) -> list[Fact]:
    return [Fact(*fields) for fields in proposal["facts"]]
