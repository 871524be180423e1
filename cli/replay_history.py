"""`agel replay --history`: what the guard would have stopped and learned in past conversations."""

import json
import sys
import time
from collections import Counter

from agel.engine import gate_text
from agel.engine.decision import STOPPING
from agel.engine.hermes_history import HermesHistory, PastCall
from agel.hermes_plugin.words import persons_words

from . import calls


def report(*, keep: bool, as_json: bool) -> None:
    from rich.console import Console
    from rich.progress import track

    verdicts: Counter[str] = Counter()
    with calls.open_guard(journal=False, keep_lessons=keep) as guard:
        known = set(guard.lessons.book.lessons)
        history = HermesHistory(guard, persons_words)
        hidden = sys.stdout.isatty() or not sys.stderr.isatty()  # on a terminal, the stops show progress
        for call in track(
            history.replay(), "Replaying", console=Console(stderr=True), transient=True, disable=hidden
        ):
            verdicts[call.decision.verdict] += 1
            if as_json or call.decision.verdict in STOPPING:
                print(_row(call) if as_json else _stop(call), flush=True)
        guard.lessons.learner.settle()
        learned = [lesson for number, lesson in guard.lessons.book.lessons.items() if number not in known]
    if history.skipped:
        print(f"agel: {history.skipped} damaged message(s) were skipped", file=sys.stderr)
    for lesson in learned:
        shown = {name: lesson[name] for name in ("cause", "error", "clause")}
        print(json.dumps({"lesson": shown, "kept": keep}) if as_json else gate_text.visible(lesson["clause"]))
    if not as_json:
        stopped = sum(verdicts[verdict] for verdict in STOPPING)
        fate = "kept" if keep else "not kept; --keep keeps them"
        outcome = f"{stopped} would have been stopped and {verdicts['warn']} warned"
        print(f"Calls: {verdicts.total()}, of which {outcome}.")
        print(f"Lessons: {len(learned)}" + (f" ({fate})." if learned else "."))


def _row(call: PastCall) -> str:
    record = call.decision.record()
    about = {
        "at": call.at,
        "session": record["session"],
        "tool": record["tool"],
        "summary": record["summary"],
    }
    return json.dumps(calls.answer(call.decision) | about)


def _stop(call: PastCall) -> str:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(call.at))
    return f"{when}  {gate_text.call(call.decision.record())[:100]}\n  {calls.headline(call.decision)}"
