"""Keeps the passages of sources from saying again what an answer already says."""

from msgspec import structs

from memhelper.index.analysis.likeness import terms_of
from memhelper.model.wording import is_distinctive, sentences
from memhelper.recall.question import Hit

_SAID_SHARE = 0.7  # a text is said already when an entry has this share of its terms
_GAP = "[…] "


def without_repeats(hits: list[Hit]) -> list[Hit]:
    """Leave out the passages that an entry among the hits says as well, and those that a better passage repeats."""
    by_path = {hit.entry.path: hit for hit in hits}
    bodies = "\0".join(hit.entry.body for hit in hits if hit.via != "source")
    seen = set()
    kept = []
    for hit in hits:
        if hit.via == "source":
            text = hit.entry.body
            is_copied = is_distinctive(text) and text in bodies
            said = _said_by_facts(hit, by_path)
            if is_copied or text in seen or (said and not _unsaid(text, said)):
                continue
            seen.add(text)
        kept.append(hit)
    return kept


def with_repeats_cut(hits: list[Hit]) -> list[Hit]:
    """Cut out of each passage the sentences that an entry among the hits says."""
    by_path = {hit.entry.path: hit for hit in hits}
    shortened = []
    for hit in hits:
        said = _said_by_facts(hit, by_path)
        if said:
            hit = hit._replace(entry=structs.replace(hit.entry, body=_unsaid(hit.entry.body, said)))
        if hit.entry.body or not said:
            shortened.append(hit)
    return shortened


def _said_by_facts(passage: Hit, by_path: dict[str, Hit]) -> frozenset[str]:
    """Return the terms of those entries among the hits that quote the passage."""
    facts = [by_path[path].entry for path in passage.quoted_by if path in by_path]
    return frozenset().union(*(terms_of(fact.text) for fact in facts))


def _unsaid(text: str, said: frozenset[str]) -> str:
    """Return the text with a gap for each run of sentences that are said, or nothing if all of them are."""
    pieces: list[str] = []
    has_news = False
    for sentence in sentences(text):
        terms = terms_of(sentence)
        if not terms or len(terms & said) < _SAID_SHARE * len(terms):
            pieces.append(sentence)
            has_news = has_news or bool(terms)
        elif pieces[-1:] != [_GAP]:
            pieces.append(_GAP)
    if not has_news:
        return ""
    return "".join(pieces).strip()
