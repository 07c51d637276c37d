import io
import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from sentencepiece import SentencePieceTrainer

from aggregator.errors import InputError
from aggregator.grouping.explanation import explain
from aggregator.stories.sentence_model import load_encoder
from aggregator.values import Method
from tests.support.reports import BRIDGE, OTHER_NEWS, day, pairs_of, stories_of

WIDTH, PIECES = 16, 60


@pytest.fixture
def folder(tmp_path):
    """A model of the real design, with one small layer of random weights."""
    pieces = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(OTHER_NEWS), model_writer=pieces, vocab_size=PIECES, minloglevel=2
    )
    (tmp_path / "sentencepiece.bpe.model").write_bytes(pieces.getvalue())
    (tmp_path / "config.json").write_text(json.dumps({"num_hidden_layers": 1, "num_attention_heads": 2}))
    shapes = {
        f"embeddings.{name}_embeddings.weight": (80, WIDTH) for name in ("word", "position", "token_type")
    }
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        shapes |= {f"{name}.LayerNorm.weight": WIDTH, f"{name}.LayerNorm.bias": WIDTH}
    attention = ("self.query", "self.key", "self.value", "output.dense")
    for name in (*(f"attention.{part}" for part in attention), "intermediate.dense", "output.dense"):
        shapes |= {f"encoder.layer.0.{name}.weight": (WIDTH, WIDTH), f"encoder.layer.0.{name}.bias": WIDTH}
    random = np.random.default_rng(0)
    tensors = {name: random.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    save_file(tensors, tmp_path / "model.safetensors")
    return tmp_path


def test_a_texts_vector_does_not_depend_on_its_batch(folder):
    encoder = load_encoder(folder)
    texts = ["a b", "b a", "", "地震 \ud800", "long " * 500, *OTHER_NEWS]
    together = np.array([np.frombuffer(vector, np.int8) for vector in encoder.encode(texts)], int)
    alone = np.array([np.frombuffer(encoder.encode([text])[0], np.int8) for text in texts], int)
    assert together.shape == (len(texts), WIDTH)
    assert np.abs(together - alone).max() <= 1
    assert (together[0] != together[1]).any()


def test_a_damaged_model_is_a_clear_error(folder):
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="cannot be used"):
        load_encoder(folder)


def test_meaning_alone_groups_across_languages_but_not_within_one():
    directions = np.eye(4, dtype=np.int8)[[0, 0, 1, 2]]
    vectors = {number: direction.tobytes() for number, direction in enumerate(directions)}
    across = day(BRIDGE[0], "港口大桥发现裂缝紧急封闭", *OTHER_NEWS[:2])
    assert stories_of(across, Method.EMBEDDINGS, vectors=vectors) == [[0, 1]]
    assert stories_of(day(*OTHER_NEWS[:4]), Method.EMBEDDINGS, vectors=vectors) == []
    why = explain(pairs_of(across, Method.EMBEDDINGS, vectors=vectors)[0], *across[:2])
    assert why.sentence == "The sentence model finds them close in meaning."
