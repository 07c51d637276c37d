"""A sentence model, read from a folder and run in NumPy.

The model is a twelve-layer BERT. Its forward pass is a few matrix products, which is less to install and
to keep working than an inference runtime.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aggregator.errors import InputError

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FILES = ("config.json", "sentencepiece.bpe.model", "model.safetensors")
MISSING_EXTRA = 'The embeddings method needs an extra: pip install ".[embeddings]"'

_MAX_TOKENS = 72
_BATCH = 16
_START, _END, _UNKNOWN = 0, 2, 3
_WORD_TABLE = "embeddings.word_embeddings.weight"

Floats = NDArray[np.float32]


def model_folder(data_dir: Path) -> Path:
    return data_dir / "sentence-model"


class Encoder:
    def __init__(self, folder: Path) -> None:
        from safetensors import safe_open  # noqa: PLC0415 - an optional extra
        from sentencepiece import SentencePieceProcessor  # noqa: PLC0415 - an optional extra

        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._pieces = SentencePieceProcessor(model_file=str(folder / "sentencepiece.bpe.model"))
        tensors: Any = safe_open(str(folder / "model.safetensors"), framework="numpy")
        # The word table is four fifths of the file, and few of its rows are ever needed.
        self._words = tensors.get_slice(_WORD_TABLE)
        names = set(tensors.keys()) - {_WORD_TABLE}
        self._weights: dict[str, Floats] = {name: tensors.get_tensor(name) for name in names}

    def encode(self, texts: Sequence[str]) -> list[bytes]:
        """Each text's direction, at one signed byte a dimension."""
        tokens = [self._tokenise(text) for text in texts]
        by_length: dict[int, list[int]] = {}
        for index, ids in enumerate(tokens):
            by_length.setdefault(len(ids), []).append(index)
        vectors = [b""] * len(texts)
        # Texts of one length need no padding and no attention mask.
        for indices in by_length.values():
            for start in range(0, len(indices), _BATCH):
                batch = indices[start : start + _BATCH]
                for index, vector in zip(batch, self._run([tokens[i] for i in batch]), strict=True):
                    vectors[index] = np.round(vector * 127 / np.abs(vector).max()).astype(np.int8).tobytes()
        return vectors

    def _tokenise(self, text: str) -> list[int]:
        pieces = self._pieces.encode(text.encode(errors="replace").decode())[: _MAX_TOKENS - 2]
        # The model numbers its pieces one higher than SentencePiece does, and has its own "unknown".
        return [_START, *(piece + 1 if piece else _UNKNOWN for piece in pieces), _END]

    def _run(self, tokens: list[list[int]]) -> Floats:
        count, length = len(tokens), len(tokens[0])
        state = np.array([[self._words[token : token + 1][0] for token in ids] for ids in tokens])
        state += self._weights["embeddings.position_embeddings.weight"][:length]
        state += self._weights["embeddings.token_type_embeddings.weight"][0]
        state = self._normalise(state.reshape(count * length, -1), "embeddings")
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            attended = self._attend(state, count, f"{layer}.attention.self")
            state += self._dense(attended, f"{layer}.attention.output.dense")
            state = self._normalise(state, f"{layer}.attention.output")
            widened = _gelu(self._dense(state, f"{layer}.intermediate.dense"))
            state = self._normalise(state + self._dense(widened, f"{layer}.output.dense"), f"{layer}.output")
        pooled: Floats = state.reshape(count, length, -1).mean(axis=1)
        return pooled

    def _attend(self, state: Floats, count: int, name: str) -> Floats:
        shape = (count, -1, self._heads, state.shape[1] // self._heads)
        query, key, value = (
            self._dense(state, f"{name}.{part}").reshape(shape).transpose(0, 2, 1, 3)
            for part in ("query", "key", "value")
        )
        scores = query @ key.transpose(0, 1, 3, 2) / shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        shares /= shares.sum(axis=-1, keepdims=True)
        attended: Floats = (shares @ value).transpose(0, 2, 1, 3).reshape(state.shape)
        return attended

    def _dense(self, state: Floats, name: str) -> Floats:
        return state @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalise(self, state: Floats, name: str) -> Floats:
        centred = state - state.mean(axis=-1, keepdims=True)
        scaled: Floats = centred / np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + 1e-12)
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(x: Floats) -> Floats:
    activated: Floats = 0.5 * x * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))
    return activated


def load_encoder(folder: Path) -> Encoder:
    missing = [name for name in FILES if not (folder / name).is_file()]
    if missing:
        raise InputError(
            f"No sentence model in {folder}: {missing[0]} is missing. Run `aggregator model download`."
        )
    try:
        encoder = Encoder(folder)
        encoder.encode(["A trial, so that a model of another design fails here."])
    except ImportError as error:
        raise InputError(MISSING_EXTRA) from error
    except Exception as error:  # its readers share no class of error
        raise InputError(f"The sentence model in {folder} cannot be used: {error}") from error
    return encoder
