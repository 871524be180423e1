"""Finding the Python that has the engine."""

import os
import re
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from .errors import Failure

FIX = "install the agel-comp package, and run `agel install` in a shell"
# Installers write `#!/path/python`, or `'''exec' "/path/python"` on the second line if the path is awkward.
SCRIPT_INTERPRETER = re.compile(r"""^(?:#!|'''exec' ["']?)(/[^\n"']*/python[\d.]*)""", re.MULTILINE)


def engine_command(home: Path, module: str) -> list[str]:
    """The command that runs a module of the engine. `-I` keeps the project's files out of its imports."""
    python = _recorded(home) or _own() or _on_path()
    if python is None:
        raise Failure(f"its engine was not found; {FIX}")
    return [python, "-I", "-m", module]


def engine_environment(home: Path) -> dict[str, str]:
    return {**os.environ, "HERMES_HOME": str(home)}


def _recorded(home: Path) -> str | None:
    record = home / "agel_comp" / "python"
    if not record.exists():
        return None
    python = record.read_text(encoding="utf-8-sig").strip()
    if not (os.path.isabs(python) and shutil.which(python)):
        raise Failure(f"its engine's Python, {python!r}, is missing; {FIX}")
    return python


def _own() -> str | None:
    spec = find_spec("agel")
    is_namespace = spec is not None and spec.origin is None  # so looking inside it runs no code
    return sys.executable if is_namespace and find_spec("agel.engine") else None


def _on_path() -> str | None:
    script = shutil.which("agel")
    if script is None or not os.path.isabs(script):
        return None
    found = SCRIPT_INTERPRETER.search(Path(script).read_text(encoding="utf-8", errors="replace"))
    return found[1] if found else None
