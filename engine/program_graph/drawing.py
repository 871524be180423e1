"""Clauses and proofs as diagrams. Arrows lead from conditions to what they prove."""

from collections import defaultdict
from collections.abc import Hashable

from ..decision import Explanation, Step
from ..redact import redact
from .model import Condition, Edge, Predicate
from .notation import Diagram

MOST_ARROWS = 150
MOST_ALIKE = 5  # more rules of one shape than this share a box
_PREDICATE_LOOKS = {"effect": "effect", "parsed": "effect", "undefined": "fault"}
_PLUMBING = ("library", "state")
_STEP_LOOKS = {"rule": "rule", "seen": "effect", "failed": "fault"}


def of_clauses(
    edges: list[Edge], subject: list[Predicate], *, whole: bool = False, upwards: bool = False
) -> Diagram:
    """Unless `whole`, the first clauses only, without library predicates and with like clauses merged.

    `upwards` also leaves out the conditions that the subject has no bearing on.
    """
    drawing = _Drawing(edges, subject, whole, upwards)
    groups = [[edge] for edge in edges] if whole else drawing.groups(edges)
    for number, group in enumerate(groups):
        if not whole and len(drawing.diagram.arrows) >= MOST_ARROWS:
            left_out = sum(map(len, groups[number:]))
            drawing.diagram.node("note", "note", f"and {left_out:,} more clauses", "(--all draws them)")
            break
        drawing.add(group)
    return drawing.diagram


class _Drawing:
    def __init__(self, edges: list[Edge], subject: list[Predicate], whole: bool, upwards: bool) -> None:
        self.diagram = Diagram()
        self._whole = whole
        self._called = {condition.predicate for edge in edges for condition in edge.conditions}
        self._shown = self._called if whole else {one for one in self._called if one.kind not in _PLUMBING}
        if upwards and not whole:
            self._shown &= {head for edge in edges for head in edge.conclusions}
        self._shown |= set(subject)
        self._verdicts = {edge.head for edge in edges if edge.reason} - self._called
        self._namesakes = defaultdict(set)
        for predicate in self._called | {edge.head for edge in edges if not edge.reason}:
            self._namesakes[predicate.indicator].add(predicate)
        self._rules: dict[str, list[int]] = defaultdict(list)
        self._exceptions: dict[str, list[int]] = defaultdict(list)
        for predicate in subject:
            self._predicate(predicate)

    def groups(self, edges: list[Edge]) -> list[list[Edge]]:
        """A built-in rule is one box, and so are many other clauses that differ only in their constants."""
        alike: dict[Hashable, list[Edge]] = defaultdict(list)
        for edge in edges:
            is_named = edge.origin == "built-in"
            shape = frozenset(self._conditions(edge)), edge.conclusions, edge.is_exception and edge.reason
            alike[(edge.reason, edge.head) if is_named else (edge.origin, shape)].append(edge)
        groups = []
        for group in alike.values():
            is_merged = group[0].origin == "built-in" or len(group) > MOST_ALIKE
            groups += [group] if is_merged else [[edge] for edge in group]
        return groups

    def add(self, group: list[Edge]) -> None:
        first = group[0]
        if first.origin == "built-in" and not first.reason and not self._whole:
            end = self._predicate(first.head)  # a built-in helper needs no box for each clause
        else:
            end = self.diagram.node(first, "rule", *_label(group))
            self._conclude(end, group)
        for predicate, negated in dict.fromkeys(one for edge in group for one in self._conditions(edge)):
            self.diagram.arrow(self._predicate(predicate), end, "not" * negated)

    def _conclude(self, box: int, group: list[Edge]) -> None:
        first = group[0]
        if first.is_exception:
            self._exceptions[first.reason].append(box)
            for rule in self._rules[first.reason]:
                self.diagram.arrow(box, rule, "unless")
            return
        for name in dict.fromkeys(edge.reported_as for edge in group if edge.is_rule):
            self._rules[name].append(box)
            for exception in self._exceptions[name]:
                self.diagram.arrow(exception, box, "unless")
        for head in first.conclusions:
            self.diagram.arrow(box, self._predicate(head))

    def _conditions(self, edge: Edge) -> list[Condition]:
        return [one for one in edge.conditions if one.predicate in self._shown]

    def _predicate(self, predicate: Predicate) -> int:
        if predicate in self._verdicts:  # every origin's `ask` is the same verdict
            return self.diagram.node(predicate.indicator, "verdict", predicate.indicator)
        name = str(predicate) if len(self._namesakes[predicate.indicator]) > 1 else predicate.indicator
        return self.diagram.node(predicate, _PREDICATE_LOOKS.get(predicate.kind, "predicate"), name)


def _label(group: list[Edge]) -> list[str]:
    first, ids = group[0], list(dict.fromkeys(edge.id for edge in group))
    if len(ids) > 1:
        return [f"{first.origin} ({len(ids):,} clauses)", f"{ids[0]}, {ids[1]}, …"]
    if first.origin in ("built-in", "learned"):
        return [first.id]
    is_named = first.head.indicator.endswith("/2")
    return [first.id, "except " * first.is_exception + first.reason * is_named, redact(first.pattern)]


def of_proof(verdict: str, explanation: Explanation) -> Diagram:
    """For a call that no rule stops, the nearest rule that did not fire."""
    diagram = Diagram()
    root = diagram.node("verdict", "verdict", verdict)
    for proof in explanation["proofs"]:
        diagram.arrow(_step(diagram, proof), root)
    if nearest := explanation["nearest"]:
        diagram.arrow(_step(diagram, nearest), root, "not")
    return diagram


def _step(diagram: Diagram, step: Step) -> int:
    goal = "fails: " * (step["kind"] == "failed") + step["goal"]
    node = diagram.node(id(step), _STEP_LOOKS.get(step["kind"], "predicate"), goal, step["source"] or "")
    for child in step["because"]:
        diagram.arrow(_step(diagram, child), node, "not" * (child["kind"] == "not"))
    return node
