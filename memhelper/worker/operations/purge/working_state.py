"""Takes a purged entry out of the receipts and the other small records. The writer sees to the index and the ledger."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import structs

from memhelper.store.heartbeat import STATUS, open_heartbeat
from memhelper.store.inbox import open_inbox
from memhelper.store.layout import DATA
from memhelper.store.leases import LEASES
from memhelper.worker.operations.purge.lineage import Lineage, paths_matching
from memhelper.worker.write.changes import Changes
from memhelper.worker.write.erasure import PLACEHOLDER, Erasure
from memhelper.worker.write.ratings import purge_ratings

_RECEIPT_FIELDS = ("slug", "slugs", "similar", "reason", "report")
_SET_ASIDE = ("journal.damaged", "ledger.db.damaged-*")


def clear_working_state(changes: Changes, lineage: Lineage, erasure: Erasure) -> None:
    """Clear the leases, ratings, receipts and status, and remove files that were set aside if they name the entry."""
    slugs = lineage.slugs

    def clean(text: str) -> str:
        return without_slugs(erasure.cut_from(text), slugs)

    _clear_leases(changes, erasure.scope, slugs)
    purge_ratings(changes, erasure.scope, slugs, lineage.versions, clean)
    # A receipt is not removed, as its caller may still be waiting for it.
    for path, data in open_inbox(changes.config, changes.connection).receipts_about(erasure.scope):
        _clear_fields(changes, path, data, _RECEIPT_FIELDS, clean)
    status = open_heartbeat(changes.config, changes.connection).read()
    _clear_fields(changes, STATUS, status or b"{}", ("problems", "parked"), clean)
    for path, data in set_aside(changes):
        text = data.decode(errors="replace")
        if clean(text) != text:
            changes.put(path, None)


def set_aside(changes: Changes) -> Iterator[tuple[str, bytes]]:
    """Yield the path and the bytes of each request, journal or ledger that was set aside as unreadable."""
    yield from open_inbox(changes.config, changes.connection).rejected_requests()
    yield from files_matching(changes, _SET_ASIDE)


def files_matching(changes: Changes, patterns: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """Yield the path and the bytes of the files in `.data/` that match, as far as the worker may read them."""
    for pattern in patterns:
        for path in paths_matching(changes.folder, DATA, pattern):
            with suppress(FileNotFoundError, PermissionError):
                yield path, (changes.folder / path).read_bytes()


def without_slugs(text: str, slugs: Collection[str]) -> str:
    """Put the placeholder wherever one of the slugs stands as a whole word."""
    for slug in sorted(slugs, key=len, reverse=True):
        if slug in text:
            text = re.sub(rf"(?<![\w-]){re.escape(slug)}(?![\w-])", PLACEHOLDER, text)
    return text


def _clear_leases(changes: Changes, scope: str | None, slugs: Collection[str]) -> None:
    """Take the slugs out of the leases. This also drops those that have run out, which the file still holds."""
    kept = []
    for lease in changes.leases:
        if lease.scope != scope:
            kept.append(lease)
        elif lease.slug not in slugs:
            kept.append(structs.replace(lease, slugs=tuple(slug for slug in lease.slugs if slug not in slugs)))
    changes.leases = kept
    if (changes.folder / LEASES).exists():
        changes.put(LEASES, msgspec.json.encode(kept))


def _clear_fields(
    changes: Changes, path: str, data: bytes, names: Collection[str], clean: Callable[[str], str]
) -> None:
    with suppress(msgspec.DecodeError):
        fields = msgspec.json.decode(data, type=dict[str, Any])
        cleared = fields | {name: _cleaned(fields[name], clean) for name in names if name in fields}
        if cleared != fields:
            changes.put(path, msgspec.json.encode(cleared))


def _cleaned(value: Any, clean: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _cleaned(item, clean) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item, clean) for item in value]
    if isinstance(value, str):
        return clean(value)
    return value
