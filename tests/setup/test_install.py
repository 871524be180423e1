"""`agel setup`, `install` and `uninstall`, as they touch a Hermes home."""

import json
import os
import stat
import sys

import pytest

from agel.engine.errors import AgelError
from agel.engine.setup import hermes, plugin


def test_setup_makes_no_hermes_home(agel, home):
    assert json.loads(agel("setup", "--json").stdout)["home"] is None
    assert not home.root.exists()


def test_setup_points_an_existing_home_at_this_interpreter(agel, home):
    home.root.mkdir()
    assert agel("setup").returncode == 0
    assert (home.data / "python").read_text() == f"{sys.executable}\n"
    assert list(home.root.iterdir()) == [home.data]


def test_uninstall_keeps_the_data_and_other_plugins(agel, home):
    assert json.loads(agel("install", "--json").stdout)["plugin"] == str(home.plugin)
    assert stat.S_IMODE(home.data.stat().st_mode) == 0o700
    assert plugin.is_current(home)
    (home.rules / "mine.pl").write_text("% mine\n")
    neighbour = home.plugin.with_name("other")
    neighbour.mkdir()

    assert json.loads(agel("uninstall", "--json").stdout)["removed"] is True
    assert list(home.plugin.parent.iterdir()) == [neighbour]
    assert (home.rules / "mine.pl").read_text() == "% mine\n"
    assert json.loads(agel("uninstall", "--json").stdout)["removed"] is False


def test_uninstall_makes_no_hermes_home(agel, home):
    assert "not installed" in agel("uninstall").stdout
    assert not home.root.exists()


def test_install_replaces_an_older_copy_whole(home):
    plugin.install(home)
    (home.plugin / "__init__.py").write_text("# older\n")
    (home.plugin / "retired.py").touch()
    assert not plugin.is_current(home)
    plugin.install(home)
    assert plugin.is_current(home)
    assert not (home.plugin / "retired.py").exists()


def test_what_a_linked_plugin_folder_points_to_is_never_touched(home, tmp_path):
    work = tmp_path / "work" / "draft.py"
    work.parent.mkdir()
    work.touch()
    home.plugin.parent.mkdir(parents=True)
    for change in (plugin.uninstall, plugin.install):
        home.plugin.symlink_to(work.parent)
        change(home)
        assert not home.plugin.is_symlink()
        assert list(work.parent.iterdir()) == [work]


def test_a_home_that_cannot_be_written_gives_a_plain_error(agel, home):
    home.root.write_text("a file")
    finished = agel("install")
    assert finished.returncode == 1
    assert finished.stderr.startswith(f"agel: cannot install into {home.root}")


def test_root_does_not_install_into_another_users_home(home, monkeypatch):
    home.root.mkdir()
    if os.geteuid() == 0:
        os.chown(home.root, 10000, 10000)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    with pytest.raises(AgelError, match="Run this as that user"):
        plugin.install(home)
    assert list(home.root.iterdir()) == []


def test_the_probe_names_plugin_isolation_as_the_reason_that_it_cannot_run(home):
    home.root.mkdir()
    home.config.write_text("plugins: {isolation: host}\n")
    with pytest.raises(AgelError, match="in_process"):
        hermes.probe("hermes", home)


def test_install_warns_when_hermes_uses_another_profile(agel, home):
    profile = home.root / "profiles" / "work"
    profile.mkdir(parents=True)
    (home.root / "active_profile").write_text("work\n")
    assert f"HERMES_HOME={profile} agel install" in agel("install").stderr
    agel("install", HERMES_HOME=profile)
    assert agel("install").stderr == ""
