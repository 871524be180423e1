"""The process that compares phrases by meaning: `python -I -m agel.engine.learning.embedder MODEL TOKENIZER`.

Each line in is a JSON list of phrases. The line out is the cosine of the first with each of the others,
or the text of a fault.
"""

import json
import sys
from functools import lru_cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

MOST_TOKENS = 32
MOST_REMEMBERED = 4_096  # vectors, of 1.5 kB each


class Embedder:
    def __init__(self, model: str, tokenizer: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()
        self.vector = lru_cache(MOST_REMEMBERED)(self._vector)

    def _vector(self, phrase: str) -> NDArray[np.float32]:
        """One at a time, since a quantised model's answer depends on the rest of its batch."""
        tokens = self._tokenizer.encode(phrase, padding=None, truncation=Truncation(MOST_TOKENS))
        ids = np.array([tokens.ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)

    def scores(self, phrase: str, *others: str) -> list[float]:
        cosines = np.array([self.vector(other) for other in others]) @ self.vector(phrase)
        return [round(cosine, 2) for cosine in cosines.tolist()]


def main(model: str, tokenizer: str) -> None:
    embedder = Embedder(model, tokenizer)
    for line in sys.stdin:
        print(json.dumps(embedder.scores(*json.loads(line)), allow_nan=False), flush=True)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Exception as error:  # the two libraries' errors share no narrower base
        print(json.dumps(" ".join(str(error).split())[:300]))
