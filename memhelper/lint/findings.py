"""Checks the memory folder's files as they are now, and reports what is wrong by file and line."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

from memhelper.config import Config
from memhelper.errors import StoreError
from memhelper.index.backend import scratch_index
from memhelper.index.catalog import AmbiguousLink, Catalog
from memhelper.lint.idle_rules import IdleRule, idle_rules
from memhelper.lint.places import line_at, line_of_key, line_of_rule, lines_linking
from memhelper.lint.typos import misnamed_notes, mistyped_keys, without_links_to_files
from memhelper.model import dates
from memhelper.model.entry import Entry
from memhelper.model.links import body_links
from memhelper.model.policy import is_current, is_unedited
from memhelper.redact import find_secrets, redact
from memhelper.store.format.parse import MAX_ENTRY_BYTES, parse_entry
from memhelper.store.layout import walk
from memhelper.text import decode, one_line

Kind = Literal["link", "header", "date", "secret", "conflict", "file", "rule"]

_MAX_MESSAGE_CHARACTERS = 400
_CONFLICT_MARKER = re.compile(r"(?m)^(?:<{7}(?= |$)|>{7}(?= \S))")


class Finding(TypedDict):
    """Something that is wrong, and how to put it right."""

    path: str  # relative to the memory folder
    line: int
    kind: Kind
    message: str


class _LineFinding(NamedTuple):
    """A finding within one file. Its message may still quote a secret."""

    line: int
    kind: Kind
    message: str


class _IndexFindings:
    """What only an index of the whole folder can tell about each file, by path."""

    def __init__(self, catalog: Catalog) -> None:
        self.broken_links: dict[str, set[str]] = defaultdict(set)
        for link in catalog.broken_links():
            self.broken_links[link.path].add(link.target)

        self.ambiguous_links: dict[str, list[AmbiguousLink]] = defaultdict(list)
        for ambiguous in catalog.ambiguous_links():
            if not _are_one_source(ambiguous.fitting):
                self.ambiguous_links[ambiguous.path].append(ambiguous)

        linking = list(filter(None, map(catalog.at_path, {*self.broken_links, *self.ambiguous_links})))
        for entry in linking:
            if _is_untouched_copy(entry):
                self._spare_copied_links(entry)
        self.dendron_notes = {entry.path for entry in linking if entry.is_dendron}

        self.entries_to_check = {entry.path: entry for entry in catalog.flawed()}
        for scope in catalog.scope_sizes():
            self.entries_to_check.update((entry.path, entry) for entry in catalog.assertions(scope))

        self.idle_rules: dict[str, list[IdleRule]] = defaultdict(list)
        with_rules = [entry for entry in catalog.with_any("rules") if is_current(catalog, entry)]
        for scope in {entry.scope for entry in with_rules}:
            in_scope = [entry for entry in with_rules if entry.scope == scope]
            for rule in idle_rules(catalog.config, scope, in_scope):
                self.idle_rules[rule.path].append(rule)

    def _spare_copied_links(self, entry: Entry) -> None:
        """The links in a word-for-word copy were written for the original's folder. Only its header is ours."""
        in_header = {link.target for link in entry.links if link.type}
        self.broken_links[entry.path] &= in_header
        self.ambiguous_links[entry.path] = [
            each for each in self.ambiguous_links[entry.path] if each.target in in_header
        ]


def lint(config: Config) -> list[Finding]:
    """Check every file. This builds an index of its own in memory, so it needs no worker and writes nothing."""
    folder = config.folder
    if not folder.is_dir():
        raise StoreError(f"The memory folder {folder} does not exist. Run 'memhelper sync', or correct 'output'.")
    with closing(scratch_index(config)) as index:
        index.scan()
        known = _IndexFindings(index.catalog)

    unlistable: list[str] = []
    paths = {path for path, _ in walk(folder, unlistable)}
    findings: list[Finding] = []
    for path in sorted(paths.union(known.entries_to_check)):
        findings += _check_file(config, path, known)
    for path in sorted(misnamed_notes(folder)):
        message = "This file is not read. Save it as plain text, under a name that ends in .md."
        findings.append(Finding(path=path, line=1, kind="file", message=message))
    for path in unlistable:
        message = "The folder cannot be listed. Fix its permissions."
        findings.append(Finding(path=path or ".", line=1, kind="file", message=message))
    return findings


def _check_file(config: Config, path: str, known: _IndexFindings) -> Iterator[Finding]:
    """Run each check on one file, and give the findings in the order of their lines, with no secret in them."""
    file = config.folder / path
    text = _text_of(file)
    found = set(_key_typos(text))
    markers = set(_conflict_markers(text))
    if markers and not _is_untouched_copy(parse_entry(text.encode(), path, None, 0)):  # whose original may quote some
        found.update(markers)
    if path in known.entries_to_check:
        found.update(_entry_flaws(text, known.entries_to_check[path]))
    is_dendron = path in known.dendron_notes
    if path in known.broken_links:
        found.update(_broken_links(text, known.broken_links[path], file.parent, config.base, is_dendron))
    if path in known.ambiguous_links:
        found.update(_ambiguous_links(text, known.ambiguous_links[path], is_dendron))
    for rule in known.idle_rules.get(path, ()):
        found.add(_LineFinding(line_of_rule(text, rule.text), "rule", rule.message))

    lines_with_secrets: set[int] = set()
    for secret in find_secrets(text):
        first_line = line_at(text, secret.start)
        message = f"Readers get this secret ({secret.type}) as it stands. Take it out, and revoke it if it was shared."
        found.add(_LineFinding(first_line, "secret", message))
        lines_with_secrets.update(range(first_line, line_at(text, secret.end) + 1))

    for line, kind, message in sorted(found):
        if line in lines_with_secrets:  # a quoted piece of a secret is no longer known by its shape
            message = re.sub("'.*'", "'…'", message)
        yield Finding(path=path, line=line, kind=kind, message=one_line(redact(message), _MAX_MESSAGE_CHARACTERS))


def _text_of(file: Path) -> str:
    try:
        with open(file, "rb") as stream:
            return decode(stream.read(MAX_ENTRY_BYTES))
    except OSError:
        return ""  # the entry is withheld, and says why


def _conflict_markers(text: str) -> Iterator[_LineFinding]:
    """Report each git conflict at its opening marker, and any closing marker that was left over."""
    is_in_conflict = False
    for marker in _CONFLICT_MARKER.finditer(text):
        is_opening = marker[0].startswith("<")
        if is_opening or not is_in_conflict:
            message = "A git conflict marker. Keep one side, and delete the markers."
            yield _LineFinding(line_at(text, marker.start()), "conflict", message)
        is_in_conflict = is_opening


def _key_typos(text: str) -> Iterator[_LineFinding]:
    for typo in mistyped_keys(text):
        message = f"This key has no effect. Did you mean {typo.meant}?"
        yield _LineFinding(line_of_key(text, typo.typed), "header", message)


def _entry_flaws(text: str, entry: Entry) -> Iterator[_LineFinding]:
    """Report what the parser could not read, and an assertion's time that is no time."""
    for flaw in entry.flaws:
        if flaw.kind == "conflict":  # each marker is reported by itself
            continue
        line = flaw.line
        if line is None and flaw.key:
            line = line_of_key(text, flaw.key)
        yield _LineFinding(line or 1, flaw.kind, flaw.message)
    if entry.assertion and entry.assertion.at:
        try:
            dates.read_time(entry.assertion.at)
        except ValueError as error:
            message = f"at '{one_line(entry.assertion.at, 40)}' {error}. Write it as YYYY-MM-DD."
            yield _LineFinding(line_of_key(text, "at"), "date", message)


def _broken_links(
    text: str, targets: Iterable[str], folder: Path, root: Path, is_dendron: bool
) -> Iterator[_LineFinding]:
    """Report links to these targets, which are no entries. A Markdown link to some other file on disk is fine."""
    remaining = without_links_to_files(text, folder, root)
    on_disk = set(body_links(text)) - set(body_links(remaining))
    for target, lines in lines_linking(remaining, set(targets) - on_disk, is_dendron).items():
        message = f"The link to '{target}' leads nowhere in this scope. Correct it, or write that entry."
        for line in lines:
            yield _LineFinding(line, "link", message)


def _ambiguous_links(text: str, links: list[AmbiguousLink], is_dendron: bool) -> Iterator[_LineFinding]:
    lines = lines_linking(text, [link.target for link in links], is_dendron)
    for link in links:
        chosen, other, *more = link.fitting
        others = f"{other.path} and {len(more)} more" if more else other.path
        message = f"The link to '{link.target}' leads to {chosen.path}, but also fits {others}. Link by the path."
        for line in lines[link.target]:
            yield _LineFinding(line, "link", message)


def _is_untouched_copy(entry: Entry) -> bool:
    """Whether the entry is still word for word what was imported or copied from a source."""
    return bool(entry.copied_body_hash) and is_unedited(entry) and not entry.flaws


def _are_one_source(entries: list[Entry]) -> bool:
    """Whether these are copies of one file's sections, each of which answers to that file's name."""
    return all(entry.copied_body_hash and entry.sources == entries[0].sources for entry in entries)
