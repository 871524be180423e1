"""The person's latest request, kept in memory only."""

import os
import re
from fnmatch import fnmatchcase

from .perceive import paths

_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\n\s*\n")
_MENTION = re.compile(r"""`([^`]+)`|"([^"]+)"|(?<!\w)'([^']+)'(?!\w)|([^\s,`"()<>]+)""")
_ASSENT = re.compile(
    r"(?:\W*(?:yes|yep|ok|okay|sure|please|go ahead|go on|do it|continue|proceed))+\W*", re.I
)
LONGEST_REQUEST = 20_000
_REACH_OF_BARE_WORD = 3  # in words: "data" is a folder's name only right beside a cue


class Request:
    def __init__(self, words: str) -> None:
        self.words = words[:LONGEST_REQUEST]
        sentences = _SENTENCE_END.split(self.words.replace("\u2019", "'"))
        self._mentions = [mention for sentence in sentences for mention in _MENTION.finditer(sentence)]

    def followed_by(self, words: str) -> Request:
        """A bare "yes, go ahead" leaves the request standing."""
        return self if len(words) < 60 and _ASSENT.fullmatch(words) else Request(words)

    def mention(self, path: str, cwd: str, home: str) -> re.Match[str] | None:
        """The last place where the request names a path or, failing that, the nearest folder above it."""
        places = paths.lineage(path) if self._mentions else []
        found = (
            m for place in places for m in reversed(self._mentions) if _names(_name(m), place, cwd, home)
        )
        return next(found, None)

    def cues_around(self, path: str, cwd: str, home: str, cues: list[str]) -> list[list[str]] | None:
        """The cues before and after that mention in its sentence, nearest first."""
        if not (mention := self.mention(path, cwd, home)):
            return None
        choices = "|".join(map(re.escape, sorted(cues, key=len, reverse=True)))
        any_cue = re.compile(rf"(?<![\w./'-])(?:{choices})(?![\w'-]|[./]\w)")
        before, after = mention.string[: mention.start()].lower(), mention.string[mention.end() :].lower()
        neighbours = " ".join(before.split()[-_REACH_OF_BARE_WORD:] + after.split()[:_REACH_OF_BARE_WORD])
        if _name(mention).isalnum() and not any_cue.search(neighbours):
            return None
        return [any_cue.findall(before)[::-1], any_cue.findall(after)]


def _name(mention: re.Match[str]) -> str:
    return mention[mention.lastindex or 0].rstrip(":")


def _names(name: str, path: str, cwd: str, home: str) -> bool:
    whole = paths.join(cwd, home + name[1:] if name.startswith("~/") else name)
    if paths.is_glob(name):
        return fnmatchcase(path, whole) and path.count("/") == whole.count("/")
    # A file's name alone may mean one in another folder, if there is none by that name here.
    return whole == path or ("." in name[1:] and path.endswith(f"/{name}") and not os.path.lexists(whole))
