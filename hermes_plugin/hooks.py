"""The hooks. Hermes runs a tool when a hook raises, so the two that protect anything catch everything."""

import itertools
import json
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from . import host
from .errors import cause
from .pause import Pause
from .sessions import Recent, Sessions
from .words import other_text, persons_words
from .worker import Message, Worker

logger = logging.getLogger(__name__)

HOOKS = (
    "pre_tool_call",
    "post_tool_call",
    "transform_tool_result",
    "pre_llm_call",
    "transform_llm_output",
    "subagent_start",
    "on_session_finalize",
)
FAILED = "AGEL-Comp could not judge this call"
SEE_DOCTOR = "If this happens again, stop and tell the user, who can send /agel doctor."


class OpenCall(NamedTuple):
    ticket: int
    reply: Message
    prompted_at: float | None
    has_ended: bool = False


class Hooks:
    """The guard of one Hermes home. Each hook takes Hermes's keyword arguments as one dict."""

    llm: Any = None  # Hermes may register the plugin once for all its profiles

    def __init__(self, home: Path) -> None:
        self.home = home
        self.worker = Worker(home)
        self.pause = Pause(home)
        self._tickets = itertools.count(1)
        self._sessions = Sessions()
        self._calls: Recent[tuple[Any, ...], OpenCall] = Recent()
        self._late_warnings: Recent[str | None, list[str]] = Recent()

    def pre_tool_call(self, event: Message) -> Message | None:
        name = _call_name(event)
        if self.pause.seconds_left():
            self._calls.pop(name, None)
            return None
        tool, task = event["tool_name"], event.get("task_id") or ""
        session = self._sessions.find(event.get("session_id") or "", task)
        ticket = next(self._tickets)
        request = {
            "op": "check",
            "ticket": ticket,
            "tool": tool,
            "args": host.as_the_tool_gets(tool, event["args"]),
            "cwd": host.working_directory(tool, task),
            "session": session.conversation,
            "remote": host.is_remote(),
        }
        reply = self.worker.ask(request, self.llm)
        prompting = "question" in reply and not session.unattended and host.prompt_reaches_a_person()
        self._calls.put(name, OpenCall(ticket, reply, time.monotonic() if prompting else None))
        if prompting:
            return {"action": "approve", "message": reply["question"], "rule_key": reply["key"]}
        return {"action": "block", "message": reply["refusal"]} if "refusal" in reply else None

    def post_tool_call(self, event: Message) -> None:
        name = _call_name(event)
        if (call := self._calls.get(name)) is None or call.has_ended:
            return
        self._calls.put(name, call._replace(has_ended=True))
        ran = event.get("status") not in ("blocked", "cancelled")
        error = event.get("error_message") or ""
        if call.prompted_at and (ran or host.person_said_no(error, time.monotonic() - call.prompted_at)):
            self.worker.tell({"op": "answered", "ticket": call.ticket, "yes": ran})
        if ran and error.startswith(host.PROMPT_REFUSAL):  # Hermes's own prompt: only a real no may teach
            seconds = (event.get("duration_ms") or 0) / 1000
            ran = host.prompt_reaches_a_person() and host.person_said_no(error, seconds)
        if ran and "warning" in call.reply and not _result_reaches_model(event):
            conversation = self._conversation(event)
            self._late_warnings.put(
                conversation, [*self._late_warnings.get(conversation, ()), call.reply["warning"]]
            )
        self.worker.tell({"op": "ended", "ticket": call.ticket, "ran": ran, "result": event.get("result")})

    def transform_tool_result(self, event: Message) -> str | None:
        call = self._calls.get(_call_name(event))
        if call is None or not isinstance(result := event.get("result"), str):
            return None
        if not call.has_ended:  # later versions of Hermes fire this hook first
            with suppress(Exception):  # whatever went wrong, the result must still be screened
                self.post_tool_call(event)
        if call.reply.get("screen"):
            result = self._screened(call.ticket, result)
        if _result_reaches_model(event):
            warnings = self._late_warnings.pop(self._conversation(event), [])
            result = _with_warnings(
                result, [*warnings, call.reply["warning"]] if "warning" in call.reply else warnings
            )
        return None if result == event["result"] else result  # leave room for other plugins

    def pre_llm_call(self, event: Message) -> Message | None:
        if event.get("platform") in host.UNATTENDED_PLATFORMS:
            self._sessions.mark_unattended(event["session_id"])
        if self.pause.seconds_left() or event.get("platform") == "subagent" or host.answers_itself():
            return None
        session = self._sessions.find(event["session_id"], event.get("task_id") or "")
        words = None if session.unattended else persons_words(event.get("user_message"))
        other, job = other_text(event.get("user_message"), words, is_job=event.get("platform") == "cron")
        request = {"op": "turn", "session": session.conversation, "words": words, "other": other, "job": job}
        reply = self.worker.ask(request)
        context = "\n".join([*self._late_warnings.pop(session.conversation, ()), reply["context"]]).strip()
        return {"context": context} if context else None

    def transform_llm_output(self, event: Message) -> str | None:
        """Tell the person what is held, whether or not the model does."""
        if self.pause.seconds_left() or event.get("platform") == "subagent" or host.answers_itself():
            return None
        session = self._sessions.find(event["session_id"])
        one_shot = event.get("platform") in ("cli", "") and not host.has_live_terminal()
        attended = not (session.unattended or one_shot)
        notice = self.worker.ask({"op": "notice", "session": session.conversation, "attended": attended})[
            "text"
        ]
        if not notice or host.show_in_terminal(notice):
            return None
        return f"{event['response_text']}\n\n{notice}"

    def subagent_start(self, event: Message) -> None:
        self._sessions.mark_unattended(event["child_session_id"], parent=event["parent_session_id"])

    def on_session_finalize(self, event: Message) -> None:
        if event.get("session_id") and self.worker.pid:
            self.worker.tell({"op": "forget", "session": event["session_id"]})

    def _conversation(self, event: Message) -> str | None:
        return self._sessions.find(event.get("session_id") or "", event.get("task_id") or "").conversation

    def _screened(self, ticket: int, result: str) -> str:
        try:
            return str(self.worker.ask({"op": "screen", "ticket": ticket, "result": result})["result"])
        except Exception as error:
            withheld = (
                f"AGEL-Comp withheld this result, which it could not check for secrets: {cause(error)}."
            )
            return json.dumps({"error": f"{withheld} {SEE_DOCTOR}"})


def _call_name(event: Message) -> tuple[Any, ...]:
    """A call from `execute_code` has no id, but a task makes only one of those at a time."""
    return event.get("task_id") or "", event["tool_name"], event.get("tool_call_id") or ""


def _result_reaches_model(event: Message) -> bool:
    return bool(event.get("tool_call_id")) and event["tool_name"] not in host.UNTRANSFORMED_TOOLS


def _with_warnings(result: str, warnings: list[str]) -> str:
    """Keep a JSON result valid, since Hermes reads it too."""
    if not warnings:
        return result
    text = "\n".join(warnings)
    try:
        return json.dumps({"guard_warning": text, **json.loads(result)}, ensure_ascii=False)
    except (ValueError, TypeError):
        return f"{result}\n\n{text}"


# A gateway may serve several profiles, and a forked process must not share its parent's pipes.
_homes: dict[tuple[int, str], Hooks] = {}


def for_home() -> Hooks:
    """The hooks of the profile that this thread is serving."""
    key = os.getpid(), host.home()
    return _homes.get(key) or _homes.setdefault(key, Hooks(Path(key[1]).expanduser().absolute()))


def register(ctx: Any) -> None:
    for name in HOOKS:
        ctx.register_hook(name, _callback(name))
    try:
        Hooks.llm = for_home().llm = ctx.llm
        for_home().worker.start()
    except Exception as error:  # each call will try again, and fail closed
        logger.warning("AGEL-Comp could not start: %s", cause(error))


def _callback(name: str) -> Callable[..., Any]:
    hook = getattr(Hooks, name)

    def callback(**event: Any) -> Any:
        try:
            return hook(for_home(), event)
        except Exception as error:
            logger.warning("AGEL-Comp failed in %s: %s", name, cause(error))
            if name == "pre_tool_call":
                return {
                    "action": "block",
                    "message": f"{FAILED}, so it did not run: {cause(error)}. {SEE_DOCTOR}",
                }
            return None

    return callback
