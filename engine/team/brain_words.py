"""The words of a question, by the tables of prolog/inquiry.pl."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import snowballstemmer

from agel.prolog import bridge

from ..store import Row

_PART = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
GRAMMAR = ("filler", "pronoun", "turning", "auxiliary")


class Finding(NamedTuple):
    sentences: list[str]
    citations: list[Row]
    topic: str = ""  # what "it" means in the next question


@cache
def _lexicon() -> tuple[dict[str, set[str]], dict[str, str]]:
    roles, senses = defaultdict(set), {}
    for word, kind, value in bridge.call("inquiry", "lexicon"):
        if kind == "role":
            roles[word].add(value)
        else:
            senses[word] = value
    return dict(roles), senses


def has_role(word: str, *roles: str) -> bool:
    return not _lexicon()[0].get(word.lower(), set()).isdisjoint(roles)


def parts(text: str) -> list[str]:
    return _PART.findall(_HUMP.sub(" ", text).lower())


@lru_cache(maxsize=100_000)
def sense(word: str) -> str:
    """The same for a word's inflections and synonyms."""
    return _lexicon()[1].get(word) or str(snowballstemmer.stemmer("english").stemWord(word))


def senses(words: Iterable[str], *without: str) -> set[str]:
    """Of the words that are not grammar, and have none of these roles."""
    found = {part for word in words for part in parts(word)}
    return {sense(part) for part in found if not has_role(part, *GRAMMAR, *without)}


def roots(term: str) -> list[str]:
    """Each word with this sense holds one of these: stemming rewrites only a stem's last two letters."""
    return [term[:-2] or term[0], *(word for word, meant in _lexicon()[1].items() if meant == term)]
