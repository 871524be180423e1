"""A call, and what the guard made of it."""

import marshal
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, NotRequired, TypedDict, cast

from agel.prolog.text import clean

if TYPE_CHECKING:
    from .privacy import Scrubber

Verdict = Literal["allow", "warn", "ask", "block"]
STOPPING = ("ask", "block")
PROSE = "(prose)"  # the tool of an action that is given in words, which prolog/prose.pl reads
WRITTEN = ("content", "file_content", "new_string", "newText", "patch")  # arguments that go into a file
CONTENTS = (*WRITTEN, "old_string", "oldText")


@dataclass(slots=True)
class Call:
    tool: str
    args: dict[str, Any]
    cwd: str
    session: str | None
    remote: bool


class Petition(NamedTuple):
    """Who puts a call to a room. Its verdict is evidence, so it is stored at once, whatever it is."""

    caller: str
    intent: str
    traits: tuple[str, ...]


class Finding(NamedTuple):
    """One rule that fired, on one set of targets."""

    verdict: Verdict
    rule: str
    targets: list[str]
    sentence: str


class Facts(NamedTuple):
    """All that a verdict rests on, beside the rules."""

    question: list[Any]  # the tool, its flattened arguments, the working directory and the call's traits
    landmarks: list[Any]
    looks: list[Any]


class Step(TypedDict):
    """A node of a proof tree."""

    kind: Literal["rule", "fact", "seen", "test", "not", "failed"]
    goal: str
    source: str | None  # file:line, for clauses
    because: list[Step]


class Explanation(TypedDict):
    effects: list[str]
    proofs: list[Step]  # one for each rule that fired, up to three
    lessons: NotRequired[list[dict[str, Any]]]  # how each lesson that fired was derived
    nearest: Step | None  # for an allowed call: the rule that came closest to firing


class Record(TypedDict):
    """A decision as it may be stored or shown: plain JSON, with secrets redacted."""

    at: float
    call_id: str
    session: str | None
    tool: str
    summary: str
    cwd: str
    verdict: Verdict
    reason: str
    rules: list[str]
    facts: list[Any]  # enough for `Guard.explain_facts` to prove the verdict again


Note = Sequence[str]  # when it applies, its kind, and a value; see prolog/memory.pl

_NOTHING_AGAINST = "No rule applies."
_MOST_TOLD = 3  # findings of one rule that a reason spells out
_LONGEST_SUMMARY = 2_000
_LONGEST_HEADING = 120


class Decision:
    """The verdict on a call. Everything that only a stop or the journal needs is worked out on demand."""

    id: int | None = None
    verdict: Verdict = "allow"
    granted = False
    scope: list[Any] | None = None  # of an approval; see engine/particulars.py
    exported: dict[str, str] | None = None  # what the call leaves in its shell, and where
    left_in: str | None = None
    explanation: Explanation | None = None  # if it was stored with one

    def __init__(
        self,
        call: Call,
        call_id: str,
        facts: Sequence[Any],
        findings: list[Finding],
        notes: list[Note],
        at: float,
    ) -> None:
        self.call = call
        self.call_id = call_id
        self._facts = facts
        self.findings = findings  # strictest first
        self.notes = notes
        self.at = at
        if findings:
            self.verdict = findings[0].verdict

    def grant(self) -> None:
        self.verdict, self.granted = "allow", True

    def __repr__(self) -> str:
        return f"<Decision {self.verdict}: {self.reason}>"

    @property
    def facts(self) -> Facts:
        return Facts(*self._facts)

    @property
    def traits(self) -> list[str]:
        return cast("list[str]", self._facts[0][3])

    @property
    def rules(self) -> list[str]:
        return list(dict.fromkeys(finding.rule for finding in self.findings))

    @cached_property
    def reason(self) -> str:
        if not self.findings:
            return _NOTHING_AGAINST
        by_rule: dict[str, list[str]] = {}
        for finding in self.findings:
            if finding.verdict == self.findings[0].verdict:
                by_rule.setdefault(finding.rule, []).append(finding.sentence)
        risks = "; it ".join(self._told(rule, sentences) for rule, sentences in by_rule.items())
        return f"This call {risks}{', and a standing grant allows it' * self.granted}."

    def _told(self, rule: str, sentences: list[str]) -> str:
        told = [
            _cut(" ".join(self.scrubber.text(sentence).split()), 400) for sentence in sentences[:_MOST_TOLD]
        ]
        more = len(sentences) - len(told)
        return f"{', and '.join(told)}{f', and {more} more like it' if more else ''} (rule {rule})"

    @property
    def key(self) -> str:
        """What an approval covers: these rules on these targets, within its scope or else for this call."""
        asked = sorted(
            [finding.rule, *finding.targets] for finding in self.findings if finding.verdict != "warn"
        )
        covered = [asked, self.call.remote, self.facts.question if self.scope is None else self.scope]
        return "agel:" + sha256(repr(covered).encode()).hexdigest()[:24]

    @property
    def searches(self) -> bool:
        return "searches" in map(itemgetter(1), self.notes)

    def noted(self, kind: str) -> list[str]:
        return [value for _, noted_kind, value in self.notes if noted_kind == kind]

    @cached_property
    def scrubber(self) -> Scrubber:
        from .privacy import Scrubber, secret_arguments, strings_in, unspoken

        question, _, looks = self._facts
        targets = {target for finding in self.findings for target in finding.targets if target[:1] == "/"}
        return Scrubber(
            strings_in([question, looks])
            | {f"{name}={text}" for name, text in question[1] if len(text) < 200},
            self.noted("private")
            + secret_arguments(question[1], question[0])
            + unspoken(self.noted("sourced"), question, looks),
            [] if self.call.remote else [path for path in targets if os.path.lexists(path)],
        )

    def hide_secrets(self, text: str) -> str:
        return self.scrubber.text(clean(text)) if text else text

    def packed(self) -> Packed:
        question, landmarks, looks = self._facts
        findings = [*map(tuple, self.findings)] if self.findings else []
        parts = self.call.session, self.call_id, question, looks, findings, self.notes, self.at, self.granted
        return Packed(marshal.dumps(parts, 2), landmarks)

    def record(self) -> Record:
        return self._record

    @property
    def heading(self) -> str:
        """Enough to know the call by."""
        tool = self.facts.question[0]
        return _cut(f"{tool} {self._summary}".removeprefix("terminal ").strip(), _LONGEST_HEADING)

    @cached_property
    def _summary(self) -> str:
        shown = [
            value if name in ("command", "code", "path") else f"{name}={value}"
            for name, value in self.facts.question[1]
            if name.rpartition(".")[2] not in CONTENTS or self.call.tool == PROSE
        ]
        return _cut(self.scrubber.text(" ".join(shown)), _LONGEST_SUMMARY)

    @cached_property
    def _record(self) -> Record:
        tool, _, cwd, _ = self.facts.question
        return Record(
            at=self.at,
            call_id=self.call_id,
            session=clean(self.call.session),
            tool=tool,
            summary=self._summary,
            cwd=self.scrubber.text(cwd),
            verdict=self.verdict,
            reason=self.reason,
            rules=self.rules,
            facts=self.scrubber.facts(self.facts),
        )


class Packed:
    """A decision that waits to be journalled. As bytes, a long queue costs the garbage collector nothing."""

    __slots__ = ("_bytes", "_landmarks")
    key = None

    def __init__(self, packed: bytes, landmarks: Any) -> None:
        self._bytes = packed
        self._landmarks = landmarks

    def record(self) -> Record:
        session, call_id, question, looks, findings, notes, at, granted = marshal.loads(self._bytes)
        call = Call(question[0], {}, question[2], session, "remote" in question[3])
        facts = [question, self._landmarks, looks]
        decision = Decision(call, call_id, facts, [Finding(*finding) for finding in findings], notes, at)
        if granted:
            decision.grant()
        return decision.record()


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"
