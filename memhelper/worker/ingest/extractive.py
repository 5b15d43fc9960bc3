"""`provider: extractive`: each part of a source becomes an entry, word for word. No model is involved."""

import os
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from memhelper.config import Config
from memhelper.model import source_id
from memhelper.model.entry import Entry, Evidence, fingerprint
from memhelper.store.layout import slugify
from memhelper.text import one_line
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.ledger import Pending
from memhelper.worker.write.workspace import Workspace

_QUOTE_CHARACTERS = 120
_SLUG_WORDS = 6
_PARTS_PER_WRITE = 10  # edits and proposals wait for one write
_SAME_RECORD = 60  # percent of text that a changed part shares with its entry, where titles do not tell

Chain = tuple[str | None, str]  # a scope with a file or a table, whose entries are linked in order


class Copy(NamedTuple):
    part: Pending
    known: Entry | None


class Extractor:
    """Serves one pass over an input. `is_read` says whether any input still has a source with that id."""

    def __init__(self, workspace: Workspace, progress: TickProgress, is_read: Callable[[str], bool]) -> None:
        self._workspace, self._tally, self._is_read = workspace, progress, is_read
        self._tombstones = workspace.tombstones()
        self._last: dict[Chain, Entry | None] = {}

    def copy(self, sources: list[tuple[str, str | None, list[Pending]]]) -> None:
        """Bring each source's entries in line with its parts."""
        copies: list[Copy] = []
        for source, scope, parts in sources:
            with self._workspace.locked():
                old = [entry for entry in self._workspace.catalog.marked(scope, "source", source) if entry.extracted]
            paired, left_over = _pair(parts, old)
            copies += paired
            if left_over:
                self._workspace.change(partial(withdraw, left_over, f"{source} no longer has this"), self._tally)
        for start in range(0, len(copies), _PARTS_PER_WRITE):
            plan = partial(self._write, copies[start : start + _PARTS_PER_WRITE])
            self._last = self._workspace.change(plan, self._tally)
            time.sleep(0.001)  # the lock is not fair, so let a thread that waits for it have it
        self._last = {chain: entry for chain, entry in self._last.items() if source_id.is_row(chain[1])}

    def _write(self, copies: list[Copy], changes: Changes) -> dict[Chain, Entry | None]:
        last = dict(self._last)
        for part, known in copies:
            is_row = source_id.is_row(part.source)
            chain = (part.scope, source_id.origin_of(part.source))
            if chain not in last:
                last[chain] = changes.catalog.last_citing(*chain) if is_row else None
            try:
                if known and (entry := changes.latest(known)):
                    followed = _follow(changes, entry, part, None if is_row else last[chain])
                    last[chain] = last[chain] if is_row else followed
                elif not known and not self._tombstones.forbids_copy(part, _evidence(part)):
                    last[chain] = self._take_over(changes, part) or _create(changes, part, last[chain])
            except Refusal as refusal:
                self._tally.problem(f"{part.source}: {refusal}")
        return last

    def _take_over(self, changes: Changes, part: Pending) -> Entry | None:
        """A file that was renamed, or an input that is spelled another way, keeps its entries."""
        for found in changes.catalog.with_body(part.text):
            if (
                found.scope == part.scope
                and found.extracted
                and _is_untouched(found)
                and changes.latest(found) == found
            ):
                old = next(iter(found.sources), part.source)
                is_gone = not source_id.is_row(old) and not source_file(changes.config, old).exists()
                if source_id.is_row(old) == source_id.is_row(part.source) and (is_gone or not self._is_read(old)):
                    return changes.update(found, {"sources": [part.source], "evidence": [_evidence(part)]})
        return None


def withdraw(entries: list[Entry], reason: str, changes: Changes) -> list[Entry]:
    """Archive what the worker alone wrote. Returns the entries that stay, as a person has had a hand in them."""
    kept = []
    for entry in filter(None, map(changes.latest, entries)):
        if _is_untouched(entry) and not entry.pinned and len({each.source for each in entry.evidence}) == 1:
            changes.remove(entry, "replaced", reason)
            changes.counts["retired"] += 1
        else:
            kept.append(entry)
    return kept


def source_file(config: Config, source: str) -> Path:
    return config.base / os.path.expanduser(source_id.name_of(source))


def _pair(parts: list[Pending], old: list[Entry]) -> tuple[list[Copy], list[Entry]]:
    """Match parts to entries by their text, and those that changed by their title, or else by likeness."""
    by_text: dict[str | None, list[Entry]] = {}
    for entry in old:
        by_text.setdefault(entry.extracted, []).append(entry)
    same = [found.pop(0) if (found := by_text.get(fingerprint(part.text))) else None for part in parts]
    free = {entry.path: entry for entries in by_text.values() for entry in entries if _is_untouched(entry)}
    titles, copies = Counter(map(_title, parts)), []
    for part, known in zip(parts, same, strict=True):
        if not known and (titled := {e.path: e.body for e in free.values() if e.description == _title(part)}):
            path = next(iter(titled)) if len(titled) == titles[_title(part)] == 1 else _most_like(part.text, titled)
            known = free.pop(path) if path else None
        copies.append(Copy(part, known))
    return copies, list(free.values())


def _most_like(text: str, bodies: dict[str, str]) -> str | None:
    from rapidfuzz import fuzz, process

    found = process.extractOne(text, bodies, scorer=fuzz.ratio, score_cutoff=_SAME_RECORD)
    return found[2] if found else None


def _create(changes: Changes, part: Pending, previous: Entry | None) -> Entry:
    return changes.create(
        part.scope,
        changes.free_slug(part.scope, _slug(part), part.text),
        _title(part),
        part.text,
        sources=[part.source],
        updated=part.time,  # not the clock, so that two clones write the same file
        aliases=_context(part),
        trust="candidate" if changes.config.review == "all" else None,
        links={"follows": [previous.slug] if previous else []},
        evidence=[_evidence(part)],
        extracted=fingerprint(part.text),
    )


def _follow(changes: Changes, entry: Entry, part: Pending, previous: Entry | None) -> Entry:
    if not _is_untouched(entry):
        return entry
    fields: dict[str, object] = {"description": _title(part)} if part.headings else {}
    if previous:
        fields["links.follows"] = [previous.slug]
    if entry.extracted == fingerprint(part.text):
        is_same = entry.linked("follows") == fields.get("links.follows", entry.linked("follows"))
        return entry if is_same and entry.description == _title(part) else changes.update(entry, fields)
    fields |= {"updated": part.time, "evidence": [_evidence(part)], "extracted": fingerprint(part.text)}
    if changes.config.review == "all":
        fields["trust"] = "candidate"
    return changes.update(entry, fields, part.text, reason=f"{part.source} changed")


def _is_untouched(entry: Entry) -> bool:
    """An entry that a person has edited or promoted is theirs, and no longer follows the source."""
    is_as_written = (entry.extracted or entry.written) == fingerprint(entry.body)
    return is_as_written and entry.trust != "promoted" and not entry.damaged


def _evidence(part: Pending) -> Evidence:
    return Evidence(part.source, " ".join(part.text.split())[:_QUOTE_CHARACTERS].strip())


def _slug(part: Pending) -> str:
    """The file's name and the heading above lead, as a heading such as "Testing" says little by itself."""
    if source_id.is_row(part.source):
        return slugify(source_id.name_of(part.source))
    if not _title(part):
        return slugify(" ".join(part.text.split()[:_SLUG_WORDS]))
    stem, title = slugify(_stem(part.source)), slugify(" ".join(part.headings[1:][-2:]) or _title(part))
    return title if f"{title}-".startswith(f"{stem}-") else slugify(f"{stem} {title}")


def _title(part: Pending) -> str:
    """A row or a chat turn has none."""
    if source_id.is_row(part.source) or (part.has_own_time and not part.headings):
        return ""
    return one_line(part.headings[-1] if part.headings else _stem(part.source))


def _context(part: Pending) -> list[str]:
    """The file's name and the headings above, by which people search and link."""
    if not _title(part):
        return []
    names = map(one_line, (_stem(part.source), *part.headings[:-1]))
    return [name for name in {name.casefold(): name for name in names}.values() if name != _title(part)]


def _stem(source: str) -> str:
    return PurePosixPath(source_id.name_of(source)).stem
