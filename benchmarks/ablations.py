"""Turns parts of the read path off for the length of a `with` block, so that one index serves every ablation."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from unittest.mock import patch

from memhelper.recall.question import PRESETS, Weights


def with_weights(**changed: float) -> AbstractContextManager:
    """Change the weights of the default preset."""
    return patch.dict(PRESETS, knowledge=Weights(**changed))


def without_judgement() -> AbstractContextManager:
    """Take every hit for relevant."""
    return patch("memhelper.recall.inject.relevant", lambda catalog, question, hits: hits)


@contextmanager
def without_entry_passages() -> Iterator[None]:
    """Rank a long entry by its whole text, and offer it to the block whole."""
    with with_weights(passage=0), patch("memhelper.recall.block.passages_of", lambda fact, room: ()):
        yield


def without_source_passages() -> AbstractContextManager:
    """Search the entries alone."""
    return patch("memhelper.recall.pipeline.has_passages", lambda catalog, question, view: False)
