"""Finds the entries that are nearest in meaning: sign bits give a short list, and whole vectors rank it."""

import json
import math
import sqlite3
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from memhelper.errors import MemhelperError
from memhelper.index.analysis.words import is_english
from memhelper.index.catalog import Catalog
from memhelper.index.sqlite.meaning.model import (
    DEFAULT_MODEL,
    MAX_CHARACTERS,
    Embedder,
    ModelFiles,
    Vector,
    load_embedder,
    model_name,
    signs,
    unit,
)
from memhelper.index.sqlite.text.documents import shelf_of
from memhelper.index.sqlite.text.shelf import Postings, as_json

RELATED = 0.3  # the cosine from which meaning alone makes a match
_RELATED_TO_UNKNOWN = 0.5  # gibberish resembles any text with odd words in it
_PEERS, _DISCOUNT = 300, 20
_FEW = 20  # the mean of fewer vectors than this says more about them than about their topic


class Setup(NamedTuple):
    """What the worker embeds with."""

    model: str
    files: ModelFiles
    edition: str  # new whenever the vectors start again


class Near(Struct, gc=False):
    id: int
    closeness: float  # from 0 to 1 for the nearest
    is_related: bool


def read_setup(db: sqlite3.Connection) -> Setup | None:
    if not (row := db.execute("SELECT value FROM meta WHERE key = 'semantic'").fetchone()):
        return None
    model, files, edition = json.loads(row[0])
    return Setup(model, ModelFiles(*files), edition)


def nearest(
    catalog: Catalog, scope: str | None, text: str, filters: list[Postings], most: int, also: list[int]
) -> list[Near]:
    """About the `most` nearest entries, and `also` these. Nothing, with one warning, when the model is not there."""
    setup = read_setup(catalog.db)
    try:
        if not setup or setup.model != model_name(catalog.config):
            raise MemhelperError("the worker has not embedded the entries yet. 'memhelper sync' does.")
        embedder = load_embedder(setup.files)
    except MemhelperError as error:
        if catalog.lasting.get("warned") != str(error):
            catalog.config.log.warning(f"Searching by words alone: {error}")
        catalog.lasting["warned"] = str(error)
        return []
    asked, related = embedder.embed(text), _least_cosine(setup.model, embedder, text)
    table = catalog.lasting.get(key := ("signs", scope))
    if not table or table.edition != setup.edition or table.is_worn:
        table = catalog.lasting[key] = _Signs(setup.edition, shelf_of(scope), len(signs(asked)) // 8)
    table.catch_up(catalog.db)
    listed = table.closest(signs(asked), filters, most)
    sql = "SELECT meanings.id, vector FROM json_each(?) CROSS JOIN meanings ON meanings.{} = value"
    found = dict(catalog.db.execute(f"{sql.format('number')} WHERE meanings.id NOT NULL", (as_json(listed),)))
    table.is_worn = len(listed) - len(found) > most // 4
    found |= catalog.db.execute(sql.format("id"), (as_json(set(also).difference(found)),))
    if not found:
        return []
    vectors = unit(np.frombuffer(b"".join(found.values()), np.int8).reshape(len(found), -1).astype(np.float32))
    cosines = _telling_cosines(vectors, asked)
    closeness = np.maximum(cosines, 0) / max(float(cosines.max()), RELATED)
    return list(map(Near, found, closeness.tolist(), (vectors @ asked >= related).tolist()))


def _least_cosine(model: str, embedder: Embedder, text: str) -> float:
    """To a model that cannot read them, all texts of a language are alike, and so are all symbols."""
    if not any(map(str.isalpha, text)) or (model == DEFAULT_MODEL and not is_english(text[:MAX_CHARACTERS])):
        return math.inf
    return RELATED if embedder.knows_words_of(text) else _RELATED_TO_UNKNOWN


def _telling_cosines(vectors: Vector, asked: Vector) -> Vector:
    """Cosines that discount what many of the nearest vectors share, such as the name of a project or a person.

    The question is multiplied by the inverse of (1 + _DISCOUNT * covariance), in a few conjugate-gradient steps.
    """
    peers = np.argsort(vectors @ asked)[-_PEERS:]
    count = len(peers) + _FEW
    middle = vectors[peers].sum(axis=0) / np.float32(count)
    everyone = unit(vectors - middle)
    centred = everyone[peers]
    rest = step = asked - middle
    solved = np.zeros_like(rest)
    for _ in range(3):
        moved, size = step + _DISCOUNT / count * (centred @ step @ centred), rest @ rest
        if size < 1e-9:
            break
        length = size / (step @ moved)
        solved, rest = solved + length * step, rest - length * moved
        step = rest + (rest @ rest) / size * step
    return everyone @ unit(solved)


class _Signs:
    """One scope's sign bits in memory. Rows are only ever added; those of changed entries go when it is worn."""

    def __init__(self, edition: str, shelf: int, words: int) -> None:
        self.edition, self.is_worn, self._shelf, self._size = edition, False, shelf, 0
        self._columns = np.zeros((2 + words, 0), np.uint64)  # number, id, then the bits

    def catch_up(self, db: sqlite3.Connection) -> None:
        last = int(self._columns[0, self._size - 1]) if self._size else 0
        sql = "SELECT number, id, signs FROM meanings WHERE shelf = ? AND number > ? AND id NOT NULL ORDER BY number"
        cursor = db.execute(sql, (self._shelf, last))
        while rows := cursor.fetchmany(10_000):
            numbers, ids, bits = zip(*rows, strict=True)
            start, self._size = self._size, self._size + len(rows)
            if self._size > self._columns.shape[1]:
                self._columns = np.pad(self._columns[:, :start], ((0, 0), (0, len(rows) + self._size // 2)))
            self._columns[:2, start : self._size] = numbers, ids
            self._columns[2:, start : self._size] = np.frombuffer(b"".join(bits), np.uint64).reshape(len(rows), -1).T

    def closest(self, bits: bytes, filters: list[Postings], most: int) -> list[int]:
        columns = self._columns[:, : self._size]
        for postings in filters:
            columns = columns[:, np.isin(columns[1], np.frombuffer(postings.ids, np.uint32))]
        if columns.shape[1] <= most:
            return list(columns[0].tolist())
        distances = np.zeros(columns.shape[1], np.int32)
        for column, word in zip(columns[2:], np.frombuffer(bits, np.uint64), strict=True):
            distances += np.bitwise_count(column ^ word)
        return sorted(columns[0].take(np.argpartition(distances, most)[:most]).tolist())
