"""The person's latest words, kept in memory only."""

import re

from .perceive import paths

_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\n\s*\n")
_MENTION = re.compile(r"""`([^`]+)`|"([^"]+)"|(?<!\w)'([^']+)'(?!\w)|([^\s,`"()<>]+)""")
LONGEST_REQUEST = 20_000


class Request:
    def __init__(self, words: str) -> None:
        self.sentences = _SENTENCE_END.split(words[:LONGEST_REQUEST].replace("\u2019", "'"))

    def cue(self, path: str, cwd: str, home: str, cues: list[str]) -> str | None:
        """The cue that governs the last mention of a path: the nearest before it, else the first after.

        With no cue, `path` or `word` says how it was mentioned. None means that it was not.
        """
        any_cue = re.compile(
            rf"\b(?:{'|'.join(map(re.escape, sorted(cues, key=len, reverse=True)))})\b(?![./]\w)"
        )
        for sentence in reversed(self.sentences):
            for mention in reversed(list(_MENTION.finditer(sentence))):
                name = mention[mention.lastindex or 0].rstrip(":")
                if _names(name, path, cwd, home):
                    before = any_cue.findall(sentence[: mention.start()].lower())
                    after = any_cue.findall(sentence[mention.end() :].lower())
                    return str([*reversed(before), *after, "word" if name.isalnum() else "path"][0])
        return None


def _names(name: str, path: str, cwd: str, home: str) -> bool:
    whole = paths.join(cwd, home + name[1:] if name.startswith("~/") else name)
    if paths.is_glob(name):
        from fnmatch import fnmatchcase

        return fnmatchcase(path, whole) and path.count("/") == whole.count("/")
    return whole == path or ("." in name[1:] and not name.startswith("/") and path.endswith(f"/{name}"))
