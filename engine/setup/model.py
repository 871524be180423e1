"""Providing the embedding model for soft proofs. This is the only place that fetches it."""

import shutil
from contextlib import closing
from hashlib import sha256
from pathlib import Path

from agel.engine.errors import AgelError
from agel.engine.files import staging_beside, trying_to
from agel.engine.home import Home
from agel.engine.learning.comparer import Comparer
from agel.engine.learning.model import GET_THE_EXTRA, TOKENIZER, WEIGHTS, has_extra, locate, own_folder
from agel.engine.settings import SettingsFile

from .programs import PATIENCE
from .runtime import Progress

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DIGESTS = {
    WEIGHTS: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}


def provide(home: Home, progress: Progress) -> Path | None:
    """The weights that the home will use, fetched if need be. None if soft proofs are off."""
    settings, folder = SettingsFile(home).current(), own_folder(home)
    if settings.soft_proofs and not settings.model_folder and has_extra() and _damaged(folder):
        with progress(f"Fetching {REPOSITORY} (24 MB) from the model hub"):
            _fetch(folder)
    return tested(home)


def tested(home: Home) -> Path | None:
    """The home's weights, once they have been seen to work."""
    if not (model := locate(home, SettingsFile(home).current())):
        return None
    if model.tokenizer.parent == own_folder(home) and (damaged := _damaged(own_folder(home))):
        raise AgelError(f"{damaged[0]} is damaged")
    with closing(Comparer(model)) as comparer:
        try:
            alike, unlike = comparer.scores("salary", ["wages", "penguin"]).result(PATIENCE)
        except TimeoutError as error:
            raise AgelError(f"the model {model.weights} gave no answer in {PATIENCE:g} s") from error
    if alike <= unlike:
        raise AgelError(f"the model {model.weights} runs, but cannot tell what words mean")
    return model.weights


def why_off(home: Home) -> str:
    if not SettingsFile(home).current().soft_proofs:
        return "`soft_proofs` is false"
    return "`agel setup` fetches the model" if has_extra() else f"{GET_THE_EXTRA}, then run `agel setup`"


def _damaged(folder: Path) -> list[Path]:
    return [folder / name for name, digest in DIGESTS.items() if _digest(folder / name) != digest]


def _digest(file: Path) -> str | None:
    with trying_to(f"read {file}"):
        return sha256(file.read_bytes()).hexdigest() if file.is_file() else None


def _fetch(folder: Path) -> None:
    """The home gets a copy of its own, so that emptying the hub's cache changes nothing."""
    with trying_to(f"write {folder}"), staging_beside(folder) as staging:
        draft = staging / folder.name
        for name, digest in DIGESTS.items():
            file = _download(name, afresh=False)
            if _digest(file) != digest and _digest(file := _download(name, afresh=True)) != digest:
                raise AgelError(f"the model hub's {name} is not the file that was expected")
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, draft / name)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)


def _download(name: str, *, afresh: bool) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION, force_download=afresh))
    except Exception as error:  # the hub's errors and its HTTP library's share no narrower base
        raise AgelError(
            f"cannot fetch {REPOSITORY}: {' '.join(str(error).split())} The guard works without it. "
            "Try again, or set `model_folder` to a copy, or `soft_proofs` to false."
        ) from error
