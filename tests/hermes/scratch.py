"""A scratch home in which the real Hermes runs offline, with the plugin enabled."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import yaml

from .terminal import Terminal

REPOSITORY = Path(__file__).parents[2]
HERMES = Path(os.environ.get("AGEL_TEST_HERMES") or REPOSITORY / ".cache" / "hermes").absolute()
PLACEHOLDER = "pistachio"
RULE = 'block_exec(X) :- matches_pattern(X, "touch forbidden").\n'
OFFLINE = {
    "security": {"tirith_enabled": False, "allow_lazy_installs": False},
    "model_catalog": {"enabled": False},
    "auxiliary": {"title_generation": {"enabled": False}},
    "display": {"busy_input_mode": "queue"},  # so that typing early interrupts nothing
    "lsp": {"enabled": False},
    "curator": {"enabled": False},
    "memory": {"nudge_interval": 0},
    "skills": {"creation_nudge_interval": 0},
    "agent": {"verify_on_stop": False, "environment_probe": False},
}


class Scratch:
    """Reading the project's `.env` needs approval, and an operator's rule blocks `touch forbidden`."""

    def __init__(self, folder, model):
        self.model = model
        self._launcher = []
        self.home = folder / "home"
        self.project = self.home / "project"
        self.root = self.home / ".hermes"
        self.data = self.root / "agel_comp"
        self.environment = {"HOME": str(self.home), "HERMES_HOME": str(self.root), "PATH": os.defpath}
        self.environment |= {"LANG": "C.UTF-8", "TERM": "xterm"}
        self.project.mkdir(parents=True)
        (self.project / ".env").write_text(f"FLAVOUR={PLACEHOLDER}\n")
        (self.data / "rules").mkdir(parents=True)
        (self.data / "rules" / "mine.pl").write_text(RULE)
        shutil.copytree(REPOSITORY / "hermes_plugin", self.root / "plugins" / "agel-comp")
        self._use_engine_that_notes_its_pid(folder)
        self._seed_caches()
        self.configure()

    def configure(self, settings=None, **approvals):
        model = {"provider": "custom", "default": "scripted", "base_url": self.model.url, "api_key": "none"}
        config = OFFLINE | {
            "model": model | {"context_length": 128_000},
            "plugins": {"enabled": ["agel-comp"], "entries": {"agel-comp": {"settings": settings}}},
            "approvals": {"mode": "manual", "timeout": 60} | approvals,
        }
        (self.root / "config.yaml").write_text(yaml.safe_dump(config))

    def without_root(self):
        """Root may read anything, so under root Hermes gets a user namespace in which it is somebody else."""
        self._launcher = ["unshare", "--map-user=1000", "--map-group=1000"] * (os.geteuid() == 0)

    def hermes(self, *words):
        return self._run(*self._launcher, HERMES / "bin" / "hermes", *words)

    def hermes_python(self, *words):
        return self._run(HERMES / "bin" / "python", *words)

    def agel(self, *words):
        return self._run(sys.executable, "-I", "-m", "agel.cli", *words)

    def chat(self, *steps, flags=("chat", "-Q", "-q"), prompt="Get on with it"):
        """Run one turn, and return it with Hermes's `output`."""
        turn = self.model.on(prompt, *steps)
        done = self.hermes(*flags, prompt)
        assert turn.done.is_set(), done.stdout + done.stderr
        turn.output = done.stdout
        return turn

    def terminal(self, *flags):
        return Terminal([HERMES / "bin" / "hermes", "chat", *flags], self.project, self.environment)

    def holds(self):
        return json.loads(self.agel("status", "--json").stdout)["holds"]

    def log(self, until=lambda rows: True):
        """The journal, waiting a while for what the worker writes after Hermes has gone."""
        for _ in range(50):
            rows = [json.loads(line) for line in self.agel("log", "--json", "-n", "100").stdout.splitlines()]
            if until(rows):
                break
            time.sleep(0.1)
        return rows

    def worker_pids(self):
        return [int(pid) for pid in self._pids.read_text().split()]

    def _run(self, *command):
        return subprocess.run(
            [str(word) for word in command],
            cwd=self.project,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def _use_engine_that_notes_its_pid(self, folder):
        self._pids, self.engine = folder / "pids", folder / "python"
        note = f'case "$*" in *worker) echo $$ >> {shlex.quote(str(self._pids))};; esac'
        self.engine.write_text(f'#!/bin/sh\n{note}\nexec {shlex.quote(sys.executable)} "$@"\n')
        self.engine.chmod(0o755)
        (self.data / "python").write_text(f"{self.engine}\n")

    def _seed_caches(self):
        """Hermes has no switch for these two fetches, but skips them while its caches are fresh."""
        checked = {"ts": time.time(), "behind": 0, "rev": None, "ver": "0.19.0"}
        (self.root / ".update_check").write_text(json.dumps(checked))
        (self.root / "models_dev_cache.json").write_text(json.dumps({"custom": {"models": {}}}))
