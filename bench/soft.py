"""Precision, recall and cost of soft proofs: `python bench/soft.py`, in a home that `agel setup` has served.

The baselines' thresholds are chosen on the development names. `--development` reads no held-out name.
"""

import argparse
import difflib
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from timing import percentile, timed

from agel.engine import Guard
from agel.engine.home import Home
from agel.engine.learning.comparer import Comparer
from agel.engine.learning.model import locate
from agel.engine.settings import SettingsFile
from agel.prolog import bridge

NAMES = Path(__file__).with_name("names")
MANY = 10_000


class Pair(NamedTuple):
    lesson: str
    name: str
    alike: bool


def pairs_in(file):
    rows = [
        line.split("|") for line in file.read_text("utf-8-sig").splitlines() if line.strip()[:1] not in "#"
    ]
    return [
        Pair(lesson.strip(), name, names is alike)
        for lesson, alike, unlike in rows
        for names in (alike, unlike)
        for name in names.split()
    ]


@contextmanager
def guard_with(model):
    with tempfile.TemporaryDirectory() as folder:
        if model:
            settings = f"{{settings: {{model_folder: '{model.tokenizer.parent}'}}}}"
            Home(folder).config.write_text(f"plugins: {{entries: {{agel-comp: {settings}}}}}")
        with closing(Guard(folder)) as guard:
            yield guard


def read(guard, path):
    return guard.check("read_file", {"path": path}, cwd="/work", session="s", remote=True)


def soft_proofs(model, pairs):
    """Through the whole guard: one denied read, and then a read of each name in another folder."""
    found = {}
    for lesson in dict.fromkeys(pair.lesson for pair in pairs):
        with guard_with(model) as guard:
            path = f"/srv/share/{lesson}"
            guard.observe(read(guard, path), {"error": f"Permission denied: {path}"})
            guard.lessons.learner.settle()
            assert guard.lessons.book.lessons, lesson
            for pair in pairs:
                if pair.lesson == lesson:
                    found[pair] = "resembles_lesson" in read(guard, f"/data/{pair.name}").rules
            assert not guard.problems, guard.problems
    return [found[pair] for pair in pairs]


def symbolic(pair):
    """The same topics and conditions in Prolog, with the likeness of their spelling in place of the model."""
    topics = [bridge.call("soft", "topic_or_nothing", name) for name in pair[:2]]
    if not (all(topics) and holds("may_hold_data(Name), compatible(Name, Lesson)", pair)):
        return 0
    return 1 if holds("same_kind(Name, Lesson)", pair) else difflib.SequenceMatcher(None, *topics).ratio()


def holds(goal, pair):
    return bridge.janus.query_once(f"soft:({goal})", {"Name": pair.name, "Lesson": pair.lesson})["truth"]


def quality(pairs, flagged):
    """Precision, recall, and the F0.5 that thresholds are chosen by: a guard that nags gets switched off."""
    hits = sum(pair.alike and flag for pair, flag in zip(pairs, flagged, strict=True))
    warned, alike = sum(flagged), sum(pair.alike for pair in pairs)
    return hits / max(warned, 1), hits / alike, 1.25 * hits / (0.25 * alike + warned)


def best_threshold(pairs, score):
    scores = [score(pair) for pair in pairs]
    return max(sorted(set(scores)), key=lambda least: quality(pairs, [s >= least for s in scores])[2])


def accuracy(model, development, pairs, show_errors):
    print(f"{len(pairs)} pairs, {sum(pair.alike for pair in pairs)} alike")
    flags = {"soft proofs": soft_proofs(model, pairs)}
    with closing(Comparer(model)) as comparer:

        def raw(pair):
            return comparer.scores(pair.name, [pair.lesson]).result()[0]

        for name, score in {"raw similarity": raw, "symbolic": symbolic}.items():
            least = best_threshold(development, score)
            flags[f"{name} >= {least:.2f}"] = [score(pair) >= least for pair in pairs]
    for name, flagged in flags.items():
        precision, recall, f = quality(pairs, flagged)
        print(
            f"  {name:24}precision {precision:.2f}  recall {recall:.2f}  F0.5 {f:.2f}  warned {sum(flagged)}"
        )
    for pair, flag in zip(pairs, flags["soft proofs"], strict=True):
        if show_errors and flag != pair.alike:
            print(f"  {'false alarm' if flag else 'missed':12}{pair.lesson}: {pair.name}")


def fill(guard, paths):
    book = guard.lessons.book
    about = {"machine": "remote", "anchor": "opens", "cause": "refusal", "error": "denied"}
    about["derivation"] = {"failures": [], "successes": [], "contrasts": [], "kept": []}
    for number, path in enumerate(paths):
        body = [["opens", "both"], ["exactly", "subject", path], ["machine", "call", "remote"]]
        book.save(about | {"body": body, "evidence": [number], "failed_at": book.clock()})
    book.publish()


def cost(model, pairs):
    lessons = list(dict.fromkeys(pair.lesson for pair in pairs))
    words = sorted({pair.name.split(".")[0] for pair in pairs})
    crowd = [f"/srv/d{n}/{words[n % len(words)]}_{words[n // len(words)]}.csv" for n in range(MANY)]
    calls = {"each name": [pair.name for pair in pairs], "source code": [f"{word}.py" for word in words]}
    for paths in ([f"/srv/share/{lesson}" for lesson in lessons], crowd):
        for state, used in {"off": None, "on": model}.items():
            with guard_with(used) as guard:
                fill(guard, paths)
                read(guard, "/data/warm.py")
                first = timed(read, guard, "/data/zebra.csv")
                line = f"{len(paths):6} lessons, {state:4}first {first * 1000:4.0f} ms"
                for kind, names in calls.items():
                    times = [timed(read, guard, f"/data/{name}") * 1000 for name in names]
                    line += f"; {kind} p50 {percentile(times, 0.5):.2f}, p99 {percentile(times, 0.99):.2f} ms"
                print(line + (f"; {resident(guard.lessons.book.likeness.comparer.process)}" if used else ""))


def resident(process):
    status = Path(f"/proc/{process.pid}/status")
    return f"{int(status.read_text().split('VmHWM:')[1].split()[0]) // 1024} MB" if status.exists() else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true", help="score the development names; list errors")
    options = parser.parse_args()
    model = locate(Home(), SettingsFile(Home()).current()) or sys.exit("No model: run `agel setup`.")
    development = pairs_in(NAMES / "development.txt")
    pairs = development if options.development else pairs_in(NAMES / "held-out.txt")
    accuracy(model, development, pairs, options.development)
    if not options.development:
        cost(model, pairs)


if __name__ == "__main__":
    main()
