"""Sentence vectors for the embeddings method, made once for each item."""

from collections.abc import Collection
from functools import lru_cache
from threading import Event
from zlib import crc32

from aggregator.grouping.text.profiles import lead
from aggregator.settings import Settings
from aggregator.store.engine.batches import batches
from aggregator.store.engine.database import Database
from aggregator.store.grouping.scoring import StoredVector, load_vectors, replace_vectors
from aggregator.stories.documents import load_documents
from aggregator.stories.sentence_model import load_encoder, model_folder

_AT_ONCE = 64
_encoder = lru_cache(1)(load_encoder)


def vectors_for(
    database: Database, settings: Settings, item_ids: Collection[int], changed: Collection[int], stop: Event
) -> dict[int, bytes]:
    """A vector for each item, unless stopped. Those of `changed` items are checked against their text."""
    folder = model_folder(settings)
    encoder = _encoder(folder)
    with database.read() as db:
        known = load_vectors(db, item_ids)
    for ids in batches((key for key in item_ids if key in changed or key not in known), _AT_ONCE):
        if stop.is_set():
            break
        with database.read() as db:
            texts = {document.id: lead(document) for document in load_documents(db, ids)}
        checksums = {key: crc32(f"{folder.name} {text}".encode()) for key, text in texts.items()}
        if stale := [key for key in texts if key not in known or known[key].checksum != checksums[key]]:
            encoded = encoder.encode([texts[key] for key in stale])
            made = {
                key: StoredVector(checksums[key], vector) for key, vector in zip(stale, encoded, strict=True)
            }
            with database.write() as db:
                replace_vectors(db, made)
            known |= made
    return {key: stored.vector for key, stored in known.items()}
