"""What is wrong in the memory folder's files as they are now, by file and line."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import Literal, TypedDict
from urllib.parse import unquote

from memhelper.config import Config
from memhelper.errors import StoreError
from memhelper.index.backend import scratch_index
from memhelper.lint.idle_rules import idle_rules
from memhelper.lint.typos import misnamed_notes, mistyped_keys, without_links_to_files
from memhelper.model import dates
from memhelper.model.entry import Entry
from memhelper.model.links import body_links
from memhelper.model.policy import is_current
from memhelper.redact import find_secrets, redact
from memhelper.store.format.fences import FENCED
from memhelper.store.format.header import field_name
from memhelper.store.format.parse import MAX_ENTRY_BYTES
from memhelper.store.layout import walk
from memhelper.text import decode, one_line

Kind = Literal["link", "header", "date", "secret", "conflict", "file", "rule"]
_Flaw = tuple[int, Kind, str]


class Finding(TypedDict):
    path: str  # relative to the memory folder
    line: int
    kind: Kind
    message: str


def lint(config: Config) -> list[Finding]:
    """Builds an index of its own in memory, so it needs no worker and writes nothing."""
    folder, closed, broken = config.folder, list[str](), defaultdict[str, list[str]](list)
    if not folder.is_dir():
        raise StoreError(f"The memory folder {folder} does not exist. Run 'memhelper sync', or correct 'output'.")
    with closing(scratch_index(config)) as index:
        index.scan()
        for path, target in index.catalog.broken_links():
            broken[path].append(target)
        entries = {entry.path: entry for entry in index.catalog.flawed()}
        entries |= {
            each.path: each for scope in index.catalog.scope_sizes() for each in index.catalog.assertions(scope)
        }
        ruling = [entry for entry in index.catalog.with_mark("rules") if is_current(index.catalog, entry)]
    idle = defaultdict[str, list[tuple[str, str]]](list)
    for scope in {entry.scope for entry in ruling}:
        for entry, rule, why in idle_rules(config, scope, [entry for entry in ruling if entry.scope == scope]):
            idle[entry.path].append((rule, why))
    findings: list[Finding] = []
    for path in sorted({*entries, *(path for path, _ in walk(folder, closed))}):
        try:
            with open(folder / path, "rb") as file:
                text = decode(file.read(MAX_ENTRY_BYTES))
        except OSError:
            text = ""  # the entry is withheld, and says why
        unresolved = without_links_to_files(text, (folder / path).parent, config.base) if broken[path] else text
        on_disk = {*body_links(text)} - {*body_links(unresolved)} if broken[path] else set()
        links = [(name, line) for name in {*broken[path]} - on_disk for line in _lines_linking(unresolved, name)]
        findings += _findings(path, text, entries.get(path), links, idle[path])
    advice = "This file is not read. Save it as plain text, under a name that ends in .md."
    findings += [Finding(path=path, line=1, kind="file", message=advice) for path in sorted(misnamed_notes(folder))]
    advice = "The folder cannot be listed. Fix its permissions."
    return findings + [Finding(path=path or ".", line=1, kind="file", message=advice) for path in closed]


def _findings(
    path: str, text: str, entry: Entry | None, broken: list[tuple[str, int]], idle: list[tuple[str, str]]
) -> Iterator[Finding]:
    secret_lines = set[int]()
    flaws = [*_conflicts(text), *(_header_flaws(entry, text) if entry else ())]
    for rule, why in idle:
        found = re.search(rf"(?:forbid|require)\W{{1,6}}{re.escape(rule)}", text)
        flaws.append((_line_at(text, found.start()) if found else _line_of_key(text, "rules"), "rule", why))
    for name, key in mistyped_keys(text):
        flaws.append((_line_of_key(text, name), "header", f"This key has no effect. Did you mean {key}?"))
    for target, line in broken:
        advice = f"The link to '{target}' leads nowhere in this scope. Correct it, or write that entry."
        flaws.append((line, "link", advice))
    for secret in find_secrets(text):
        advice = f"Readers get this secret ({secret.type}) as it stands. Take it out, and revoke it if it was shared."
        flaws.append((first := _line_at(text, secret.start), "secret", advice))
        secret_lines.update(range(first, _line_at(text, secret.end) + 1))
    for line, kind, message in sorted(set(flaws)):
        if line in secret_lines:  # a quoted piece of a secret is no longer known by its shape
            message = re.sub("'.*'", "'…'", message)
        yield Finding(path=path, line=line, kind=kind, message=one_line(redact(message), 400))


def _conflicts(text: str) -> Iterator[_Flaw]:
    previous = ""
    for mark in re.finditer(r"(?m)^(?:<{7}(?= |$)|>{7}(?= \S))", text):
        if mark[0][0] == "<" or previous != "<":
            yield (
                _line_at(text, mark.start()),
                "conflict",
                "A git conflict marker. Keep one side, and delete the markers.",
            )
        previous = mark[0][0]


def _header_flaws(entry: Entry, text: str) -> Iterator[_Flaw]:
    for flaw in entry.flaws:
        if flaw.kind == "conflict":  # each marker is reported by itself
            continue
        line = flaw.line
        if line is None and flaw.key:
            line = _line_of_key(text, flaw.key)
        yield line or 1, flaw.kind, flaw.message
    if entry.assertion and entry.assertion.at:
        try:
            dates.read_time(entry.assertion.at)
        except ValueError as error:
            message = f"at '{one_line(entry.assertion.at, 40)}' {error}. Write it as YYYY-MM-DD."
            yield _line_of_key(text, "at"), "date", message


def _line_of_key(text: str, name: str) -> int:
    keys = re.finditer(r"(?m)(?:^|[{,])[ \t-]*[\"']?([\w -]{1,40})[\"']?[ \t]*[:=]", text)
    return next((_line_at(text, key.end()) for key in keys if field_name(key[1]) == field_name(name)), 1)


def _lines_linking(text: str, target: str) -> list[int]:
    """The lines that spell it as a link; else the one that names it, as under `links` in the header."""
    lines, name = unquote(text).split("\n") if "%0" not in text else text.split("\n"), re.escape(target)
    link = rf"\[\[\s*{name}(?:\.md)?\s*[\]|#^\\]|\]\(<?{name}\.(?i:md)"
    spelled = [number for number, line in enumerate(lines, 1) if re.search(link, re.sub("`[^`]*`", "", line))]
    header = FENCED.match(text)
    named = [*re.finditer(rf"(?<![\w-]){name}(?![\w-])", header[0] if header else text)]
    return spelled or [_line_at(text, named[-1].start()) if named else 1]


def _line_at(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1
