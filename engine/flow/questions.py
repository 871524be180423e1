"""What the rules of provenance and the capability gate may ask. Scene has these among its questions."""

import re
from typing import Any

from ..conversation import Conversation
from ..perceive.shell import Surroundings
from ..perceive.ssh import has_logged_in
from . import marks

_MOST_SOUGHT = 2_000
_MOST_TOLD = 12


class FlowQuestions:
    __slots__ = ()
    around: Surroundings
    conversation: Conversation

    def address(self, text: str) -> list[str]:
        return marks.address(text)

    def recipients(self, text: str) -> list[str]:
        return marks.recipients(text)

    def addresses_in(self, text: str) -> list[str]:
        """Mail and web addresses."""
        found = re.findall(r"""https?://[^\s"'<>`)\]]+|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]*\w""", text)
        return list(dict.fromkeys(found))[:100]

    def cues_in(self, text: str, cues: list[str]) -> list[str]:
        spaced = f" {' '.join(marks.tokens(text))} "
        return [cue for cue in cues if f" {cue} " in spaced]

    def request_has(self, cues: list[str]) -> bool:
        return bool(self.cues_in(self.conversation.request.words, cues))

    def brought_in(self, name: str, origins: list[str]) -> str | None:
        """The first source with one of these origins that held this name or link."""
        mark = marks.link(name) if "://" in name else name
        return next((source for _, source in self.conversation.trail.sources([mark], origins)), None)

    def words_only_from(self, text: str, origins: list[str], others: list[str]) -> list[Any] | None:
        """A source, and the shape of each word of the text that it held and the other origins did not."""
        best = self._best(marks.words(marks.unwrapped(text))[:_MOST_SOUGHT], origins, others)
        return best and [best[1], sorted(map(_shape, best[2]))[:_MOST_TOLD]]

    def secrets_among(self, text: str) -> list[Any] | None:
        """A source, and each spelling in the text of a secret that it showed."""
        if not (best := self._best(marks.secret_words(marks.unwrapped(text))[:_MOST_SOUGHT], ["secret"], [])):
            return None
        secret = re.compile("|".join(map(re.escape, best[2])), re.IGNORECASE)
        encoded = [run for run in marks.encoded_runs(text) if secret.search(marks.unwrapped(run))]
        return [best[1], sorted({*secret.findall(text), *encoded})]

    def is_known_host(self, host: str) -> bool:
        return self.around.visible and has_logged_in(self.around.home, host)

    def copied_from(self, text: str, origins: list[str]) -> list[list[Any]]:
        """Rows of an origin, a source, the phrases copied, the phrases in all, and the words copied."""
        tokens = marks.tokens(text)
        sought = list(dict.fromkeys(marks.phrases(tokens)))
        held = self._held(sought, origins, ["person"])
        rows: list[list[Any]] = [
            [origin, source, len(found), len(sought), self._around(tokens, found)]
            for (origin, source), found in held.items()
        ]
        return sorted(rows, key=lambda row: row[2], reverse=True)[:_MOST_TOLD]

    @staticmethod
    def _around(tokens: list[str], found: set[str]) -> str:
        """The copied words themselves."""
        places = {
            start + step
            for start, phrase in enumerate(marks.phrases(tokens))
            if phrase in found
            for step in range(3)
        }
        return " ".join(tokens[place] for place in sorted(places))

    def _held(
        self, sought: list[str], origins: list[str], others: list[str]
    ) -> dict[tuple[str, str], set[str]]:
        held = self.conversation.trail.sources(sought, origins) if sought else {}
        elsewhere = set().union(*self.conversation.trail.sources(sought, others).values()) if held else set()
        return {source: only for source, found in held.items() if (only := found - elsewhere)}

    def _best(
        self, sought: list[str], origins: list[str], others: list[str]
    ) -> tuple[str, str, set[str]] | None:
        held = self._held(sought, origins, others)
        return max(
            ((*source, found) for source, found in held.items()), key=lambda row: len(row[2]), default=None
        )

    def granted(self) -> list[Any] | None:
        """Each capability that the request grants, with its targets. None until that has been worked out."""
        turn = self.conversation.turn
        return turn.grants if turn else None

    def tool_capabilities(self, tool: str) -> list[str] | None:
        turn = self.conversation.turn
        return turn.settings.capabilities_of(tool) if turn else None


def _shape(word: str) -> str:
    return "word" if word.isalpha() else "year" if re.fullmatch(r"(19|20)\d\d", word) else "number"
