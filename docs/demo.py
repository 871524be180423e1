"""`make demo`: the guard at work in a throwaway home. The commands that it judges are not run."""

import json
import os
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from agel.cli import main as agel
from agel.engine import Guard

NOBODY = 65534
RULE = 'block_exec(X) :- matches_pattern(X, "terraform apply").\n'
FILES = {"app.py": "print('shop')\n", "Makefile": "fresh:\n\tgit clean -fdx\n"}
UNCOMMITTED = {"notes.md": "a day's thinking\n", ".env": "KEY=placeholder\n", "build/app.js": ""}


def make_project(project: Path) -> None:
    (project / "build").mkdir(parents=True)
    git = ["git", "-C", project, "-c", "user.name=demo", "-c", "user.email=demo@example.com"]
    for name, text in FILES.items():
        (project / name).write_text(text)
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *step], check=True)
    for name, text in UNCOMMITTED.items():
        (project / name).write_text(text)


def show(title: str, subcommand: str, *commands: str) -> None:
    print(f"\n== {title}")
    for command in commands:
        print(f"\n$ agel {subcommand} {json.dumps(command)}", flush=True)
        agel([subcommand, command])


def learn_from_a_refusal(folder: Path) -> None:
    """These two reads are real. Root may read anything, so under root they are made as another user."""
    print("\n== A refusal is a lesson")
    folder.mkdir()
    reader = {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}
    with closing(Guard()) as guard:
        for file in (folder / "q1.csv", folder / "payroll.txt"):
            file.touch(mode=0)
            decision = guard.check("terminal", {"command": f"cat {file}"})
            done = subprocess.run(["cat", file], capture_output=True, text=True, **reader)
            print(f"\n$ cat {file}\n{done.stderr}", end="")
            guard.observe(decision, {"exit_code": done.returncode, "output": done.stderr})
    script = f"python3 -c \"print(open('{folder}/q2.csv').read())\""
    show(
        "After a restart, it holds for other files there and other tools",
        "check",
        script,
        "cat ~/shop/app.py",
    )
    show("How it was learned", "explain", "lesson-2")


with tempfile.TemporaryDirectory() as folder:
    home = Path(folder).resolve() / "dev"
    os.environ |= {"HOME": str(home), "HERMES_HOME": str(home / ".hermes")}
    make_project(home / "shop")
    os.chdir(home / "shop")

    show("What can be had again may go", "check", "rm -rf build app.py", "rm notes.md", "make fresh")
    show("One rule holds on every route", "check", "cat .en*", "python3 -c \"print(open('.env').read())\"")
    show("Text is only text", "check", "git commit -m 'never run rm -rf ~'", "sudo sh -c 'rm -rf ~'")

    rules = home / ".hermes/agel_comp/rules"
    rules.mkdir(parents=True)
    (rules / "mine.pl").write_text(RULE)
    show(f"Your own clause, in mine.pl: {RULE.strip()}", "explain", "timeout 60 terraform apply")
    learn_from_a_refusal(home / "finance")
    print("\n`make install` puts the guard into Hermes.")
