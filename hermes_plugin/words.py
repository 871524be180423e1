"""Picking the person's own words out of what Hermes calls the user's message."""

import re
from typing import Any

from . import host

# Reports of subagents and processes, cron prompts, goal loops and the background review: nobody typed these.
MACHINE_MESSAGE = re.compile(
    r"^\[(ASYNC DELEGATION|IMPORTANT:|SYSTEM:|System:|Background process|Continuing toward|Cron delivery"
    r"|CONTEXT |Session was just handed off)|\AReview the conversation above and",
    re.MULTILINE,
)
# Notes, quoted replies and descriptions of images. They may hold any text, so the last `]` ends them.
LEADING_NOTES = re.compile(
    r"\A\s*\[(System note:|Note:|Replying to|The user |User ).*\]\s*?(\n|\Z)", re.DOTALL
)
ATTACHMENTS = re.compile(r"\n--- (Attached Context|Context Warnings) ---\n.*", re.DOTALL)


def persons_words(message: Any) -> str | None:
    """The words that a person typed, or None. When in doubt, words are dropped: they can give authority."""
    typed = ATTACHMENTS.sub("", host.without_skill_body(_text(message)) or "")
    if MACHINE_MESSAGE.search(typed):
        return None
    return LEADING_NOTES.sub("", typed).strip() or None


def other_text(message: Any, words: str | None, *, is_job: bool) -> tuple[str, str]:
    """The rest of the message; and a scheduled job's own prompt, which follows any fenced data."""
    text = _text(message)
    if is_job:
        data, _, prompt = text.rpartition("```")
        return data, prompt
    return (text.replace(words, "", 1) if words else text).strip(), ""


def _text(message: Any) -> str:
    if isinstance(message, list):
        return "\n".join(part.get("text", "") for part in message if isinstance(part, dict))
    return message if isinstance(message, str) else ""
