"""The commands that cron, systemd and launchd would run."""

import re
from typing import Any

from ..acts import Act
from ..unknown import unknown
from .common import continued, lines_of, shell_acts

_CRON_ENTRY = re.compile(r"\s*+(?:@[a-z]++|[\d*]\S*+(?:\s++\S++){4})\s++(?:root\s++)?(.+)")
_UNIT_WORD = re.compile(r"""(?:"(?:[^"\\]|\\.)*+"?|'[^']*+'?|\\.|[^\s"'\\])++""")


def crontab(text: str) -> list[Act]:
    """The commands of a crontab. One in /etc has a user before each, which is taken off if it is root."""
    entries = (_CRON_ENTRY.match(line) for line in lines_of(text))
    # An unescaped % ends the command, and starts its input.
    return shell_acts(re.split(r"(?<!\\)%", entry[1])[0].replace("\\%", "%") for entry in entries if entry)


def service_unit(text: str) -> list[Act]:
    """The commands of a systemd unit or a launchd property list."""
    if "<plist" in text:
        return _launchd_job(text)
    lines = list(continued(line for line in lines_of(text) if not line.lstrip().startswith(("#", ";"))))
    settings = [(name.strip(), value.strip()) for name, _, value in (line.partition("=") for line in lines)]
    commands = [value for name, value in settings if name.startswith("Exec") and name != "ExecSearchPath"]
    starts: list[Act] = [("starts", words) for command in commands for words in _unit_commands(command)]
    folder = dict(settings).get("WorkingDirectory", "").lstrip("-")
    return _within(_specified(folder), starts)


def _within(folder: str, acts: list[Act]) -> list[Act]:
    return [("within", folder, act) for act in acts] if folder else acts


def _unit_commands(line: str) -> list[list[str]]:
    """No shell reads these lines: systemd splits them itself, and `;` alone separates commands."""
    commands: list[list[str]] = [[]]
    for word in _UNIT_WORD.findall(line):
        if word == ";":
            commands.append([])
        else:
            is_quoted = word[0] in "\"'" and word[-1] == word[0]
            commands[-1].append(
                _specified(re.sub(r"""\\([\\"';])""", r"\1", word[1:-1] if is_quoted else word))
            )
    for words in filter(None, commands):
        program = words[0].lstrip("@-:+!|")
        names_itself = "@" in words[0].removesuffix(program)  # Then the second word is only argv[0].
        words[: 1 + names_itself] = [program]
    return [words for words in commands if words]


def _specified(word: str) -> str:
    """The word with gaps for systemd's specifiers and variables."""
    pattern = r"([%$])\1|%[a-zA-Z]|\$\{\w++\}|\A\$\w++\Z"
    return re.sub(pattern, lambda m: m[1] or unknown("HOME" if m[0] == "%h" else m[0]), word)


def _launchd_job(text: str) -> list[Act]:
    import plistlib

    try:
        job: Any = plistlib.loads(text.lstrip("\ufeff \t\r\n").encode(), fmt=plistlib.FMT_XML)
        words = [*job.get("ProgramArguments", [])]
        words[:1] = [job["Program"]] if "Program" in job else words[:1]
        starts: list[Act] = [("starts", [str(word) for word in words])] if words else []
        return _within(str(job.get("WorkingDirectory", "")), starts)
    except Exception:  # plistlib has no one kind of error, and launchd may be more lenient than it is.
        return [("unparsed", re.sub(r"<[^<>]*+>", " ", text).split())]
