"""Learning from a folder in Popper's format: bk.pl, bias.pl and exs.pl."""

from pathlib import Path
from typing import Any

from agel.prolog import embedded

from .bias_file import read_bias
from .language import Result, TaskError
from .learn import Learner, Progress
from .solver import Deadline
from .space import Space
from .tester import Tester

SECONDS_PER_TEST = 10  # for a loop of slow steps, which a count of inferences would stop too late

embedded.load(Path(__file__).with_name("task.pl"))


class _WaryTester(Tester):
    def __init__(self, space: Space, positives: int, negatives: int, deadline: Deadline) -> None:
        super().__init__(space, positives, negatives)
        self._deadline = deadline

    def run(self, *arguments: Any) -> Any:
        answer = embedded.call("ilp_task", "answer", min(self._deadline.left(), SECONDS_PER_TEST), *arguments)
        self._deadline.left()
        return answer


def induce_from_folder(folder: Path, *, noisy: bool, seconds: float, progress: Progress) -> Result:
    """The background is a program, and is run. It stays loaded, in a module of its own.

    Nothing interrupts loading it or grounding the bias, so a caller that must be on time uses a thread.
    """
    deadline = Deadline(seconds)
    background, bias, examples = files = [folder / name for name in ("bk.pl", "bias.pl", "exs.pl")]
    if missing := [file.name for file in files if not file.is_file()]:
        raise TaskError(f"{folder} is not a task: it has no {', '.join(missing)}")
    space = Space(read_bias(bias, progress.warn))
    head = [space.bias.head.name, space.arity]
    relations = [[mode.name, len(mode.types)] for mode, _ in space.relations]
    with embedded.engine():
        try:
            end, *answer = embedded.call(
                "ilp_task", "read_task", str(background), str(examples), head, relations
            )
            if end != "ok":
                raise TaskError(answer[0])
            kind, positives, negatives, undefined = answer
            if not positives:
                raise TaskError(f"{examples} has no positive example")
            for name, arity in undefined:
                progress.warn(f"{background} does not define {name}/{arity}, so it never holds")
            counts = positives, negatives
            tester = Tester(space, *counts) if kind == "facts" else _WaryTester(space, *counts, deadline)
            return Learner(tester, noisy=noisy, deadline=deadline, progress=progress).learn()
        finally:
            embedded.call("ilp_tester", "forget")
