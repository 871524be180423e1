"""What Python code would do, worked out from its syntax tree without running any of it."""

from ..acts import Act, TooComplex
from .evaluator import Evaluator
from .imports import GUARD_MODULES, guard_imports
from .library import may_act
from .pure import Process
from .recorder import Recorder
from .source import Source, words_in


def acts(code: str, home: str, argv: list[str]) -> list[Act]:
    """The acts of the code, in order. `argv` is its `sys.argv`, which starts with the script's path."""
    words = words_in(code)
    names_guard = not words.isdisjoint(GUARD_MODULES)
    if not (names_guard or may_act(words)):
        return []
    try:
        source = Source(code)
        if source.tree is None:
            return source.unparsed()
        process = Process(home, list(argv))
        recorder = Recorder(process, uses_pathlib="pathlib" in words, in_memory=":memory:" in code)
        Evaluator(source, recorder, process).run(source.tree)
    except RecursionError, MemoryError:  # Python's own parser reports deep nesting as either.
        raise TooComplex("the Python code is nested too deeply to follow") from None
    return recorder.acts() + (guard_imports(source.tree) if names_guard else [])
