"""`/agel` and `hermes agel`. What `agel` can do is passed to `agel`, so there is one implementation."""

import argparse
import asyncio
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from . import hooks, host
from .errors import Declined, Failure, cause
from .locate import engine_command, engine_environment
from .pause import LONGEST_MINUTES

OK, FAILED, MISUSED = 0, 1, 2
PAUSE_MINUTES = 15
COMMAND_SECONDS = 60
MODEL_SECONDS = 120
PASSED_ON = ["status", "log", "approve", "deny", "grants", "revoke", "rules", "review", "flow"]
PASSED_ON += ["graph", "workflow"]
PURPOSE = "AGEL-Comp: status, proofs and held calls"
USAGE = f"""\
status                 the mode, the rules, waiting holds and health
why [ID]               the proof of a decision (default: the latest stop)
log                    recent decisions
approve ID [--always]  release a held call once, or for good
deny ID                refuse a held call
grants, revoke ID      list standing grants, or withdraw one
rules ...              list, prove, test and change rules; see `rules --help`
review [accept|reject ID]  proposed rules and facts, and what each would change
graph ...              add, query and draw facts; see `graph --help`
graph ask QUESTION     have your model turn a question into a goal, and answer that
graph extract [FILE]   have your model propose facts from a document, or the latest conversation
workflow ...           run and inspect workflows; see `workflow --help`
draft [SENTENCE]       have your model draft a rule, or rules for the principles in SOUL.md
flow [off|monitor|enforce]  show or set the capability gate's mode, from the next turn
doctor                 check the worker, and name the fix
pause [MINUTES]        let calls run unjudged ({PAUSE_MINUTES} minutes, at most {LONGEST_MINUTES})
resume                 end a pause"""

_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


class Output(NamedTuple):
    text: str
    status: int = OK
    is_error: bool = False


class Misuse(Exception):
    """The words make no command."""


def register(ctx: Any) -> None:
    ctx.register_command(
        "agel", _slash_command, description=PURPOSE, args_hint="[status|why|approve|deny|help]"
    )
    ctx.register_command(
        "camel",
        _camel_command,
        description="AGEL-Comp: the capability gate",
        args_hint="[status|off|monitor|enforce]",
    )
    ctx.register_cli_command("agel", PURPOSE, _configure, _shell_command, description=f"{PURPOSE}\n\n{USAGE}")


def run(words: list[str]) -> Output:
    name, *rest = words or ["status"]
    try:
        if name == "graph" and rest[:1] in (["ask"], ["extract"]):
            return (_ask_graph if rest[0] == "ask" else _extract)(rest[1:])
        if name in PASSED_ON:
            return _agel([name, *rest])
        if name not in OWN:
            raise Misuse(f"There is no command `{name}`.")
        return OWN[name](rest)
    except Misuse as error:
        return Output(f"{error}\n\n{USAGE}", MISUSED, is_error=True)
    except Declined as error:
        return Output(str(error), FAILED, is_error=True)
    except (Failure, OSError, subprocess.TimeoutExpired) as error:
        return Output(f"AGEL-Comp is not working: {cause(error)}. Try /agel doctor.", FAILED, is_error=True)


async def _slash_command(words: str) -> str:
    """The gateway calls this on its event loop, which must not wait."""
    # Phone keyboards turn `--` into a dash.
    return (await asyncio.to_thread(run, _words_of(words.replace("\N{EM DASH}", "--")))).text


def _words_of(line: str) -> list[str]:
    """Quotes group the words of a name or a path. In a goal or a sentence they stay as typed."""
    words = line.split()
    if words[:2] == ["graph", "query"]:
        return [*words[:2], *line.translate(_STRAIGHT_QUOTES).split()[2:]]
    if words[:1] == ["graph"] and words[1:2] != ["ask"]:
        with suppress(ValueError):  # an apostrophe
            return shlex.split(line.translate(_STRAIGHT_QUOTES))
    return words


async def _camel_command(words: str) -> str:
    return await _slash_command(f"flow {words}")


def _configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs=argparse.REMAINDER, metavar="COMMAND", help="one of the above")
    parser.epilog = "exit codes: 0 done, 1 failed or unhealthy, 2 bad usage"


def _shell_command(options: argparse.Namespace) -> None:
    output = run(options.words)
    print(output.text, file=sys.stderr if output.is_error else sys.stdout)
    sys.exit(output.status)  # Hermes drops a returned status


def _agel(words: list[str]) -> Output:
    home = hooks.for_home().home
    done = subprocess.run(
        [*engine_command(home, "agel.cli"), *words],
        env=engine_environment(home),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        timeout=COMMAND_SECONDS,
    )
    return Output((done.stdout or done.stderr).rstrip(), done.returncode, is_error=not done.stdout)


def _why(words: list[str]) -> Output:
    decision_id = _optional_number([word for word in words if word != "--json"])
    reply = hooks.for_home().worker.ask({"op": "why", "decision_id": decision_id})
    return Output(json.dumps(reply["decision"]) if "--json" in words else reply["text"])


def _draft(words: list[str]) -> Output:
    return _with_model({"op": "draft", "text": " ".join(words) or None})


def _ask_graph(words: list[str]) -> Output:
    return _with_model({"op": "ask_graph", "question": " ".join(words)})


def _extract(words: list[str]) -> Output:
    match words:
        case []:
            return _with_model({"op": "extract", "file": None, "session": None})
        case ["--session", session]:
            return _with_model({"op": "extract", "file": None, "session": session})
        case [name] if not name.startswith("-"):
            file = os.path.abspath(os.path.expanduser(name))
            return _with_model({"op": "extract", "file": file, "session": None})
    raise Misuse("Name one file, or `--session ID`, or nothing for the latest conversation.")


def _with_model(request: dict[str, Any]) -> Output:
    guard = hooks.for_home()
    return Output(guard.worker.ask(request, guard.llm, MODEL_SECONDS)["text"])


def _doctor(_: list[str]) -> Output:
    guard = hooks.for_home()
    try:
        health = guard.worker.ask({"op": "health"})
    except Exception as error:
        broken = f"AGEL-Comp is not working, so it stops every call: {cause(error)}."
        advice = "Run `agel doctor` in a shell. Until then, /agel pause lets calls run unjudged."
        return Output(f"{broken}\n{guard.pause.describe() or advice}", FAILED)
    problems = [*health["problems"], *filter(None, [guard.pause.describe()])]
    running = f"The worker (process {guard.worker.pid}) answers for {guard.home}, in {health['mode']} mode."
    return Output("\n".join([running, *problems]), FAILED if problems else OK)


def _pause(words: list[str]) -> Output:
    minutes = _optional_number(words) if words else PAUSE_MINUTES
    if not minutes or minutes > LONGEST_MINUTES:
        raise Misuse(f"A pause lasts from 1 to {LONGEST_MINUTES} minutes.")
    pause = hooks.for_home().pause
    pause.begin(minutes)
    return Output(str(pause.describe()))


def _resume(_: list[str]) -> Output:
    hooks.for_home().pause.end()
    return Output("Calls are being judged.")


def _probe(_: list[str]) -> Output:
    """For `agel doctor`: does a rule stop a call that Hermes is about to make? Nothing is run."""
    tampering = {"path": str(hooks.for_home().home / "agel_comp" / "agel-probe"), "content": ""}
    refusal = host.dispatch_without_running("write_file", tampering)
    blocked = refusal is not None and refusal.startswith("AGEL-Comp blocked")
    message = refusal or hooks.for_home().pause.describe() or "The call was let through, as in monitor mode."
    return Output(json.dumps({"blocked": blocked, "message": message}), OK if blocked else FAILED)


def _optional_number(words: list[str]) -> int | None:
    if len(words) > 1 or not all(word.isdecimal() for word in words):
        raise Misuse(f"Expected one whole number, not `{' '.join(words)}`.")
    return int(words[0]) if words else None


OWN: dict[str, Callable[[list[str]], Output]] = {
    "why": _why,
    "draft": _draft,
    "doctor": _doctor,
    "pause": _pause,
    "resume": _resume,
    "probe": _probe,
    "help": lambda _: Output(USAGE),
}
