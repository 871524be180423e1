"""A call, and what the guard made of it."""

from typing import Any, Literal, NamedTuple, TypedDict

Verdict = Literal["allow", "warn", "ask", "block"]
STOPPING = ("ask", "block")


class Call(NamedTuple):
    tool: str
    args: dict[str, Any]
    cwd: str
    session: str | None
    remote: bool


class Finding(NamedTuple):
    """One rule that fired, on one set of targets."""

    verdict: Verdict
    rule: str
    targets: list[str]
    sentence: str


class Step(TypedDict):
    """A node of a proof tree."""

    kind: Literal["rule", "fact", "seen", "test", "not", "failed"]
    goal: str
    source: str | None  # file:line, for clauses
    because: list["Step"]


class Explanation(TypedDict):
    effects: list[str]
    proofs: list[Step]  # one for each finding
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
