"""A walk through the code in running order, which keeps track of values and takes every branch."""

import ast
import builtins
from collections.abc import Iterable, Sequence

from ..acts import TooComplex
from ..unknown import unknown
from . import library, pure
from .filters import narrowed
from .recorder import Recorder, is_known
from .source import Source
from .values import (
    Call,
    Either,
    File,
    Function,
    Imported,
    Instance,
    Listing,
    Method,
    Path,
    Scope,
    Unknown,
    Value,
    choices_of,
    either,
    for_each_choice,
    items_of,
    made_from,
    origins_of,
    text_of,
)

# After this many steps, each loop and function is followed only once more, with unknown values.
_DETAILED_STEPS = 20_000
_MAX_CALL_DEPTH = 12
_MAX_HANDLED = 50_000_000  # Characters in all the values looked up; an item of a list counts as 50.
_RECEIVERS = {str: "str", Path: "Path", File: "File", list: "list", Listing: "list", dict: "dict"}
_UNBOUND = object()


class Evaluator:
    def __init__(self, source: Source, recorder: Recorder, process: pure.Process) -> None:
        self._source = source
        self._recorder = recorder
        self._process = process
        self._scope = Scope()
        self._star_imports: list[str] = []
        self._stack: list[tuple[Function, list[Value]]] = []  # With what each has returned.
        self._followed: set[ast.AST] = set()
        self._followed_blindly: set[ast.AST] = set()
        self._handed_out: list[Function] = []  # Functions that a library may call.
        self._steps = 0
        self._handled = 0

    def run(self, tree: ast.Module) -> None:
        if self._process.argv:
            self._scope.set("__file__", self._process.absolute(self._process.argv[0]))
        self._block(tree.body)
        for function in self._handed_out:
            if function.node not in self._followed:
                self._call_function(function, [], {})

    # Statements

    def _block(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        self._steps += 1
        match node:
            case ast.Expr(value):
                self._value(value)
            case ast.Assign(targets, value):
                result = self._value(value)
                for target in targets:
                    self._assign(target, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self._value(value))
            case ast.AugAssign(target, operator, value):
                self._assign(target, self._operate(target, operator, value))
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.If():
                self._if(node)
            case ast.For(target, items, body, orelse) | ast.AsyncFor(target, items, body, orelse):
                for item in self._turns(self._value(items)):
                    self._assign(target, item)
                    self._block(body)
                self._block(orelse)
            case ast.With(items, body) | ast.AsyncWith(items, body):
                self._with(items, body)
            case ast.Try() | ast.TryStar():
                self._block(node.body + node.orelse)
                self._scope.merge([{}, *(self._branch(handler.body, {}) for handler in node.handlers)])
                self._block(node.finalbody)
            case ast.Match(subject, cases):
                self._value(subject)
                self._scope.merge([{}, *(self._branch(case.body, {}) for case in cases)])
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._scope.set(node.name, self._define(node))
            case ast.ClassDef():
                self._define_class(node)
            case ast.Return(ast.expr() as value):
                self._give_back(self._value(value))
            case ast.Global(names) | ast.Nonlocal(names):
                self._scope.shared.update(names)
            case _:
                self._children(node)

    def _children(self, node: ast.AST) -> list[Value]:
        values = []
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt):
                self._statement(child)
            elif isinstance(child, ast.expr):
                values.append(self._value(child))
        return values

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                self._scope.set(alias.asname or name, Imported(name))
            elif alias.name == "*":
                self._star_imports = [node.module or "", *self._star_imports[:15]]
            else:
                module = Imported("_" * node.level + (node.module or ""))
                self._scope.set(alias.asname or alias.name, self._attribute(module, alias.name))

    def _assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self._scope.set(name, value)
            case ast.Tuple(parts) | ast.List(parts):
                for position, part in enumerate(parts):
                    self._assign(part, either(_unpacked(row, position, parts) for row in choices_of(value)))
            case ast.Starred(inner):
                self._assign(inner, value)
            case ast.Attribute(owner, name):
                if isinstance(instance := self._value(owner), Instance):
                    instance.attributes[name] = value
            case ast.Subscript(owner, index):
                container, key = self._value(owner), self._value(index)
                if container == Imported("os.environ"):
                    container = self._process.environment
                if isinstance(container, dict):
                    container[text_of(key)] = value
                elif isinstance(container, list) and isinstance(key, int) and 0 <= key < len(container):
                    container[key] = value

    def _if(self, node: ast.If) -> None:
        self._value(node.test)
        arms = [(node.body, True), (node.orelse, False)]
        branches = [
            (body, self._branch(body, narrowed(node.test, self._scope, holds=holds))) for body, holds in arms
        ]
        self._scope.merge([changes for body, changes in branches if not _leaves(body)])

    def _branch(self, body: list[ast.stmt], assumed: dict[str, Value]) -> dict[str, Value]:
        """Follow code that may not run, and give the variables that it would set."""
        self._scope.layers.append(assumed)
        self._block(body)
        return self._scope.layers.pop()

    def _with(self, items: list[ast.withitem], body: list[ast.stmt]) -> None:
        before = self._process.cwd
        for item in items:
            value = self._value(item.context_expr)
            if item.optional_vars:
                self._assign(item.optional_vars, value)
        changed_folder = self._process.cwd != before
        self._block(body)
        if changed_folder:
            self._process.cwd = before

    def _turns(self, collection: Value) -> Iterable[Value]:
        """The items with which to follow a loop."""
        blind = Unknown(unknown("item"), origins_of([collection]))
        items = items_of(collection)
        if all(isinstance(item, int | float) for item in items):
            items = [blind]
        for item in items:
            if self._steps > _DETAILED_STEPS and len(items) > 1:
                yield blind
                return
            yield item

    # Expressions

    def _value(self, node: ast.expr) -> Value:
        self._steps += 1
        match node:
            case ast.Constant(value):
                text = value.decode(errors="replace") if isinstance(value, bytes) else value
                return self._source.with_gaps(text) if isinstance(text, str) else value
            case ast.Name(name):
                return self._counted(self._variable(name))
            case ast.Attribute(owner, name):
                return self._counted(pure.as_data(self._attribute(self._value(owner), name)))
            case ast.Call():
                return self._counted(self._call_expression(node))
            case ast.JoinedStr(parts):
                return for_each_choice(_concatenate, [self._value(part) for part in parts])
            case ast.FormattedValue(value) | ast.Await(value):
                return self._value(value)
            case ast.BinOp(left, operator, right):
                return self._operate(left, operator, right)
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                return self._values(parts)
            case ast.Dict(keys, values):
                return self._dict(keys, values)
            case ast.Subscript(owner, index):
                pair = [self._value(owner), self._value(index)]
                return self._counted(
                    for_each_choice(lambda p: pure.subscript(p[0], p[1], self._process), pair)
                )
            case ast.Slice(lower, upper, step):
                bounds = [bound and self._value(bound) for bound in (lower, upper, step)]
                is_plain = all(isinstance(bound, int | None) for bound in bounds) and bounds[2] != 0
                return slice(*bounds) if is_plain else Unknown(unknown("slice"))
            case ast.UnaryOp(ast.USub(), ast.Constant(int() as number)):
                return -number
            case ast.IfExp() | ast.BoolOp():
                return either(self._children(node)[isinstance(node, ast.IfExp) :])
            case ast.NamedExpr(target, value):
                self._assign(target, result := self._value(value))
                return result
            case ast.ListComp(item, loops) | ast.SetComp(item, loops) | ast.GeneratorExp(item, loops):
                return self._comprehension(item, loops)
            case ast.DictComp(key, value, loops):
                return Unknown(
                    unknown("dict"), origins_of(self._comprehension(ast.Tuple([key, value or key]), loops))
                )
            case ast.Lambda():
                return self._define(node)
            case ast.Yield(ast.expr() as value):
                self._give_back(Listing([self._value(value)]))
                return None
        return Unknown(unknown("value"), origins_of(self._children(node)))

    def _values(self, nodes: list[ast.expr]) -> list[Value]:
        values = []
        for node in nodes:
            values += (
                items_of(self._value(node.value)) if isinstance(node, ast.Starred) else [self._value(node)]
            )
        return values

    def _counted(self, value: Value) -> Value:
        """Bound the work that code can cause by using large values again and again."""
        for choice in choices_of(value):
            self._handled += 50 * len(choice) if isinstance(choice, list | dict) else len(text_of(choice))
        if self._handled > _MAX_HANDLED:
            raise TooComplex(f"the Python code handles more than {_MAX_HANDLED:,} characters of known values")
        return value

    def _variable(self, name: str) -> Value:
        if (value := self._scope.get(name, _UNBOUND)) is not _UNBOUND:
            return value
        if name != "open":  # `from os import *` replaces it, but a builtin is the likelier meaning.
            for module in self._star_imports:
                if is_known(f"{module}.{name}") or (module, name) in (("os", "path"), ("pathlib", "Path")):
                    return self._attribute(Imported(module), name)
        if hasattr(builtins, name) or name in library.TAKEN_AS_IMPORTED:
            return Imported(name)
        with_gaps = self._source.with_gaps(name)
        return Unknown(with_gaps if with_gaps != name else unknown(name))

    def _attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Either):
            return either(self._attribute(choice, name) for choice in owner.choices)
        if isinstance(owner, Instance):
            return owner.attributes.get(name, Method(Unknown(unknown(name)), name))
        return pure.attribute(owner, name, self._process)

    def _operate(self, left: ast.expr, operator: ast.operator, right: ast.expr) -> Value:
        operands = [self._value(left), self._value(right)]
        return for_each_choice(lambda pair: pure.operate(operator, *pair), operands)

    def _dict(self, keys: Sequence[ast.expr | None], values: list[ast.expr]) -> dict[str, Value]:
        entries: dict[str, Value] = {}
        for key, node in zip(keys, values, strict=True):
            name, value = text_of(key and self._value(key)), self._value(node)
            entries |= value if key is None and isinstance(value, dict) else {name: value}
        return entries

    def _comprehension(self, item: ast.expr, loops: list[ast.comprehension]) -> list[Value]:
        if not loops:
            return self._values([item])
        collection = self._value(loops[0].iter)
        results = Listing() if isinstance(collection, Listing) else []
        self._scope.layers.append({})
        for value in self._turns(collection):
            self._assign(loops[0].target, value)
            for test in loops[0].ifs:
                self._value(test)
                self._scope.layers[-1] |= narrowed(test, self._scope)
            results += self._comprehension(item, loops[1:])
        self._scope.layers.pop()
        return results

    # The code's own functions and classes

    def _define(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> Function:
        parameters = node.args
        positional = reversed(parameters.posonlyargs + parameters.args)
        pairs = [
            *zip(positional, reversed(parameters.defaults), strict=False),
            *zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True),
        ]
        function = Function(
            node, self._scope, {name.arg: self._value(value) for name, value in pairs if value}
        )
        if not isinstance(node, ast.Lambda) and node.decorator_list:
            self._handed_out.append(function)
        return function

    def _define_class(self, node: ast.ClassDef) -> None:
        bases = [base for base in self._values(node.bases) if isinstance(base, Instance)]
        instance = Instance({name: value for base in bases for name, value in base.attributes.items()})
        self._counted(instance.attributes)
        for name, value in self._branch(node.body, {}).items():
            instance.attributes[name] = value
            if isinstance(value, Function):
                decorators = getattr(value.node, "decorator_list", [])
                if not any(isinstance(d, ast.Name) and d.id == "staticmethod" for d in decorators):
                    value.bound = [instance]
                if node.bases or name.startswith("__"):
                    self._handed_out.append(value)
        self._scope.set(node.name, instance)

    def _call_function(self, function: Function, args: list[Value], keywords: dict[str, Value]) -> Value:
        node = function.node
        given = function.defaults | keywords
        is_recursive = any(function is running for running, _ in self._stack)
        if is_recursive or len(self._stack) >= _MAX_CALL_DEPTH or self._steps > _DETAILED_STEPS:
            if node in self._followed_blindly:
                return Unknown(unknown("result"))
            if node in self._followed:
                self._followed_blindly.add(node)
                args, given = [], {}
        self._followed.add(node)
        caller, self._scope = self._scope, Scope(function.scope)
        self._scope.layers[0] = _parameters(node.args, function.bound + args, given)
        self._stack.append((function, []))
        if isinstance(node, ast.Lambda):
            self._give_back(self._value(node.body))
        else:
            self._block(node.body)
        self._scope = caller
        return either(self._stack.pop()[1])

    def _give_back(self, value: Value) -> None:
        if self._stack:
            self._stack[-1][1].append(value)

    # Calls

    def _call_expression(self, node: ast.Call) -> Value:
        if isinstance(node.func, ast.Attribute):
            callee = self._attribute(self._value(node.func.value), node.func.attr)
        else:
            callee = self._value(node.func)
        args = self._values(node.args)
        names = [ast.Constant(word.arg) if word.arg else None for word in node.keywords]
        keywords = self._dict(names, [word.value for word in node.keywords])

        def call(chosen: list[Value]) -> Value:
            named = dict(zip(keywords, chosen[len(args) + 1 :], strict=True))
            return self._call(chosen[0], chosen[1 : len(args) + 1], named)

        return for_each_choice(call, [callee, *args, *keywords.values()])

    def _call(self, callee: Value, args: list[Value], keywords: dict[str, Value]) -> Value:
        self._steps += 1
        match callee:
            case Function():
                return self._call_function(callee, args, keywords)
            case Instance(attributes):
                attributes |= keywords if "__init__" not in attributes else {}  # As a dataclass would.
                if isinstance(attributes.get("__init__"), Function):
                    self._call_function(attributes["__init__"], args, keywords)
                return callee
            case Imported("getattr") if len(args) > 1 and isinstance(args[1], str):
                return self._attribute(args[0], args[1])
            case Imported(name) if not is_known(name) and is_known(method := "." + name.rpartition(".")[2]):
                return self._call_library(Call(method, [callee, *args], keywords))
            case Imported(name):
                return self._call_library(Call(name, args, keywords))
            case Method(receiver, name):
                kind = _RECEIVERS.get(type(receiver), "")
                return self._call_library(Call(f"{kind}.{name}", [receiver, *args], keywords))
        return self._call_library(Call("result", [callee, *args], keywords))

    def _call_library(self, call: Call) -> Value:
        if (position := library.CALL_WITH_EACH.get(call.name)) is not None:
            items = self._turns(call.argument(position + 1))
            return [self._call(call.argument(position), [item], {}) for item in items]
        if (position := library.CALL_WITH_REST.get(call.name)) is not None:
            return self._call(call.argument(position), call.args[position + 1 :], call.keywords)
        if isinstance(call.keywords.get("target"), Function | Imported):  # A thread or a process.
            return self._call(call.keywords["target"], items_of(call.keywords.get("args", [])), {})
        self._handed_out += (
            arg for arg in (*call.args, *call.keywords.values()) if isinstance(arg, Function)
        )
        return self._recorder.record(call) or pure.compute(call, self._process)


def _concatenate(parts: list[Value]) -> Value:
    return made_from("".join(map(text_of, parts)), parts)


def _leaves(body: list[ast.stmt]) -> bool:
    """Whether the block ends by skipping the code after it."""
    return bool(body) and isinstance(body[-1], ast.Continue | ast.Return | ast.Raise)


def _unpacked(row: Value, position: int, targets: list[ast.expr]) -> Value:
    if type(row) is list and len(row) == len(targets) and not isinstance(targets[position], ast.Starred):
        return row[position]
    return Unknown(unknown("item"), origins_of([row]))


def _parameters(parameters: ast.arguments, args: list[Value], named: dict[str, Value]) -> dict[str, Value]:
    positional = [parameter.arg for parameter in parameters.posonlyargs + parameters.args]
    names = positional + [parameter.arg for parameter in parameters.kwonlyargs]
    bound = {name: named.get(name, Unknown(unknown(name))) for name in names}
    bound |= zip(positional, args, strict=False)
    if parameters.kwarg:
        bound[parameters.kwarg.arg] = {name: value for name, value in named.items() if name not in bound}
    if parameters.vararg:
        bound[parameters.vararg.arg] = args[len(positional) :]
    return bound
