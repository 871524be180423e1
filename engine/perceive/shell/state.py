"""What the shells of one call share."""

from ..acts import TooComplex
from ..unknown import CLOSE, OPEN, unknown

Producer = tuple[str, list[str], str, str]  # the gap that stands for its output, words, input, folder

# Loops, functions and variables can multiply a short text without end.
MOST_COMMANDS = 600_000
MOST_CHARACTERS = 16_000_000
MOST_PASSES = 1_000
_SPARE_COMMANDS = 15_000  # for what follows the loops


class Surroundings:
    __slots__ = (
        "characters",
        "commands",
        "exported",
        "home",
        "left_exported",
        "left_in",
        "passes",
        "producers",
        "visible",
    )

    def __init__(self, home: str, exported: dict[str, str], visible: bool) -> None:
        self.home = home
        self.exported = exported
        self.visible = visible
        self.producers: list[Producer] = []
        self.left_exported: dict[str, str] | None = None
        self.left_in: str | None = None  # the folder, if the call's own shell may have moved
        self.commands = 20_000
        self.passes = MOST_PASSES
        self.characters = MOST_CHARACTERS

    def sees(self, path: str) -> bool:
        return self.visible and path[:1] == "/" and OPEN not in path and "\0" not in path

    def output_of(self, words: list[str], stdin: str, cwd: str) -> str:
        """A numbered gap for what a command prints, so that rules can ask where it came from."""
        program = words[0] if words[0].isalnum() else "output"
        gap = f"{OPEN}{len(self.producers)}:{program}{CLOSE}"
        self.producers.append((gap, words, stdin, cwd))
        return gap

    def export(self, name: str, value: str) -> None:
        """Pass a variable on to inner shells, which are read later and so may have seen either value."""
        self.exported = {
            **self.exported,
            name: value if self.exported.get(name, value) == value else unknown(name),
        }

    def admit(self, text: str) -> None:
        """Let new text run as many commands as it could spell out."""
        self.commands = min(self.commands + len(text), MOST_COMMANDS)

    def affords_pass(self) -> bool:
        """Whether a loop may be unrolled once more."""
        self.passes -= 1
        return self.passes >= 0 and self.commands > _SPARE_COMMANDS

    def spend(self, characters: int) -> None:
        self.characters -= characters
        if self.characters < 0:
            raise TooComplex(f"it expands to more than {MOST_CHARACTERS:,} characters")
