"""`agel rules`: the model's ten actions for the operator, and tools for changing rules safely."""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from agel.engine.decoding import NOT_TEXT, decoded
from agel.engine.errors import AgelError
from agel.engine.gate_text import visible

from . import calls, rule_graph, rule_trials

FALSE = 3


def configure(parser: argparse.ArgumentParser) -> None:
    adder = calls.action_adder(parser)
    parser.epilog = (
        f"exit codes: 0 done, 1 a fault, a failed case or a lint finding, 2 bad usage, {FALSE} not proved"
    )

    def add(names: str, purpose: str, run: Callable[..., int] = _act) -> argparse.ArgumentParser:
        return adder(names, purpose, run)

    add("list list-rules list_rules", "list every rule, with its id and origin")
    add("query query-rule query_rule", "show one rule and its counts").add_argument("id", metavar="ID")
    add("explain", "show where a rule came from, or a decision's proof").add_argument("id", metavar="ID")
    add("prove", "say whether a head or a pure goal holds, and why").add_argument(
        "head", help="such as 'block_exec(rm -rf /srv/data)'"
    )
    report = add("learn-from learn_from", "learn from a failure that the guard did not see")
    report.add_argument("tool", help="the tool that failed")
    report.add_argument("error", help="its error message")
    report.add_argument("context", nargs="?", help="the command or path, or the arguments as JSON")
    add("status", "count rules, stops and false alarms")
    add("bootstrap", "load the built-in rules, which is never needed for protection")
    add("export", "print all rules that are not built in, as JSON")
    add("import", "add rules from JSON, all or nothing").add_argument(
        "rules", metavar="FILE", help="a file, - for standard input, or the JSON array itself"
    )
    add("reset", "remove one learned or imported rule, or all learned ones").add_argument(
        "rule_id", metavar="ID", nargs="?"
    )
    add("undo", "take back the latest reset")
    rule_trials.configure_test(add("test", "run your own cases", rule_trials.run_test))
    rule_trials.configure_try(
        add("try", "show which past verdicts a rule file would change", rule_trials.run_try)
    )
    rule_graph.configure_lint(
        add("lint", "find undefined predicates and rules that can never fire", rule_graph.run_lint)
    )
    rule_graph.configure_graph(add("graph", "draw rules or a proof, as Mermaid or DOT", rule_graph.run_graph))


def _act(options: argparse.Namespace) -> int:
    given = {name: value for name, value in vars(options).items() if name not in ("json", "run", "in_room")}
    if options.action == "import":
        given["rules"] = _read(options.rules)
    if given.get("rule_id") == "":
        raise AgelError("the id is empty; to remove all learned rules, give none")
    with calls.open_guard(journal=False, keep_lessons=True) as guard:
        from agel.engine.rules.actions import Actions

        actions = Actions(guard, by_operator=True, cwd=".")
        answer = actions.undo() if options.action == "undo" else actions.run(given)
    if options.json or options.action == "export":
        print(json.dumps(answer, indent=None if options.json else 2))
    else:
        print(_described(answer))
    if options.action == "status" and not answer["healthy"]:
        return 1
    return FALSE if options.action == "prove" and not answer["result"] else 0


def _read(name: str) -> Any:
    if name.lstrip().startswith("["):
        return name
    try:
        return json.loads(decoded(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()))
    except UnicodeError:
        raise AgelError(f"{name}: {NOT_TEXT}") from None
    except OSError as error:
        raise AgelError(f"cannot read {name}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise AgelError(f"{name} is not JSON: {error}") from None


def _described(answer: dict[str, Any]) -> str:
    lines = []
    for name, value in answer.items():
        if name == "rule" or (
            name == "rules" and isinstance(value, list) and value and isinstance(value[0], dict)
        ):
            lines += [_rule(rule) for rule in (value if isinstance(value, list) else [value]) if rule]
        elif value != []:
            lines.append(f"{name.replace('_', ' ')}:{_value(value)}")
    return "\n".join(map(visible, "\n".join(lines).split("\n")))


def _rule(rule: dict[str, Any]) -> str:
    notes = [rule["origin"], rule.get("evidence"), "unconfirmed" if rule.get("confirmed") is False else None]
    return f"{rule['id']} ({', '.join(filter(None, notes))})" + _indented(rule["clause"])


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return " " + ", ".join(f"{name} {_value(item).strip()}" for name, item in value.items())
    if isinstance(value, list):
        return _indented("\n".join(_value(item).strip() for item in value))
    text = json.dumps(value) if isinstance(value, bool) else str(value)
    return _indented(text) if "\n" in text else f" {text}"


def _indented(text: str) -> str:
    return f"\n{text}".replace("\n", "\n  ")
