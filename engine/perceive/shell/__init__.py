"""Shell text as the acts that it would perform, with variables, loops and functions followed."""

from .state import Producer, Surroundings
from .walk import Shell

__all__ = ["Producer", "Shell", "Surroundings"]
