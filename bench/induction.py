"""`agel induce` and Popper side by side, as whole processes. SWI-Prolog checks what each one prints."""

import argparse
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from subprocess import PIPE, STDOUT
from typing import NamedTuple

GRACE = 30  # seconds past the timeout before a learner is killed
QUICK = 10  # a task that both finish within this many seconds is repeated
CHECK = """
    style_check(-discontiguous), style_check(-singleton), dynamic([pos/1, neg/1]),
    current_prolog_flag(argv, [Background, Examples, Program]),
    load_files([Background, Examples], []),
    read_file_to_terms(Program, Clauses, []),
    aggregate_all(sum(N + 1), (member(_ :- Body, Clauses), comma_list(Body, Ls), length(Ls, N)), Size),
    Proved = [E]>>(member(C, Clauses), copy_term(C, E :- B), catch(B, _, fail)),
    aggregate_all(count, (pos(P), \\+ call(Proved, P) ; neg(Q), once(call(Proved, Q))), Errors),
    format('~n~d ~d~n', [Errors, Size])
"""


class Run(NamedTuple):
    wall: float
    cpu: float
    output: str


def timed_run(command: list[str | Path], seconds: float) -> Run:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, cpu_before = time.perf_counter(), cpu()
    try:
        done = subprocess.run(command, stdout=PIPE, stderr=STDOUT, text=True, timeout=seconds + GRACE)
    except subprocess.TimeoutExpired as late:
        print(f"killed: {command[0]}, {GRACE} s after its timeout", file=sys.stderr)
        output = (late.stdout or b"").decode()
    else:
        output = done.stdout
        if done.returncode not in (0, 3):
            sys.exit(f"{command[0]} failed with code {done.returncode}:\n{output[-2000:]}")
    return Run(time.perf_counter() - start, cpu() - cpu_before, output)


def last_program(output: str) -> str:
    """Ours prints one program. Popper prints each best one, between stars and after the time."""
    sections = re.split(r"\*{10,}", re.sub(r"(?m)^[\d.]+s ", "", output))
    programs = [re.findall(r"(?m)^\S.*:-.*\.$", section) for section in sections]
    return "\n".join(next(filter(None, reversed(programs)), []))


def errors_and_size(swipl: str, task: Path, program: str) -> tuple[int, int]:
    with tempfile.NamedTemporaryFile("w", suffix=".pl") as file:
        print(program, file=file, flush=True)
        command = [swipl, "-q", "-g", CHECK, "-t", "halt", "--", task / "bk.pl", task / "exs.pl", file.name]
        errors, size = subprocess.run(command, stdout=PIPE, check=True).stdout.split()[-2:]
    return int(errors), int(size)


def compare(task: Path, learners: list[list[str | Path]], seconds: float, repeats: int) -> list[Run]:
    """Each learner's run of median length. They take turns, so that a busy moment is shared."""
    arguments = [task, "--timeout", f"{seconds:g}", *["--noisy"] * task.name.startswith("noisy")]
    rounds: list[list[Run]] = []
    while len(rounds) < repeats and not (rounds and max(rounds[0]).wall > QUICK):
        rounds.append([timed_run([*learner, *arguments], seconds) for learner in learners])
    return [sorted(runs)[len(runs) // 2] for runs in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="holds tasks; those named noisy* get --noisy"
    )
    parser.add_argument("--popper", type=Path, required=True, help="Popper's checkout, with its .venv")
    parser.add_argument("--timeout", type=float, default=60, metavar="S")
    parser.add_argument("--repeats", type=int, default=3, choices=(1, 3, 5), help="of the quick tasks")
    parser.add_argument("tasks", nargs="*", help="names of tasks in the folder (default: all)")
    options = parser.parse_args()
    tasks = [options.data / name for name in options.tasks] or sorted(
        bias.parent for bias in options.data.rglob("bias.pl")
    )
    if not tasks:
        parser.error(f"{options.data} holds no task")
    popper = [options.popper / ".venv/bin/python", options.popper / "popper.py"]
    for needed in [*popper, *(task / "bias.pl" for task in tasks)]:
        if not needed.exists():
            parser.error(f"{needed} does not exist")
    swipl = shutil.which("swipl", path=Path(sys.prefix, "swi-prolog/bin")) or shutil.which("swipl")
    if not swipl:
        parser.error("swipl was not found; run `agel setup`")
    learners = [[Path(sys.executable).with_name("agel"), "induce"], popper]

    print("Each cell is agel / Popper.\n")
    print("| Task | Errors | Size | Wall, s | CPU, s | Wall ratio |\n|---|---|---|---|---|---|")
    ratios = []
    for task in tasks:
        ours, theirs = runs = compare(task, learners, options.timeout, options.repeats)
        checked = [errors_and_size(swipl, task, last_program(run.output)) for run in runs]
        pairs = [*zip(*checked, strict=True), *zip(*([f"{t:.2f}" for t in r[:2]] for r in runs), strict=True)]
        ratios.append((theirs.wall / ours.wall, theirs.cpu / ours.cpu))
        cells = [task.name, *(" / ".join(map(str, pair)) for pair in pairs), f"{ratios[-1][0]:.1f}"]
        print(f"| {' | '.join(cells)} |", flush=True)
    wall, cpu = map(statistics.geometric_mean, zip(*ratios, strict=True))
    print(f"\nPopper's time over ours, geometric mean: {wall:.2f} by wall time, {cpu:.2f} by CPU time")


if __name__ == "__main__":
    main()
