"""Which memories suit the start of a conversation, a prompt and an edit. Global ones count in every project."""

import os
import re
from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from memhelper.index.catalog import Catalog, View
from memhelper.integrations.hooks.fitting import Groups
from memhelper.integrations.hooks.prompts import files_in
from memhelper.integrations.hooks.relevance import about
from memhelper.model.entry import Entry
from memhelper.model.policy import is_current
from memhelper.model.work import CLOSED
from memhelper.recall.grab import Question, fact_groups, find_hits
from memhelper.recall.inject import pinned_hits, relevant_hits
from memhelper.recall.search import Hit

_MOST_RELEVANT, _CANDIDATES = 5, 15
_MOST_TODOS = 50
_FIRST_PINNED, _FIRST_TODOS = 6, 3  # so that a flood of one kind leaves room for the others


def brief(catalog: Catalog, scope: str | None) -> tuple[Groups, int]:
    """Pinned entries, the scope's latest handoff and its open todos; and how many of them matter most."""
    question = Question("", View(scope), include_global=True)
    pinned = pinned_hits(catalog, question)
    handoff = [hit for hit in _newest(catalog, scope, "handoff", 1) if hit.entry.status not in CLOSED]
    todos = _newest(catalog, scope, "todo", _MOST_TODOS, CLOSED)
    first = [*pinned[:_FIRST_PINNED], *handoff, *todos[:_FIRST_TODOS]]
    groups = list(fact_groups(catalog, [*first, *pinned, *todos], question))
    for fact in (fact for group in groups for fact in group):
        status = next((hit.entry.status for hit in todos if hit.entry.revision == fact["revision"]), None)
        fact["kind"] = f"todo, {status}" if status else fact["kind"]
    return groups, len(first)


def for_prompt(catalog: Catalog, scope: str | None, topic: str) -> Groups:
    question = Question(topic, View(scope), _CANDIDATES, files_in(topic), include_global=True, explain=True)
    hits = about(catalog, relevant_hits(catalog, question), topic)[:_MOST_RELEVANT]
    return list(fact_groups(catalog, hits, question))


def for_files(catalog: Catalog, scope: str | None, files: Sequence[str]) -> Groups:
    """Those anchored to the files or to their neighbours in the code graph, then those that name one of the files."""
    question = Question("", View(scope), 2 * _MOST_RELEVANT, tuple(files), include_global=True)
    by_name = replace(question, query=" ".join(map(os.path.basename, files)), files=())
    naming = [hit for hit in find_hits(catalog, by_name) if _names_any(hit.entry, files)]
    return list(fact_groups(catalog, [*relevant_hits(catalog, question), *naming], question))


def _names_any(entry: Entry, files: Sequence[str]) -> bool:
    words = (word.rstrip(".") for word in re.findall(r"[\w./-]+", f"{entry.description} {entry.body}"))
    endings = tuple("/" + word.lstrip("/").removeprefix("./") for word in words if "." in word or "/" in word)
    return any(file.replace(os.sep, "/").endswith(endings) for file in files)


def _newest(catalog: Catalog, scope: str | None, kind: str, most: int, unless: Sequence[str] = ()) -> list[Hit]:
    entries = (entry for entry in catalog.newest(scope, kind) if entry.status not in unless)
    return [Hit(entry, 1.0) for entry in islice((entry for entry in entries if is_current(catalog, entry)), most)]
