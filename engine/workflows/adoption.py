"""Turning one of Hermes's script jobs into a workflow that runs the script as Hermes did."""

import json
import re
import shlex
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import AgelError
from ..files import write_atomically
from ..store import Row
from . import library
from .cron import Cron, time_limit
from .document import suggestion

if TYPE_CHECKING:
    from ..guard import Guard

_MARGIN_SECONDS = 5  # so that the step's time-out comes before Hermes's
_WORKFLOW = """\
description: {description}
kind: job
folder: {folder}
remind: 0s  # every failure is told
initial: running
states:
  running:
    run: {command}
    timeout: {timeout:.0f}s
    report: true
    transitions:
      - to: done
      - on: interrupted
        alert: The last run was interrupted.
        to: running
  done:
    final: true
"""


def adopt(cron: Cron, guard: Guard, reference: str, name: str | None, python: str | None) -> Row:
    job = _job(cron, reference)
    script = (cron.scripts / Path(job["script"]).expanduser()).resolve()
    if not (script.is_relative_to(cron.scripts.resolve()) and script.is_file()):
        raise AgelError(f"the job's script {script} is not a file in {cron.scripts}")
    program = "bash" if script.suffix.lower() in (".sh", ".bash") else _python(cron, python)
    command = shlex.join([program, str(script)])
    decision = guard.consider("terminal", {"command": command}, str(script.parent))
    if decision.verdict == "block":
        raise AgelError(f"the job is unchanged, since the guard would block its script. {decision.reason}")
    source = _WORKFLOW.format(
        description=json.dumps(f"Hermes's job {job['id']}, which runs {script.name}", ensure_ascii=False),
        folder=json.dumps(str(script.parent), ensure_ascii=False),
        command=json.dumps(command, ensure_ascii=False),
        timeout=max(time_limit(cron.home) - _MARGIN_SECONDS, 1),
    )
    name = re.sub(r"\W+", "-", (name or job.get("name") or "").lower())[:40].strip("-") or job["id"]
    file = library.folder(cron.home) / f"{name}.yaml"
    known = library.Library(cron.home, check_guards=False)
    namesake = known.workflows.get(name)
    if cron.job_of(name) or ((namesake or file.exists()) and not (namesake and namesake.source == source)):
        raise AgelError(f"there is already a workflow `{name}`; choose another name with --name")
    cron.home.make_data_folder()
    write_atomically(file, source.encode())
    try:
        cron.take_over(job, name)
    except AgelError:
        if not (namesake or cron.job_of(name)):
            file.unlink()
        raise
    held = decision.reason if decision.verdict == "ask" else None
    return {"workflow": name, "file": str(file), "job": job["id"], "will_be_held": held}


def _job(cron: Cron, reference: str) -> Row:
    jobs = cron.jobs()
    found = [job for job in jobs if job["id"] == reference]
    found = found or [job for job in jobs if str(job.get("name")).lower() == reference.lower()]
    if not found:
        names = [str(job.get("name") or job["id"]) for job in jobs]
        raise AgelError(
            f"Hermes has no job `{reference}`" + (f"; {suggestion(reference, names)}" * bool(names))
        )
    if len(found) > 1:
        raise AgelError(f"several jobs have that name; give an id: {', '.join(job['id'] for job in found)}")
    if not found[0].get("script"):
        raise AgelError(f"the job `{reference}` is only a prompt, with no script to turn into a workflow")
    if found[0]["script"].startswith("agel-workflow-"):
        raise AgelError(f"the job `{reference}` is a workflow already")
    return found[0]


def _python(cron: Cron, given: str | None) -> str:
    """Hermes runs any other script with its own Python, which has the packages that the script may need."""
    beside_hermes = Path(cron.program).resolve().with_name("python")
    for python in [given] if given else [beside_hermes, cron.home.root / "hermes-agent/venv/bin/python"]:
        if found := shutil.which(python):
            return str(Path(found).absolute())
    raise AgelError(f"{given} is not a program" if given else "name Hermes's own Python with --python")
