"""The commands that npm and its like would run."""

import json
import shlex

from ..acts import Act
from .common import shell_acts


def package_script(package_json_text: str, name: str, args: list[str]) -> list[Act]:
    """What `npm run NAME -- ARGS` would run."""
    try:
        scripts = json.loads(package_json_text.removeprefix("\ufeff"))["scripts"]
    except ValueError, KeyError, TypeError, RecursionError:
        return []
    if not isinstance(scripts, dict) or not isinstance(scripts.get(name), str):
        return []
    main = " ".join([scripts[name], *map(shlex.quote, args)])
    return shell_acts([scripts.get(f"pre{name}"), main, scripts.get(f"post{name}")])
