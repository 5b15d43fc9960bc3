"""Has the server make the short list of a search by meaning, with pgvector where the database has it.

Both ways measure the same distance to every vector of the corpus. No table depends on the extension, so it may come
and go, and a dump restores on a server without it.
"""

from memhelper.database.connection import Numbers
from memhelper.index.postgres.pgvector import PGVECTOR, PGVECTOR_SCHEMA
from memhelper.index.sql.postings import Postings
from memhelper.index.sql.vectors import VectorSearch

_ASKED = "(SELECT CAST('x' || ?2 AS varbit))"  # as a subquery, it is converted once and not for each row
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
            # As a test, the list is hashed once. As a join, the planner may go through it for each row.
            condition = "AND (id IN (SELECT value FROM json_each(?5))) IS TRUE"
            values.append(Numbers(set.intersection(*(set(each.row_ids) for each in filters))))
        return dict(self._db.execute(_SHORT_LIST.format(condition=condition, distance=self._distance()), values))

    def _distance(self) -> str:
        for (schema,) in self._db.execute(PGVECTOR_SCHEMA, (PGVECTOR,)):
            return f"{schema}.hamming_distance(sign_bits, {_ASKED})"
        return f"bit_count(sign_bits # {_ASKED})"
