"""Calls that need a look, in a repository and a home folder of 100,000 files each."""

import statistics
import subprocess

from calls import warm_guard
from timing import timed

CALLS = {
    "repo": [
        "rm pkg3/mod4/file5.py",
        "rm pkg3/mod4/changed.py",
        "echo x > pkg1/mod1/file1.py",
        "git checkout pkg2/mod2/file2.py",
        "rm -r pkg7/mod7",
        "rm -r pkg8",
        "git restore pkg3/mod4",
        "git reset --hard",
        "git clean -fd",
        "find . -name '*.pyc' -delete",
        "find . -name '*.py' -delete",
        "rm -rf ../repo",
    ],
    "files": [
        "rm pkg3/mod4/file5.py",
        "mv pkg1/mod1/file1.py pkg1/mod1/file2.py",
        "rm -r pkg9",
        "rm -r *",
        "rm */*/*.bak",
    ],
}


def fill(folder):
    for number in range(1000):
        module = folder / f"pkg{number // 20}" / f"mod{number % 20}"
        module.mkdir(parents=True)
        for file in range(100):
            (module / f"file{file}.py").write_text(f"value = {file}\n")


def looks(home):
    for name in CALLS:
        fill(home / name)
    changed = home / "repo/pkg3/mod4/changed.py"
    changed.write_text("old")
    git = [
        "git",
        "-C",
        home / "repo",
        "-c",
        "user.name=dev",
        "-c",
        "user.email=dev@example.com",
        "-c",
        "gc.auto=0",
    ]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run(git + step, check=True)
    changed.write_text("new")
    medians = []
    with warm_guard() as guard:
        for name, commands in CALLS.items():
            for command in commands:

                def check(command=command, folder=home / name):
                    return guard.check("terminal", {"command": command}, cwd=folder, session="bench")

                medians.append(statistics.median(timed(check) for _ in range(9)))
                print(f"  {name:6}{command:44}{check().verdict:6}{medians[-1] * 1000:7.1f} ms")
    print(f"  median {statistics.median(medians) * 1000:.1f} ms")
