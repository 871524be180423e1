"""config.yaml as people really save it: installing adds one entry, and uninstalling gives the bytes back."""

import os
import stat

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from agel.engine.errors import AgelError
from agel.engine.home import Home
from agel.engine.setup import plugin
from agel.engine.setup.config import Config

BLOCK = "plugins:\n  enabled:\n    - agel-comp\n"
EDITS = [
    ("", BLOCK),
    ("# only a comment", "# only a comment\n" + BLOCK),
    ("---\n", "---\n" + BLOCK),
    ("null\n", BLOCK + "\n"),
    ("{}\n", BLOCK + "\n"),
    ("model: x  # mine\n\n# the end\n", "model: x  # mine\n\n# the end\n" + BLOCK),
    ("name: Zoë 🦉", "name: Zoë 🦉\n" + BLOCK),
    ("---\nmodel: x\n...\n", "---\nmodel: x\n" + BLOCK + "...\n"),
    ("soul: |\n  plugins:\n    enabled: []\n", "soul: |\n  plugins:\n    enabled: []\n" + BLOCK),
    ("soul: |\n  no final newline", BLOCK + "soul: |\n  no final newline"),
    ('{"model": "x"}\n', '{plugins: {enabled: [agel-comp]}, "model": "x"}\n'),
    ("plugins:\nmodel: x\n", BLOCK + "model: x\n"),
    ("plugins:  # none yet\n", "plugins:  # none yet\n  enabled:\n    - agel-comp\n"),
    ("plugins: null  # none\n", "plugins: {enabled: [agel-comp]}  # none\n"),
    ("plugins: {}\n", "plugins: {enabled: [agel-comp]}\n"),
    ("plugins: []\n", "plugins: {enabled: [agel-comp]}\n"),
    ("plugins: {enabled: }\n", "plugins: {enabled: [agel-comp] }\n"),
    ("plugins:\n  # about these\n  entries: {}\n", BLOCK + "  # about these\n  entries: {}\n"),
    ("plugins:\n  enabled:\n  disabled: [a]\n", BLOCK + "  disabled: [a]\n"),
    ("plugins:\n    enabled: ~\n", "plugins:\n    enabled: [agel-comp]\n"),
    ("plugins:\n  enabled: []  # none\n", "plugins:\n  enabled: [agel-comp]  # none\n"),
    ("plugins:\n  enabled: [a, 'b']\n", "plugins:\n  enabled: [a, 'b', agel-comp]\n"),
    ("plugins:\n  enabled: [\n    a,  # x\n  ]\n", "plugins:\n  enabled: [\n    a, agel-comp,  # x\n  ]\n"),
    ("plugins:\n  enabled:\n  - a  # x\nb: 1\n", "plugins:\n  enabled:\n  - a  # x\n  - agel-comp\nb: 1\n"),
    ("plugins:\n  enabled:\n    -   a", "plugins:\n  enabled:\n    -   a\n    -   agel-comp\n"),
    ("plugins: {enabled: [a]}\nplugins:\n", "plugins: {enabled: [a]}\n" + BLOCK),
    (
        "plugins:\n  enabled: [a]\n  disabled: [b, agel-comp, c, 'agel-comp']\n",
        "plugins:\n  enabled: [a, agel-comp]\n  disabled: [b, c]\n",
    ),
    (BLOCK + "  disabled:  # off\n  - agel-comp\n", BLOCK + "  disabled: []  # off\n"),
    (BLOCK + "  disabled:\n  - agel-comp  # loud\n  - b\n", BLOCK + "  disabled:\n  # loud\n  - b\n"),
]


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def saved(text, style):
    return ("\ufeff" * ("bom" in style) + text.replace("\n", "\r\n" if "crlf" in style else "\n")).encode()


@pytest.mark.parametrize("style", ["plain", "bom", "crlf"])
@pytest.mark.parametrize(("before", "after"), EDITS)
def test_install_edits_only_the_lists_and_uninstall_gives_the_file_back(home, before, after, style):
    style = "plain" if style == "crlf" and "\n" not in before else style
    home.config.write_bytes(saved(before, style))
    for _ in range(2):
        plugin.install(home)
        assert home.config.read_bytes() == saved(after, style)
    plugin.uninstall(home)
    assert home.config.read_bytes() == saved(before, style)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (BLOCK, "plugins:\n  enabled: []\n"),
        (BLOCK + "    - a\n", "plugins:\n  enabled:\n    - a\n"),
        ("plugins: {enabled: [agel-comp]}", "plugins: {enabled: []}"),
        ('plugins: {enabled: [a, "agel-comp"]}', "plugins: {enabled: [a]}"),
    ],
)
def test_uninstall_unlists_a_plugin_that_something_else_enabled(home, before, after):
    home.config.write_text(before)
    assert plugin.uninstall(home)
    assert home.config.read_text() == after


def test_uninstall_keeps_what_was_changed_since_the_install(home):
    home.config.write_text("plugins:\n  enabled: [a]\n")
    plugin.install(home)
    home.config.write_text("model: new\n" + home.config.read_text())
    plugin.uninstall(home)
    assert home.config.read_text() == "model: new\nplugins:\n  enabled: [a]\n"


@pytest.mark.parametrize("note", ["", "[]", "{}"])
def test_uninstall_gets_by_with_a_damaged_undo_note(home, note):
    plugin.install(home)
    (home.data / "install-undo.json").write_text(note)
    plugin.uninstall(home)
    assert not Config(home).lists("enabled")


def test_a_config_that_install_made_is_private_and_goes_again(home):
    plugin.install(home)
    assert stat.S_IMODE(home.config.stat().st_mode) == 0o600
    plugin.uninstall(home)
    assert not home.config.exists()


def test_a_linked_config_keeps_its_link_mode_and_owner(home, tmp_path):
    real = tmp_path / "dotfiles" / "hermes.yaml"
    real.parent.mkdir()
    real.write_text("model: x\n")
    real.chmod(0o640)
    owner = os.getuid() or 4321  # root edits other people's files
    os.chown(real, owner, -1)
    home.config.symlink_to(real)
    plugin.install(home)
    assert home.config.is_symlink()
    assert real.read_text() == "model: x\n" + BLOCK
    assert (stat.S_IMODE(real.stat().st_mode), real.stat().st_uid) == (0o640, owner)
    assert list(real.parent.iterdir()) == [real]


def test_no_secret_is_copied_out_of_the_config(home):
    home.config.write_text("api_key: hunter2\nplugins: {disabled: [agel-comp]}\n")
    plugin.install(home)
    assert not any(b"hunter2" in path.read_bytes() for path in home.data.iterdir() if path.is_file())


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"a: 1\napi_key: hunter2: x\n", r"config.yaml:2: not valid YAML"),
        (b"a: 1\n---\nb: 2\n", "not valid YAML"),
        (b"a: \x00\n", "not valid YAML"),
        (b"when: 2020-13-45\n", "not valid YAML"),
        ("a: 1\n".encode("utf-16"), "not UTF-8"),
        (b"- a\n", "top level must be a mapping"),
        (b"plugins: [a]\n", "`plugins` must be a mapping"),
        (b"plugins: {enabled: a}\n", "`plugins.enabled` must be a list"),
        (b"mine: &mine [a]\nplugins: {enabled: *mine}\n", "add agel-comp to `plugins.enabled` yourself"),
        (b"off: &off {disabled: [agel-comp]}\nplugins: {<<: *off}\n", "remove agel-comp from"),
    ],
)
def test_a_config_that_cannot_be_edited_is_refused_and_nothing_changes(home, content, complaint):
    home.config.write_bytes(content)
    with pytest.raises(AgelError, match=complaint) as refusal:
        plugin.install(home)
    assert "hunter2" not in str(refusal.value)
    assert home.config.read_bytes() == content
    assert list(home.root.iterdir()) == [home.config]


names = st.lists(st.sampled_from(["a", "agel-comp", "agel-comp-2", "b # c", "d, e"]), max_size=4)
others = st.dictionaries(st.sampled_from(["model", "zone"]), st.none() | st.text("a:#-é\n ", max_size=8))
plugins = st.fixed_dictionaries(
    {}, optional={"enabled": st.none() | names, "disabled": st.none() | names, "entries": others}
)
layouts = st.fixed_dictionaries(
    {
        "default_flow_style": st.sampled_from([True, False, None]),
        "default_style": st.sampled_from([None, '"']),
        "indent": st.integers(2, 6),
        "width": st.sampled_from([20, 80]),
        "line_break": st.sampled_from(["\n", "\r\n"]),
        "explicit_start": st.booleans(),
        "explicit_end": st.booleans(),
    }
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(others, st.none() | plugins, layouts)
def test_any_layout_is_enabled_and_restored(tmp_path_factory, rest, section, layout):
    home = Home(tmp_path_factory.mktemp("home"))
    original = yaml.safe_dump(rest if section is None else {**rest, "plugins": section}, **layout).encode()
    home.config.write_bytes(original)
    plugin.install(home)
    installed = home.config.read_bytes()
    document = yaml.safe_load(installed)
    lists = document.pop("plugins")
    assert document == rest
    assert "agel-comp" in lists["enabled"]
    assert "agel-comp" not in (lists.get("disabled") or [])
    plugin.uninstall(home)
    if installed == original:
        assert not Config(home).lists("enabled")
    else:
        assert home.config.read_bytes() == original
