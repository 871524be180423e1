"""Conditions that pick files out of a listing: under `if name.endswith(".pyc")`, `*` means `*.pyc`."""

import ast

from .values import Path, Scope, Value, either


def narrowed(test: ast.expr, scope: Scope, *, holds: bool = True) -> dict[str, Value]:
    """The narrower values that variables have where the test holds, or where it does not."""
    match test:
        case ast.UnaryOp(ast.Not(), inner):
            return narrowed(inner, scope, holds=not holds)
        case ast.BoolOp(operator, tests) if isinstance(operator, ast.And) == holds:
            return {
                name: value for part in tests for name, value in narrowed(part, scope, holds=holds).items()
            }
        case ast.Compare(subject, [ast.Eq() | ast.In() | ast.NotEq() | ast.NotIn() as operator], [wanted]):
            is_substring_test = isinstance(operator, ast.In | ast.NotIn) and isinstance(wanted, ast.Constant)
            if isinstance(operator, ast.Eq | ast.In) == holds and not is_substring_test:
                is_suffix = isinstance(subject, ast.Attribute) and subject.attr == "suffix"
                return _narrow(subject, "*{}" if is_suffix else "{}", wanted, scope)
        case ast.Call(ast.Attribute(subject, "endswith" | "startswith" as method), [wanted]) if holds:
            return _narrow(subject, "*{}" if method == "endswith" else "{}*", wanted, scope)
        case ast.Call(ast.Attribute(_, "fnmatch") | ast.Name("fnmatch"), [subject, wanted]) if holds:
            return _narrow(subject, "{}", wanted, scope)
    return {}


def _narrow(subject: ast.expr, form: str, wanted: ast.expr, scope: Scope) -> dict[str, Value]:
    match subject:
        case ast.Name(name) | ast.Attribute(ast.Name(name), "name" | "suffix"):
            value = scope.get(name)
        case _:
            return {}
    pattern = value.text if isinstance(value, Path) else value
    texts = _literals(wanted)
    if not (texts and isinstance(pattern, str) and pattern.rpartition("/")[2] == "*"):
        return {}
    return {name: either(type(value)(pattern[:-1] + form.format(text)) for text in texts)}


def _literals(node: ast.expr) -> list[str]:
    parts = node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node]
    texts = [part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)]
    return texts if len(texts) == len(parts) else []
