"""Shell text as the acts that it would perform, with variables, loops and functions followed."""

from ..acts import Act
from .plain import pipeline_acts
from .state import Producer, Surroundings
from .walk import Shell

__all__ = ["Producer", "Surroundings", "acts"]


def acts(text: str, around: Surroundings, cwd: str, stdin: str, argv: list[str]) -> list[Act]:
    around.characters -= len(text)
    is_first = around.left_exported is None  # the call's own shell, which lives on after it
    if is_first:
        around.left_exported = {}
    if around.characters > 0 and (found := pipeline_acts(text, around, cwd, stdin)):
        return found
    shell = Shell(around, cwd, stdin, argv)
    found = shell.read(text)
    if is_first:
        around.left_exported, around.left_in = shell.left_exported, shell.cwd
    return found
