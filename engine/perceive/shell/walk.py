"""The walk over a shell script: it keeps the shell's state, runs nothing, and lists the acts."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from .. import paths
from ..acts import Act, TooComplex
from ..unknown import PRINTED, unknown
from . import control, plain, redirects, syntax, variables, words
from .builtins import BUILTINS
from .parameters import BREAK
from .state import Surroundings

_RECENT_ACTS = 30
_STATEMENTS = control.STATEMENTS | variables.STATEMENTS


def is_in_background(node: Node) -> bool:
    return node.next_sibling is not None and node.next_sibling.type == "&"


class Shell:
    stops_on_error = False
    forks = False  # in a pipeline or in the background
    repeats = False  # in a loop whose passes cannot be counted
    stranded_in: str | None = None  # where the shell stays, because the last `cd` will fail
    output: list[str] | None = None  # collects what is printed, when something will read it

    def __init__(self, around: Surroundings, cwd: str, stdin: str, argv: list[str]) -> None:
        self.around = around
        self.cwd = self.start = cwd
        self.stdin = stdin
        self.name = argv[0] if argv else None
        self.arguments = argv[1:] if argv else None
        self.acts: list[Act] = []
        self.variables: dict[str, str] = {}
        self.left_exported: dict[str, str] = {}
        self.shadowed: dict[str, str] = {}  # what the running function's `local` hides
        self.withheld: dict[str, list[Act]] = {}
        self.functions: dict[str, Node] = {}
        self.aliases: dict[str, str] = {}
        self.callers: dict[str, bool] = {}  # the functions being run, and whether each was forked
        self.folders: list[str] = []
        self.traps: list[str] = []
        self.heredocs: list[syntax.Heredoc] = []

    def read(self, text: str) -> list[Act]:
        self.around.admit(text)
        self.run_text(text)
        for trap in self.traps[:]:
            self.run_text(trap)
        return self.acts

    # Statements

    def run_text(self, text: str) -> None:
        self.around.spend(len(text))
        root = syntax.parse(text, self.heredocs)
        if root.has_error:
            self.emit(("unparsed", syntax.unparsed_words(root)))
        self.run_all(root.children)

    def run_children(self, node: Node) -> None:
        self.run_all(node.children)

    def run_all(self, nodes: list[Node], plumbing: list[Node] | None = None) -> None:
        for node in nodes:
            if node.is_named:
                cwd = self.cwd
                self.run(node, plumbing)
                if self.cwd != cwd and is_in_background(node):
                    self.cwd = cwd
                if self.stranded_in and not plumbing:
                    self.cwd, self.stranded_in = self.stranded_in, None

    def run(self, node: Node, plumbing: list[Node] | None = None) -> None:
        kind = node.type
        if kind == "command":
            self._command(node, plumbing)
        elif kind == "pipeline":
            control.pipeline(self, node, plumbing)
        elif kind == "list":
            control.chain(self, node, plumbing)
        elif kind == "redirected_statement":
            self._redirected(node, plumbing or [])
        elif plumbing:
            with redirects.Plumbing(self, plumbing):
                self.run(node)
        elif kind in _STATEMENTS:
            _STATEMENTS[kind](self, node)
        else:
            self.run_children(node)

    def _redirected(self, node: Node, outer: list[Node]) -> None:
        plumbing = [child for child in node.children if child.type in redirects.KINDS] + outer
        if body := node.child_by_field_name("body"):
            self.run(body, plumbing)
        else:
            with redirects.Plumbing(self, plumbing):
                pass

    # Simple commands

    def _command(self, node: Node, plumbing: list[Node] | None) -> None:
        argv = plain.command(words.source(node))
        if argv is None:
            argv = self._words(node.children)
            plumbing = [child for child in node.children if child.type in redirects.KINDS] + (plumbing or [])
        if plumbing:
            with redirects.Plumbing(self, plumbing) as redirected:
                self._start(argv + self._words(redirected.arguments), node)
        else:
            self._start(argv, node)

    def _words(self, nodes: list[Node]) -> list[str]:
        argv: list[str] = []
        environment = []
        for node in nodes:
            if node.type == "variable_assignment":
                environment.append(variables.assigned(self, node))
            elif node.type == "subshell":  # as in `time (...)`
                self.run(node)
            elif node.type == "ERROR":
                self.run_children(node)
            elif node.type == "command_substitution" and argv == ["env"]:  # as in `env $(cat .env) app`
                with self.unshown():
                    argv.append(f"_={words.value(self, node)}")
            elif node.type not in redirects.KINDS:
                argv += words.fields(self, node)
        for name, text in environment:
            variables.export(self, name, text)
        return argv

    def _start(self, argv: list[str], node: Node) -> None:
        self.around.commands -= 1
        if self.around.commands < 0:
            raise TooComplex("its loops and functions run too many commands")
        if not argv:
            return None
        name = argv[0]
        if name in self.functions or (name in self.aliases and name not in self.callers):
            return self._call(name, argv[1:], node)
        self.emit(("fed", self.stdin, ("starts", argv)) if self.stdin else ("starts", argv))
        printed = BUILTINS[name](self, argv[1:]) if name in BUILTINS else None
        if self.output is not None:
            if self.output and PRINTED.fullmatch(self.output[-1]):  # a program ends its last line
                self.output.append("\n")
            self.output.append(
                self.around.output_of(argv, self.stdin, self.cwd) if printed is None else printed
            )
        return None

    def _call(self, name: str, arguments: list[str], node: Node) -> None:
        forks = self.forks or is_in_background(node)
        if name in self.callers:
            since = list(self.callers.values())[list(self.callers).index(name) + 1 :]
            if forks or any(since):
                self.emit(("replicates", name))
            return
        self.callers[name] = forks
        if name in self.functions:
            outer = self.arguments, self.forks, self.shadowed
            self.arguments, self.forks, self.shadowed = arguments, False, {}
            self.run(self.functions[name])
            self.variables |= self.shadowed
            self.arguments, self.forks, self.shadowed = outer
        else:
            self.run_text(f"{self.aliases[name]} {shlex.join(arguments)}")
        del self.callers[name]

    def emit(self, act: Act) -> None:
        self.acts.append(act if self.cwd == self.start else ("at", self.cwd, act))

    # Output that something else reads

    def capture(self, code: Node | str) -> str:
        outer = self.output
        printed: list[str] = []
        self.output = printed
        if isinstance(code, str):
            self.run_text(code)
        else:
            self.run(code)
        self.output = outer
        return "".join(printed)

    def substitute(self, code: Node | str) -> str:
        if isinstance(code, Node) and [child.type for child in code.named_children] == ["file_redirect"]:
            return redirects.Plumbing(self, code.named_children).stdin  # `$(< file)`
        with self.isolated():
            return self.capture(code).rstrip("\n")

    def substitute_process(self, node: Node) -> str:
        with self.isolated():
            return paths.PIPE + self.capture(node)

    def contents_of(self, path: str) -> str:
        if path.startswith(paths.PIPE):
            return path.removeprefix(paths.PIPE)
        self.emit(("reads", path))
        return self.around.output_of(["cat", "--", path], "", self.cwd)

    @contextmanager
    def unshown(self) -> Iterator[list[Act]]:
        """Acts whose output goes into a variable rather than to the model."""
        outer, inner = self.acts, list[Act]()
        self.acts = inner
        yield inner
        self.acts = outer
        outer += [("unshown", act) for act in inner]

    @contextmanager
    def isolated(self) -> Iterator[None]:
        outer = self.variables, self.cwd, self.left_exported, self.stranded_in
        self.around.spend(len(self.variables))
        self.variables, self.left_exported = dict(self.variables), {}
        yield
        self.variables, self.cwd, self.left_exported, self.stranded_in = outer

    # State

    def lookup(self, name: str) -> str:
        self.acts += self.withheld.pop(name, ())
        text = self.variables.get(name)
        if text is None:
            text = self._inherited(name)
        self.around.spend(len(text or ""))
        return unknown(name) if text is None else text

    def _inherited(self, name: str) -> str | None:
        host, folder = paths.split_host(self.cwd)
        if name == "PWD":
            return folder
        if name in ("0", "BASH_SOURCE"):
            return self.name
        if name in ("@", "*") and self.arguments is not None:
            return BREAK.join(self.arguments)
        if name.isdecimal() and len(name) < 3 and self.arguments is not None:
            return "".join(self.arguments[int(name) - 1 : int(name)])
        if host:
            return paths.FOREIGN_HOME if name == "HOME" else None
        return self.around.exported.get(name)

    def enter(self, word: str) -> None:
        folder = paths.join(self.cwd, word)
        # `cd nowhere; rm -rf *` acts where the shell already is.
        is_sure = self.stops_on_error or not self.around.sees(folder) or paths.is_glob(folder)
        if not (is_sure or os.path.isdir(folder) or self._may_have_made(os.path.basename(folder))):
            self.stranded_in = self.stranded_in or self.cwd
        self.variables["OLDPWD"] = self.lookup("PWD")
        self.variables.pop("PWD", None)
        self.cwd = folder

    def _may_have_made(self, name: str) -> bool:
        earlier = repr(self.acts[-_RECENT_ACTS:-1])
        return re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", earlier) is not None
