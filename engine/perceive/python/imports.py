"""Code that imports the guard can do whatever its operator can."""

import ast
from collections.abc import Iterator

from ..acts import Act

GUARD_MODULES = frozenset({"agel", "agel_comp", "hermes_plugin"})
_IMPORTERS = ("__import__", "import_module", "run_module")


def guard_imports(tree: ast.Module) -> list[Act]:
    names = {name for node in ast.walk(tree) for name in _imported(node)}
    return [("loosens_guard", f"import {name}") for name in sorted(names) if _is_guard(name)]


def _is_guard(name: str) -> bool:
    # Hermes loads each plugin below `hermes_plugins`.
    return name.removeprefix("hermes_plugins.").partition(".")[0] in GUARD_MODULES


def _imported(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Import(aliases):
            yield from (alias.name for alias in aliases)
        case ast.ImportFrom(str(module), aliases, 0):
            yield from (f"{module}.{alias.name}" for alias in aliases)
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), [ast.Constant(str(module)), *_]):
            if name in _IMPORTERS:
                yield module
