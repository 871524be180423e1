"""Operators and library calls that only compute a value: text, paths and collections."""

import ast
import base64
import posixpath
import re
import shlex
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field

from ..unknown import OPEN, unknown
from .values import (
    START,
    Call,
    File,
    Imported,
    Listing,
    Method,
    Path,
    Unknown,
    Value,
    check_size,
    either,
    items_of,
    made_from,
    origins_of,
    text_of,
)

TEMPORARY = "/tmp/python-temporary"
_LONGEST_NAME = 200
_PERCENT_FIELD = re.compile(r"%(?:\((\w+)\))?[-#0 +.\d]{0,9}([a-zA-Z%])")
_BRACE_FIELD = re.compile(r"\{\{|\}\}|\{(\w*+)([^{}]*+)\}")
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)\}")


@dataclass
class Process:
    """The imagined process in which the code runs."""

    home: str
    argv: list[Value]
    cwd: str = START
    environment: dict[str, Value] = field(default_factory=dict)

    def absolute(self, path: str) -> str:
        if path in ("", "."):
            return self.cwd
        return path if path.startswith(OPEN) else posixpath.join(self.cwd, path)

    def expand_user(self, path: str) -> str:
        user, slash, rest = path.partition("/")
        if not user.startswith("~"):
            return path
        home = self.home if user == "~" else posixpath.join(posixpath.dirname(self.home), user[1:])
        return ("/root" if user == "~root" else home) + slash + rest

    def variable(self, name: str, default: Value = None) -> Value:
        known = {"HOME": self.home, "PWD": START, "TMPDIR": "/tmp"}.get(name)
        return self.environment.get(name) or known or either([unknown(name), default])


def attribute(value: Value, name: str, process: Process) -> Value:
    match value, name:
        case Imported("sys"), "argv":
            return process.argv
        case Imported(module), _ if len(module) < _LONGEST_NAME:
            full = f"{module}.{name}"
            return _CONSTANTS.get(full) or Imported(_SYNONYMS.get(full, full))
        case Path(text), _ if name in _PATH_ATTRIBUTES:
            return _PATH_ATTRIBUTES[name](text)
        case File(path), "name":
            return path
        case str(), "name":  # Of a TemporaryDirectory, for which its path stands.
            return value
    return Method(value, name)


def as_data(value: Value) -> Value:
    """An attribute that turned out not to be called."""
    if isinstance(value, Method) and isinstance(value.receiver, Unknown):
        return Unknown(unknown(value.name), origins_of([value.receiver]))
    return value


def subscript(value: Value, index: Value, process: Process) -> Value:
    match value, index:
        case Imported("os.environ"), str():
            return process.variable(index)
        case Listing(), _:
            return value if isinstance(index, slice) else either(value)
        case list(), slice():
            return value[index]
        case list(), int() if -len(value) <= index < len(value):
            return value[index]
        case str(), slice() if OPEN not in value and START not in value:
            return value[index]
        case dict(), str() | int() if index in value:
            return value[index]
    return Unknown(unknown("item"), origins_of([value]))


def operate(operator: ast.operator, left: Value, right: Value) -> Value:
    match operator, left, right:
        case (ast.Add(), list(), _) | (ast.Add(), _, list()):
            return items_of(left) + items_of(right)
        case (ast.Add(), str() | Unknown(), str() | Unknown() | Imported()) | (ast.Add(), Imported(), str()):
            return made_from(text_of(left) + text_of(right), [left, right])
        case (ast.Div(), Path(), _) | (ast.Div(), _, Path() | str()):
            return Path(_join([left, right]))
        case ast.Mod(), str(), _:
            return _percent_format(left, right)
        case ast.BitOr(), Imported() | Unknown(), Imported():  # Flags, which keep their names.
            return Unknown(text_of(left) + text_of(right))
    return Unknown(unknown("value"), origins_of([left, right]))


def compute(call: Call, process: Process) -> Value:
    """The call's result, as far as it can be known."""
    if call.name in _FUNCTIONS:
        return _FUNCTIONS[call.name](call, process)
    if call.name in _TEXT_METHODS and all(isinstance(arg, str | int) for arg in call.args):
        return _attempt(call, lambda: getattr(str, call.name.removeprefix("str."))(*call.args))
    if call.name in _TEXT_FUNCTIONS and isinstance(text := call.argument(0), str):
        return _attempt(call, lambda: _TEXT_FUNCTIONS[call.name](text))
    return call.result()


def _attempt(call: Call, work: Callable[[], Value]) -> Value:
    try:
        result = work()
    except ValueError, TypeError, OverflowError:  # The code's own mistake.
        return call.result()
    if isinstance(result, bytes):
        return result.decode(errors="replace")
    return list(result) if isinstance(result, tuple) else result


def _join(parts: list[Value]) -> str:
    return posixpath.join("", *map(text_of, parts))


def _parent(path: str) -> str:
    folder, name = posixpath.split(path)
    if path == START or name == ".." or (not folder and OPEN in name):
        return f"{path}/.."
    return folder


def _name(path: str) -> str:
    return unknown("folder") if path == START else posixpath.basename(path)


def _parents(path: str) -> list[Value]:
    parents: list[Value] = []
    for _ in range(8):
        path = _parent(path) or "."
        parents.append(Path(path))
    return parents


def _fill(field: re.Pattern[str], template: str, find: Callable[[re.Match[str]], str]) -> str:
    size = 0

    def counted(match: re.Match[str]) -> str:
        nonlocal size
        text = find(match)
        size += len(text)
        check_size(size)
        return text

    return field.sub(counted, template)


def _percent_format(template: str, values: Value) -> Value:
    pending = iter(values if isinstance(values, list) else [values])

    def find(field: re.Match[str]) -> str:
        if field[2] == "%":
            return "%"
        return text_of(values.get(field[1]) if isinstance(values, dict) else next(pending, None))

    return made_from(_fill(_PERCENT_FIELD, template, find), [values])


def _brace_format(call: Call, _: Process) -> Value:
    pending = iter(call.args[1:])

    def find(field: re.Match[str]) -> str:
        name = field[1]
        if name is None:
            return field[0][0]
        if field[2].startswith((".", "[")):
            return unknown(name)
        if name.isdecimal():
            return call.text(int(name[:4]) + 1)
        return text_of(call.keywords.get(name) if name else next(pending, None))

    return made_from(_fill(_BRACE_FIELD, call.text(0), find), [call.args, call.keywords])


def _join_text(call: Call, _: Process) -> Value:
    parts = items_of(call.argument(1))
    texts = [text_of(part) for part in parts]
    check_size(len(call.text(0)) * len(texts) + sum(map(len, texts)))
    return made_from(call.text(0).join(texts), parts)


def _replace(call: Call, process: Process) -> Value:
    text, old, new = call.text(0), call.text(1), call.text(2)
    check_size(text.count(old) * len(new))
    return made_from(text.replace(old, new), call.args)


def _expand_variables(call: Call, process: Process) -> Value:
    return _fill(_VARIABLE, call.text(0), lambda name: text_of(process.variable(name[1] or name[2])))


def _walk(call: Call, _: Process) -> Value:
    folder = _join([call.text(0, "top"), "**"])
    return Listing([[Path(folder) if call.name == "Path.walk" else folder, Listing("*"), Listing("*")]])


def _glob(call: Call, _: Process) -> Value:
    pattern = call.text(0, "pathname")
    return Listing([pattern if call.keywords.get("recursive") else pattern.replace("**", "*")])


def _temporary(call: Call, _: Process) -> str:
    folder = call.keywords.get("dir")
    return _join([folder, posixpath.basename(TEMPORARY)]) if folder else TEMPORARY


def _grow(call: Call, _: Process) -> None:
    items, added = call.argument(0), call.argument(2, default=call.argument(1))
    if isinstance(items, list) and added is not None:
        position = 0 if call.name == "list.insert" and call.argument(1) == 0 else len(items)
        items[position:position] = items_of(added) if call.name in ("list.extend", "list.update") else [added]


def _same_items(call: Call, _: Process) -> Value:
    items = call.argument(0, default=[])
    return type(items)(items) if isinstance(items, list) else items_of(items)


def _make_dict(call: Call, _: Process) -> Value:
    base = call.argument(0, default={})
    return {**base, **call.keywords} if isinstance(base, dict) else call.result()


def _zip(call: Call, _: Process) -> Value:
    if all(type(arg) is list for arg in call.args):
        return [list(row) for row in zip(*call.args, strict=False)]
    return [[either(items_of(arg)) for arg in call.args]]


def _entries(call: Call) -> dict[Value, Value]:
    entries = call.argument(0)
    return entries if isinstance(entries, dict) else {}


_CONSTANTS = {
    **dict.fromkeys(["os.sep", "os.path.sep"], "/"),
    "os.curdir": ".",
    "os.pardir": "..",
    "os.linesep": "\n",
    "os.devnull": "/dev/null",
    "sys.executable": "python3",
}
_SYNONYMS = {
    **{f"pathlib.{name}": "Path" for name in ("Path", "PosixPath", "PurePath", "PurePosixPath")},
    **{f"builtins.{name}": name for name in ("open", "exec", "eval")},
    "posixpath.join": "os.path.join",
    "sqlalchemy.sql.text": "sqlalchemy.text",
}
_PATH_ATTRIBUTES: dict[str, Callable[[str], Value]] = {
    "parent": lambda path: Path(_parent(path) or "."),
    "parents": _parents,
    "name": _name,
    "stem": lambda path: posixpath.splitext(_name(path))[0],
    "suffix": lambda path: posixpath.splitext(path)[1],
    "path": str,  # Of an entry from os.scandir.
}
_TEXT_METHODS = {
    f"str.{name}"
    for name in (
        *("strip", "lstrip", "rstrip", "lower", "upper", "removeprefix", "removesuffix"),
        *("split", "rsplit", "splitlines", "partition", "rpartition"),
    )
}
_TEXT_FUNCTIONS: dict[str, Callable[[str], Value]] = {
    "base64.b64decode": base64.b64decode,
    "base64.urlsafe_b64decode": base64.urlsafe_b64decode,
    "bytes.fromhex": bytes.fromhex,
    "shlex.split": shlex.split,
    "textwrap.dedent": textwrap.dedent,
    "os.path.splitext": posixpath.splitext,
}

_Compute = Callable[[Call, Process], Value]
_FUNCTIONS_BY_NAMES: dict[str, _Compute] = {
    # Values that pass through.
    "str.encode str.decode bytes compile sqlalchemy.text tqdm.tqdm contextlib.closing": lambda c, _: (
        c.argument(0)
    ),
    "str os.fspath os.fsdecode Path.as_posix glob.escape": lambda c, _: made_from(c.text(0), c.args),
    "__import__ importlib.import_module": lambda c, _: Imported(c.text(0, "name")),
    # Text.
    "str.format": _brace_format,
    "str.join": _join_text,
    "str.replace": _replace,
    "shlex.quote": lambda c, _: shlex.quote(c.text(0)),
    "shlex.join": lambda c, _: shlex.join(map(text_of, items_of(c.argument(0)))),
    # The process.
    "os.getenv os.environ.get": lambda c, p: p.variable(c.text(0, "key"), c.argument(1, "default")),
    "os.getcwd": lambda _, p: p.cwd,
    "Path.cwd": lambda _, p: Path(p.cwd),
    "Path.home": lambda _, p: Path(p.home),
    "shutil.which": lambda c, _: c.text(0, "cmd"),
    # Paths.
    "os.path.join": lambda c, _: _join(c.args),
    "os.path.dirname": lambda c, _: _parent(c.text(0)),
    "os.path.basename": lambda c, _: _name(c.text(0)),
    "os.path.split": lambda c, _: [_parent(c.text(0)), _name(c.text(0))],
    "os.path.normpath": lambda c, _: c.text(0),
    "os.path.abspath os.path.realpath": lambda c, p: p.absolute(c.text(0)),
    "os.path.expanduser": lambda c, p: p.expand_user(c.text(0, "path")),
    "os.path.expandvars": _expand_variables,
    "Path Path.joinpath": lambda c, _: Path(_join(c.args).rstrip("/") or _join(c.args) or "."),
    "Path.resolve Path.absolute": lambda c, p: Path(p.absolute(c.text(0))),
    "Path.expanduser": lambda c, p: Path(p.expand_user(c.text(0))),
    "Path.with_name": lambda c, _: Path(_join([_parent(c.text(0)), c.text(1, "name")])),
    "Path.with_suffix": lambda c, _: Path(posixpath.splitext(c.text(0))[0] + c.text(1, "suffix")),
    # Listings.
    "glob.glob glob.iglob": _glob,
    "os.listdir": lambda c, _: Listing("*"),
    "os.scandir Path.iterdir": lambda c, _: Listing([Path(_join([c.text(0, "path", default="."), "*"]))]),
    "Path.glob": lambda c, _: Listing([Path(_join([c.text(0), c.text(1, "pattern")]))]),
    "Path.rglob": lambda c, _: Listing([Path(_join([c.text(0), "**", c.text(1, "pattern")]))]),
    "os.walk Path.walk": _walk,
    "fnmatch.filter": lambda c, _: Listing([c.text(1)]) if c.argument(0) == ["*"] else c.argument(0),
    # Temporary files.
    "tempfile.gettempdir": lambda c, _: "/tmp",
    "tempfile.mkdtemp tempfile.mktemp tempfile.TemporaryDirectory": _temporary,
    "tempfile.mkstemp": lambda c, p: [File(_temporary(c, p)), _temporary(c, p)],
    "tempfile.NamedTemporaryFile": lambda c, p: File(_temporary(c, p)),
    "os.fdopen": lambda c, _: c.argument(0),
    # Collections.
    "list tuple set frozenset sorted reversed iter list.copy dict.keys": _same_items,
    "next min max list.pop": lambda c, _: either(items_of(c.argument(0))),
    "enumerate": lambda c, _: [[c.result(), item] for item in items_of(c.argument(0))],
    "zip": _zip,
    "list.append list.add list.insert list.extend list.update": _grow,
    "dict dict.copy": _make_dict,
    "dict.get": lambda c, _: _entries(c).get(c.text(1)) or c.result(),
    "dict.values": lambda c, _: list(_entries(c).values()),
    "dict.items": lambda c, _: [list(pair) for pair in _entries(c).items()],
    "os.environ.copy os.environ.items os.environ.values": lambda c, _: Unknown(
        unknown("environ"), (("environment", ""),)
    ),
}
_FUNCTIONS = {name: function for names, function in _FUNCTIONS_BY_NAMES.items() for name in names.split()}
