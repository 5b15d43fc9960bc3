"""Takes a purged entry's words out of the added turns, which are the one source that memhelper itself keeps."""

from functools import partial

from msgspec import structs

from memhelper.index.catalog import Catalog
from memhelper.sources.added.turn_store import StoredTurn, TurnStore
from memhelper.worker.write.erasure import PLACEHOLDER, Erasure

_SHORTEST_ELSEWHERE = 12  # characters; another turn's "Yes" answers another question


def purge_turns(store: TurnStore, catalog: Catalog, erasure: Erasure) -> None:
    """Empty the turns that the entry came from, and cut its words out of the scope's other turns.

    The catalog must no longer have the entry.
    """
    telling = tuple(text for text in erasure.texts if len(text) >= _SHORTEST_ELSEWHERE)
    store.rewrite(erasure.scope, partial(_what_stays, catalog, structs.replace(erasure, texts=telling)))


def _what_stays(catalog: Catalog, erasure: Erasure, turn: StoredTurn) -> str:
    label = f"{turn.speaker}: "  # a quote may start with it
    if turn.source not in erasure.sources:
        return erasure.cut_from(label + turn.text).removeprefix(label)
    # The rest of the turn may say the same in other words. Only what other entries quote is known to be needed.
    quotes = {evidence.quote.removeprefix(label) for evidence in catalog.quotes_from(turn.source)}
    in_order = sorted(quotes, key=lambda quote: (turn.text.find(quote), quote))
    return erasure.cut_from(f" {PLACEHOLDER} ".join(in_order))
