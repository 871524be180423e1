import pytest

from agel.engine.home import Home
from agel.engine.settings import Settings, SettingsFile

PLACE = "plugins:\n  entries:\n    agel-comp:\n      settings:"
MONITOR = f"{PLACE}\n        mode: monitor\n"


def read(folder, content):
    (folder / "config.yaml").write_bytes(content.encode() if isinstance(content, str) else content)
    return SettingsFile(Home(folder)).current()


@pytest.mark.parametrize("content", ["", "model: x", "plugins:", "plugins: {enabled: [agel-comp]}", PLACE])
def test_the_default_is_to_enforce(tmp_path, content):
    assert read(tmp_path, content) == Settings("enforce", ())


@pytest.mark.parametrize(
    "content", [MONITOR, "\ufeff" + MONITOR.replace("\n", "\r\n"), MONITOR.encode("utf-16")]
)
def test_files_read_alike_however_they_were_saved(tmp_path, content):
    assert read(tmp_path, content) == Settings("monitor", ())


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (f"{PLACE} {{mode: off}}", "`mode` must be"),
        (f"{PLACE} {{mode: [monitor]}}", "`mode` must be"),
        (f"{PLACE} {{mdoe: monitor}}", "unknown setting `mdoe`"),
        (f"{PLACE} monitor", "must be a mapping"),
        (f"{MONITOR}\tx: [", "line 6"),
        (MONITOR.encode() + b"\xff", "UTF-8"),
    ],
)
def test_invalid_settings_are_reported_and_never_loosen(tmp_path, content, problem):
    settings = read(tmp_path, content)
    assert settings.mode == "enforce"
    assert problem in settings.problems[0]


def test_changes_are_seen(tmp_path):
    file, config = SettingsFile(Home(tmp_path)), tmp_path / "config.yaml"
    assert file.current().mode == "enforce"
    config.write_text(MONITOR)
    assert file.current().mode == "monitor"
    config.unlink()
    assert file.current().mode == "enforce"
