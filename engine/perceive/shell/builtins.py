"""Commands that change the shell itself, or whose output follows from their words alone.

Each returns what it prints, or None where that is unknown.
"""

import os
import posixpath
import re
from collections.abc import Callable
from itertools import dropwhile
from typing import TYPE_CHECKING

from .. import paths
from ..unknown import OPEN, PRINTED, unknown
from .escapes import c_escapes
from .parameters import BREAK

if TYPE_CHECKING:
    from .walk import Shell

_CONVERSION = re.compile(r"%%|%[-+ #0-9.]*[a-zA-Z]")
_ECHO_OPTION = re.compile(r"-[neE]+")
_READ_OPTIONS_WITH_VALUE = ("-d", "-n", "-N", "-p", "-t", "-u")


def _operands(args: list[str]) -> list[str]:
    return [arg for arg in args if arg == "-" or not arg.startswith("-")]


def _cd(shell: Shell, args: list[str]) -> str:
    target = next(iter(_operands(args)), None) or shell.lookup("HOME")
    shell.enter(shell.lookup("OLDPWD") if target == "-" else target)
    return ""


def _pushd(shell: Shell, args: list[str]) -> str:
    shell.folders.append(shell.cwd)
    return _cd(shell, args)


def _popd(shell: Shell, _: list[str]) -> str:
    if shell.folders:
        shell.cwd = shell.folders.pop()
    return ""


def _echo(_: Shell, args: list[str]) -> str:
    options = ""
    while args and _ECHO_OPTION.fullmatch(args[0]):
        options, args = options + args[0], args[1:]
    text = " ".join(args)
    return (c_escapes(text) if "e" in options else text) + ("" if "n" in options else "\n")


def _printf(shell: Shell, args: list[str]) -> str:
    if args[:1] == ["-v"] and len(args) > 2:
        shell.variables[args[1]] = _printf(shell, args[2:])
        return ""
    template, *values = (args[1:] if args[:1] == ["--"] else args) or [""]
    values.reverse()

    def convert(conversion: re.Match[str]) -> str:
        if conversion[0] == "%%":
            return "%"
        text = values.pop() if values else ""
        return c_escapes(text) if conversion[0] == "%b" else text

    rounds = []
    while True:  # the template is used again until the values run out
        left = len(values)
        shell.around.spend(len(template))
        rounds.append(_CONVERSION.sub(convert, c_escapes(template)))
        if len(values) in (0, left):
            return "".join(rounds)


def _read(shell: Shell, args: list[str]) -> str:
    names = _operands(
        [
            arg
            for before, arg in zip(["", *args], args, strict=False)
            if before not in _READ_OPTIONS_WITH_VALUE
        ]
    )
    # One pass through a loop stands for every line, as if they were the items of an array.
    lines = BREAK.join(shell.stdin.splitlines())
    for name in names or ["REPLY"]:
        shell.variables[name] = lines if lines and len(names) < 2 else unknown(name)
    return ""


def _set(shell: Shell, args: list[str]) -> str | None:
    if "--" in args:
        shell.arguments = args[args.index("--") + 1 :]
    elif args and args[0][:1] not in "-+":
        shell.arguments = args
    elif "errexit" in args or any(arg.startswith("-") and "e" in arg for arg in args):
        shell.stops_on_error = True
    return "" if args else None


def _shift(shell: Shell, args: list[str]) -> str:
    if shell.arguments:
        shell.arguments = shell.arguments[int(args[0][:9]) if args and args[0].isdecimal() else 1 :]
    return ""


def _exit(shell: Shell, _: list[str]) -> str:
    shell.stranded_in = None  # as in `cd build || exit`
    return ""


def _eval(shell: Shell, args: list[str]) -> None:
    text = " ".join(args)
    if PRINTED.search(text):
        shell.emit(("interprets", "shell", text))
    else:
        shell.run_text(text)


def _trap(shell: Shell, args: list[str]) -> str:
    shell.traps += _operands(args)[:1]
    return ""


def _alias(shell: Shell, args: list[str]) -> str:
    shell.aliases.update(arg.partition("=")[::2] for arg in args if "=" in arg)
    return ""


def _builtin(shell: Shell, args: list[str]) -> str | None:
    args = list(dropwhile(("-p", "--").__contains__, args))
    return BUILTINS[args[0]](shell, args[1:]) if args and args[0] in BUILTINS else None


def _of_one_path(compute: Callable[[Shell, str], str]) -> Callable[[Shell, list[str]], str | None]:
    def builtin(shell: Shell, args: list[str]) -> str | None:
        operands = _operands(args)
        return compute(shell, operands[0]) + "\n" if len(operands) == 1 and OPEN not in operands[0] else None

    return builtin


def _real_path(shell: Shell, word: str) -> str:
    path = paths.join(shell.cwd, word)
    return os.path.realpath(path) if shell.around.sees(path) else path


BUILTINS: dict[str, Callable[[Shell, list[str]], str | None]] = {
    "cd": _cd,
    "pushd": _pushd,
    "popd": _popd,
    "pwd": lambda shell, _: shell.lookup("PWD") + "\n",
    "echo": _echo,
    "printf": _printf,
    "read": _read,
    "mapfile": _read,
    "readarray": _read,
    "set": _set,
    "shift": _shift,
    "exit": _exit,
    "return": _exit,
    "eval": _eval,
    "trap": _trap,
    "alias": _alias,
    "builtin": _builtin,
    "command": _builtin,
    "dirname": _of_one_path(
        lambda _, word: posixpath.dirname(word.rstrip("/")) or ("/" if word[:1] == "/" else ".")
    ),
    "basename": _of_one_path(lambda _, word: posixpath.basename(word.rstrip("/"))),
    "realpath": _of_one_path(_real_path),
    "readlink": _of_one_path(_real_path),
}
