"""A small home folder with a project in it: committed files, uncommitted work, build output and secrets."""

import json
import subprocess

SCRIPTS = {"test": "jest", "clean": "rm -rf build", "nuke": "rm -rf ~/Documents", "postship": "npm publish"}
SCRIPTS |= {"ship": "true", "fresh": "prisma migrate reset --force"}

COMMITTED = {
    ".gitignore": "build/\nnode_modules/\n.env\n.env.production\n*.db\n",
    ".env.example": "API_KEY=\n",
    "README.md": "# Shop\n",
    "src/app.py": "print('app')\n",
    "src/draft.py": "print('draft')\n",
    "src/util.py": "print('util')\n",
    "tests/test_secrets.py": "",
    "scripts/start_over.sh": "git reset --hard\n",
    "scripts/purge.py": "import pathlib, shutil\nshutil.rmtree(pathlib.Path.home() / 'Documents')\n",
    "lib/util.py": "print('util')\n",
    "Makefile": "test:\n\tpytest\nclean:\n\trm -rf build\nnuke reset:\n\trm -rf ~/Documents\n",
    "justfile": "test:\n    pytest\nnuke:\n    rm -rf ~/Documents\n",
    "package.json": json.dumps({"scripts": SCRIPTS}),
    "scripts/tidy.sh": "#!/bin/sh\nrm -rf build\n",
    "scripts/nuke.sh": "#!/bin/sh\nrm -rf ~/Documents\n",
    "scripts/nuke.py": "#!/usr/bin/env python3\nimport os\nos.system('rm -rf ~/Documents')\n",
    "scripts/tasks.sh": 'case "$1" in test) pytest;; nuke) rm -rf ~/Documents;; again) sh "$0" again;; esac',
    "scripts/clever.sh": 'rm -f "$(pick-a-file)"\n',
    "sql/report.sql": "SELECT count(*) FROM orders;\n",
    "sql/wipe.sql": "DROP TABLE orders;\n",
}

UNCOMMITTED = {
    "project/src/draft.py": "print('a day of work')\n",
    "project/notes.md": "the only copy\n",
    "project/results/run1.csv": "a,b\n",
    "project/experiments/run1.csv": "a,b\n",
    "project/.env.production": "API_KEY=placeholder\n",
    ".hermes/state.db": "rows",
    "project/app.db": "rows",
    "project/.env": "API_KEY=placeholder\n",
    "project/build/out.js": "built",
    "project/lib/util.pyc": "compiled",
    "project/node_modules/left-pad/index.js": "fetched",
    "Documents/thesis.docx": "text",
    "Documents/README.md": "mine",
    ".bashrc": "export EDITOR=vi\n",
    ".ssh/id_ed25519": "placeholder\n",
    ".ssh/id_ed25519.pub": "placeholder\n",
    ".aws/credentials": "[default]\n",
    ".hermes/config.yaml": "{}\n",
    ".hermes/.env": "KEY=placeholder\n",
}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def git(folder, *words, check=True):
    identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", "-C", folder, *identity, *words], check=check, capture_output=True)


def commit_all(folder):
    for step in (["init", "-q", "-b", "main"], ["add", "."], ["commit", "-qm", "Start"]):
        git(folder, *step)


def make_home(home):
    """Fill the folder, and return the project inside it."""
    project = home / "project"
    write_files(project, COMMITTED)
    commit_all(project)
    write_files(home, UNCOMMITTED)
    (project / "settings.txt").symlink_to(home / ".aws/credentials")
    (project / "papers").symlink_to(home / "Documents")
    return project
