"""The ten actions, for the model's `agel_comp` tool and for `agel rules` alike."""

import inspect
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import dropwhile
from typing import TYPE_CHECKING, Any

from agel.prolog import bridge

from .. import gate_text, proof_text
from ..errors import AgelError
from ..learning.reports import learn_from_report
from ..redact import redact, secrets_in
from ..store import Row, StoreError
from . import exchange, proving
from .catalog import Catalog, number_of
from .entries import RULE_HEADS

if TYPE_CHECKING:
    from ..guard import Guard
    from ..store.rules import Resets

ACTIONS = (
    "bootstrap",
    "prove",
    "learn_from",
    "list_rules",
    "query_rule",
    "explain",
    "status",
    "export",
    "import",
    "reset",
)
PAGE_CHARACTERS = 12_000
_MOST_IDS = 20


class Actions:
    """Each action returns plain JSON, or raises an `AgelError`."""

    def __init__(
        self, guard: Guard, *, by_operator: bool, cwd: str | None = None, remote: bool = False
    ) -> None:
        self._guard = guard
        self._by_operator = by_operator
        self._cwd, self._remote = cwd, remote
        self._catalog = Catalog(guard)

    def run(self, given: Row) -> Any:
        """`given` is the tool's arguments. Models often pass the ones that they do not need too."""
        action = str(given.get("action")).strip().lower()
        if action not in ACTIONS:
            raise AgelError(f"`action` must be one of {', '.join(ACTIONS)}.")
        method = getattr(self, "import_rules" if action == "import" else action)
        arguments = _arguments(action, inspect.signature(method).parameters, given)
        if action == "learn_from":  # the learner takes the lock itself, in its own order
            return method(**arguments)
        with bridge.lock:
            self._guard.refresh(None if self._remote else self._cwd)
            return method(**arguments)

    def bootstrap(self) -> Row:
        return {"loaded": True, "rules": self._catalog.counts(), "problems": self._guard.problems}

    def prove(self, head: Any) -> Row:
        return proving.prove(self._guard, str(head), self._cwd, self._remote)

    def learn_from(self, tool: Any, error: Any, context: Any = None) -> Row:
        numbers = learn_from_report(self._guard, str(tool), str(error), context, self._cwd, self._remote)
        with bridge.lock:
            rules = [
                self._shown(rule) for number in numbers if (rule := self._catalog.find(f"lesson-{number}"))
            ]
        why = (
            "That teaches nothing: the error must name a lasting cause, and the path or program that met it."
        )
        return {"learned": True, "rules": rules} if rules else {"learned": False, "rules": [], "why": why}

    def list_rules(self, id: Any = None) -> Row:
        """For the model, one page: from the first rule, or from the one with this id."""
        first = self._catalog.get(str(id))["id"] if id else None
        rules = dropwhile(lambda rule: first not in (None, rule["id"]), self._catalog.all())
        page, room = [], float("inf") if self._by_operator else PAGE_CHARACTERS
        for rule in map(self._shown, rules):
            page.append(rule)
            if (room := room - len(str(rule))) < 0:
                break
        answer = {"totals": self._catalog.counts(), "rules": page}
        following = next(rules, None)
        return answer | {"next": f"call list_rules with id={following['id']}"} if following else answer

    def query_rule(self, id: Any) -> Row:
        rule = self._catalog.get(str(id).strip())
        counts = self._guard.journal.history.stops(rule=rule["id"])
        if rule["origin"] == "learned":
            counts["failures"] = len(self._guard.lessons.book.lessons[number_of(rule)]["evidence"])
        return self._shown(rule) | {"counts": counts}

    def explain(self, id: Any) -> Row:
        """A number is a decision."""
        if (name := str(id).strip()).isdecimal() and len(name) < 20:
            decision = self._guard.past_decision(int(name))
            about = {field: decision[field] for field in ("id", "verdict", "reason", "rules")}
            return about | {
                "call": gate_text.call(decision),
                "proof": proof_text.plain(decision["explanation"]),
            }
        rule = self._shown(self._catalog.get(name))
        if rule["origin"] == "learned" and (lesson := self._guard.lessons.book.derivation(number_of(rule))):
            return rule | {"derivation": proof_text.text_of(proof_text.derivation(lesson))}
        return rule | {"derivation": self._provenance(rule)}

    def _provenance(self, rule: Row) -> str:
        if rule["origin"] != "imported":
            return f"Written at {rule.get('source', rule['id'])}."
        day = time.strftime(
            "%Y-%m-%d %H:%M", time.localtime(self._guard.rules.imports.rules[number_of(rule)]["at"])
        )
        return f"Imported on {day}" + (
            "." if rule["confirmed"] else ", and gives ask at most until it is confirmed."
        )

    def status(self) -> Row:
        guard, midnight = self._guard, time.mktime((*time.localtime()[:3], 0, 0, 0, 0, 0, -1))
        problems = list(dict.fromkeys([*guard.problems, *guard.journal.problems()]))
        today, ever = ({"stopped": 0, "overruled": 0},) * 2
        with suppress(StoreError):  # it is among the problems
            today, ever = guard.journal.history.stops(since=midnight), guard.journal.history.stops()
        files = guard.home.data.glob(f"{guard.home.store.name}*")
        return {
            "rules": self._catalog.counts(),
            "stopped_today": today["stopped"],
            "learned_today": sum(lesson["at"] >= midnight for lesson in guard.lessons.book.lessons.values()),
            "false_alarms_today": today["overruled"],
            "false_alarms": ever["overruled"],
            "store": guard.journal.store.name,
            "store_bytes": sum(file.stat().st_size for file in files),
            "healthy": not problems,
            "problems": problems,
        }

    def export(self) -> list[Row]:
        entries = exchange.export(self._guard)
        sources = self._guard.rules.operator.sources.values()
        if not self._by_operator and secrets_in("\n".join(sources)):
            for entry in filter(lambda entry: entry["origin"] == "operator", entries):
                entry |= {part: redact(entry[part]) for part in ("head", "body")}
        return entries

    def import_rules(self, rules: Any) -> Row:
        done = exchange.Import(self._guard, rules, by_operator=self._by_operator).apply()
        if self._by_operator:
            return done
        return done | {
            "ids": done["ids"][:_MOST_IDS],
            "note": "These ask at most, until the operator confirms them.",
        }

    def reset(self, rule_id: Any = None) -> Row:
        book = self._guard.lessons.book
        rule = self._catalog.get(str(rule_id).strip()) if rule_id is not None else None
        removed = 1 if rule else len(book.lessons)
        if rule and rule["origin"] == "imported":
            self._refuse_if_needed(self._guard.rules.imports.rules[number_of(rule)])
            self._resets.reset_imported(number_of(rule))
            self._guard.rules.imports.publish()
        elif rule and rule["origin"] != "learned":
            raise AgelError(
                f"Only learned and imported rules can be reset, and `{rule['id']}` is {rule['origin']}."
            )
        elif removed:
            self._resets.reset_lessons(rule and book.lessons[number_of(rule)])
            book.publish()
        return {"removed": removed, "undo": "agel rules undo"}

    def _refuse_if_needed(self, helper: Row) -> None:
        """Without a helper, the rules that call it would mean something else."""
        if (name := helper["clause"].name) in RULE_HEADS:
            return
        for rule in self._guard.rules.imports.rules.values():
            if rule["scope"] == helper["scope"] and name in rule["body"]:
                raise AgelError(f"imported-{rule['id']} calls this helper; reset that first.")

    def undo(self) -> Row:
        """For the operator only."""
        with bridge.lock:
            if not (restored := self._guard.journal.exists() and self._resets.undo()):
                raise AgelError("There is no reset to undo.")
            self._guard.rules.imports.publish()
            self._guard.lessons.book.publish()
        return {"restored": restored}

    @property
    def _resets(self) -> Resets:
        from ..store.rules import Resets

        return Resets(self._guard.journal.store)

    def _shown(self, rule: Row) -> Row:
        """Only a file can hold a secret: the store never does."""
        is_hidden = rule["origin"] in ("operator", "project") and not self._by_operator
        return rule | {"clause": redact(str(rule["clause"])) if is_hidden else str(rule["clause"])}


def _arguments(action: str, parameters: Mapping[str, inspect.Parameter], given: Row) -> Row:
    filled = {name: value for name, value in given.items() if name != "action" and value not in (None, "")}
    if len(ids := {str(filled.pop(name)) for name in ("id", "rule_id") if name in filled}) > 1:
        raise AgelError("Give one id.")
    filled |= {name: rule_id for rule_id in ids for name in ("id", "rule_id") if name in parameters}
    needed = {name for name, parameter in parameters.items() if parameter.default is parameter.empty}
    is_unclear = action == "reset" and any(value for name, value in filled.items() if name not in parameters)
    if is_unclear or not needed <= filled.keys():  # a reset that missed its id would remove everything
        raise AgelError(f"`{action}` takes {', '.join(parameters)}.")
    return {name: value for name, value in filled.items() if name in parameters}
