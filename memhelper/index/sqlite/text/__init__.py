"""The text index: an FTS5 table of each entry's terms, and BM25 parts that are worked out from it beforehand."""

from memhelper.index.analysis.words import terms

__all__ = ["terms"]
