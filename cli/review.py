"""`agel review`: proposed rules and facts, each with a preview of what it would change."""

import argparse
import json
from textwrap import indent

from agel.engine.errors import AgelError
from agel.engine.gate_text import visible
from agel.engine.store import Row

from . import calls, rule_trials

MOST_SHOWN = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "answer", nargs="?", choices=["accept", "reject"], help="without one, the queue is listed"
    )
    parser.add_argument("id", nargs="?", type=int, metavar="ID", help="the proposal")
    rule_trials.add_last(parser)
    parser.epilog = "exit codes: 0 done, 1 no such proposal or another fault, 2 bad usage"


def run(options: argparse.Namespace) -> int:
    if options.answer and options.id is None:
        raise AgelError(f"name the proposal, as in: agel review {options.answer} 3")
    with calls.open_guard(journal=False) as guard:
        from agel.engine.rules.review import Review

        review = Review(guard)
        if options.answer:
            done = (review.accept if options.answer == "accept" else review.reject)(options.id)
            saved = f" It is saved as {done['file']}." if "file" in done else ""
            print(json.dumps(done) if options.json else f"Proposal {done['id']} is {done['state']}.{saved}")
        elif proposals := review.waiting():
            past = rule_trials.preview(guard, options)
            for proposal in proposals:
                try:
                    proposal["changes"] = review.changes(proposal, past)
                except AgelError as error:
                    proposal |= {"changes": [], "fault": str(error)}
                print(json.dumps(proposal) if options.json else _described(proposal, len(past.calls)))
            if not options.json:
                print("Answer with `review accept ID` or `review reject ID`.")
        elif not options.json:
            print("Nothing is waiting for review.")
    return 0


def _described(proposal: Row, judged: int) -> str:
    preview = (
        [f"No preview: {proposal['fault']}"]
        if "fault" in proposal
        else rule_trials.described(proposal["changes"], judged, MOST_SHOWN)
    )
    body = "\n".join(map(visible, [*proposal["text"].split("\n"), *preview]))
    return f"{proposal['id']} ({proposal['kind']}): {visible(proposal['title'])}\n{indent(body, '    ')}\n"
