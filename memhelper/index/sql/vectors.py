"""Finds the rows that are nearest in meaning: sign bits give a short list, and whole vectors rank it."""

from abc import ABC, abstractmethod

import numpy as np

from memhelper.database.connection import Connection
from memhelper.index.embeddings import Vector, near_rows, signs, unit
from memhelper.index.retriever import NearRow, QuestionVector
from memhelper.index.sql.embedder import read_setup
from memhelper.index.sql.postings import Postings


class VectorSearch(ABC):
    """Searches the stored vectors through one connection. Each back end makes the short list in its own way."""

    def __init__(self, db: Connection) -> None:
        self._db = db

    def nearest(
        self, corpus: int, question: QuestionVector, filters: list[Postings], count: int, also: list[int]
    ) -> list[NearRow]:
        """Return about `count` rows that pass the filters and are nearest, and `also` these."""
        setup = read_setup(self._db)
        if setup is None or setup.edition != question.edition:
            return []  # the worker has changed the model since the question was embedded
        asked: Vector = np.frombuffer(question.values, np.float32)
        found = self._short_list(setup.edition, corpus, signs(asked), filters, count, also)
        if not found:
            return []
        ids = sorted(found)
        stored = np.frombuffer(b"".join([found[row_id] for row_id in ids]), np.int8).reshape(len(ids), -1)
        return near_rows(ids, unit(stored.astype(np.float32)), asked, question.least_cosine)

    @abstractmethod
    def _short_list(
        self, edition: str, corpus: int, bits: bytes, filters: list[Postings], count: int, also: list[int]
    ) -> dict[int, bytes]:
        """Return the vectors of `also`, and of the `count` rows that pass the filters and differ in the fewest bits.

        Of two rows that differ equally, the one that was embedded later is taken.
        """
