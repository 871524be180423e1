"""`agel setup`"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console

from agel.engine.home import Home
from agel.engine.setup import model, plugin, runtime
from agel.engine.setup.swipl import Swipl, dotted


def configure(parser: ArgumentParser) -> None:
    parser.epilog = """\
Keeps a janus that works. Otherwise builds one against the swipl that SWIPL names, or a good one on
PATH, or (on x86-64 Linux) one fetched from conda-forge into this Python environment. If the Hermes
home exists, also tells the plugin there to use this environment. With the extra `neural`, then
fetches the model for soft proofs into that home, or checks the one that `model_folder` names.

exit codes:
  0  ready
  1  failed; the message names the fix
  2  bad usage"""


def run(options: Namespace) -> int:
    swipl = runtime.provide(progress)
    home = Home()
    if has_home := home.root.is_dir():
        plugin.point_at_this_engine(home)
    weights = model.provide(home, progress) if has_home else None
    if options.json:
        places = {"home": str(home.root) if has_home else None, "model": weights and str(weights)}
        print(json.dumps(described(swipl) | places))
    else:
        print(f"Ready: janus runs {swipl}.")
        if has_home:
            print(f"The plugin in {home.root} will use this engine.")
        if weights:
            print(f"Soft proofs use {weights}. Restart Hermes if they were off.")
    return 0


def described(swipl: Swipl) -> dict[str, str]:
    return {"swipl": str(swipl.executable), "swipl_version": dotted(swipl.version)}


@contextmanager
def progress(step: str) -> Iterator[None]:
    console = Console(stderr=True)
    console.out(f"{step}...", highlight=False)
    with console.status(""):
        yield
