"""The worker's step that embeds new and changed entries."""

import json
import os
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager

import numpy as np

from memhelper.config import Config
from memhelper.index.sqlite.meaning.model import (
    MAX_CHARACTERS,
    ModelFiles,
    fetch_model,
    load_embedder,
    model_name,
    signs,
)
from memhelper.index.sqlite.meaning.nearest import Setup, read_setup
from memhelper.index.sqlite.text.documents import shelf_of, split_targets
from memhelper.index.sqlite.values import unpack
from memhelper.model.entry import Entry, fingerprint

_BATCH = 64

Writing = Callable[[], AbstractContextManager[sqlite3.Connection]]


def embed_pending(config: Config, writing: Writing, stopping: Callable[[], bool]) -> None:
    """`writing` gives a transaction under the worker's lock. The model runs outside it."""
    files = _set_up(config, writing)
    while not stopping():
        with writing() as db:
            sql = "SELECT id, entry FROM unembedded CROSS JOIN entries USING (id) ORDER BY id DESC LIMIT ?"
            if not (pending := dict(db.execute(sql, (_BATCH,)))):
                db.execute("DELETE FROM meanings WHERE id IS NULL")
                return
            texts = {entry_id: _text(unpack(packed)) for entry_id, packed in pending.items()}
            sql = "SELECT signs, vector FROM meanings WHERE text = ? LIMIT 1"
            known = {text: db.execute(sql, (fingerprint(text),)).fetchone() for text in texts.values()}
        known |= {text: _embedded(files, text) for text, found in known.items() if not found}
        with writing() as db:
            for entry_id, packed in pending.items():
                _save(db, entry_id, packed, texts[entry_id], known[texts[entry_id]])


def _set_up(config: Config, writing: Writing) -> ModelFiles:
    """Get the model and tell readers where it is. Another model's vectors are dropped."""
    with writing() as db:
        old = read_setup(db)
    if old and old.model == model_name(config) and all(map(os.path.isfile, old.files)):
        load_embedder(old.files)  # damaged files are reported even when nothing waits
        return old.files
    load_embedder(files := fetch_model(config))
    with writing() as db:
        if not old or old.model != model_name(config):
            db.execute("INSERT OR IGNORE INTO unembedded SELECT id FROM meanings WHERE id IS NOT NULL")
            db.execute("DELETE FROM meanings")
        setup = Setup(model_name(config), files, os.urandom(8).hex())
        db.execute("INSERT OR REPLACE INTO meta VALUES ('semantic', ?)", (json.dumps(setup),))
    return files


def _text(entry: Entry) -> str:
    body = split_targets(entry.body[: 2 * MAX_CHARACTERS])[0].strip()
    title = entry.description
    title = "" if body.startswith(title.rstrip("…")) and " " in title else title
    return " ".join((": ".join(filter(None, (title, body))), *entry.aliases))[:MAX_CHARACTERS]


def _embedded(files: ModelFiles, text: str) -> tuple[bytes, bytes]:
    vector = load_embedder(files).embed(text)
    return signs(vector), np.round(vector * (127 / max(np.abs(vector).max(), 1e-9))).astype(np.int8).tobytes()


def _save(db: sqlite3.Connection, entry_id: int, packed: bytes, text: str, embedded: tuple[bytes, bytes]) -> None:
    """An entry that changed while the model ran stays in the queue."""
    if db.execute("SELECT 1 FROM entries WHERE id = ? AND entry = ?", (entry_id, packed)).fetchone():
        entry = unpack(packed)
        row = (entry_id, shelf_of(entry.scope, entry.trust == "candidate"), fingerprint(text), *embedded)
        db.execute("INSERT OR REPLACE INTO meanings VALUES (NULL, ?, ?, ?, ?, ?)", row)
        db.execute("DELETE FROM unembedded WHERE id = ?", (entry_id,))
