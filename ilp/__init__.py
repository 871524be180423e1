"""Contrastive search, and induction of Horn clauses by learning from failures; see docs/induction.md."""

from .contrast import minimal_contrasts
from .facts import induce_from_facts
from .language import Bias, Clause, Literal, Mode, Result, TaskError

__all__ = [
    "Bias",
    "Clause",
    "Literal",
    "Mode",
    "Result",
    "TaskError",
    "induce_from_facts",
    "minimal_contrasts",
]
