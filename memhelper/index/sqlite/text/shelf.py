"""Reads one scope's vocabulary and postings, as of one state of the index."""

import sqlite3
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import msgspec

from memhelper.index.sqlite.text.documents import shelf_of

LAST = "\U0010ffff"  # after every term that starts with what stands before it
_MAX_STOP_MATCHES = 200
_MAX_KEPT_POSTINGS = 1_000_000


class Postings(NamedTuple):
    ids: bytes  # 32 bits each, in rising order
    impacts: bytes  # 8 bits each


def as_json(values: Iterable[object]) -> str:
    """Any number of values as one SQL parameter for json_each, so that the statement is prepared only once."""
    return msgspec.json.encode(list(values)).decode()


class Shelf:
    def __init__(self, db: sqlite3.Connection, scope: str | None, candidates: bool = False) -> None:
        self._db, self._number = db, shelf_of(scope, candidates)
        sizes = self.counts([], ["#"])
        self.languages, self.size = tuple(mark[1:] for mark in sizes), sum(sizes.values())
        self._kept: dict[str, Postings] = {}
        self._kept_size = 0

    def counts(self, terms: Iterable[str], prefixes: Iterable[str] = ()) -> dict[str, int]:
        """In how many entries each of these terms occurs, and each term with one of the prefixes."""
        sql = (
            "SELECT term, entries FROM json_each(?2) CROSS JOIN vocabulary ON shelf = ?1 AND term = value UNION ALL"
            " SELECT * FROM (SELECT term, entries FROM json_each(?3) CROSS JOIN vocabulary"
            " ON shelf = ?1 AND term >= value AND term < value || ?4 LIMIT 2000)"
        )
        return dict(self._db.execute(sql, (self._number, as_json(terms), as_json(prefixes), LAST)))

    def shaped_like(self, term: str) -> dict[str, int]:
        """Terms of the same language and first letter, and about the same length, that may be one typo away."""
        sql = (
            "SELECT term, entries FROM vocabulary INDEXED BY vocabulary_by_shape"
            " WHERE shelf = ? AND substr(term, 1, 4) = ? AND length(term) BETWEEN ? AND ?"
            " AND (term GLOB ? OR term GLOB ?)"
        )
        # One typo leaves either the start or the end as it was.
        middle = (len(term) + 3) // 2
        values = (term[:4], len(term) - 1, len(term) + 1, f"{term[:middle]}*", f"*{term[middle + 1 :]}")
        return dict(self._db.execute(sql, (self._number, *values)))

    def postings(self, terms: list[str]) -> dict[str, Postings]:
        """Those of the terms that any entry has."""
        if self._kept_size > _MAX_KEPT_POSTINGS:
            self._kept, self._kept_size = {}, 0
        if new := {term for term in terms if term not in self._kept}:
            # The index gives each term's blocks in order.
            sql = "SELECT term, ids, impacts FROM json_each(?2) CROSS JOIN postings ON shelf = ?1 AND term = value"
            for term, blocks in groupby(self._db.execute(sql, (self._number, as_json(new))), itemgetter(0)):
                _, ids, impacts = zip(*blocks, strict=True)
                self._kept[term] = postings = Postings(b"".join(ids), b"".join(impacts))
                self._kept_size += len(postings.impacts) + 50  # a term itself takes about as much room as 50 postings
        return {term: self._kept[term] for term in terms if term in self._kept}

    def with_stop_words(self, words: list[str], adjacent: bool) -> list[int]:
        """The last entries to be indexed that have all these stop words."""
        wanted = f'"{" ".join(words)}"' if adjacent else " AND ".join(f'"{word}"' for word in words)
        sql = "SELECT rowid FROM words(?) ORDER BY rowid DESC LIMIT ?"
        rows = self._db.execute(sql, (f'shelf:"{self._number}" AND stops:({wanted})', _MAX_STOP_MATCHES))
        return [entry_id for (entry_id,) in rows]

    def texts(self, ids: Iterable[int]) -> dict[int, str]:
        """Each entry's own terms in order, with a space after each."""
        sql = "SELECT words.rowid, labels || '| ' || body FROM json_each(?) CROSS JOIN words ON words.rowid = value"
        return dict(self._db.execute(sql, (as_json(ids),)))
