"""Chooses the memories that suit the start of a conversation, a prompt and an edit.

Global memories count in every project. Nobody asked a question here, so a match has to show more than it does for
`grab` before it is taken for relevant.
"""

import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from memhelper.filenames import to_os
from memhelper.index.analysis.languages import ANY_STOP_WORD, ENGLISH
from memhelper.index.analysis.topics import is_small_talk, names_topic
from memhelper.index.analysis.words import TermCache, fold, is_stop_word, joined_words, split_words
from memhelper.index.catalog import Catalog, View
from memhelper.index.reader import Reader
from memhelper.index.retriever import WordStatistics
from memhelper.model.entry import Entry
from memhelper.model.policy import is_current
from memhelper.model.work import CLOSED
from memhelper.recall.facts import Draft, Groups, check_groups, present
from memhelper.recall.inject import pinned_hits, relevant_hits
from memhelper.recall.pipeline import find_hits, recall
from memhelper.recall.question import Hit, Question
from memhelper.store.block import strip_blocks
from memhelper.store.layout import slugify
from memhelper.text import normalize

_MAX_RELEVANT = 5
_MAX_RANKED = 15
_MAX_TODOS = 50
# A brief starts with no more than these, so that a flood of one kind leaves room for the others.
_FIRST_PINNED = 6
_FIRST_TODOS = 3
_MAX_CHARACTERS = 20_000
_MAX_FILES = 50
_SHORT_ENTRY_TERMS = 40  # such an entry is about each of its words
_OFTEN = 3
_RARE_ROWS = 2
_RARE_SHARE = 0.02
_WORD_OUTSIDE_A_PATH = r"(?<![\w./-])\w++(?![./-]\w)"


class Brief(NamedTuple):
    groups: Groups
    essential: int  # this many of the first groups matter most


def brief(reader: Reader, scope: str | None) -> Brief:
    """Return the pinned entries, the scope's latest handoff and its open todos."""
    drafts, essential = reader.read(lambda catalog: _draft_brief(catalog, scope))
    return Brief(check_groups(reader.config, drafts), essential)


def topic_of(prompt: str) -> str:
    """Return the prompt without small talk and injected memory. The result is empty when it names nothing."""
    text = strip_blocks(normalize(prompt))
    if len(text) > _MAX_CHARACTERS:
        text = f"{text[: _MAX_CHARACTERS // 2]} {text[-_MAX_CHARACTERS // 2 :]}"
    text = re.sub(_WORD_OUTSIDE_A_PATH, _unless_small_talk, text)
    words = split_words(text)
    if all(is_stop_word(word, ENGLISH) for word in words) or ANY_STOP_WORD.issuperset(map(fold, words)):
        return ""
    return text


def for_prompt(reader: Reader, scope: str | None, topic: str) -> Groups:
    """Return the few entries that the topic's words, files or meaning point to."""
    files = _files_in(topic, reader.config.working_folder())
    question = Question(topic, View(scope), _MAX_RANKED, files, include_global=True, explain=True)
    return recall(reader, question, _hits_about_topic)


def for_files(reader: Reader, scope: str | None, files: Sequence[str]) -> Groups:
    """Return the entries anchored to the files or their neighbours in the code graph, then those that name a file."""
    about_files = Question("", View(scope), 2 * _MAX_RELEVANT, tuple(files), include_global=True)
    names = " ".join(map(os.path.basename, files))
    by_name = Question(names, View(scope), 2 * _MAX_RELEVANT, include_global=True)

    def find(catalog: Catalog, question: Question) -> list[Hit]:
        naming = [hit for hit in find_hits(catalog, by_name) if _names_any(hit.entry, files)]
        return relevant_hits(catalog, question) + naming

    return recall(reader, about_files, find)


def for_entries(reader: Reader, scope: str | None, entries: Sequence[Entry]) -> Groups:
    """Return those of these entries that still exist, as facts that a file led to."""

    def find(catalog: Catalog, _: Question) -> list[Hit]:
        return [Hit(entry, 1.0, "file") for entry in entries if catalog.at_path(entry.path)]

    return recall(reader, Question("", View(scope)), find)


def _draft_brief(catalog: Catalog, scope: str | None) -> tuple[list[list[Draft]], int]:
    question = Question("", View(scope), include_global=True)
    pinned = pinned_hits(catalog, question)
    handoff = [hit for hit in _newest(catalog, scope, "handoff", 1) if hit.entry.status not in CLOSED]
    todos = _newest(catalog, scope, "todo", _MAX_TODOS, unless=CLOSED)
    first = [*pinned[:_FIRST_PINNED], *handoff, *todos[:_FIRST_TODOS]]
    groups = present(catalog, [*first, *pinned, *todos], question)
    todo_paths = {hit.entry.path for hit in todos}
    for group in groups:
        for entry, fact in group:
            if entry.path in todo_paths and entry.status:
                fact["kind"] = f"todo, {entry.status}"
    return groups, len(first)


def _newest(catalog: Catalog, scope: str | None, kind: str, limit: int, unless: Sequence[str] = ()) -> list[Hit]:
    entries = catalog.newest(scope, kind)
    wanted = (entry for entry in entries if entry.status not in unless and is_current(catalog, entry))
    return [Hit(entry, 1.0) for entry in islice(wanted, limit)]


def _unless_small_talk(word: re.Match[str]) -> str:
    return "" if is_small_talk(word[0]) else word[0]


def _files_in(topic: str, folder: str | None) -> tuple[str, ...]:
    """Return the existing files that the topic names, from the caller's folder."""
    words = dict.fromkeys(word.rstrip(".") for word in re.findall(r"[\w./\\-]+", topic))
    names = [word for word in words if "." in word][:_MAX_FILES]
    paths = [os.path.join(folder or "", to_os(name)) for name in names]
    return tuple(os.path.normpath(path) for path in paths if os.path.isabs(path) and os.path.isfile(path))


def _names_any(entry: Entry, files: Sequence[str]) -> bool:
    words = [word.rstrip(".") for word in re.findall(r"[\w./-]+", f"{entry.description} {entry.body}")]
    endings = tuple("/" + word.lstrip("/").removeprefix("./") for word in words if "." in word or "/" in word)
    return any(file.replace(os.sep, "/").endswith(endings) for file in files)


def _hits_about_topic(catalog: Catalog, question: Question) -> list[Hit]:
    hits = relevant_hits(catalog, question)
    ids = [catalog.id_of(hit.entry) for hit in hits]
    scopes = {hit.entry.scope for hit in hits}
    words = {scope: catalog.retriever.word_statistics(scope, question.query, ids) for scope in scopes}
    about = []
    for hit, entry_id in zip(hits, ids, strict=True):
        if _is_about(hit, entry_id, words[hit.entry.scope], question.query):
            about.append(hit)
    return about[:_MAX_RELEVANT]


def _is_about(hit: Hit, entry_id: int, asked: list[WordStatistics], topic: str) -> bool:
    """Whether the topic's words, files or meaning point to the entry, and not only a link."""
    if hit.via:
        return hit.via == "file"
    shared = [each for each in asked if entry_id in each.found_in]
    telling = [each for each in asked if names_topic(each.word)]
    if not telling:  # "where do I work?" is a question all the same, and "what happened?" is none for memory
        is_question = re.match(r"(?i)\W*(what|when|where|who|which|how)\b", topic)
        is_specific = len(asked) > 1 or re.search(r"(?i)\b(i|my|we|our)\b", topic)
        return bool(is_question and is_specific and shared) and len(shared) == len(asked)
    signals = hit.signals or {}
    if signals.get("meaning", 0) > signals.get("text", 0):
        return True
    if not any(names_topic(each.word) for each in shared):
        return False
    return len(shared) > 1 or len(telling) == 1 or _is_enough(shared[0], hit.entry)


def _is_enough(word: WordStatistics, entry: Entry) -> bool:
    """Whether one shared word of several is enough: as a label, or where it is rare and not said in passing."""
    # A slug or description that was cut from the body's start is no label that anyone chose.
    opening = slugify(entry.body)
    names = [name for name in (entry.slug, entry.description) if not opening.startswith(slugify(name)[:40])]
    is_rare = word.row_count <= max(_RARE_ROWS, word.scope_size * _RARE_SHARE)
    for language in {term.partition(":")[0] for term in word.terms}:
        labels = _term_counts(" ".join((*names, *entry.tags, *entry.aliases)), language)
        body = _term_counts(entry.body, language)
        is_central = body.total() <= _SHORT_ENTRY_TERMS or sum(body[term] for term in word.terms) >= _OFTEN
        if any(term in labels for term in word.terms) or (is_rare and is_central):
            return True
    return False


def _term_counts(text: str, language: str) -> Counter[str]:
    text = text[:_MAX_CHARACTERS]
    return Counter(TermCache(language).text(split_words(text) + joined_words(text)).split())
