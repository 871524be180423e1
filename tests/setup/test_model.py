"""`agel setup` and `agel doctor`, as they provide and check the model for soft proofs."""

import json

import pytest

from agel.engine.learning import model


@pytest.fixture
def check(agel):
    def check():
        checks = json.loads(agel("doctor", "--json").stdout)["checks"]
        return {row["name"]: f"{row['status']}: {row['detail']}" for row in checks}

    return check


def configure(home, **settings):
    home.root.mkdir(exist_ok=True)
    home.config.write_text(json.dumps({"plugins": {"entries": {"agel-comp": {"settings": settings}}}}))


def test_setup_fetches_once_and_mends_damage(agel, home, check):
    home.root.mkdir()
    assert check()["soft proofs"] == "ok: off: `agel setup` fetches the model"
    weights = model.own_folder(home) / model.WEIGHTS

    first = agel("setup", "--json")
    assert "Fetching" in first.stderr
    assert json.loads(first.stdout)["model"] == str(weights)
    assert agel("setup").stderr == ""

    weights.write_bytes(weights.read_bytes()[:-1] + b"?")
    assert check()["soft proofs"] == f"fault: {weights} is damaged"
    assert "Fetching" in agel("setup").stderr
    assert check()["soft proofs"] == f"ok: on, with {weights}"


def test_a_hub_out_of_reach_is_named_and_leaves_nothing_behind(agel, home, tmp_path):
    home.root.mkdir()
    finished = agel("setup", HF_HUB_OFFLINE="1", HF_HOME=tmp_path / "empty")
    assert finished.returncode == 1
    assert "cannot fetch" in finished.stderr
    assert "`model_folder`" in finished.stderr
    assert [path.name for path in home.data.iterdir()] == ["python"]


def test_nothing_is_fetched_when_switched_off_or_given_a_folder(agel, home, tmp_path):
    configure(home, soft_proofs=False)
    assert json.loads(agel("setup", "--json").stdout)["model"] is None

    configure(home, model_folder=str(tmp_path))
    assert "must hold tokenizer.json and model.onnx" in agel("setup").stderr
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("not a model")
    assert "model.onnx cannot be used" in agel("setup").stderr
    assert not model.own_folder(home).exists()


@pytest.mark.parametrize(("name", "value"), [("soft_proofs", "maybe"), ("model_folder", ["a"])])
def test_a_bad_setting_is_named(home, check, name, value):
    configure(home, **{name: value})
    assert f"`{name}` must be" in check()["settings"]
