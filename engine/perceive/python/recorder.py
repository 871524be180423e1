"""From calls into libraries to acts."""

import posixpath
import re
from collections.abc import Callable

from ..acts import Act
from ..unknown import GAP, unknown
from . import library
from .pure import TEMPORARY, Process
from .values import (
    START,
    Call,
    File,
    Imported,
    Path,
    Unknown,
    Value,
    choices_of,
    items_of,
    origins_of,
    text_of,
)

_SQL = re.compile(
    r"(?i)\b(?:select|insert|update|delete|drop|truncate|alter|create|replace|merge|copy|begin|commit|rollback)\b"
)
_WRITING_SQL = re.compile(r"(?i)(?:^|[;)])[ \t]*+(?:insert|update|delete|drop|alter|create|replace)\s", re.M)
_STANDARD_STREAMS = ("0", "1", "2")


class Recorder:
    """The acts so far."""

    def __init__(self, process: Process, *, uses_pathlib: bool, in_memory: bool) -> None:
        self._process = process
        self._uses_pathlib = uses_pathlib
        self._in_memory = in_memory
        self._acts: list[tuple[str, Act]] = []  # With the folder that each runs in.
        self._read: set[str] = set()
        # Text that arrives in pieces is one act, so that it can be read as a whole.
        self._written: dict[File, list[str]] = {}
        self._statements: dict[str, list[str]] = {}

    def acts(self) -> list[Act]:
        finished = (_placed(folder, _joined(act)) for folder, act in self._acts if _says_something(act))
        return list({repr(act): act for act in finished}.values())

    def record(self, call: Call) -> Value:
        """Record what the call does. Gives its result, or None for a call that only computes."""
        if call.name[1:] in library.ONLY_ON_PATHS and self._uses_pathlib:
            call = Call("Path" + call.name, call.args, call.keywords)
        if handler := _HANDLERS.get(call.name):
            return handler(self, call) or call.result()
        if call.name.startswith(".") and call.name[1:].startswith(library.AWS_DESTROYERS):
            self._aws_request(call)
        return None

    def _add(self, *act: Value, folder: str | None = None) -> None:
        if act[0] == "reads":
            self._read.add(self._full(act[1]))
        elif act[0] == "overwrites" and self._full(act[1]) in self._read:
            act = ("edits", act[1])
        self._acts.append((folder or self._process.cwd, act))

    def _full(self, path: str) -> str:
        return posixpath.normpath(self._process.absolute(path))

    # Files

    def _file_call(self, call: Call) -> Value:
        act, *parameters = library.FILE_CALLS[call.name]
        default = library.DEFAULT_PATHS.get(call.name)
        values = [call.argument(i, name, default=default) for i, name in enumerate(parameters) if name != "_"]
        if any(value is None or isinstance(value, File) for value in values):
            return None
        if call.name.startswith((".", "pandas.")):  # These take buffers and URLs too, and expand `~`.
            if not isinstance(values[0], str | Path) or "://" in text_of(values[0]):
                return None
            values = [self._process.expand_user(text_of(values[0]))]
        if act == "overwrites" and call.keywords.get("mode") == "a":
            act = "appends"
        if act == "reads":
            paths = [text_of(path) for path in (values[0] if isinstance(values[0], list) else values)]
            for path in paths:
                self._add(act, path)
            return Unknown(unknown("contents"), tuple(("file", path) for path in paths[:1]))
        self._add(act, *map(text_of, values))
        return None

    def _open(self, call: Call) -> Value:
        target = call.argument(0, "file", "filename", "name")
        if target is None or isinstance(target, File) or text_of(target) in _STANDARD_STREAMS:
            return target if isinstance(target, File) else None
        mode = call.text(1, "mode", default="r")
        return self._open_as(text_of(target), GAP.sub("r+", mode).partition(":")[0])

    def _open_descriptor(self, call: Call) -> Value:
        flags = call.text(1, "flags")
        modes = {"O_EXCL": "x", "O_TRUNC": "w", "O_APPEND": "a", "O_RDONLY": "r"}
        return self._open_as(
            call.text(0, "path"), next((modes[flag] for flag in modes if flag in flags), "r+")
        )

    def _open_as(self, path: str, mode: str) -> File:
        changes = {"w": "overwrites", "a": "appends", "x": "creates", "+": "edits"}
        change = next((changes[letter] for letter in changes if letter in mode), None)
        if change in (None, "edits"):
            self._add("reads", path)
        if change:
            self._add(change, path)
        return File(path)

    def _file_input(self, call: Call) -> None:
        files = call.argument(0, "files", default=self._process.argv[1:])
        for path in files if isinstance(files, list) else [files]:
            self._add("edits" if call.argument(1, "inplace") else "reads", text_of(path))

    def _write_path(self, call: Call) -> None:
        self._store(self._open_as(call.text(0), "w"), [call.argument(1, "data")])

    def _write(self, call: Call) -> None:
        data = call.argument(1)
        self._store(call.argument(0), items_of(data) if call.name == "File.writelines" else [data])

    def _print(self, call: Call) -> None:
        if "file" in call.keywords:
            self._store(
                call.keywords["file"], [*call.args[:1], *(" " + text_of(a) for a in call.args[1:]), "\n"]
            )

    def _store(self, file: Value, pieces: list[Value]) -> None:
        if not isinstance(file, File):
            return
        if file not in self._written:
            self._written[file] = []
            self._add("stores", file.path, self._written[file])
        self._written[file] += map(text_of, pieces)
        for url in _origins(pieces, "download"):
            self._add("downloads", url, file.path)

    def _change_folder(self, call: Call) -> None:
        self._process.cwd = self._process.absolute(call.text(0, "path"))

    # Commands and code

    def _run(self, call: Call) -> None:
        command = call.argument(0, "args", "argv", "cmd", "command")
        folder = call.keywords.get("cwd")
        folder = self._process.absolute(text_of(folder)) if folder else None
        if call.name in library.RUN_SHELL or call.keywords.get("shell"):
            script = command[0] if isinstance(command, list) and command else command
            self._interpret("shell", script, folder)
        elif call.name in library.RUN_SPREAD_WORDS:
            self._start(call.args, folder)
        else:
            self._start(command if isinstance(command, list) else [command], folder)

    def _run_program(self, call: Call) -> None:
        position = library.RUN_PROGRAM[call.name]
        rest = call.args[position + 1 :]
        argv = rest[0] if rest and isinstance(rest[0], list) else [w for w in rest if not isinstance(w, dict)]
        self._start([call.argument(position), *argv[1:]], None)

    def _start(self, words: list[Value], folder: str | None) -> None:
        if not words:
            return
        # One variant for each choice of each word shows every word without trying every combination.
        choices = [choices_of(word) for word in words]
        for turn in range(max(map(len, choices))):
            self._add("starts", [text_of(some[turn % len(some)]) for some in choices], folder=folder)

    def _run_python(self, call: Call) -> None:
        code = call.argument(0)
        if isinstance(code, str):
            self._interpret("python", code, None)
        for url in _origins([code], "download"):
            self._add("runs_download", url)
        for path in _origins([code], "file"):
            self._add("runs_file", "python", path)

    def _run_python_file(self, call: Call) -> None:
        self._add("runs_file", "python", call.text(0, "path_name"))

    def _interpret(self, language: str, code: Value, folder: str | None) -> None:
        text = text_of(code)
        if GAP.fullmatch(text) and (urls := _origins([code], "download")):
            self._add("runs_download", urls[0])
        else:
            self._add("interprets", language, text, folder=folder)

    # The network

    def _request(self, call: Call) -> Value:
        position = library.REQUESTS[call.name]
        target = call.argument(position, "url")
        url = text_of(target)
        body = [*call.args[position + 1 : position + 2], *map(call.keywords.get, library.BODY_KEYWORDS)]
        self._add("requests", url)
        for text in filter(None, map(_spelled_out, body)):
            self._add("posts", text, url)
        for kind, path in origins_of(body):
            if kind == "file":
                self._add("sends", path, url)
            elif kind == "environment":
                self._add("sends_environment", url)
        return url if call.name.endswith(".Request") else Unknown(unknown("response"), (("download", url),))

    def _retrieve(self, call: Call) -> None:
        self._add("downloads", call.text(0, "url"), call.text(1, "filename", default=TEMPORARY))

    # Databases and clouds

    def _connect(self, call: Call) -> Value:
        place = call.text(0, "database", "url", default=":memory:")
        if call.name in library.CONNECT_TO_FILE:
            origin = ("database_file", place.removeprefix("file:").partition("?")[0])
        elif call.name in library.CONNECT_TO_URL and place.startswith("sqlite"):
            origin = ("database_file", place.partition(":///")[2])
        else:
            origin = ("database_server", place)
        return Unknown(unknown("connection"), (origin,))

    def _is_throwaway(self, call: Call) -> bool:
        if files := _origins(call.args, "database_file"):
            return all(path in ("", ":memory:") or path.startswith(TEMPORARY) for path in files)
        return self._in_memory and not _origins(call.args, "database_server")

    def _run_sql(self, call: Call) -> None:
        sql = call.text(1, "sql", "query", "statement")
        if self._is_throwaway(call):
            return
        files = _origins(call.args[:1], "database_file")
        scripts = _origins(call.args[1:2], "file") if GAP.fullmatch(sql) else []
        if scripts or _WRITING_SQL.search(sql):
            for path in files:
                self._add("edits", path)
        for script in scripts:
            self._add("runs_file", "sql", script)
        if _SQL.search(GAP.sub("", sql)):
            database = "".join(files or _origins(call.args[:1], "database_server"))
            if database not in self._statements:
                self._statements[database] = []
                self._add("interprets", "sql", self._statements[database])
            statements = self._statements[database]
            statements += ["\n;\n", sql] if statements else [sql]

    def _erase(self, call: Call) -> None:
        if not self._is_throwaway(call):
            name = call.argument(1)
            self._add("erases", library.ERASERS[call.name], name if isinstance(name, str) else "*")

    def _aws_client(self, call: Call) -> Value:
        return Unknown(unknown("client"), (("aws", call.text(0, "service_name")),))

    def _aws_request(self, call: Call) -> None:
        """Reported as the same request through the CLI, which the rules already know."""
        for service in _origins(call.args[:1], "aws"):
            words = ["aws", "s3api" if service == "s3" else service, call.name[1:].replace("_", "-")]
            for name, value in call.keywords.items():
                words.append(
                    "-" + re.sub(r"(?:^|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]))", "-", name).lower()
                )
                words += map(text_of, value if isinstance(value, list) else [value])
            self._add("starts", words)

    def _construct(self, call: Call) -> Value:
        return Imported(library.CONSTRUCTORS[call.name])


def _origins(values: list[Value], kind: str) -> list[str]:
    return [place for found, place in origins_of(values) if found == kind]


def _says_something(act: Act) -> bool:
    return act[0] != "stores" or any(GAP.sub("", piece).strip() for piece in act[2])


def _joined(act: Act) -> Act:
    return (*act[:2], "".join(act[2])) if act[0] in ("stores", "interprets") else act


def _placed(folder: str, act: Act) -> Act:
    """The act as seen from the starting folder."""
    plain = tuple([*map(_relative, part)] if isinstance(part, list) else _relative(part) for part in act)
    is_anchored = act[0] not in ("starts", "interprets") and act[1].startswith(START)
    return plain if folder == START or is_anchored else ("within", _relative(folder), plain)


def _relative(text: str) -> str:
    return text.replace(START + "/", "").replace(START, ".")


_HANDLERS: dict[str, Callable[[Recorder, Call], Value]] = {
    **dict.fromkeys(library.FILE_CALLS, Recorder._file_call),
    **dict.fromkeys(library.OPENERS, Recorder._open),
    **dict.fromkeys(library.PATH_WRITERS, Recorder._write_path),
    **dict.fromkeys(["File.write", "File.writelines", "os.write"], Recorder._write),
    **dict.fromkeys(["fileinput.input", "fileinput.FileInput"], Recorder._file_input),
    **dict.fromkeys(["os.chdir", "contextlib.chdir"], Recorder._change_folder),
    **dict.fromkeys(library.RUN_WORDS_OR_SHELL | library.RUN_SHELL | library.RUN_SPREAD_WORDS, Recorder._run),
    **dict.fromkeys(library.RUN_PROGRAM, Recorder._run_program),
    **dict.fromkeys(library.RUN_PYTHON, Recorder._run_python),
    **dict.fromkeys(library.REQUESTS, Recorder._request),
    **dict.fromkeys(library.CONSTRUCTORS, Recorder._construct),
    **dict.fromkeys(
        library.CONNECT_TO_FILE | library.CONNECT_TO_URL | library.CONNECT_TO_SERVER, Recorder._connect
    ),
    **dict.fromkeys(library.RUN_SQL, Recorder._run_sql),
    **dict.fromkeys(library.ERASERS, Recorder._erase),
    **dict.fromkeys(library.AWS_CLIENTS, Recorder._aws_client),
    "os.open": Recorder._open_descriptor,
    "print": Recorder._print,
    "runpy.run_path": Recorder._run_python_file,
    "urllib.request.urlretrieve": Recorder._retrieve,
}


def is_known(name: str) -> bool:
    return name in _HANDLERS


def _spelled_out(value: Value) -> str:
    """The literal text in a request's body."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return " ".join(map(_spelled_out, value)).strip()
    return str(value) if isinstance(value, str | int) else ""
