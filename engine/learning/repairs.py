"""Spots what put a missing precondition right, in the calls that follow its failure."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .episodes import Episode

PATIENCE = 8  # calls


class Repair(NamedTuple):
    command: str
    comes_first: bool  # rather than instead


@dataclass
class Search:
    """For one lesson, in one conversation."""

    lesson: int
    failed_words: list[str]
    error: str
    steps: list[str] = field(default_factory=list)
    calls_left: int = PATIENCE

    def repair(self, successes: list[Episode], lesson_was_contradicted: bool) -> Repair | None:
        """Take in the next successful call of the conversation."""
        self.calls_left -= 1
        commands = [success for success in successes if success.link == "command"]
        steps = [command.subject for command in commands if not command.has([("only_looks",)])]
        if lesson_was_contradicted:
            self.steps += steps[:-1]
            named = [step for step in self.steps if step in self.error]
            return Repair((named or self.steps)[-1], comes_first=True) if self.steps else None
        for command in commands:
            arguments = self.failed_words[1:]
            if arguments and command.subject.split()[-len(arguments) :] == arguments:
                return Repair(command.subject, comes_first=False)
        self.steps += steps[:1]
        return None
