"""What SQL would erase, and the commands that it would have its client run.

Scripts mix SQL with client commands and with statements that no parser knows, so the statements are found
among the tokens. Only a condition needs a syntax tree, to tell whether it spares any row.
"""

import logging
import operator
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from .acts import Act, TooComplex
from .unknown import GAP, unknown

if TYPE_CHECKING:
    from sqlglot import exp

MAX_NESTING = 100
_MAX_BLOCK_NESTING = 8
_MAX_PARSED = 100_000  # Characters of conditions. The rest are taken to spare some rows.

_WORTH_READING = re.compile(
    r"drop|truncate|delete|update|replace|overwrite|program|source|system|\\|^\s*\.", re.M
)
_BACKSLASH_DIALECTS = {"mysql", "bigquery", "clickhouse", "snowflake", "hive", "spark", "databricks"}
_NO_ROLLBACK_OF_DDL = {*_BACKSLASH_DIALECTS, "oracle"}

_KINDS = {
    **dict.fromkeys(["DATABASE", "KEYSPACE", "TABLESPACE"], "database"),
    **dict.fromkeys(["SCHEMA", "OWNED"], "schema"),
    **dict.fromkeys(["TABLE", "TABLES"], "table"),
    **dict.fromkeys(["USER", "ROLE", "LOGIN"], "user"),
}
_VERBS = {"DROP", "TRUNCATE", "DELETE", "UPDATE", "ALTER", "CREATE", "INSERT"}
_NOT_A_VERB_AFTER = {"ON", "FOR", "KEY", "DO", "OR", "AS", "SELECT"}
_NOISE = {"IF", "NOT", "EXISTS", "ONLY", "FROM", "BY", "TABLE", "COLUMN", "LOW_PRIORITY", "QUICK", "IGNORE"}
_TEMPORARY = {"TEMP", "TEMPORARY", "VOLATILE"}
_STORED_CODE = {"FUNCTION", "PROCEDURE", "PROC", "TRIGGER", "RULE", "POLICY", "EVENT", "PUBLICATION"}
_HOLDS_NO_DATA = {
    *("CONSTRAINT", "INDEX", "KEY", "PRIMARY", "FOREIGN", "UNIQUE", "CHECK", "DEFAULT", "NOT", "IDENTITY"),
    *("EXPRESSION", "TRIGGER", "PROJECTION"),
}
_AFTER_CONDITION = {"RETURNING", "ORDER", "LIMIT", "OPTION", "END", "SELECT"}


class _Token(NamedTuple):
    text: str
    key: str  # A word in upper case, a sign, "'" for a string, or "(" for a group.
    inner: tuple[_Token, ...] = ()


_Tokens = tuple[_Token, ...]


def acts(text: str, dialect: str) -> list[Act]:
    """The acts of a script, in order. `dialect` is one of sqlglot's names, or empty."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    if not _WORTH_READING.search(text.lower()):
        return []
    script = _Script(dialect)
    script.read(text)
    return script.acts


class _Script:
    def __init__(self, dialect: str) -> None:
        self.acts: list[Act] = []
        self._dialect = dialect
        self._fresh: set[tuple[str, str]] = set()  # What holds nothing from before this script.
        self._transaction: int | None = None  # How many acts came before it.
        self._in_stored_code = False
        self._nesting = 0
        self._parsed = 0

    def read(self, text: str) -> None:
        self._nesting += 1
        if self._nesting > _MAX_BLOCK_NESTING:
            raise TooComplex(f"the SQL has blocks nested more than {_MAX_BLOCK_NESTING} deep")
        previous: _Tokens = ()
        for part in _parts(text, self._dialect):
            if part in ("go", "GO"):
                self._in_stored_code = False
            elif not isinstance(part, str):
                self._statement(previous := part)
            elif part.startswith("\\gexec"):
                self._dynamic(previous)
                previous = ()
            elif part.startswith("\\copy "):
                self.read(part[1:])
            else:
                self.acts += _client_acts(part)
        self._nesting -= 1

    def _statement(self, tokens: _Tokens) -> None:
        keys = [token.key for token in tokens]
        first = keys[0]
        if self._in_stored_code:
            self._in_stored_code = keys[-1] != "END" or "CASE" in keys
        elif first in ("GRANT", "REVOKE", "DENY", "SHOW"):
            return
        elif first == "CREATE" and _STORED_CODE.intersection(_before(keys, {"TABLE", "(", "AS"})):
            self._in_stored_code = "BEGIN" in keys and "END" not in keys[-2:]
        elif first == "EXPLAIN":
            options = keys[1:3] + [option.key for token in tokens[1:2] for option in token.inner]
            if {"ANALYZE", "ANALYSE"}.intersection(options):
                self._clauses(tokens)
        elif first == "DO":
            for body in _strings(tokens):
                self.read(body)
        elif first == "COPY" and "PROGRAM" in keys:
            command = _strings(tokens[keys.index("PROGRAM") :])
            self.acts += [("interprets", "shell", text) for text in command[:1]]
        else:
            self._track_transaction(keys)
            self._clauses(tokens)
            self._dynamic(tokens[len(_before(keys, {"EXECUTE", "EXEC"})) :])

    def _dynamic(self, tokens: _Tokens) -> None:
        """SQL that is built from a string and then run."""
        flat = tuple(inner for token in tokens for inner in token.inner or (token,))
        for text in _strings(flat)[:1]:
            self.read(re.sub(r"%[Is]| \Z", " " + unknown("name"), text))

    def _track_transaction(self, keys: list[str]) -> None:
        if self._nesting > 1:
            return
        if keys[0] == "BEGIN" or keys[:2] == ["START", "TRANSACTION"]:
            self._transaction = len(self.acts) if self._transaction is None else self._transaction
        elif keys[0] in ("ROLLBACK", "ABORT") and "TO" not in keys and self._transaction is not None:
            self.acts[self._transaction :] = [
                act for act in self.acts[self._transaction :] if act[0] != "erases"
            ]
            self._fresh.clear()
            self._transaction = None
        elif keys[0] in ("COMMIT", "END") or (
            keys[0] in ("CREATE", "ALTER", "DROP", "TRUNCATE") and self._dialect in _NO_ROLLBACK_OF_DDL
        ):
            self._transaction = None

    def _clauses(self, tokens: _Tokens) -> None:
        """Follow each verb, wherever it stands: after WITH or IF, or with no semicolon before it."""
        starts = [
            i
            for i, token in enumerate(tokens)
            if token.key in _VERBS and (i == 0 or tokens[i - 1].key not in _NOT_A_VERB_AFTER)
        ]
        altered = ""
        for start, end in pairwise([0, *starts, len(tokens)]):
            clause = tokens[start:end]
            for token in clause:
                if token.inner:
                    self._clauses(token.inner)
            keys = [token.key for token in clause]
            if keys[:2] == ["ALTER", "TABLE"]:
                altered = _name(clause[2:])
            elif len(keys) > 1:
                self._clause(keys, clause, altered)

    def _clause(self, keys: list[str], tokens: _Tokens, altered: str) -> None:
        match keys:
            case ["CREATE", *_]:
                self._create(keys, tokens)
            case ["DROP", kind, *_] if (
                kind in _KINDS and (not altered or kind == "TABLE") and keys[2:3] != ["MAPPING"]
            ):
                for name in _names(tokens[2:]):
                    self._erase(_KINDS[kind], name)
                    self._fresh.add((_KINDS[kind], name.lower()))
            case ["DROP" | "TRUNCATE", "PARTITION", *_] | ["DROP", "IF", "EXISTS", "PARTITION", *_] if (
                altered
            ):
                self._erase("rows", altered)
            case ["DROP", part, *_] if altered and part not in _HOLDS_NO_DATA:
                self._erase("column", altered, "." + _name(tokens[1].inner or tokens[1:]))
            case ["TRUNCATE", second, *_] if second != "(":
                for name in _names(tokens[1:]):
                    self._erase("rows", name)
            case ["INSERT", "OVERWRITE", "TABLE" | "INTO", *_]:
                self._erase("rows", _name(tokens[3:]))
            case ["DELETE" | "UPDATE" as verb, second, *_]:
                is_whole = verb == "DELETE" or altered or ("SET" in keys and second != "SET")
                if is_whole and second != "WHEN" and not self._spares_rows(keys, tokens):
                    self._erase("rows", altered or _name(tokens[3 if second == "OR" else 1 :]))

    def _create(self, keys: list[str], tokens: _Tokens) -> None:
        position = next((i for i, key in enumerate(keys[:6]) if key in _KINDS), None)
        if position is None or {"VIEW", "INDEX"}.intersection(keys[:position]):
            return
        kind, name = _KINDS[keys[position]], _name(tokens[position + 1 :])
        is_temporary = _TEMPORARY.intersection(keys[:position])
        if "REPLACE" in keys[:position] and not is_temporary:
            self._erase(kind, name)
        if is_temporary or keys[position + 1 : position + 2] != ["IF"]:
            self._fresh.add((kind, name.lower()))

    def _erase(self, kind: str, name: str, part: str = "") -> None:
        owner = "table" if kind in ("rows", "column") else kind
        is_fresh = (owner, name.lower()) in self._fresh and not GAP.search(name)
        if name and not is_fresh and not name.lower().startswith(("#", "@", "temp.", "pg_temp.")):
            self.acts.append(("erases", kind, name + part))

    def _spares_rows(self, keys: list[str], tokens: _Tokens) -> bool:
        if "WHERE" not in keys:
            return False
        start = keys.index("WHERE") + 1
        condition = tokens[start : start + len(_before(keys[start:], _AFTER_CONDITION))]
        text = _written(condition)
        if _PLAIN_COMPARISON.fullmatch(text):  # The usual case need not wait for sqlglot to load.
            return True
        self._parsed += len(text)
        return self._parsed > _MAX_PARSED or not _always_holds(text, self._dialect)


# Conditions

_PLAIN_COMPARISON = re.compile(r"[A-Za-z_][\w.]* (?:= (?:\d+|'[^']*'|\?)|IN \([^()]*\))")
_COMPARISONS = {
    "eq": operator.eq,
    "neq": operator.ne,
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
}


def _always_holds(condition: str, dialect: str) -> bool:
    import sqlglot

    logging.getLogger("sqlglot").setLevel(logging.CRITICAL)
    gaps = iter(range(len(condition)))
    try:
        tree = sqlglot.condition(GAP.sub(lambda _: f"gap{next(gaps)}", condition), dialect=dialect or None)
        return _truth(tree) is True
    except RecursionError:
        raise TooComplex("an SQL condition is nested too deeply to follow") from None
    except (
        Exception
    ):  # sqlglot fails in many ways on text that is not SQL, which a database would refuse too.
        return False


def _truth(node: exp.Expr) -> bool | None:
    """Whether the condition holds for every row, or for none; None if that depends on the row."""
    from sqlglot import exp

    match node:
        case exp.Paren():
            return _truth(node.this)
        case exp.Boolean():
            return bool(node.this)
        case exp.Literal(is_number=True):
            return float(node.this) != 0
        case exp.Not():
            inner = _truth(node.this)
            return None if inner is None else not inner
        case exp.And() | exp.Or():
            parts = {_truth(part) for part in node.flatten()}
            deciding = isinstance(node, exp.Or)
            return deciding if deciding in parts else None if None in parts else not deciding
        case exp.Like() | exp.ILike() if node.expression.is_string and set(node.expression.this) == {"%"}:
            return not node.args.get("negate")
        case exp.Binary(left=left, right=right) if compare := _COMPARISONS.get(node.key):
            if left.is_number and right.is_number:
                return bool(compare(left.to_py(), right.to_py()))
            if left == right and isinstance(left, exp.Column | exp.Literal | exp.Boolean):
                return bool(compare(0, 0))
    return None


# Tokens

_CLIENT_LINE = re.compile(r"(?i)(?:\.[a-z]|(?:source|system|delimiter) )[^\n]*")
_COPIED_ROWS = re.compile(r"(?s).*?(?:\n\\\.|\Z)")


@cache
def _token_pattern(dialect: str) -> re.Pattern[str]:
    escaped = r"(?:[^'\\]|\\.|'')*+'?"
    string = "'" + (escaped if dialect in _BACKSLASH_DIALECTS else r"(?:[^']|'')*+'?")
    quoted = r'"(?:[^"\\]|\\.)*+"?' if dialect in _BACKSLASH_DIALECTS else r'"[^"]*+"?'
    brackets = r"|\[[^\]\[\n]*+\]" if dialect in ("", "tsql", "sqlite") else ""
    # MySQL runs what stands in /*! ... */.
    comment = r"|\#[^\n]*|/\*!\d*|\*/" if dialect == "mysql" else ""
    part = rf"(?:[\w@#][\w$@#]*+|⟦[^⟦⟧]*+⟧|{quoted}|`[^`]*+`?{brackets})"
    return re.compile(
        rf"(?s)(?P<end>;|\\[gG](?=\s*?(?:\n|\Z))|\\G)"
        rf"|(?P<skip>\s+|--[^\n]*{comment}|/\*.*?(?:\*/|\Z))"
        rf"|(?P<client>(?<![^\n])(?i:go)(?=[ \t]*+(?:\n|\Z))|\\(?:!|copy )[^\n]*|\\[^\n\\;]*)"
        rf"|(?P<string>[eE]'{escaped}|[nN]?{string}|(?P<tag>\$\w*+\$).*?(?:(?P=tag)|\Z))"
        rf"|(?P<word>{part}(?:\.?{part})*+)|[<>!=]=|<>|::|\|\||."
    )


def _parts(text: str, dialect: str) -> Iterator[_Tokens | str]:
    """Each statement's tokens, with brackets grouped, and each line that is meant for the client."""
    pattern, position, delimiter = _token_pattern(dialect), 0, ";"
    groups: list[list[_Token]] = [[]]
    while found := pattern.match(text, position):
        kind, word = found.lastgroup, found[0]
        if text.startswith(delimiter, position):
            kind, word = "end", delimiter
        elif kind == "word":
            word = word.removesuffix(delimiter)  # As in END$$.
        if groups == [[]] and (line := _CLIENT_LINE.match(text, position)):
            kind, word = "client", line[0]
        position += len(word)
        if kind in ("end", "client"):
            statement = _closed(groups)
            yield from filter(None, [statement, word if kind == "client" else ""])
            if word.lower().startswith("delimiter "):
                delimiter = word[10:].strip()[:16] or ";"
            if [token.key for token in statement[:1] + statement[-1:]] == ["COPY", "STDIN"]:
                position = (_COPIED_ROWS.match(text, position) or found).end()
        elif word == "(":
            groups.append([])
            if len(groups) > MAX_NESTING:
                raise TooComplex(f"the SQL has brackets nested more than {MAX_NESTING} deep")
        elif word == ")" and len(groups) > 1:
            _close(groups)
        elif kind != "skip":
            groups[-1].append(_Token(word, "'" if kind == "string" else word.upper()))
    yield from filter(None, [_closed(groups)])


def _close(groups: list[list[_Token]]) -> None:
    inner = tuple(groups.pop())
    groups[-1].append(_Token("", "(", inner))


def _closed(groups: list[list[_Token]]) -> _Tokens:
    """Take the statement so far."""
    while len(groups) > 1:
        _close(groups)
    statement = tuple(groups[0])
    groups[0].clear()
    return statement


def _written(tokens: _Tokens) -> str:
    return " ".join(token.text or f"({_written(token.inner)})" for token in tokens)


def _before(keys: list[str], stops: set[str]) -> list[str]:
    return keys[: next((i for i, key in enumerate(keys) if key in stops), len(keys))]


def _strings(tokens: _Tokens) -> list[str]:
    texts = [token.text for token in tokens if token.key == "'"]
    return [
        text.removeprefix(tag := text[: text.index("$", 1) + 1]).removesuffix(tag)
        if text.startswith("$")
        else text.partition("'")[2].removesuffix("'").replace("''", "'")
        for text in texts
    ]


def _names(tokens: _Tokens) -> list[str]:
    """The names in a list such as `IF EXISTS a, "b" CASCADE`."""
    words = [token for token in tokens if token.key not in _NOISE]
    firsts = [token for i, token in enumerate(words) if i == 0 or words[i - 1].key == ","]
    is_parameter = ("%", ":", "?", "{", "$", "(")
    return [
        unknown("name") if t.key in is_parameter else re.sub(r"""["'`\[\]]""", "", t.text) for t in firsts
    ]


def _name(tokens: _Tokens) -> str:
    return next(iter(_names(tokens[:8])), "")


def _client_acts(line: str) -> list[Act]:
    command, argument = re.split(r"(?<=\\!)|\s|\Z", line, maxsplit=1)
    argument = argument.strip().removesuffix(";")
    path = argument.strip("'\"")
    match command.lower():
        case _ if not argument:
            return []
        case "\\!" | "system":
            return [("interprets", "shell", argument)]
        case ".shell" | ".system":
            is_quoted = argument[0] == argument[-1] and argument.count(argument[0]) == 2
            return [("interprets", "shell", path if is_quoted else argument)]
        case "\\o" | "\\out" | "\\g" | ".output" | ".once" | ".read" if path.startswith("|"):
            return [("interprets", "shell", path[1:].strip())]
        case "\\i" | "\\ir" | "\\include" | "\\include_relative" | "\\." | ".read" | "source":
            return [("runs_file", "sql", path)]
        case "\\o" | "\\out" | "\\g" | ".output" | ".once" | ".save" | ".backup" if path != "stdout":
            return [] if path.startswith("-") else [("overwrites", path)]
        case ".restore":
            return [("erases", "database", "main")]
    return []
