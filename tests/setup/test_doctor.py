"""`agel doctor` against a real Hermes: each fault is found, told once, and given its fix."""

import json
import shutil
from importlib.metadata import distribution

import pytest

from agel.engine.setup import plugin

SETTINGS = "plugins: {enabled: [agel-comp], entries: {agel-comp: {settings: {mode: %s}}}}\n"


@pytest.fixture
def faults(agel, hermes):
    def faults(program=hermes, **env):
        finished = agel("doctor", "--json", "--hermes", program, **env)
        report = json.loads(finished.stdout)
        found = {c["name"]: f"{c['detail']} | {c['fix']}" for c in report["checks"] if c["status"] == "fault"}
        assert (finished.returncode, report["healthy"]) == ((1, False) if found else (0, True))
        return found

    return faults


@pytest.fixture
def installed(home):
    plugin.install(home)
    return home


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_a_fresh_install_is_healthy_with_a_shell_launcher_on_path(installed, agel, hermes, tmp_path):
    (tmp_path / "bin").mkdir()
    script(tmp_path / "bin/hermes", f'exec "{hermes}" "$@"')
    finished = agel("doctor", PATH=f"{tmp_path}/bin:/usr/bin:/bin")
    assert finished.returncode == 0, finished.stdout
    assert finished.stdout.splitlines()[-1].startswith("ok      blocked call  AGEL-Comp blocked")


def test_before_any_install_the_fix_is_to_install_and_no_home_is_made(faults, home):
    found = faults()
    assert found.keys() == {"plugin", "enabled"}
    assert all("agel install" in told for told in found.values())
    assert not home.root.exists()


@pytest.mark.parametrize(
    ("file", "content", "check", "told"),
    [
        ("agel_comp/rules/mine.pl", "% mine\nblock_read(X :- .\n", "rules", "mine.pl:2"),
        ("agel_comp/rules/mine.pl", "block_exec(X) :- X > 1.\n", "rules", "mine.pl:1"),
        ("config.yaml", "a: b: c\n", "config", "config.yaml:1"),
        ("config.yaml", SETTINGS % "lax", "settings", "enforce or monitor"),
        ("config.yaml", SETTINGS % "monitor", "blocked call", "mode` to enforce"),
        ("config.yaml", "plugins: {enabled: [agel-comp], disabled: [agel-comp]}", "enabled", "disabled"),
        ("agel_comp/cpg.db", "not a database, though long enough to be read as one", "store", "aside"),
        ("plugins/agel-comp/__init__.py", "# an older version\n", "plugin", "agel install"),
        ("agel_comp/python", "/gone/bin/python\n", "engine", "agel setup"),
        ("agel_comp/python", "", "engine", "absolute path"),
        ("active_profile", "work\n", "profile", "profiles/work agel install"),
        (".env", "HERMES_SAFE_MODE=1\n", "blocked call", "HERMES_SAFE_MODE"),
    ],
)
def test_one_bad_file_is_one_fault(installed, faults, file, content, check, told):
    (installed.root / file).touch(mode=0o600)
    (installed.root / file).write_text(content)
    found = faults()
    assert found.keys() == {check}
    assert told in found[check]


def test_data_that_others_can_read_is_a_fault(installed, faults):
    installed.data.chmod(0o755)
    assert "chmod go-rwx" in faults()["store"]


def test_safe_mode_and_a_missing_hermes_are_faults(installed, faults):
    assert faults("/no/such/hermes", HERMES_SAFE_MODE="1").keys() == {"safe mode", "hermes"}


def test_a_pause_is_a_fault(installed, faults, run, hermes):
    run(hermes, "agel", "pause", "5")
    assert "Paused" in faults()["blocked call"]


def test_a_plugin_that_hermes_lists_as_enabled_but_cannot_load(installed, faults, run, hermes):
    (installed.plugin / "hooks").mkdir()  # a stray package hides the module of that name
    (installed.plugin / "hooks/__init__.py").write_text("raise ImportError('stray')\n")
    listed = json.loads(run(hermes, "plugins", "list", "--json").stdout)
    assert [entry["status"] for entry in listed if entry["name"] == "agel-comp"] == ["enabled"]
    assert "could not load the plugin: stray" in faults()["blocked call"]


def test_a_janus_that_crashes_does_not_take_the_doctor_with_it(installed, faults, tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/janus_swi.py").write_text("import os; os.kill(os.getpid(), 9)\n")
    assert "crashed (Killed" in faults(PYTHONPATH=tmp_path / "broken")["janus"]


def test_hermes_plugins_install_then_setup_is_healthy(source, run, agel, hermes, faults, tmp_path):
    repository = tmp_path / "repository"
    shutil.copytree(source / "hermes_plugin", repository / "hermes_plugin")
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        run(*git, *step).check_returncode()
    run(hermes, "plugins", "install", f"file://{repository}#hermes_plugin", "--enable").check_returncode()
    agel("setup").check_returncode()
    assert faults() == {}


def test_status_knows_when_the_plugin_has_no_engine(home, agel):
    home.data.mkdir(parents=True, exist_ok=True)
    (home.data / "python").write_text("/moved/bin/python")
    assert "refuses every call" in agel("status").stdout


def test_the_entry_point_needs_no_plugin_folder(home, agel, hermes, faults, source, tmp_path):
    site = tmp_path / "site"  # stands in for Hermes's site-packages, which other tests share
    (site / "agel_comp-0.dist-info").mkdir(parents=True)
    (site / "agel_comp-0.dist-info/METADATA").write_text("Name: agel-comp\nVersion: 0\n")
    entry_points = distribution("agel-comp").read_text("entry_points.txt")
    (site / "agel_comp-0.dist-info/entry_points.txt").write_text(entry_points)
    (site / "agel").symlink_to(source)
    home.root.mkdir()
    home.config.write_text("plugins: {enabled: [agel-comp]}\n")
    agel("setup").check_returncode()
    assert faults().keys() == {"plugin"}
    assert faults(script(tmp_path / "launcher", f'PYTHONPATH="{site}" exec "{hermes}" "$@"')) == {}
