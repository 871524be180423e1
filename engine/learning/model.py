"""Where a home's embedding model is, if it has one. Nothing here loads or fetches it."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..errors import AgelError
from ..home import Home

if TYPE_CHECKING:
    from ..settings import Settings

NAME = "all-MiniLM-L6-v2"
WEIGHTS = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"
SIZES = {WEIGHTS: 22_972_370, TOKENIZER: 711_661}  # of the copy that `agel setup` fetches
GET_THE_EXTRA = "install agel-comp with its extra `neural`"

_LIBRARIES = ("onnxruntime", "tokenizers", "numpy", "huggingface_hub")
_WEIGHTS_IN_ANY_FOLDER = (WEIGHTS, "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


class Model(NamedTuple):
    weights: Path
    tokenizer: Path


def has_extra() -> bool:
    return all(map(find_spec, _LIBRARIES))


def own_folder(home: Home) -> Path:
    return home.data / NAME


def locate(home: Home, settings: Settings) -> Model | None:
    """None if soft proofs are off. A model that was asked for and cannot be used is an error."""
    if not settings.soft_proofs:
        return None
    if settings.model_folder:
        return _in_named_folder(home.root / os.path.expanduser(settings.model_folder))
    folder = own_folder(home)
    if not (os.path.exists(folder) and has_extra()):
        return None
    for name, size in SIZES.items():
        if not os.path.isfile(folder / name) or os.path.getsize(folder / name) != size:
            raise AgelError(f"{folder / name} is missing or damaged; run `agel setup`")
    return Model(folder / WEIGHTS, folder / TOKENIZER)


def _in_named_folder(folder: Path) -> Model:
    if not has_extra():
        raise AgelError(f"`model_folder` is set, but nothing can run the model; {GET_THE_EXTRA}")
    weights = next(filter(os.path.isfile, (folder / name for name in _WEIGHTS_IN_ANY_FOLDER)), None)
    if not (weights and os.path.isfile(folder / TOKENIZER)):
        raise AgelError(f"`model_folder` names {folder}, which must hold {TOKENIZER} and model.onnx")
    return Model(weights, folder / TOKENIZER)
