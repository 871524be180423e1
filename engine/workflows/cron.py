"""Workflows in Hermes's cron. Its jobs are read from jobs.json, and changed only through `hermes cron`."""

import json
import os
import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path

import yaml

from ..errors import AgelError
from ..files import trying_to, write_atomically
from ..home import Home
from ..setup import hermes, programs
from ..setup.plugin import profile_in_use
from ..store import Row

STAY_ASLEEP = '{"wakeAgent": false}'  # as a script's last line: no model call, and no delivery
PROMPT = (
    "The workflow {name} has raised what is shown above. Find out the cause with commands that only look, "
    "then tell the person briefly what is wrong and what you would do about it."
)
_DEFAULT_TIME_LIMIT = 3600
_REPLACES = "# Replaces the script "


def time_limit(home: Home) -> float:
    """The seconds after which Hermes kills a script."""
    settings = [os.environ.get("HERMES_CRON_SCRIPT_TIMEOUT")]
    with suppress(OSError, yaml.YAMLError, LookupError, TypeError):
        settings.append(yaml.safe_load(home.config.read_bytes())["cron"]["script_timeout_seconds"])
    for setting in settings:
        with suppress(ValueError, OverflowError):
            if (seconds := int(float(str(setting)))) > 0:
                return seconds
    return _DEFAULT_TIME_LIMIT


class Cron:
    def __init__(self, home: Home, program: str | None = None) -> None:
        self.home, self._program = home, program
        self.scripts = home.root / "scripts"

    @property
    def program(self) -> str:
        return hermes.find(self._program)

    def jobs(self) -> list[Row]:
        file = self.home.root / "cron" / "jobs.json"
        try:
            stored = json.loads(file.read_text("utf-8-sig"), strict=False) if file.exists() else []
            return [job for job in (stored["jobs"] if isinstance(stored, dict) else stored) if job["id"]]
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise AgelError(f"cannot read Hermes's jobs in {file}: {error}") from error

    def job_of(self, name: str) -> Row | None:
        return next((job for job in self.jobs() if job.get("script") == self._launcher(name).name), None)

    def schedule(self, name: str, when: str, deliver: str | None, *, agent: bool | None) -> Row:
        """Make the workflow's job, or change the one that it has. Whatever is None stays as it is."""
        when = f"every {when}" if re.fullmatch(r"\d+ ?[a-z]+", when) else when  # to Hermes, `15m` is once
        options = [f"--deliver={deliver}"] * bool(deliver) + ["--no-agent"] * (agent is False)
        if job := self.job_of(name):
            options += ["--agent"] * bool(agent)
            if agent and not job.get("prompt"):  # an adopted script job may have none
                options.append(f"--prompt={PROMPT.format(name=name)}")
            self._write_launcher(name, self._replaced(name))
            self._hermes("Updated", "edit", job["id"], f"--schedule={when}", *options)
        else:
            options += [f"--name={name}", f"--script={self._launcher(name).name}"]
            self._with_launcher(
                name, None, "Created", "create", *options, "--", when, PROMPT.format(name=name)
            )
        return self._found(name)

    def take_over(self, job: Row, name: str) -> Row:
        """Only the job's script changes: it keeps its id, schedule, prompt, delivery and history."""
        script = f"--script={self._launcher(name).name}"
        self._with_launcher(name, job["script"], "Updated", "edit", job["id"], script)
        return self._found(name)

    def unschedule(self, name: str) -> Row:
        """Remove the job or, if it was taken over, give it its own script back."""
        job, original = self._found(name), self._replaced(name)
        if original:
            self._hermes("Updated", "edit", job["id"], f"--script={original}")
        elif job.get("prompt") == PROMPT.format(name=name) or self._launcher(name).exists():
            self._hermes("Removed", "remove", job["id"])
        else:
            raise AgelError(f"{self._launcher(name)} is gone; change job {job['id']} with `hermes cron`")
        self._launcher(name).unlink(missing_ok=True)
        return {"job": job["id"], "restored": original}

    def _found(self, name: str) -> Row:
        if job := self.job_of(name):
            return job
        raise AgelError(f"`{name}` is not in Hermes's cron")

    def _launcher(self, name: str) -> Path:
        return self.scripts / f"agel-workflow-{name}.sh"

    def _replaced(self, name: str) -> str | None:
        with suppress(OSError, ValueError):
            if found := re.search(f"^{_REPLACES}(.*)", self._launcher(name).read_text(), re.MULTILINE):
                return str(json.loads(found[1]))
        return None

    def _write_launcher(self, name: str, replaces: str | None) -> None:
        tick = [sys.executable, "-I", "-m", "agel.cli", "workflow", "tick", name, "--cron"]
        lines = [
            f"# Made by `agel workflow`. To undo: agel workflow unschedule {name}",
            *[_REPLACES + json.dumps(replaces)] * bool(replaces),
            f"HERMES_HOME={shlex.quote(str(self.home.root))} exec {shlex.join(tick)}\n",
        ]
        write_atomically(self._launcher(name), os.fsencode("\n".join(lines)))

    def _with_launcher(self, name: str, replaces: str | None, success: str, *words: str) -> None:
        self._write_launcher(name, replaces)
        try:
            self._hermes(success, *words)
        except AgelError:
            if not self.job_of(name):
                with trying_to(f"remove {self._launcher(name)}"):
                    self._launcher(name).unlink()
            raise

    def _hermes(self, success: str, *words: str) -> None:
        """`hermes cron` exits with 0 even when it fails, so its first word is what counts."""
        this_home = ["--profile", "default"] if profile_in_use(self.home) else []
        finished = programs.run(
            [self.program, *this_home, "cron", *words], {"HERMES_HOME": str(self.home.root)}
        )
        if f"{success} job" not in finished.stdout:
            raise AgelError(f"Hermes refused: {finished.stdout.strip() or programs.last_words(finished)}")
