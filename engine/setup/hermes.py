"""Asking a real Hermes whether the guard stops a call there."""

import json
import re
import shutil
from typing import NamedTuple

from agel.engine.errors import AgelError
from agel.engine.home import PLUGIN_NAME, Home

from .config import Config
from .plugin import profile_in_use
from .programs import Finished, last_words, run


class Answer(NamedTuple):
    blocked: bool
    message: str


def find(program: str | None) -> str:
    if found := shutil.which(program or "hermes"):
        return found
    raise AgelError(f"{program} is not a program" if program else "there is no `hermes` on PATH")


def probe(hermes: str, home: Home) -> Answer:
    """What the plugin says of a call that a rule should block. An error says why it said nothing."""
    if str(Config(home).get(["plugins", "isolation"])).strip().lower() == "host":
        raise AgelError(
            "`plugins.isolation: host` hides Hermes from the plugin, so nobody is prompted, the disk counts "
            "as unseen, and `hermes agel` is missing. Set it to `in_process`"
        )
    this_home = ["--profile", "default"] if profile_in_use(home) else []
    env = {"HERMES_HOME": str(home.root), "HERMES_PLUGINS_DEBUG": "1"}  # else it keeps load errors to itself
    finished = run([hermes, *this_home, "agel", "probe"], env)
    if line := re.search(r'^\{"blocked":.*\}$', finished.stdout, re.M):
        answer = json.loads(line[0])
        return Answer(answer["blocked"], answer["message"])
    raise AgelError(_why_unanswered(finished))


def _why_unanswered(finished: Finished) -> str:
    if failure := re.search(f"Failed to load plugin '{PLUGIN_NAME}': (.*)", finished.stderr):
        return f"Hermes could not load the plugin: {failure[1]}"
    if "HERMES_SAFE_MODE" in finished.stderr:
        return "Hermes loads no plugins: HERMES_SAFE_MODE is set in its launcher or its .env"
    if "invalid choice: 'agel'" in finished.stderr:
        return "Hermes did not load the plugin"
    return f"Hermes gave no answer: {last_words(finished)}"
