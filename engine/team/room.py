"""A room: one guard whose every verdict is evidence, and whose holds a team answers."""

import posixpath
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from .. import proof_text
from ..decision import Decision, Petition
from ..errors import AgelError
from ..home import DEFAULT_ROOM, Home
from ..rules.citations import cited
from ..store import Row, StoreError
from ..store.directory import Caller, Listing
from ..store.history import EVIDENCE_SECONDS
from .records import Records
from .room_guard import Homes, RoomGuard

PRUNING_SECONDS = 0.5
UNSEEN_FOLDER = "/workspace"  # where a call from another machine runs, unless it says
VERDICTS = {"allow": "allow", "warn": "caution", "ask": "require_approval", "block": "block"}

_OUTDATED = (
    "SELECT (SELECT id FROM decisions WHERE at < ? AND caller IS NOT NULL ORDER BY at LIMIT 1), "
    "(SELECT id FROM inquiries WHERE at < ? ORDER BY at LIMIT 1)"
)


class Action(NamedTuple):
    tool: str
    args: dict[str, Any]
    intent: str = ""  # in the caller's words, for whoever reviews it
    cwd: str | None = None
    hints: dict[str, Any] | None = None
    traits: tuple[str, ...] = ()
    is_here: bool | None = None  # whether it acts on this disk; by default, as its caller does
    homes: Homes | None = None  # on the agent's own machine
    described: Action | None = None  # in prose, for a tool that the guard may know nothing of
    stated: Action | None = None  # the caller's own account, in prose

    def acts_here(self, caller: Caller) -> bool:
        return caller.is_local if self.is_here is None else self.is_here

    def folder(self, caller: Caller) -> str:
        """The server's own folder says nothing of another machine's."""
        cwd = self.cwd or "."
        if self.acts_here(caller) or cwd.startswith(("/", "~")):
            return cwd
        return posixpath.normpath(posixpath.join(UNSEEN_FOLDER, cwd))


class Room:
    def __init__(self, listing: Listing, home: Home) -> None:
        self.listing = listing
        self.guard = RoomGuard(home)
        self.journal = self.guard.journal
        self.records = Records(self.journal.store)
        self._prune_at = time.monotonic() + PRUNING_SECONDS

    @contextmanager
    def in_session(self) -> Iterator[None]:
        """Under the latest rules, as one transaction. Nothing done inside may be told before it ends."""
        with self.journal.store.writing():
            self.catch_up()
            yield
        if time.monotonic() > self._prune_at:
            self._prune_at = time.monotonic() + PRUNING_SECONDS
            with suppress(StoreError):
                self._prune()

    def _prune(self) -> None:
        """Looking first is far quicker, and verdicts wait for this."""
        if any(self.journal.store.tuples(_OUTDATED, [time.time() - EVIDENCE_SECONDS] * 2)[0]):
            self.journal.history.prune()

    def catch_up(self) -> None:
        """Take up rules that another server or command has changed."""
        if self.guard.home.room:
            self.journal.room_rules.catch_up()

    def consider(self, caller: Caller, action: Action) -> Decision:
        """Nothing is journalled or held."""
        return self.guard.consider(
            action.tool,
            action.args,
            action.folder(caller),
            remote=not action.acts_here(caller),
            petition=Petition(caller.name, action.intent, action.traits),
        )

    def rule_on(
        self, caller: Caller, action: Action, *, holds: bool = True, spends: bool = True
    ) -> tuple[Decision, Row]:
        """Judge an action. Without `holds`, one that needs approval is only reported.

        Without `spends` it cannot run yet anyway, so an approval is kept for the attempt that can.
        """
        decision = self._judge(caller, action)
        if decision.id is None:
            raise StoreError(f"No verdict is given, as its evidence cannot be kept. {self.journal.problem}")
        ruling = self._ruling(decision)
        if decision.verdict != "ask":
            return decision, ruling
        if not holds:
            self.journal.history.mark(decision.id, "monitored")
        elif not spends and (hold := self.journal.approvals.unused_approval(decision.key)):
            path = f"Approved by {hold['answered_by'] or 'a person'}, and not yet used."
            ruling["approval"] = {"hold": hold["id"], "state": "approved", "path": path}
        else:
            ruling |= self._meet_hold(decision, decision.id)
        return decision, ruling

    def _strictest_reading(self, caller: Caller, action: Action) -> Action:
        """The call itself, unless the rules are stricter with one of its readings as prose."""
        exact = self.consider(caller, action)
        in_prose = [
            action.stated and action.stated._replace(intent=exact.heading),
            action.described if exact.noted("not_understood") else None,
        ]
        readings = [(exact, action), *((self.consider(caller, one), one) for one in in_prose if one)]
        return max(readings, key=lambda reading: list(VERDICTS).index(reading[0].verdict))[1]

    def _judge(self, caller: Caller, action: Action) -> Decision:
        if action.stated or action.described:
            action = self._strictest_reading(caller, action)
        with self.guard.visiting(action.homes):
            return self.guard.check(
                action.tool,
                action.args,
                cwd=action.folder(caller),
                remote=not action.acts_here(caller),
                hints=action.hints,
                petition=Petition(caller.name, action.intent, action.traits),
            )

    def _ruling(self, decision: Decision) -> Row:
        explanation = decision.explanation
        return {
            "verdict": VERDICTS[decision.verdict],
            "reason": decision.reason,
            "rules": cited(decision, explanation, self.guard.home) if explanation else [],
            "proof": proof_text.steps(explanation["proofs"])
            if explanation
            else "No rule fires on its effects.",
            "approval": None,
            "room": self.listing.slug,
            "evidence_id": decision.id,
        }

    def _meet_hold(self, decision: Decision, number: int) -> Row:
        hold = self.journal.approvals.attempt(number, decision.key, decision.record())
        approval = {"hold": hold["id"], "state": hold["state"], "path": self._path(hold)}
        verdicts = {"waiting": "require_approval", "approved": "allow", "denied": "block"}
        return {"verdict": verdicts[hold["state"]], "approval": approval}

    def _path(self, hold: Row) -> str:
        person = hold.get("answered_by") or "a person"
        if hold["state"] == "approved":
            return f"Approved by {person}, for this once."
        if hold["state"] == "denied":
            return f"Refused by {person}. Do not try to get the same effect another way."
        is_own_home = self.listing.slug == DEFAULT_ROOM and not self.guard.home.room
        command = f"agel {'' if is_own_home else f'--room {self.listing.slug} '}approve {hold['id']}"
        return f"A person approves hold {hold['id']} on the review page, or with `{command}`. Then ask again."

    def answer_hold(self, caller: Caller, number: int, *, approved: bool, always: bool = False) -> Row:
        (self.require_owner if always else self.require_person)(caller)
        if approved:
            return self.journal.approvals.approve(number, always=always, by=caller.name)
        return self.journal.approvals.deny(number, by=caller.name)

    def settle_record(self, caller: Caller, number: int, *, accepted: bool) -> Row:
        self.require_owner(caller)
        return self.records.settle(number, caller.name, accepted=accepted)

    def require_person(self, caller: Caller) -> None:
        if not caller.is_person:
            raise AgelError("Only a person can do that, never an agent.")

    def require_owner(self, caller: Caller) -> None:
        self.require_person(caller)
        if not self.is_owner(caller):
            raise AgelError(f"Only the owner of {self.listing.slug} can do that.")

    def is_owner(self, caller: Caller) -> bool:
        return caller.is_person and (caller.is_local or caller.name == self.listing.owner)
