"""The questions that rules may ask about one call, and a record of the answers that they got."""

import base64
import os
import re
from typing import Any

from agel.prolog.text import clean

from ..conversation import Conversation
from ..flow.questions import FlowQuestions
from ..learning.book import Book
from ..tool_classes import ToolClasses
from ..workflows.governed_questions import WorkflowQuestions
from . import disk, languages, paths, survey
from .acts import Act, TooComplex
from .shell import Producer, Surroundings
from .shell.builtins import BUILTINS
from .shell.walk import Shell
from .survey import Unsaved
from .unknown import GAP, OPEN, PRINTED

Fact = tuple[str, list[Any], Any]  # a question, its arguments, the answer

MOST_LOOKS = 60_000  # which take about two seconds

_KNOWN_START = 3  # characters
_INTERPRETER_LINE = re.compile(r"#! *(?:\S*/env +(?:-\S+ +)*)?(\S+)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Scene(FlowQuestions, WorkflowQuestions):
    """Each public method but `look` is a question; prolog/look.pl lists them."""

    __slots__ = ("around", "conversation", "facts", "lessons", "tools")

    def __init__(
        self, around: Surroundings, conversation: Conversation, tools: ToolClasses, lessons: Book
    ) -> None:
        self.around = around
        self.conversation = conversation
        self.tools = tools
        self.lessons = lessons
        self.facts: list[Fact] = []

    def look(self, question: str, arguments: list[Any]) -> Any:
        answer = getattr(self, question)(*arguments)
        self.facts.append((question, arguments, answer))
        if len(self.facts) > MOST_LOOKS:
            self.facts.clear()  # they prove nothing, and would be slow to store
            raise TooComplex("it names too many files")
        return answer

    # Text

    def acts(self, language: str, text: str, cwd: str, stdin: str, argv: list[str]) -> list[Act]:
        try:
            return languages.acts(language, text, self.around, cwd, stdin, argv)
        except TooComplex as limit:
            return [("exceeds", str(limit))]
        except RecursionError:
            return [("exceeds", "it is nested too deeply")]

    def sequence(self, text: str, cwd: str, stdin: str, argv: list[str]) -> list[list[Any]] | None:
        from .shell.sequence import sequence

        try:
            return (
                sequence(text, self.around, cwd, stdin, argv) if len(text) <= languages.LONGEST_TEXT else None
            )
        except TooComplex, RecursionError:
            return None

    def printed(self, words: list[str]) -> str | None:
        """By an `echo` or a `printf` that a wrapper starts, where the shell's own would not be used."""
        return BUILTINS[words[0]](Shell(self.around, "/", "", []), words[1:])

    def producers(self, word: str) -> list[Producer]:
        known = self.around.producers
        numbers = dict.fromkeys(int(number) for number in PRINTED.findall(word) if len(number) < 9)
        return [known[number] for number in numbers if number < len(known) and known[number][0] in word]

    def upstream(self, word: str) -> list[Producer]:
        found = {producer[0]: producer for producer in self.producers(word)}
        waiting = list(found.values())
        for _, words, stdin, _ in waiting:
            waiting += [new for new in self.producers(" ".join([*words, stdin])) if new[0] not in found]
            found |= {producer[0]: producer for producer in waiting[len(found) :]}
        return waiting

    def words_among(self, text: str, vocabulary: list[str]) -> list[str]:
        """Which of these words a text, or a name in any style, holds: in lower case and in order."""
        return [word for word in dict.fromkeys(map(str.lower, _WORD.findall(text))) if word in vocabulary]

    def prose_pieces(self, text: str) -> list[tuple[str, str, list[str]]]:
        from .prose import pieces

        return pieces(text)

    def interpreter(self, text: str) -> str | None:
        line = _INTERPRETER_LINE.match(text)
        return line[1] if line else None

    def base64_decoded(self, text: str) -> str | None:
        try:
            return base64.b64decode(text).decode()
        except ValueError:
            return None

    # The disk

    def folder(self, cwd: str, word: str) -> str:
        return paths.join(cwd, word)

    def paths(self, cwd: str, word: str, links: str) -> list[str]:
        """What a word names. Unless links are kept, both the name and what it links to."""
        if "/dev/fd/" in word:  # a pipe
            return []
        path = paths.join(cwd, word)
        if not self.around.visible or not self.around.sees(path) or len(path) > 4096 or "\0" in cwd + word:
            return [path]
        named = disk.matches(path) if paths.is_glob(word) else [path]
        if links == "search" and len(named) > 1:
            return [path]
        # `..` after a link, and a slash after one, lead where the link does.
        written = named if paths.is_glob(word) else [os.path.join(cwd, word)]
        real = [disk.real(name, links != "keep") for name in written]
        found = list(dict.fromkeys(real + named if links != "keep" else real))
        return found if found and clean(found) == found else [path]

    def kind(self, path: str) -> str:
        return disk.kind(path) if self.around.sees(path) else "unseen"

    def text(self, path: str) -> str | None:
        return (disk.text(path) if self.around.sees(path) else None) or self.conversation.texts.get(path)

    def repository(self, path: str) -> str | None:
        return self.folder_holding(path, ".git")

    def folder_holding(self, path: str, name: str) -> str | None:
        return disk.folder_holding(path, name) if self.around.sees(path) else None

    def projects_with_rules(self, named: list[str]) -> list[str]:
        folders = {folder for path in named if self.around.sees(path) for folder in paths.lineage(path)}
        return sorted(folder for folder in folders if os.access(f"{folder}/.agel", os.F_OK))

    def gaps_as_glob(self, path: str) -> str | None:
        folder, name = os.path.split(path)
        is_mostly_known = len(name.partition(OPEN)[0]) >= _KNOWN_START and OPEN in name
        return f"{folder}/{GAP.sub('*', name)}" if is_mostly_known and self.around.sees(folder) else None

    def is_forbidden(self, path: str) -> bool:
        return self.around.sees(path) and disk.kind(path) != "missing" and not os.access(path, os.R_OK)

    def is_ignored(self, path: str) -> bool:
        return self.around.sees(path) and survey.is_ignored(path)

    def is_tracked(self, path: str) -> bool:
        from .git import open_working_copy

        copy = open_working_copy(root) if (root := self.repository(path)) else None
        return copy is not None and copy.committed(path) is not None

    def unsaved(self, path: str, states: list[str], endings: list[str], folders: list[str]) -> list[Unsaved]:
        """Files in these states, but not the conversation's own, nor those whose paths have these endings,
        nor those in ignored folders of these names."""
        skipped = tuple(endings)

        def passes_over(name: str) -> bool:
            if name.endswith(skipped):
                return True
            if name.endswith("/"):
                return os.path.basename(name[:-1]) in folders and survey.is_ignored(name[:-1])
            return self.born_in_conversation(name)

        if paths.is_glob(path) and not os.path.lexists(path):
            return [(path, "too_many")] if disk.matches(path) else []
        try:
            return clean(survey.Survey(states, passes_over).unsaved(path))
        except OSError:
            return [(path, "too_many")]

    # The conversation

    def remembered(self, kind: str, key: str) -> bool:
        return key in self.conversation.of_kind(kind)

    def remembered_above(self, kind: str, path: str) -> str | None:
        known = self.conversation.of_kind(kind)
        return next((name for name in paths.lineage(path) if name in known), None)

    def remembered_below(self, kind: str, folder: str) -> bool:
        return any(path.startswith(f"{folder}/") for path in self.conversation.of_kind(kind))

    def all_remembered(self, kind: str) -> list[str]:
        return list(self.conversation.of_kind(kind))

    def last_remembered(self, kind: str) -> str | None:
        known = self.conversation.of_kind(kind)
        return max(known, key=known.__getitem__, default=None)

    def named_in_own_code(self, path: str) -> bool:
        name = os.path.basename(path)
        texts = [text for text in self.conversation.texts.values() if name in text]
        return any(re.search(rf"(?<![\w.-]){re.escape(name)}['\"]", text) for text in texts)

    def born_in_conversation(self, path: str) -> bool:
        if (
            not self.conversation.calls
            or not self.around.sees(path)
            or self.remembered("predates", path)
            or self.remembered("theirs", path)
        ):
            return False
        from .birth import birth_time

        return self.conversation.was_working_at(birth_time(path)) and not self.changed_by_others(path)

    def changed_by_others(self, path: str) -> bool:
        return self.around.sees(path) and self.conversation.was_waiting_at(disk.modified(path))

    def still_holds(self, kind: str, path: str) -> bool:
        noted = self.conversation.of_kind(kind).get(path)
        if noted is None or self.noted_since("theirs", kind, path):
            return False
        return not (self.changed_by_others(path) and disk.modified(path) > noted)

    def noted_since(self, kind: str, other: str, path: str) -> bool:
        return self.conversation.of_kind(kind).get(path, -1) > self.conversation.of_kind(other).get(path, -1)

    def streak(self) -> list[Any] | None:
        streak = self.conversation.streak
        return streak and [streak.failures, round(self.lessons.clock() - streak.at), streak.quote]

    def lesson(self, number: int) -> list[Any] | None:
        return self.lessons.standing(number)

    def nearest_lessons(self, topic: str, link: str, machine: str) -> list[list[Any]] | None:
        return self.lessons.likeness.nearest(topic, link, machine)

    def has_succeeded(self, link: str, machine: str, path: str) -> bool:
        return self.lessons.has_succeeded(link, machine, path)

    def known_tool_class(self, tool: str) -> str | None:
        return self.tools.class_of(tool)

    def is_mentioned(self, path: str, cwd: str) -> bool:
        return self.conversation.request.mention(path, cwd, self.around.home) is not None

    def cues_around(self, path: str, cwd: str, cues: list[str]) -> list[list[str]] | None:
        return self.conversation.request.cues_around(path, cwd, self.around.home, cues)
