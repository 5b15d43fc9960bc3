"""Earlier versions of entries, with when and why they left.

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
from memhelper.store import modes
from memhelper.store.atomic import read_if_there
from memhelper.store.format.parse import parse_entry
from memhelper.store.layout import ARCHIVE, DATA, scope_label
from memhelper.text import decode

# After these a person wants the entry gone, so the same evidence must not bring it back.
REMOVALS = ("deleted", "forgotten", "rejected", "purged")
PURGED = "_purged"  # the slug under which purges are recorded, and which stands in for a purged one
UNREDACTED = f"{DATA}/unredacted"


def scope_archive(scope: str | None) -> str:
    return f"{ARCHIVE}/global" if scope is None else f"{ARCHIVE}/scopes/{scope_label(scope)}"


def slug_archive(scope: str | None, slug: str) -> str:
    return f"{scope_archive(scope)}/{scope_label(slug)}"


def version_path(scope: str | None, slug: str, revision: str) -> str:
    return f"{slug_archive(scope, slug)}/{scope_label(slug)}.{revision}.md"


def unredacted_path(revision: str) -> str:
    """Where a version that holds a secret is kept whole, out of git."""
    return f"{UNREDACTED}/{revision}"


def version_files(scope: str | None, slug: str, data: bytes, also_redact: Collection[str]) -> dict[str, bytes]:
    from memhelper.redact import redact

    revision, text = revision_of(data), decode(data)
    if (clean := redact(text, also_redact)) == text:
        return {version_path(scope, slug, revision): data}
    return {version_path(scope, slug, revision): clean.encode(), unredacted_path(revision): data}


def event_file(event: Event) -> tuple[str, bytes]:
    moment = "".join(filter(str.isdigit, event.at[:19]))
    data = msgspec.json.format(msgspec.json.encode(event)) + b"\n"
    return f"{slug_archive(event.scope, event.slug)}/{moment}-{event.event}-{revision_of(data)[:6]}.json", data


def next_stamp(folder: Path, scope: str | None, slug: str) -> str:
    """The time for a slug's next event: now, unless a clock that ran ahead has dated an earlier event after that."""
    now = dates.utc_stamp()
    this_second = "".join(filter(str.isdigit, now[:19]))
    files = (folder / slug_archive(scope, slug)).glob("*.json")
    recent = _events((file for file in files if file.name >= this_second), scope)
    if recent and recent[-1].at >= now:
        with suppress(ValueError, OverflowError):
            after = datetime.fromisoformat(recent[-1].at).astimezone(UTC) + timedelta(microseconds=1)
            return after.isoformat(timespec="microseconds")
    return now


def history(folder: Path, scope: str | None, slug: str) -> list[Event]:
    """What happened to a slug, oldest first."""
    return _events((folder / slug_archive(scope, slug)).glob("*.json"), scope)


def scope_history(folder: Path, scope: str | None) -> list[Event]:
    return _events((folder / scope_archive(scope)).glob("*/*.json"), scope)


def version_data(folder: Path, event: Event) -> bytes | None:
    if not (event.revision and event.revision.isalnum()):
        return None
    return read_if_there(folder / version_path(event.scope, event.slug, event.revision))


def version(folder: Path, event: Event) -> Entry | None:
    """The entry as it was before the event."""
    data = version_data(folder, event)
    if data is None:
        return None
    entry = parse_entry(data, event.path or f"{event.slug}.md", event.scope, 0)
    limit = modes.limit_of(folder, version_path(event.scope, event.slug, event.revision or ""))
    return structs.replace(entry, mode_limit=limit)


def read_event(file: Path) -> Event | None:
    """None for a damaged record, which must not hide the others."""
    try:
        return msgspec.json.decode(file.read_bytes(), type=Event)
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def _events(files: Iterable[Path], scope: str | None) -> list[Event]:
    events = filter(None, map(read_event, files))
    # A scope may be named like another's folder.
    return sorted((event for event in events if event.scope == scope), key=lambda event: event.at)
