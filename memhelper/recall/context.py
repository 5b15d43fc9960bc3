"""Chooses the memories that suit the start of a conversation, a prompt and an edit.

Global memories count in every project.
"""

import os
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from memhelper.config import Config
from memhelper.disk.projects import locate
from memhelper.filenames import to_os
from memhelper.index.analysis.query import both_ends
from memhelper.index.catalog import Catalog, View
from memhelper.index.reader import Reader
from memhelper.model.entry import Entry
from memhelper.model.policy import is_current
from memhelper.model.work import CLOSED, WORK_KINDS
from memhelper.recall.added_code import CodeContext, context_of
from memhelper.recall.code_names import RULE_KINDS
from memhelper.recall.facts import Draft, Groups, check_groups, present
from memhelper.recall.inject import pinned_hits, preference_hits
from memhelper.recall.outstanding import outstanding_for_code, outstanding_for_prompt
from memhelper.recall.pipeline import find_hits, recall
from memhelper.recall.question import Choice, Hit, Question, Witness
from memhelper.recall.repeats import with_repeats_cut
from memhelper.recall.topic import MAX_CHARACTERS
from memhelper.store.block import strip_blocks
from memhelper.text import normalize

BRIEF_TOKENS = 800  # at the start of a conversation
TOKENS = 400  # for a prompt or an edit

_MAX_RELEVANT = 5
_MAX_FOR_CODE = 3
_MAX_RANKED = 15
_MAX_TODOS = 50
_MAX_PREFERENCES = 30
_MAX_LESSONS = 5
# A brief starts with no more than these, so that a flood of one kind leaves room for the others.
_FIRST_PINNED = 6
_FIRST_TODOS = 3
_FIRST_PREFERENCES = 5
_MAX_FILES = 50


class Brief(NamedTuple):
    groups: Groups
    essential: int  # this many of the first groups matter most


def brief(reader: Reader, scope: str | None, witness: Witness | None = None) -> Brief:
    """Return the pinned entries, the scope's latest handoff and open todos, and the user's preferences and lessons."""
    drafts, essential = reader.read(lambda catalog: _draft_brief(catalog, scope, witness))
    return Brief(check_groups(reader.config, drafts), essential)


def for_prompt(reader: Reader, scope: str | None, prompt: str, conversation: str = "") -> Groups:
    """Return the few entries that the prompt's words, files or meaning point to."""
    return for_question(reader, prompt_question(prompt, scope, reader.config.working_folder(), conversation))


def prompt_question(prompt: str, scope: str | None, folder: str | None, conversation: str = "") -> Question:
    """Make the question for a prompt that was typed in this folder."""
    text = both_ends(strip_blocks(normalize(prompt)), MAX_CHARACTERS)
    files = _files_in(text, folder)
    return Question(text, View(scope), _MAX_RANKED, files, include_global=True, conversation=conversation)


def for_question(reader: Reader, question: Question, witness: Witness | None = None) -> Groups:
    """Answer the question that a prompt gave."""
    if not question.has_words:
        return []

    def find(catalog: Catalog, question: Question) -> list[Hit]:
        found = find_hits(catalog, question)
        clear = outstanding_for_prompt(catalog, question, found)
        hits = with_repeats_cut(clear[:_MAX_RELEVANT])
        if witness:
            witness(catalog, question, Choice(hits, found, clear))
        return hits

    return recall(reader, question, find)


def for_edit(
    reader: Reader, scope: str | None, files: Sequence[str], added: str, whole: str, conversation: str = ""
) -> Groups:
    """Return the entries that the added code meets, those anchored near the files, and those that name a file."""
    code = context_of(added, _paths_in_project(reader.config, files), whole)
    about_code = Question(code.text, View(scope), _MAX_RANKED, include_global=True, conversation=conversation)
    about_files = Question("", View(scope), 2 * _MAX_RELEVANT, tuple(files), include_global=True)

    def find(catalog: Catalog, question: Question) -> list[Hit]:
        met = []
        if added.strip():
            met = outstanding_for_code(catalog, about_code, _hits_for_code(catalog, about_code, code), code)
        return met[:_MAX_FOR_CODE] + find_hits(catalog, question)

    return recall(reader, about_files, find)


def _hits_for_code(catalog: Catalog, about_code: Question, code: CodeContext) -> list[Hit]:
    """Search by all of the code, then the rules by its modules alone, since its other words may crowd those out."""
    hits = {hit.entry.path: hit for hit in find_hits(catalog, about_code)}
    if code.modules:
        names = " ".join(sorted(code.modules))
        for kind in RULE_KINDS:
            about_modules = Question(names, View(about_code.view.scope, kind), _MAX_RANKED, include_global=True)
            for hit in find_hits(catalog, about_modules):
                hits.setdefault(hit.entry.path, hit)
    return list(hits.values())


def for_entries(reader: Reader, scope: str | None, entries: Sequence[Entry]) -> Groups:
    """Return those of these entries that still exist, as facts that a file led to."""

    def find(catalog: Catalog, _: Question) -> list[Hit]:
        return [Hit(entry, 1.0, "file") for entry in entries if catalog.at_path(entry.path)]

    return recall(reader, Question("", View(scope)), find)


def _draft_brief(catalog: Catalog, scope: str | None, witness: Witness | None) -> tuple[list[list[Draft]], int]:
    question = Question("", View(scope), include_global=True)
    pinned = pinned_hits(catalog, question)
    handoff = [hit for hit in _newest(catalog, scope, "handoff", 1) if hit.entry.status not in CLOSED]
    todos = _newest(catalog, scope, "todo", _MAX_TODOS, unless=CLOSED)
    preferences = preference_hits(catalog, _MAX_PREFERENCES)
    first = [*pinned[:_FIRST_PINNED], *preferences[:_FIRST_PREFERENCES], *handoff, *todos[:_FIRST_TODOS]]
    lessons = _latest_lessons(catalog, scope)
    hits = [*first, *pinned, *lessons, *preferences, *todos]
    if witness:
        witness(catalog, question, Choice(hits, standing=hits))
    groups = present(catalog, hits, question)
    todo_paths = {hit.entry.path for hit in todos}
    for group in groups:
        for entry, fact, _ in group:
            if entry.path in todo_paths and entry.status:
                fact["kind"] = f"todo, {entry.status}"
    return groups, len(first)


def _latest_lessons(catalog: Catalog, scope: str | None) -> list[Hit]:
    """Return what the user's own store learned last in this project. The next prompt may have none of its words."""
    if not catalog.config.is_personal or scope is None:
        return []
    entries = (entry for entry in catalog.newest(scope) if entry.kind not in WORK_KINDS and not entry.pinned)
    current = (entry for entry in entries if is_current(catalog, entry))
    return [Hit(entry, 1.0) for entry in islice(current, _MAX_LESSONS)]


def _newest(catalog: Catalog, scope: str | None, kind: str, limit: int, unless: Sequence[str] = ()) -> list[Hit]:
    entries = catalog.newest(scope, kind)
    wanted = (entry for entry in entries if entry.status not in unless and is_current(catalog, entry))
    return [Hit(entry, 1.0) for entry in islice(wanted, limit)]


def _files_in(prompt: str, folder: str | None) -> tuple[str, ...]:
    """Return the existing files that the prompt names, from the caller's folder."""
    words = dict.fromkeys(word.rstrip(".") for word in re.findall(r"[\w./\\-]+", prompt))
    names = [word for word in words if "." in word][:_MAX_FILES]
    paths = [os.path.join(folder or "", to_os(name)) for name in names]
    return tuple(os.path.normpath(path) for path in paths if os.path.isabs(path) and os.path.isfile(path))


def _paths_in_project(config: Config, files: Sequence[str]) -> list[str]:
    """Return each file's path from its project's root, or else its name. The folders above say nothing about it."""
    paths = []
    for file in files:
        project = locate(config, Path(file))
        root = project.root if project else os.path.dirname(file)
        paths.append(os.path.relpath(file, root))
    return paths
