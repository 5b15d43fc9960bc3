"""Has the server make the short list of a search by meaning, by the sign bits in which each vector differs."""

from memhelper.database.connection import Numbers
from memhelper.index.sql.postings import Postings
from memhelper.index.sql.vectors import VectorSearch

_DISTANCE = "bit_count(CAST('x' || encode(signs, 'hex') AS varbit) # CAST('x' || ?2 AS varbit))"
_SHORT_LIST = """
SELECT id, vector FROM meanings WHERE id = ANY (?4 || ARRAY(
    SELECT id FROM meanings WHERE corpus = ?1 AND id IS NOT NULL {condition} ORDER BY {distance}, number DESC LIMIT ?3
))
"""


class PostgresVectorSearch(VectorSearch):
    def _short_list(
        self, edition: str, corpus: int, bits: bytes, filters: list[Postings], count: int, also: list[int]
    ) -> dict[int, bytes]:
        values: list[object] = [corpus, bits.hex(), count, Numbers(also)]
        condition = ""
        if filters:
            condition = "AND id IN (SELECT value FROM json_each(?5))"
            values.append(Numbers(set.intersection(*(set(each.row_ids) for each in filters))))
        return dict(self._db.execute(_SHORT_LIST.format(condition=condition, distance=_DISTANCE), values))
