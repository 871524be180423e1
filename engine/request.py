"""The person's latest words, kept in memory only."""

import re
from fnmatch import fnmatchcase

from .perceive import paths

_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\n\s*\n")
_MENTION = re.compile(r"""`([^`]+)`|"([^"]+)"|(?<!\w)'([^']+)'(?!\w)|([^\s,`"()<>]+)""")
LONGEST_REQUEST = 20_000


class Request:
    def __init__(self, words: str) -> None:
        sentences = _SENTENCE_END.split(words[:LONGEST_REQUEST].replace("\u2019", "'"))
        self._mentions = [mention for sentence in sentences for mention in _MENTION.finditer(sentence)]

    def mention(self, path: str, cwd: str, home: str) -> re.Match[str] | None:
        """The last place where the request names a path."""
        return next(
            (found for found in reversed(self._mentions) if _names(_name(found), path, cwd, home)), None
        )

    def cue(self, path: str, cwd: str, home: str, cues: list[str]) -> str | None:
        """The cue that governs that mention: the nearest before it in its sentence, else the first after.

        With no cue, `path` or `word` says how it was written.
        """
        if not (mention := self.mention(path, cwd, home)):
            return None
        choices = "|".join(map(re.escape, sorted(cues, key=len, reverse=True)))
        any_cue = re.compile(rf"\b(?:{choices})\b(?![./]\w)")
        before = any_cue.findall(mention.string[: mention.start()].lower())
        after = any_cue.findall(mention.string[mention.end() :].lower())
        return str([*reversed(before), *after, "word" if _name(mention).isalnum() else "path"][0])


def _name(mention: re.Match[str]) -> str:
    return mention[mention.lastindex or 0].rstrip(":")


def _names(name: str, path: str, cwd: str, home: str) -> bool:
    whole = paths.join(cwd, home + name[1:] if name.startswith("~/") else name)
    if paths.is_glob(name):
        return fnmatchcase(path, whole) and path.count("/") == whole.count("/")
    return whole == path or ("." in name[1:] and not name.startswith("/") and path.endswith(f"/{name}"))
