"""Commands of plain or simply quoted words. Most are like that, and need neither a tree nor expansion."""

import re

_WORD = r"""(?:[\w./:,@%+*?^=-]++|'[^']*+'|"(?:[^"$`\\]|\\[^"$`\\\n])*+")"""
_KEYWORD = r"(?:if|then|else|elif|fi|for|while|until|do|done|case|esac|select|function|export|declare|typeset|local|readonly|unset)\b"
_COMMAND = rf"(?!{_KEYWORD})[\w./+-]++(?: ++{_WORD})*+"
_IS_COMMAND = re.compile(_COMMAND).fullmatch
_IS_PIPELINE = re.compile(rf"{_COMMAND}(?: \| {_COMMAND})*+").fullmatch
_WORDS = re.compile(r"""'[^']*'|"[^"]*"|[^ ]+""").findall


def command(text: str) -> list[str] | None:
    return _stages(text)[0] if _IS_COMMAND(text) else None


def pipeline(text: str) -> list[list[str]] | None:
    return _stages(text) if _IS_PIPELINE(text) else None


def _stages(text: str) -> list[list[str]]:
    stages: list[list[str]] = [[]]
    for word in _WORDS(text) if "'" in text or '"' in text else text.split():
        if word == "|":
            stages.append([])
        else:
            stages[-1].append(word[1:-1] if word[0] in "'\"" else word)
    return stages
