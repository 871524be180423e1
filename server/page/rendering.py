"""Templates. Every value that they print is escaped, and has its control characters spelt out."""

import re
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from agel.engine import gate_text, proof_text
from agel.engine.store import Row
from agel.engine.team.records import label

from .visit import fingerprint

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60}
_LEFT_OUT = re.compile(r"<text [0-9a-f]{8}>$")  # as the journal names a text that it does not keep
# No HTML, links, images or entities: each could show something other than what was written.
_MARKDOWN_RULES = "backticks blockquote code emphasis escape fence heading list newline table"


def render(template: str, shown: Mapping[str, object]) -> str:
    return _templates.get_template(f"{template}.html").render(shown)


def _visible(text: str) -> str:
    """Line breaks and tabs keep their look."""
    return re.sub(r"[^\t\n -~]+", lambda found: gate_text.visible(found[0]), text)


def _finalized(value: object) -> object:
    return value if isinstance(value, Markup) else _visible(str(value))


@cache
def _markdown_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(_MARKDOWN_RULES.split())


def _markdown(text: str) -> Markup:
    return Markup(_markdown_parser().render(_visible(text.replace("\r\n", "\n"))))


def _when(at: float) -> Markup:
    """Relative, since the server does not know the viewer's time zone."""
    seconds, moment = at - time.time(), datetime.fromtimestamp(at, UTC)
    words = "just now" if seconds <= 0 else "in a moment"
    for unit, length in _UNITS.items():
        if count := int(abs(seconds) // length):
            words = ("{} ago" if seconds < 0 else "in {}").format(_plural(count, unit))
            break
    return Markup(f'<time datetime="{moment:%FT%TZ}" title="{moment:%F %T} UTC">{words}</time>')


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _other_arguments(decision: Row) -> list[tuple[str, str | None]]:
    """Those that the summary leaves out, such as a file's content. One that was not kept has no value."""
    kept = [(name, None if _LEFT_OUT.search(value) else value) for name, value in decision["facts"][0][1]]
    return [
        (name, value)
        for name, value in kept
        if name not in ("command", "code", "path") and f"{name}={value or ''}" not in decision["summary"]
    ]


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    finalize=_finalized,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "derivation": proof_text.derivation,
    "fingerprint": fingerprint,
    "label": label,
    "markdown": _markdown,
    "other_arguments": _other_arguments,
    "plural": _plural,
    "when": _when,
}
