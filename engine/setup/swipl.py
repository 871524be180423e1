"""Finding an SWI-Prolog that janus can be built against, or fetching one."""

import os
import platform
import re
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from agel.engine.errors import AgelError

from .programs import PYTHON, last_words, output, run

OLDEST = 90112  # janus's own floor, written as SWI-Prolog writes versions


class Swipl(NamedTuple):
    executable: Path
    home: Path
    version: int

    def __str__(self) -> str:
        return f"SWI-Prolog {dotted(self.version)} in {self.home}"


def dotted(version: int) -> str:
    return f"{version // 10000}.{version // 100 % 100}.{version % 100}"


def examine(program: str | Path) -> Swipl:
    """Describe this `swipl`, or say why janus cannot use it."""
    variables = dict(re.findall(r'^(\w+)="(.*)";$', output([program, "--dump-runtime-variables"]), re.M))
    if not {"PLBASE", "PLVERSION"} <= variables.keys():
        raise AgelError(f"{program} is not SWI-Prolog")
    executable = Path(shutil.which(program) or program).absolute()
    found = Swipl(executable, Path(variables["PLBASE"]).resolve(), int(variables["PLVERSION"]))
    if found.version < OLDEST:
        raise AgelError(f"{found} is older than {dotted(OLDEST)}")
    if not (found.home / "include" / "SWI-Prolog.h").is_file():
        raise AgelError(f"{found} lacks its C headers")
    return found


def chosen() -> Swipl | None:
    """The one that `$SWIPL` names. A bad choice is an error, never a reason to use another."""
    if not (program := os.environ.get("SWIPL")):
        return None
    try:
        return examine(program)
    except AgelError as error:
        raise AgelError(f"SWIPL is unusable: {error}. Point it at a good swipl, or unset it.") from error


def on_path() -> Swipl | None:
    """The one on PATH if it is good, or None if one can be fetched instead."""
    try:
        return examine("swipl")
    except AgelError as error:
        if (sys.platform, platform.machine()) == ("linux", "x86_64"):
            return None
        raise AgelError(f"{error}. {_how_to_install()}") from error


def _how_to_install() -> str:
    command = (
        "`brew install swi-prolog`"
        if sys.platform == "darwin"
        else "`apt install swi-prolog-nox` on Debian 13; see swi-prolog.org for other systems"
    )
    return f"Install SWI-Prolog {dotted(OLDEST)} or later ({command}), then run `agel setup` again."


def fetch() -> Swipl:
    """Fetch conda-forge's build into this Python environment, so that the two come and go together."""
    folder = Path(sys.prefix, "swi-prolog")
    spec = f"swi-prolog >={dotted(OLDEST)}"
    finished = run([*PYTHON, "-m", f"{__package__}.conda", folder, spec], timeout=None)
    if finished.returncode:
        raise AgelError(
            f"could not fetch SWI-Prolog from conda-forge:\n{last_words(finished, lines=5)}\n"
            f"Check the network, or do without the download. {_how_to_install()}"
        )
    return examine(folder / "bin" / "swipl")
