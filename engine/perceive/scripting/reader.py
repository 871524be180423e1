"""The obvious calls among the tokens, as acts."""

import posixpath
import re
from collections.abc import Iterator

from ..acts import Act, TooComplex
from ..unknown import GAP, unknown
from .languages import JAVASCRIPT, LANGUAGES, table
from .tokens import closers_in, tokenize

_MAX_ARGUMENT_TOKENS = 120
_MAX_DEPTH = 6
_MAX_PASSES = 12  # Over each token, on average.
_MAX_REMEMBERED = 4096  # Characters in a variable.

_JOINS = {"path.join", "path.resolve", "join", "resolve", "File.join", "File.Spec.catfile"}
_KEEPS = {"glob", "Dir.glob", "Dir", "realpath"}
_EXPANDS_HOME = {"File.expand_path", "glob"}
_ENVIRONMENT = {
    "ENV",
    "$ENV",
    "ENV.fetch",
    "$_ENV",
    "$_SERVER",
    "ENVIRON",
    "getenv",
    "os.getenv",
    "Deno.env.get",
    "process.env",
}
_HERE = {"process.cwd", "Deno.cwd", "Dir.pwd", "getcwd"}
_ENDS_ARGUMENTS = {
    ";",
    "\n",
    ")",
    "]",
    "}",
    "or",
    "and",
    "if",
    "unless",
    "for",
    "foreach",
    "while",
    "do",
    "||",
    "&&",
}
_STARTS_ARGUMENT = ("name", "gap", "text", "template", "words")
_MONGO_ERASERS = table(database="dropDatabase", table="drop", user="dropUser dropAllUsers")
_MONGO_ALL_ROWS = {"deleteMany", "remove", "updateMany"}

_IMPORT = re.compile(r"""\bimport\s+(?:\*\s+as\s+)?(\w++)\s+from\s+["']([\w:/-]++)["']""")
_MODULE_DRESSING = re.compile(r"""require\(["']|["']\)|node:|[./]promises|-extra|Sync\b|\?""")
_MODULE_NICKNAMES = {"fsp": "fs", "fse": "fs", "cp": "child_process"}


def acts(language: str, code: str, home: str) -> list[Act]:
    """The acts of the code, in order; none for a language that has no table."""
    if language not in LANGUAGES or (language == "awk" and not _awk_may_act(code)):
        return []
    return list(_Reader(language, code.removeprefix("\ufeff"), home).acts())


def _awk_may_act(code: str) -> bool:
    printed = code.partition("print")[2]
    return ">" in printed or "|" in printed or "system" in code or "getline" in code


class _Reader:
    def __init__(self, language: str, code: str, home: str) -> None:
        self._name = language
        self._language = LANGUAGES[language]
        self._home = home
        self._tokens = tokenize(code, self._language)
        self._closers = closers_in(self._tokens)
        self._steps_left = 1000 + _MAX_PASSES * len(self._tokens)
        self._variables: dict[str, str] = {}
        self._read: set[str] = set()
        self._modules = _MODULE_NICKNAMES | {name: _plain(module) for name, module in _IMPORT.findall(code)}
        # Functions of these modules may have been imported by name.
        self._opened = [name for name in ("fs", "child_process", "FileUtils") if name in code]
        self._is_mongo = language == "mongo" or "mongo" in code

    def acts(self) -> Iterator[Act]:
        for i, token in enumerate(self._tokens):
            if token.kind == "command":
                yield ("interprets", "shell", self._interpolated(token.text))
            elif token.kind == "name" and self._sign(i + 1) == "=":
                self._assign(token.text, i + 2)
            elif token.kind == "name":
                yield from self._mongo_acts(i) if self._is_mongo else ()
                yield from self._awk_acts(i) if self._name == "awk" else ()
                if act := self._called(i):
                    yield from self._call_acts(act, self._arguments(i + 1))

    # Calls

    def _called(self, i: int) -> str | None:
        before = self._text(i - 1)
        is_method = self._sign(i - 2) + before == "->" or (before == "." and self._language.joiner != ".")
        if is_method or before in ("function", "def", "sub") or i + 1 == len(self._tokens):
            return None
        if self._sign(i + 1) not in ("(", "["):
            # Only some languages call without brackets, and JavaScript only with a template.
            kinds = ("template",) if self._language is JAVASCRIPT else _STARTS_ARGUMENT
            if self._tokens[i + 1].kind not in kinds:
                return None
        name = self._full_name(i)
        candidates = [name, *(f"{module}.{name}" for module in self._opened)]
        return next(filter(None, map(self._language.calls.get, candidates)), None)

    def _call_acts(self, act: str, arguments: list[range]) -> list[Act]:
        if not arguments:
            return []
        values = [self._value(argument) for argument in arguments]
        words = [
            word for argument in arguments if not self._is_options(argument) for word in self._items(argument)
        ]
        options = {self._text(i) for argument in arguments[1:] for i in argument[:_MAX_ARGUMENT_TOKENS]}
        match act:
            case "shell" if len(words) == 1 or self._name not in ("perl", "ruby"):
                return [("interprets", "shell", values[0])]
            case "spawns" if "shell" in options:
                return [("interprets", "shell", " ".join(words))]
            case "shell" | "spawns":
                return [("starts", words)] if words else []
            case "removes" | "removes_tree":
                paths = words if self._name in ("perl", "ruby") else values[:1]
                return [("removes_tree" if "recursive" in options else act, path) for path in paths]
            case "moves" | "copies":
                return [(act, *values[:2])] if len(values) > 1 else []
            case "opens":
                return self._open(*(_perl_open(values) if self._name == "perl" else [*values, "r"][:2]))
            case "writes" | "adds":
                opened = self._open(
                    values[0], "a" if act == "adds" or options & {"FILE_APPEND", "a"} else "w"
                )
                return opened + [
                    ("stores", values[0], text) for text in values[1:2] if not GAP.fullmatch(text)
                ]
            case "reads":
                return self._open(values[0], "r")
        return [(act, values[0])]

    def _open(self, path: str, mode: str) -> list[Act]:
        if mode == "|":
            return [("interprets", "shell", path)]
        if "://" in path:
            return []
        if mode.startswith("w"):
            return [("edits" if path in self._read else "overwrites", path)]
        if mode.startswith("a"):
            return [("appends", path)]
        self._read.add(path)
        return [("reads", path), ("edits", path)] if "+" in mode else [("reads", path)]

    def _awk_acts(self, i: int) -> Iterator[Act]:
        if self._text(i) == "getline":
            if self._sign(i - 1) == "|":
                yield ("interprets", "shell", self._value(range(self._start_of_term(i - 1), i - 1)))
            elif source := next((j + 1 for j in (i + 1, i + 2) if self._sign(j) == "<"), None):
                yield ("reads", self._value(range(source, source + 1)))
        elif self._text(i) in ("print", "printf"):
            statement = list(self._top_level(i + 1, _ENDS_ARGUMENTS))
            if sign := next((j for j in statement if self._sign(j) in (">", ">>", "|")), None):
                target = self._value(range(sign + 1, self._after(statement[-1])))
                if self._sign(sign) != "|":
                    yield ("overwrites" if self._sign(sign) == ">" else "appends", target)
                elif posixpath.basename(target) in ("sh", "bash"):
                    yield ("interprets", "shell", self._value(range(i + 1, sign)))
                else:
                    yield ("interprets", "shell", target)

    def _start_of_term(self, end: int) -> int:
        start = end
        while start > 0 and self._tokens[start - 1].kind != "sign":
            start -= 1
        return start

    def _mongo_acts(self, i: int) -> Iterator[Act]:
        owner, _, method = self._text(i).rpartition(".")
        if self._sign(i + 1) != "(" or not (owner or self._sign(i - 1) == "."):
            return
        # In db.getCollection("users").drop(), the name is the last thing in the brackets.
        target = owner.removeprefix("db.") or self._value(range(max(i - 3, 0), i - 2))
        if method in _MONGO_ERASERS:
            kind = _MONGO_ERASERS[method]
            yield ("erases", kind, self._value(range(i + 2, i + 3)) if method == "dropUser" else target)
        elif method in _MONGO_ALL_ROWS and (self._sign(i + 2) + self._sign(i + 3)).startswith((")", "{}")):
            yield ("erases", "rows", target)

    # Values

    def _assign(self, name: str, start: int) -> None:
        parts = list(self._top_level(start, _ENDS_ARGUMENTS | {",", "="}))
        if self._text(start).startswith("require("):
            self._modules[name] = _plain(self._text(start))
        elif parts:
            value = self._value(range(start, self._after(parts[-1])))
            is_useful = len(value) <= _MAX_REMEMBERED and not GAP.fullmatch(value)
            self._variables[name] = value if is_useful else unknown(name)

    def _value(self, span: range, depth: int = 0) -> str:
        """The text of an expression that joins strings, with a gap for every other part."""
        if not span or depth > _MAX_DEPTH:
            return unknown("value")
        pieces = []
        for i in self._top_level(span.start, set(), span.stop):
            kind, text = self._tokens[i]
            if kind in ("text", "number", "gap", "words"):
                pieces.append(text)
            elif kind == "template":
                pieces.append(self._interpolated(text))
            elif kind == "name" and (text != "glob" or self._sign(i + 1) == "("):
                pieces.append(self._named_value(i, depth))
            elif text in ("(", "[", "{") and i > span.start and self._tokens[i - 1].kind == "name":
                continue  # The name's arguments.
            elif text == "(":
                pieces.append(self._value(range(i + 1, self._closers[i]), depth + 1))
            elif text not in (self._language.joiner, "\n", "glob"):
                return unknown("value")
        return "".join(pieces)

    def _named_value(self, i: int, depth: int) -> str:
        name = self._full_name(i)
        if name in _JOINS | _KEEPS | _EXPANDS_HOME | _ENVIRONMENT and self._sign(i + 1) in ("(", "[", "{"):
            if name in _ENVIRONMENT:
                return self._home if self._text(i + 2) == "HOME" else unknown(self._text(i + 2))
            values = [self._value(span, depth + 1) for span in self._split(i + 2, {")", "]"})] or [""]
            if name in _EXPANDS_HOME and values[0].partition("/")[0] == "~":
                return self._home + values[0][1:]
            if name.endswith("resolve"):
                return posixpath.join(*values)
            return re.sub("//+", "/", "/".join(values)) if name in _JOINS else values[0]
        return self._variable(name)

    def _variable(self, name: str) -> str:
        if name in self._language.homes:
            return self._home
        return "." if name in _HERE else self._variables.get(name, unknown(name))

    def _interpolated(self, template: str) -> str:
        def value(found: re.Match[str]) -> str:
            code = found[found.lastindex or 0].strip()
            if re.fullmatch(r"""\$?_?ENV[\[{]["']?HOME["']?[\]}]""", code):
                return self._home
            return self._variable(_plain(code).removesuffix("()"))

        return re.sub(self._language.interpolation, value, template)

    def _items(self, span: range) -> list[str]:
        if span and self._tokens[span.start].kind == "words":
            return self._text(span.start).split()
        if self._sign(span.start) == "[":
            return [self._value(item) for item in self._split(span.start + 1, {"]"})]
        return [self._value(span)]

    def _is_options(self, span: range) -> bool:
        return self._sign(span.start) == "{" or self._sign(span.start + 1) in (":", "=>")

    # Tokens

    def _arguments(self, start: int) -> list[range]:
        return (
            self._split(start + 1, {")"}) if self._sign(start) == "(" else self._split(start, _ENDS_ARGUMENTS)
        )

    def _split(self, start: int, ends: set[str]) -> list[range]:
        spans = [range(start, start)]
        for i in self._top_level(start, ends):
            if self._sign(i) == ",":
                spans.append(range(i + 1, i + 1))
            elif self._sign(i) != "\n":
                spans[-1] = range(spans[-1].start if spans[-1] else i, self._after(i))
        return [span for span in spans if span]

    def _top_level(self, i: int, ends: set[str], stop: int | None = None) -> Iterator[int]:
        """The positions from here on that are not inside further brackets."""
        for _ in range(_MAX_ARGUMENT_TOKENS):
            if i >= len(self._tokens) or (stop is not None and i >= stop):
                return
            if self._tokens[i].kind in ("sign", "name") and self._text(i) in ends:
                return
            self._steps_left -= 1
            if self._steps_left < 0:
                raise TooComplex(f"the {self._name} code needs more than {_MAX_PASSES} passes to follow")
            yield i
            i = self._after(i)

    def _after(self, i: int) -> int:
        return self._closers.get(i, i) + 1

    def _text(self, i: int) -> str:
        return self._tokens[i].text if 0 <= i < len(self._tokens) else ""

    def _sign(self, i: int) -> str:
        return text if (text := self._text(i)) and self._tokens[i].kind == "sign" else ""

    def _full_name(self, i: int) -> str:
        if self._language is not JAVASCRIPT:
            return self._text(i).replace("::", ".")
        first, dot, rest = _plain(self._text(i)).partition(".")
        return self._modules.get(first, first) + dot + rest


def _plain(name: str) -> str:
    """`fs.rm` for `require("node:fs").rmSync` and for `fs.promises.rm` alike."""
    return _MODULE_DRESSING.sub("", name)


def _perl_open(values: list[str]) -> list[str]:
    """The path and mode of `open(handle, ">", path)` or `open(handle, ">path")`."""
    text = " ".join(values[1:]).strip()
    if text.startswith(("|", "-|")) or text.endswith("|"):
        return [text.strip("|- "), "|"]
    modes = {">>": "a", ">": "w", "+>": "w", "+<": "r+"}
    mode = next((modes[sign] for sign in modes if text.startswith(sign)), "r")
    return [values[2] if len(values) > 2 else text.lstrip("+<> "), mode]
