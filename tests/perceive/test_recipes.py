import json
import plistlib
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agel.engine.perceive import recipes
from agel.engine.perceive.acts import TooComplex


def commands(acts):
    assert all(act[:2] == ("interprets", "shell") for act in acts)
    return [act[2] for act in acts]


MAKEFILE = """\
OUT ?= build
SOURCES := a.c \\
  b.c
OBJECTS = $(SOURCES:.c=.o)
EXTRA = x
EXTRA += y
define announce
@echo $(1)
echo done
endef
ifeq ($(OUT),build)
MODE = usual
else
MODE = other
endif

.PHONY: all clean
all: $(OBJECTS) | folder ## Build it
\t@echo $@ $< $(MODE)
%.o:
\techo $* ${EXTRA}
folder: ; echo $(addprefix $(OUT)/,$(OBJECTS))
clean: OUT = elsewhere
clean:
\t-$(RM) -r $(OUT)

# A comment does not end a recipe.
\techo $$PATH $(foreach n,1 2,<$(n)>)
loud: folder
\t$(call announce,hello)
"""
RUNS = [
    ([], {}, ["echo a x y", "echo b x y", "echo build/a.o build/b.o", "echo all a.o usual"]),
    (["clean"], {}, ["rm -f -r elsewhere", "echo $PATH <1> <2>"]),
    (["clean"], {"OUT": "o"}, ["rm -f -r o", "echo $PATH <1> <2>"]),
    (["loud"], {"OUT": "o"}, ["echo o/a.o o/b.o", "echo hello", "echo done"]),
]


@pytest.mark.parametrize("text", [MAKEFILE, "\ufeff" + MAKEFILE.replace("\n", "\r\n")])
@pytest.mark.parametrize(("targets", "variables", "expected"), RUNS)
def test_make(text, targets, variables, expected):
    assert commands(recipes.make(text, targets, variables)) == expected


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize(("targets", "variables", "expected"), RUNS)
def test_a_dry_run_of_make_agrees(tmp_path, targets, variables, expected):
    (tmp_path / "Makefile").write_text(MAKEFILE)
    words = [shutil.which("make"), "-n", *targets, *map("=".join, variables.items())]
    shown = subprocess.run(words, cwd=tmp_path, env={}, capture_output=True, text=True, check=True)
    assert shown.stdout.splitlines() == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("V := $(shell cat v)\nLAZY = $(shell never)\na:\n\techo $(V)", ["cat v", "echo ⟦shell⟧"]),
        ("a:\n\trm $(UNSET)/x $(word 1,a)", ["rm ⟦UNSET⟧/x ⟦word⟧"]),
        ("a:\nifdef CI\n\tone\nelse\n\ttwo\nendif", ["one", "two"]),
        (".DEFAULT_GOAL := b\na:\n\tone\nb: b\n\t$(MAKE) \\\n\t a", ["make a"]),
        (".ONESHELL:\na:\n\tcd x\n\trm y", ["cd x\nrm y"]),
        ("A = $(A)\na:\n\techo $(A)", ["echo ⟦A⟧"]),
        ("a: ; echo '#' b=c", ["echo '#' b=c"]),
    ],
)
def test_make_edges(text, expected):
    assert commands(recipes.make(text, [], {})) == expected


def test_a_makefile_that_explodes_is_too_complex():
    with pytest.raises(TooComplex):
        recipes.make("A := xx\n" + "A := $(A)$(A)\n" * 60, [], {})


def test_package_script():
    text = "\ufeff" + json.dumps({"scripts": {"postgo": "c", "go": "b", "prego": "a", "other": "d"}})
    assert commands(recipes.package_script(text, "go", ["x y"])) == ["a", "b 'x y'", "c"]


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"scripts": 1}', '{"scripts": {"go": 1, "prego": "a"}}'])
def test_no_such_package_script(text):
    assert recipes.package_script(text, "go", []) == []


JUSTFILE = """\
set dotenv-load := true
out := "build" / "x"
alias c := clean

first: (clean "a") && last
    @echo one

[private]
clean what="all" *rest:
    -rm {{out}}/{{ what }} {{rest}}

last:
    #!/usr/bin/env bash
    cd x
    ls
"""


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ([], ["rm build/x/a", "echo one", "cd x\nls"]),
        (["clean"], ["rm build/x/all"]),
        (["out=o", "c", "p", "q", "r"], ["rm o/p q r"]),
        (["missing"], []),
    ],
)
def test_just(words, expected):
    assert commands(recipes.just(JUSTFILE, words)) == expected


def test_crontab():
    text = "# 1 1 * * * no\r\nMAILTO=a b c d e f\r\n*/5 * * * mon date +\\%F%input\r\n@reboot root rm x\r\n"
    assert commands(recipes.crontab(text)) == ["date +%F", "rm x"]


def test_systemd_unit():
    text = "[Service]\n#ExecStart=no\nExecStartPre=-/bin/rm \\\n %h/x\n"
    text += "ExecStart=\nExecStart=@sh n -c 'a; b' ; c\n"
    words = [["/bin/rm", "⟦HOME⟧/x"], ["sh", "-c", "a; b"], ["c"]]
    assert recipes.service_unit(text) == [("starts", command) for command in words]


def test_launchd_job():
    text = plistlib.dumps({"ProgramArguments": ["sh", "-c", "a && b"], "WorkingDirectory": "/w"}).decode()
    assert recipes.service_unit(text) == [("within", "/w", ("starts", ["sh", "-c", "a && b"]))]
    assert recipes.service_unit("<plist><string>rm x</string>") == [("unparsed", ["rm", "x"])]


@settings(derandomize=True, deadline=None)
@given(st.text("ab$(){}:=%#;, @"))
def test_no_other_recipe_changes_what_a_target_runs(noise):
    assert commands(recipes.make(f"other:\n\t{noise}\nwanted:\n\tls\n", ["wanted"], {})) == ["ls"]
    assert commands(recipes.just(f"other:\n {noise}\nwanted:\n ls\n", ["wanted"])) == ["ls"]
