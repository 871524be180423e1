"""Commands of plain or simply quoted words. Most are like that, and need no syntax tree."""

import re

from ..acts import Act
from .builtins import BUILTINS
from .state import Surroundings

_WORD = r"""(?:[\w./:,@%+*?^=-]++|'[^']*+'|"(?:[^"$`\\]|\\[^"$`\\\n])*+")"""
_COMMAND = rf"[\w./+-]++(?: ++{_WORD})*+"
_IS_COMMAND = re.compile(_COMMAND).fullmatch
_IS_PIPELINE = re.compile(rf"{_COMMAND}(?: \| {_COMMAND})*+").fullmatch
_WORDS = re.compile(r"""'[^']*'|"[^"]*"|[^ ]+""").findall
_SHELLS_OWN = {*BUILTINS, "export", "declare", "typeset", "local", "readonly", "unset", "function", "select"}
_SHELLS_OWN |= {"if", "then", "else", "elif", "fi", "for", "while", "until", "do", "done", "case", "esac"}
_SHELLS_OWN |= {"time", "coproc"}


def command(text: str) -> list[str] | None:
    return _stages(text)[0] if _IS_COMMAND(text) else None


def pipeline_acts(text: str, around: Surroundings, cwd: str, stdin: str) -> list[Act] | None:
    """The acts of a text that is one pipeline of programs, or None if it is anything more."""
    if not _IS_PIPELINE(text):
        return None
    stages = _stages(text)
    acts: list[Act] = []
    for argv in stages:
        if argv[0] in _SHELLS_OWN:
            return None
        acts.append(("fed", stdin, ("starts", argv)) if stdin else ("starts", argv))
        if argv is not stages[-1]:
            stdin = around.output_of(argv, stdin, cwd)
    return acts


def _stages(text: str) -> list[list[str]]:
    if "'" not in text and '"' not in text:
        return [stage.split() for stage in text.split(" | ")] if "|" in text else [text.split()]
    stages: list[list[str]] = [[]]
    for word in _WORDS(text):
        if word == "|":
            stages.append([])
        else:
            stages[-1].append(word[1:-1] if word[0] in "'\"" else word)
    return stages
