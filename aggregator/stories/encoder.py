"""A BERT sentence model under ONNX Runtime, with its matrices at eight bits.

The graph is built from the publisher's weights at each start. That takes under a second, and a model's
folder is never written to.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from onnxruntime import GraphOptimizationLevel, InferenceSession, SessionOptions
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

_MAX_TOKENS = 72
_START, _END, _UNKNOWN = 0, 2, 3
_RUNTIME = "com.microsoft"  # ONNX Runtime's own operators
_LARGEST_WEIGHT = 63  # sums of larger ones overflow on x86 processors without VNNI


class Encoder:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._pieces = SentencePieceProcessor(model_file=str(folder / "sentencepiece.bpe.model"))
        tensors: Any = safe_open(str(folder / "model.safetensors"), framework="numpy")
        # The word table is four fifths of the file, and few of its rows are ever needed.
        self._words = tensors.get_slice("embeddings.word_embeddings.weight")
        self._places = tensors.get_tensor("embeddings.position_embeddings.weight")
        self._places += tensors.get_tensor("embeddings.token_type_embeddings.weight")[0]
        options = SessionOptions()
        options.intra_op_num_threads = 1  # the other cores are for the pages
        options.graph_optimization_level = GraphOptimizationLevel.ORT_ENABLE_BASIC  # fused steps are slower
        graph = _Graph(tensors).bert(config["num_hidden_layers"], config["num_attention_heads"])
        self._session = InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def encode(self, texts: Sequence[str]) -> list[bytes]:
        """Each text's direction, at one signed byte a dimension."""
        # One at a time: in a batch, each text's rounding would depend on the others.
        return [self._encode(text) for text in texts]

    def _encode(self, text: str) -> bytes:
        pieces = self._pieces.encode(text.encode(errors="replace").decode())[: _MAX_TOKENS - 2]
        # The model numbers its pieces one higher than SentencePiece does, and has its own "unknown".
        tokens = [_START, *(piece + 1 if piece else _UNKNOWN for piece in pieces), _END]
        words = np.concatenate([self._words[token : token + 1] for token in tokens])
        [[states]] = self._session.run(None, {"words": (words + self._places[: len(tokens)])[None]})
        vector: NDArray[np.float32] = states.mean(axis=0)
        return bytes(np.round(vector * 127 / np.abs(vector).max()).astype(np.int8))


class _Graph:
    """Each method adds a step and returns the name of its result."""

    def __init__(self, tensors: Any) -> None:
        self._tensor = tensors.get_tensor
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def bert(self, layers: int, heads: int) -> bytes:
        state = self._normalise("words", "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(layers)):
            parts = [self._dense(state, f"{layer}.attention.self.{to}") for to in ("query", "key", "value")]
            attended = self._step("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=heads)
            state = self._add_to(state, attended, f"{layer}.attention.output")
            widened = self._step("Gelu", self._dense(state, f"{layer}.intermediate.dense"), domain=_RUNTIME)
            state = self._add_to(state, widened, f"{layer}.output")
        words, states = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", "width"])
            for name in ("words", state)
        )
        graph = helper.make_graph(self._nodes, "bert", [words], [states], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        packed: bytes = helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()
        return packed

    def _add_to(self, state: str, change: str, name: str) -> str:
        return self._normalise(self._step("Add", state, self._dense(change, f"{name}.dense")), name)

    def _normalise(self, state: str, name: str) -> str:
        scale, bias = (self._constant(self._tensor(f"{name}.LayerNorm.{of}")) for of in ("weight", "bias"))
        return self._step("LayerNormalization", state, scale, bias, epsilon=1e-12)

    def _dense(self, state: str, name: str) -> str:
        weights = self._tensor(f"{name}.weight").T
        scales = np.maximum(np.abs(weights).max(axis=0), 1e-12) / _LARGEST_WEIGHT
        rounded = np.round(weights / scales).astype(np.int8)
        constants = (rounded, scales, np.zeros(len(scales), np.int8), self._tensor(f"{name}.bias"))
        return self._step("DynamicQuantizeMatMul", state, *map(self._constant, constants), domain=_RUNTIME)

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def _step(self, operator: str, *inputs: str, **attributes: Any) -> str:
        result = f"step{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [result], **attributes))
        return result
