"""An agent on a machine whose disk cannot be seen, with results that the test makes up."""

from itertools import count

OK = {"exit_code": 0, "output": ""}


def failing(output, exit_code=1):
    return {"exit_code": exit_code, "output": output}


class Agent:
    """A call is a command, or a tool and its arguments. Each is in a new conversation unless one is named."""

    def __init__(self, guard):
        self.guard = guard
        self._sessions = count()

    def check(self, call, session=None, cwd="/work/shop", remote=True):
        tool, args = ("terminal", {"command": call}) if isinstance(call, str) else call
        return self.guard.check(
            tool, args, cwd=cwd, session=session or f"s{next(self._sessions)}", remote=remote
        )

    def verdicts(self, *calls, **options):
        return [self.check(call, **options).verdict for call in calls]

    def run(self, call, result=OK, **options):
        decision = self.check(call, **options)
        self.guard.observe(decision, result)
        self.guard.lessons.learner.settle()
        assert self.guard.problems == []
        return decision

    def denied(self, *paths):
        for path in paths:
            self.run(f"cat {path}", failing(f"cat: {path}: Permission denied"))

    @property
    def clauses(self):
        return [lesson["clause"] for lesson in self.guard.lessons.book.lessons.values()]
