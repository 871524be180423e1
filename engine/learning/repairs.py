"""Spots what put a missing precondition right, in the calls that follow its failure."""

from dataclasses import dataclass
from typing import NamedTuple

from .episodes import Episode

PATIENCE = 8  # calls


class Repair(NamedTuple):
    command: str
    comes_first: bool  # rather than instead


@dataclass
class Watch:
    lesson: int
    failed_words: list[str]
    last_step: str = ""
    calls_left: int = PATIENCE

    def repair(self, successes: list[Episode], lesson_was_contradicted: bool) -> Repair | None:
        """Take in the next successful call of the conversation."""
        self.calls_left -= 1
        commands = [episode.subject for episode in successes if episode.link == "command"]
        if lesson_was_contradicted:
            step = commands[0] if len(commands) > 1 else self.last_step
            return Repair(step, comes_first=True) if step else None
        for command in commands:
            words = command.split()
            if len(self.failed_words) > 1 and words[1 - len(self.failed_words) :] == self.failed_words[1:]:
                return Repair(command, comes_first=False)
        self.last_step = commands[0] if commands else self.last_step
        return None
