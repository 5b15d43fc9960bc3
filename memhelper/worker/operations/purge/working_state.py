"""Takes a purged entry out of the small files in `.data/`. The writer sees to the databases."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import structs

from memhelper.store import inbox
from memhelper.store.atomic import read_if_there
from memhelper.store.heartbeat import STATUS
from memhelper.store.layout import DATA
from memhelper.store.leases import LEASES
from memhelper.worker.operations.purge.lineage import Lineage, paths_matching
from memhelper.worker.write.changes import Changes
from memhelper.worker.write.erasure import PLACEHOLDER, Erasure
from memhelper.worker.write.ratings import purge_ratings

_RECEIPT_FIELDS = ("slug", "slugs", "similar", "reason", "report")
SET_ASIDE = ("inbox/*.rejected", "journal.damaged", "ledger.db.damaged-*")


def clear_working_state(changes: Changes, lineage: Lineage, erasure: Erasure) -> None:
    """Clear the leases, ratings, receipts and status, and remove files that were set aside if they name the entry."""
    slugs = lineage.slugs

    def clean(text: str) -> str:
        return without_slugs(erasure.cut_from(text), slugs)

    _clear_leases(changes, erasure.scope, slugs)
    purge_ratings(changes, erasure.scope, slugs, lineage.versions, clean)
    # A receipt is not removed, as its caller may still be waiting for it.
    for path in paths_matching(changes.folder, inbox.RECEIPTS, "*.json"):
        _clear_fields(changes, path, _RECEIPT_FIELDS, clean)
    _clear_fields(changes, STATUS, ("problems", "parked"), clean)
    for pattern in SET_ASIDE:
        for path in paths_matching(changes.folder, DATA, pattern):
            text = (changes.folder / path).read_bytes().decode(errors="replace")
            if clean(text) != text:
                changes.put(path, None)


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


def _clear_fields(changes: Changes, path: str, names: Collection[str], clean: Callable[[str], str]) -> None:
    with suppress(msgspec.DecodeError):
        fields = msgspec.json.decode(read_if_there(changes.folder / path) or b"{}", type=dict[str, Any])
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
