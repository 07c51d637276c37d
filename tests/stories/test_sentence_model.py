import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError

from aggregator.errors import InputError
from aggregator.grouping.explanation import explain
from aggregator.stories.sentence_model import FILES, MODEL, load_encoder
from aggregator.values import Method
from tests.support.reports import BRIDGE, OTHER_NEWS, VOLCANO, day, pairs_of, stories_of


@pytest.fixture(scope="module")
def folder():
    """The real model, from the hub's cache after the first run."""
    try:
        paths = [Path(hf_hub_download(MODEL, name)) for name in FILES]
    except LocalEntryNotFoundError:
        pytest.skip("the sentence model cannot be fetched")
    return paths[0].parent


@pytest.fixture(scope="module")
def encode(folder):
    encoder = load_encoder(folder)
    return lambda texts: np.array([np.frombuffer(each, np.int8) for each in encoder.encode(texts)], float)


def test_vectors_are_those_of_the_model_at_full_precision(encode):
    """Stored vectors were made at full precision, and are compared with new ones."""
    translated = ("Hafenbrücke in Averil wegen Rissen gesperrt", "阿维里尔港口大桥发现裂缝后封闭")
    vectors = encode([*BRIDGE[:2], *translated, VOLCANO[0], OTHER_NEWS[0]])
    assert vectors[0, :12] == pytest.approx([29, -55, 47, -6, 20, -9, -52, 25, -35, -43, -26, 40], abs=10)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    assert vectors[1:] @ vectors[0] == pytest.approx([0.837, 0.733, 0.760, 0.056, 0.075], abs=0.03)


def test_any_text_has_a_vector_that_does_not_depend_on_its_batch(encode):
    texts = ["a b", "b a", "", "地震 \ud800", "long " * 500]
    together = encode(texts)
    assert together.shape == (len(texts), 384)
    assert (together == [encode([text])[0] for text in texts]).all()
    assert (together[0] != together[1]).any()


def test_a_damaged_model_is_a_clear_error(folder, tmp_path):
    for name in FILES[:2]:
        (tmp_path / name).symlink_to(folder / name)
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="cannot be used"):
        load_encoder(tmp_path)


def test_the_runtimes_telemetry_is_off_before_the_runtime_loads():
    script = (
        "import os, sys, aggregator.stories.sentence_model\n"
        "sys.exit('onnxruntime' in sys.modules or os.environ['ORT_DISABLE_TELEMETRY'] != '1')"
    )
    subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"ORT_DISABLE_TELEMETRY": "0"}, check=True
    )


def test_meaning_alone_groups_across_languages_but_not_within_one():
    directions = np.eye(4, dtype=np.int8)[[0, 0, 1, 2]]
    vectors = {number: direction.tobytes() for number, direction in enumerate(directions)}
    across = day(BRIDGE[0], "港口大桥发现裂缝紧急封闭", *OTHER_NEWS[:2])
    assert stories_of(across, Method.EMBEDDINGS, vectors=vectors) == [[0, 1]]
    assert stories_of(day(*OTHER_NEWS[:4]), Method.EMBEDDINGS, vectors=vectors) == []
    why = explain(pairs_of(across, Method.EMBEDDINGS, vectors=vectors)[0], *across[:2])
    assert why.sentence == "The sentence model finds them close in meaning."
