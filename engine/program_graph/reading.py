"""Building the graph. Rule files are read as they are on disk, whether or not they would load."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agel.prolog import bridge, embedded
from agel.prolog.text import clean

from ..errors import AgelError
from ..rules import source
from .model import Edge, Finding, Graph, Predicate, Tree

if TYPE_CHECKING:
    from ..guard import Guard

_KNOWLEDGE_BASE = Path(bridge.__file__).parent


def rule_files(paths: Sequence[Path]) -> list[Path]:
    """These files, and those in these folders."""
    files = []
    for path in paths:
        if not os.path.exists(path):
            raise AgelError(f"there is no file {path}")
        found = sorted(path.glob(source.RULE_FILES)) if path.is_dir() else [path]
        if not found:
            raise AgelError(f"there is no .pl file in {path}")
        files += [Path(os.path.abspath(file)) for file in found]
    return list(dict.fromkeys(files))


def read_graph(guard: Guard, cwd: str = ".", files: Sequence[Path] = ()) -> Graph:
    """A file in an `.agel` folder is a project's. Any other stands in for the operator's of the same name."""
    named = [file for file in files if file.parent.name != ".agel"]
    replaced = {file.name for file in named}
    operators = [
        file for file in sorted(guard.home.rules.glob(source.RULE_FILES)) if file.name not in replaced
    ]
    with bridge.lock:
        guard.refresh()
        graph = Graph(list(built_in()))
        _add_files(graph, "operator", "operator", operators + named)
        roots = guard.scene().projects_with_rules([clean(os.path.abspath(cwd))])
        folders = [Path(root, ".agel") for root in roots] + [
            file.parent for file in files if file not in named
        ]
        for number, folder in enumerate(dict.fromkeys(folders), 1):
            own = {*folder.glob(source.RULE_FILES), *(file for file in files if file.parent == folder)}
            _add_files(graph, f"project{number if number > 1 else ''}", "project", sorted(own))
        for scope, texts in _imports(guard).items():
            _add(graph, scope, "imported", texts)
        lessons = guard.lessons.book.lessons
        _add(graph, "learned", "learned", [[f"lesson-{n}", row["clause"]] for n, row in lessons.items()])
    return graph


@cache
def built_in() -> list[Edge]:
    embedded.load(_KNOWLEDGE_BASE / "program_graph.pl")
    edges = []
    for file, line, head, body, reason, *rest in bridge.call("program_graph", "built_in_clauses"):
        reason = reason if head[0] == "policy" else ""
        place = f"prolog/{os.path.relpath(file, _KNOWLEDGE_BASE)}:{line}"
        edges.append(_edge(reason or place, "built-in", file, line, head, body, reason, *rest))
    return edges


def _imports(guard: Guard) -> dict[str, list[list[str]]]:
    """Imported rules share helpers only within a scope, and confirmed ones only with each other."""
    scopes = defaultdict(list)
    for number, rule in guard.rules.imports.rules.items():
        scope = "_".join(
            filter(None, ["imported", rule["scope"], "" if rule["confirmed"] else "unconfirmed"])
        )
        scopes[scope].append([f"imported-{number}", f"{rule['clause'].term}."])
    return scopes


def _add_files(graph: Graph, scope: str, origin: str, files: list[Path]) -> None:
    texts = []
    for file in files:
        name = clean(str(file))
        try:
            texts.append([name, source.read(file)])
        except AgelError as error:
            why = str(error).removeprefix(f"{file}:1: ")
            graph.faults.append(Finding(name, 1, _place(origin, name, 1)[0], "refused", why))
    _add(graph, scope, origin, texts)


def _add(graph: Graph, scope: str, origin: str, texts: list[list[str]]) -> None:
    rows, faults = bridge.call("program_graph", "scope_clauses", scope, origin, texts)
    for name, line, head, body, reason, *rest in rows:
        rule_id, file, line = _place(origin, name, line)
        reason = "learned" if origin == "learned" else reason
        try:
            graph.edges.append(_edge(rule_id, origin, file, line, head, body, reason, *rest))
        except RecursionError:
            graph.faults.append(Finding(file, line, rule_id, "refused", "it is nested too deeply to analyse"))
    for name, line, kind, message in faults:
        rule_id, file, line = _place(origin, name, line)
        graph.faults.append(Finding(file, line, rule_id, kind, message))


def _place(origin: str, name: str, line: int) -> tuple[str, str, int]:
    """The catalog's id, the file and the line."""
    if origin in ("imported", "learned"):
        return name, "", 0
    return f"{os.path.basename(name) if origin == 'operator' else name}:{line}", name, line


def _edge(rule_id: str, origin: str, file: str, line: int, *row: Any) -> Edge:
    head, body, reason, pattern, effects, start = row
    named = tuple(map(Predicate._make, effects))
    return Edge(
        rule_id, origin, file, line, Predicate(*head), _tree(body), reason, pattern, named, start == "at_once"
    )


def _tree(body: list[Any]) -> Tree:
    form, content = body
    if form in ("all", "any"):
        return form, tuple([_tree(part) for part in content])
    if form == "goal":
        return form, Predicate(*content)
    return form, content if form == "never" else _tree(content)
