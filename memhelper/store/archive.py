"""Keeps earlier versions of entries, with when and why they left.

A version is the entry's file, byte for byte, named by its revision, so two clones that archive it agree. Each event is
a small file of its own, so two clones never edit the same one.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec
from msgspec import structs

from memhelper.model import dates
from memhelper.model.entry import Entry, revision_of
from memhelper.model.event import Event
from memhelper.store.files import StoredFiles
from memhelper.store.format.parse import parse_entry
from memhelper.store.format.private import PLACEHOLDER
from memhelper.store.layout import ARCHIVE, DATA, scope_label
from memhelper.text import decode

PURGED = "_purged"  # the slug under which purges are recorded, and which stands in for a purged one
UNREDACTED = f"{DATA}/unredacted"


def scope_archive(scope: str | None) -> str:
    """Return the folder that holds the history of a scope."""
    if scope is None:
        return f"{ARCHIVE}/global"
    return f"{ARCHIVE}/scopes/{scope_label(scope)}"


def slug_archive(scope: str | None, slug: str) -> str:
    """Return the folder that holds a slug's events and versions."""
    return f"{scope_archive(scope)}/{scope_label(slug)}"


def version_path(scope: str | None, slug: str, revision: str) -> str:
    return f"{slug_archive(scope, slug)}/{scope_label(slug)}.{revision}.md"


def unredacted_path(revision: str) -> str:
    """Return where a version that holds a secret is kept whole, out of git."""
    return f"{UNREDACTED}/{revision}"


def version_files(scope: str | None, slug: str, data: bytes, also_redact: Collection[str]) -> dict[str, bytes]:
    """Return the files that keep a version, by path. One with a secret is archived redacted, and whole beside that."""
    from memhelper.redact import redact

    revision = revision_of(data)
    text = decode(data)
    clean = redact(text, also_redact)
    if clean == text:
        return {version_path(scope, slug, revision): data}
    return {version_path(scope, slug, revision): clean.encode(), unredacted_path(revision): data}


def event_file(event: Event) -> tuple[str, bytes]:
    """Return the path and the content of an event's file."""
    moment = _second_of(event.at)
    data = msgspec.json.format(msgspec.json.encode(event)) + b"\n"
    return f"{slug_archive(event.scope, event.slug)}/{moment}-{event.event}-{revision_of(data)[:6]}.json", data


def _second_of(stamp: str) -> str:
    """Return the digits of an ISO time, down to the second. The name of an event's file starts with them."""
    return "".join(filter(str.isdigit, stamp[:19]))


def next_stamp(folder: Path, scope: str | None, slug: str) -> str:
    """Return the time for a slug's next event: now, unless a clock that ran ahead dated an earlier one later."""
    now = dates.utc_stamp()
    this_second = _second_of(now)
    files = (folder / slug_archive(scope, slug)).glob("*.json")
    recent = _in_order((read_event(file) for file in files if file.name >= this_second), scope)
    if recent and recent[-1].at >= now:
        with suppress(ValueError, OverflowError):
            after = datetime.fromisoformat(recent[-1].at).astimezone(UTC) + timedelta(microseconds=1)
            return after.isoformat(timespec="microseconds")
    return now


def history(files: StoredFiles, scope: str | None, slug: str) -> list[Event]:
    """Return what happened to a slug, oldest first."""
    folder = slug_archive(scope, slug)
    files.expect(folders=[folder])  # with the versions, which are mostly read next
    return _in_order(map(_decode_event, files.read_matching(folder, "*.json")), scope)


def scope_history(files: StoredFiles, scope: str | None) -> list[Event]:
    """Return what happened to all the slugs of a scope, oldest first."""
    return _in_order(map(_decode_event, files.read_matching(scope_archive(scope), "*/*.json")), scope)


def version_data(files: StoredFiles, event: Event) -> bytes | None:
    """Return the file that was archived with an event, if there is one."""
    if not (event.revision and event.revision.isalnum()):
        return None
    return files.read(version_path(event.scope, event.slug, event.revision))


def version(files: StoredFiles, event: Event) -> Entry | None:
    """Return the entry as it was before the event."""
    data = version_data(files, event)
    if data is None:
        return None
    entry = parse_entry(data, event.path or f"{event.slug}.md", event.scope, 0)
    limit = files.mode_limit(version_path(event.scope, event.slug, event.revision or ""))
    has_private = entry.has_private or PLACEHOLDER.encode() in data  # the archive's copy has only their places
    return structs.replace(entry, mode_limit=limit, has_private=has_private)


def read_event(file: Path) -> Event | None:
    """Read an event's file. A damaged one gives None, so that it does not hide the others."""
    try:
        return _decode_event(file.read_bytes())
    except OSError:
        return None


def _decode_event(data: bytes) -> Event | None:
    try:
        return msgspec.json.decode(data, type=Event)
    except (ValueError, msgspec.DecodeError):
        return None


def _in_order(events: Iterable[Event | None], scope: str | None) -> list[Event]:
    # A scope may be named like another's folder.
    own = [event for event in events if event and event.scope == scope]
    return sorted(own, key=lambda event: event.at)
