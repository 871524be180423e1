"""Compound statements. A branch is skipped only when the call's own text shows that it cannot run."""

import os
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from tree_sitter import Node

from .. import paths
from ..unknown import OPEN, unknown
from . import words

if TYPE_CHECKING:
    from .walk import Shell

_ALWAYS_UNROLLED = 4
_FILE_TEST = re.compile(r"\[\[? (! )?-[ef] ([\w./-]+) \]\]?")
_ALWAYS = r"(?:\S*/)?true|:|\[\[? \w+ \]\]?|\(\( ?[1-9] ?\)\)"
_ENDLESS = re.compile(rf"(?:while\s+(?:{_ALWAYS})|until\s+(?:\S*/)?false)\s*[;\n]|for\s*\(\([^;]*;\s*;")


def chain(shell: Shell, node: Node, redirects: list[Node] | None = None) -> None:
    """`a && b || c`. The grammar nests to the left, and hangs the last command's redirects on the whole."""
    links = []
    while node.type == "list":
        node, sign, *_, right = node.children
        links.append((sign.type, right))
    shell.run(node)
    holds, cwd = _truth(shell, node), shell.cwd
    before = None  # the variables as they stand if the rest of the chain does not run
    is_tested = False
    for operator, right in reversed(links):
        plumbing = redirects if right is links[0][1] else None
        if holds is (operator == "||"):
            continue
        if holds is None and operator == "||":
            _any_of(shell, [[right], []], plumbing)
        else:
            if holds is None and before is None:
                shell.around.spend(len(shell.variables))
                before = dict(shell.variables)
            if holds is None and node.type == "test_command" and not is_tested:
                is_tested, cwd = True, shell.cwd
            shell.run(right, plumbing)
        holds, node = None if holds is None else _truth(shell, right), right
    shell.variables = _merged([before or {}, shell.variables])
    if is_tested and shell.cwd != cwd:
        shell.cwd = unknown("folder")


def pipeline(shell: Shell, node: Node, redirects: list[Node] | None = None) -> None:
    *feeders, last = node.named_children
    stdin, forks = shell.stdin, shell.forks
    shell.forks = forks or bool(feeders)
    for feeder in feeders:
        if feeder.type != "comment":
            shell.stdin = shell.capture(feeder)
    cwd = shell.cwd
    shell.run(last, redirects)
    shell.stdin, shell.forks, shell.cwd = stdin, forks, cwd


def _if(shell: Shell, node: Node) -> None:
    branches: list[list[Node]] = []
    for clause in [node, *(child for child in node.children if child.type in ("elif_clause", "else_clause"))]:
        children = [child for child in clause.children if child.type not in ("elif_clause", "else_clause")]
        split = next((index for index, child in enumerate(children) if child.type == "then"), 0)
        condition = [child for child in children[:split] if child.is_named]
        shell.run_all(condition)
        holds = _truth(shell, condition[-1]) if condition else True
        if holds is not False:
            branches.append(children[split:])
        if holds:
            break
    else:
        branches.append([])
    _any_of(shell, branches)


def _case(shell: Shell, node: Node) -> None:
    subject = node.child_by_field_name("value")
    text = words.value(shell, subject) if subject else OPEN
    branches: list[list[Node]] = []
    for item in (child for child in node.named_children if child.type == "case_item"):
        patterns = item.children_by_field_name("value")
        globs = [words.value(shell, pattern) for pattern in patterns]
        unsure = OPEN in text or any(OPEN in glob or "(" in glob or "[:" in glob for glob in globs)
        if unsure or any(fnmatchcase(text, glob) for glob in globs):
            branches.append([child for child in item.children if child not in patterns])
            # In a loop over the arguments, one pass stands for all of them.
            if not unsure and not shell.repeats and item.children[-1].type not in (";&", ";;&"):
                break
        elif shell.repeats:
            branches.append([child for child in item.children if child not in patterns])
    _any_of(shell, [*branches, []] if OPEN in text else branches)


def _for(shell: Shell, node: Node) -> None:
    variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
    if not variable or not body:
        return shell.run_children(node)
    items = node.children_by_field_name("value")
    values = [word for item in items for word in words.fields(shell, item)] if items else shell.arguments
    name = words.source(variable)
    for passes, text in enumerate(values or [unknown(name)]):
        is_last = passes >= _ALWAYS_UNROLLED and not shell.around.affords_pass()
        shell.variables[name] = unknown(name) if is_last else text  # which stands for all the rest
        shell.run(body)
        if is_last:
            break
    return None


def _while(shell: Shell, node: Node) -> None:
    repeats, shell.repeats = shell.repeats, True
    shell.run_children(node)
    shell.repeats = repeats
    if _forks_without_end(node):
        shell.emit(("replicates", "a loop's background jobs"))


def _forks_without_end(loop: Node) -> bool:
    """An endless loop that puts a job in the background, and then neither waits nor leaves."""
    body = loop.child_by_field_name("body")
    if body is None or not _ENDLESS.match(words.source(loop)):
        return False
    paced = False
    for token in reversed(_tokens(body)):
        if token == "&":
            return not paced and "sleep" not in _tokens(body)
        paced = paced or token in ("wait", "break", "exit", "return", "read")
    return False


def _tokens(node: Node) -> list[str]:
    return [token for child in node.children for token in _tokens(child)] or [words.source(node)]


def _any_of(shell: Shell, branches: list[list[Node]], redirects: list[Node] | None = None) -> None:
    """Run each branch from the same state. A variable that they leave different becomes unknown."""
    before, cwd = shell.variables, shell.cwd
    outcomes, ends = [], set()
    for branch in branches:
        shell.around.spend(len(before))
        shell.variables, shell.cwd = dict(before), cwd
        shell.run_all(branch, redirects)
        outcomes.append(shell.variables)
        ends.add(shell.cwd)
    shell.variables = _merged(outcomes or [before])
    shell.cwd = unknown("folder") if len(ends) > 1 else next(iter(ends), cwd)


def _merged(outcomes: list[dict[str, str]]) -> dict[str, str]:
    merged = outcomes[-1]
    for other in outcomes[:-1]:
        for name, text in other.items() - merged.items():
            merged[name] = unknown(name) if name in merged and name != "OLDPWD" else text
    return merged


def _truth(shell: Shell, node: Node) -> bool | None:
    """The outcome of `[ a = b ]` where both sides are known, or of an opening test for a file that exists."""
    if node.type != "test_command" or shell.repeats or node.named_child_count != 1:
        return None
    if (test := _FILE_TEST.fullmatch(words.source(node))) and not shell.acts and not shell.name:
        path = paths.join(shell.cwd, test[2])
        return not test[1] if shell.around.sees(path) and os.path.isfile(path) else None
    comparison = node.named_children[0].children
    if len(comparison) != 3 or comparison[1].type not in ("=", "==", "!=") or b"(" in (node.text or b""):
        return None
    left, right = (words.value(shell, side) for side in comparison[::2])
    if any(special in left + right for special in (OPEN, "*", "?", "[")):
        return None
    return (left == right) != (comparison[1].type == "!=")


def _subshell(shell: Shell, node: Node) -> None:
    with shell.isolated():
        shell.run_children(node)


def _define(shell: Shell, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name and body:
        shell.functions[words.source(name)] = body


STATEMENTS: dict[str, Callable[[Shell, Node], None]] = {
    "if_statement": _if,
    "case_statement": _case,
    "for_statement": _for,
    "while_statement": _while,
    "c_style_for_statement": _while,
    "subshell": _subshell,
    "function_definition": _define,
    "command_substitution": lambda shell, node: shell.run_children(node),
}
