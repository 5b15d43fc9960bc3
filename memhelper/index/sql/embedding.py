"""The worker's step that embeds new and changed entries, and the passages of long ones."""

import json
import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np
from msgspec import structs

from memhelper.config import Config
from memhelper.database.connection import Connection
from memhelper.index.analysis.documents import corpus_of, source_corpus_of
from memhelper.index.embeddings import (
    ModelFiles,
    checksum_of,
    fetch_model,
    load_embedder,
    model_name,
    signs,
    text_to_embed,
)
from memhelper.index.sql.embedder import SETUP_KEY, EmbeddingSetup, read_setup
from memhelper.index.sql.source_passages import unpack_passage
from memhelper.index.sql.values import unpack
from memhelper.model.entry import fingerprint
from memhelper.model.policy import is_candidate

_BATCH = 64
_NEXT_BATCH = """
SELECT unembedded.id, entries.id, coalesce(entry, source_passages.passage), start, stop, heading FROM unembedded
LEFT JOIN passages ON passages.id = unembedded.id
LEFT JOIN entries ON entries.id = coalesce(entry_id, unembedded.id)
LEFT JOIN source_passages ON source_passages.id = unembedded.id
WHERE entries.id IS NOT NULL OR source_passages.id IS NOT NULL
ORDER BY unembedded.id DESC LIMIT ?
"""

Writing = Callable[[], AbstractContextManager[Connection]]


class _Pending(NamedTuple):
    """An entry or a passage that waits for its vector."""

    id: int
    entry_id: int | None  # None for a passage of a source
    packed: bytes
    corpus: int
    text: str


class _StoredVector(NamedTuple):
    signs: bytes
    vector: bytes  # 8 bits for each dimension


def embed_pending(config: Config, writing: Writing, stopping: Callable[[], bool]) -> None:
    """Embed the entries that wait. `writing` gives a transaction under the worker's lock; the model runs outside it."""
    files = _set_up(config, writing)
    while not stopping():
        with writing() as db:
            batch = _next_batch(db)
            if not batch:
                db.execute("DELETE FROM meanings WHERE id IS NULL")
                return
            known = {pending.text: _known_vector(db, pending.text) for pending in batch}
        vectors = {text: vector or _embed(files, text) for text, vector in known.items()}
        with writing() as db:
            for pending in batch:
                _save(db, pending, vectors[pending.text])


def _set_up(config: Config, writing: Writing) -> ModelFiles:
    """Get the model and tell readers where it is. Another model's vectors are dropped."""
    with writing() as db:
        old = read_setup(db)
    model = model_name(config)
    if old and old.model == model and all(map(os.path.isfile, old.files)):
        load_embedder(old.files)  # damaged files are reported even when nothing waits
        return old.files
    files = fetch_model(config)
    load_embedder(files)
    checksum = checksum_of(files)
    with writing() as db:
        if not old or old.checksum != checksum:  # another host's worker may have the same model elsewhere
            db.execute(
                "INSERT INTO unembedded (id) SELECT id FROM meanings WHERE id IS NOT NULL ON CONFLICT DO NOTHING"
            )
            db.execute("DELETE FROM meanings")
        setup = EmbeddingSetup(model, files, os.urandom(8).hex(), checksum)
        db.execute("DELETE FROM meta WHERE key = ?", (SETUP_KEY,))
        db.execute("INSERT INTO meta (key, value) VALUES (?, ?)", (SETUP_KEY, json.dumps(setup)))
    return files


def _next_batch(db: Connection) -> list[_Pending]:
    batch = []
    for row_id, entry_id, packed, start, stop, heading in db.execute(_NEXT_BATCH, (_BATCH,)):
        if entry_id is None:
            passage = unpack_passage(packed)
            text = text_to_embed(structs.replace(passage.as_entry(), description=passage.label))
            batch.append(_Pending(row_id, None, packed, source_corpus_of(passage.scope), text))
            continue
        entry = unpack(packed)
        if row_id != entry_id:
            entry = structs.replace(entry, body=f"{heading}\n{entry.body[start:stop]}", aliases=())
        corpus = corpus_of(entry.scope, is_candidate(entry))
        batch.append(_Pending(row_id, entry_id, packed, corpus, text_to_embed(entry)))
    return batch


def _known_vector(db: Connection, text: str) -> _StoredVector | None:
    row = db.execute("SELECT signs, vector FROM meanings WHERE text = ? LIMIT 1", (fingerprint(text),)).fetchone()
    return _StoredVector(*row) if row else None


def _embed(files: ModelFiles, text: str) -> _StoredVector:
    vector = load_embedder(files).embed(text)
    scale = 127 / max(np.abs(vector).max(), 1e-9)
    return _StoredVector(signs(vector), np.round(vector * scale).astype(np.int8).tobytes())


def _save(db: Connection, pending: _Pending, vector: _StoredVector) -> None:
    """Store the vector. An entry that changed while the model ran stays in the queue."""
    unchanged = """
        SELECT 1 FROM entries WHERE id = CAST(:entry_id AS bigint) AND entry = :packed
        AND (:id = :entry_id OR EXISTS (SELECT 1 FROM passages WHERE id = :id AND entry_id = :entry_id))
        UNION ALL SELECT 1 FROM source_passages WHERE id = :id
    """
    if not db.execute(unchanged, pending._asdict()).fetchone():
        return
    db.execute("DELETE FROM meanings WHERE id = ?", (pending.id,))
    db.execute(
        "INSERT INTO meanings (id, corpus, text, signs, vector) VALUES (?, ?, ?, ?, ?)",
        (pending.id, pending.corpus, fingerprint(pending.text), *vector),
    )
    db.execute("DELETE FROM unembedded WHERE id = ?", (pending.id,))
