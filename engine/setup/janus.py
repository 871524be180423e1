"""Building janus, the bridge from Python to SWI-Prolog, and seeing whether it works."""

import json
import os
import shlex
import shutil
import sysconfig
from pathlib import Path

from agel.engine.errors import AgelError

from .programs import PYTHON, last_words, output, run
from .swipl import Swipl

REQUIREMENT = "janus-swi>=1.5.3,<2"

# Uses both directions of the bridge, and a library that has to come from SWI-Prolog's home.
_ROUND_TRIP = """
import json, janus_swi
print(json.dumps(janus_swi.query_once('''
    use_module(library(readutil)), py_call(abs(-1), 1),
    current_prolog_flag(home, Home), current_prolog_flag(arch, Arch), current_prolog_flag(version, Version)
''')))
"""


def embedded() -> Swipl:
    """The SWI-Prolog that janus runs. An error says why it runs none."""
    flags = json.loads(output([*PYTHON, "-c", _ROUND_TRIP]).splitlines()[-1])
    home = Path(flags["Home"]).resolve()
    return Swipl(home / "bin" / flags["Arch"] / "swipl", home, flags["Version"])


def require_build_tools() -> None:
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")[0]
    if not shutil.which(compiler):
        raise AgelError(
            f"janus needs a C compiler, and {compiler} was not found. Install one "
            "(`apt install build-essential`, `xcode-select --install`), or name yours in CC."
        )
    header = Path(sysconfig.get_path("include"), "Python.h")
    if not header.is_file():
        raise AgelError(
            f"janus needs Python's C headers, and {header} is missing. Install them "
            f"(`apt install python{sysconfig.get_python_version()}-dev`, `dnf install python3-devel`)."
        )


def build(swipl: Swipl) -> None:
    # The path of SWI-Prolog is baked into the build, so a cached wheel would be another installation's.
    options = [
        "--no-cache-dir",
        "--force-reinstall",
        "--no-deps",
        "--no-input",
        "--disable-pip-version-check",
    ]
    command = [*PYTHON, "-m", "pip", "install", *options, "--no-binary=janus-swi", REQUIREMENT]
    finished = run(command, {"SWIPL": str(swipl.executable)}, timeout=None)
    if finished.returncode:
        advice = (
            "pip could not download it: check the network and pip's index settings."
            if "No matching distribution" in finished.stderr
            else "Mend what pip reports, then run `agel setup` again."
        )
        raise AgelError(f"could not build janus against {swipl}:\n{last_words(finished, lines=25)}\n{advice}")
