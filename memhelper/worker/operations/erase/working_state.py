"""Takes an erased scope out of the receipts and the other small records."""

from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from memhelper.model.entry import Entry
from memhelper.store import inbox
from memhelper.store.erased import scope_hash
from memhelper.store.heartbeat import STATUS, open_heartbeat
from memhelper.store.leases import LEASES
from memhelper.store.objections import objection_file
from memhelper.store.ratings import ratings_path
from memhelper.worker.operations.import_records import import_log_path
from memhelper.worker.operations.purge.working_state import files_matching, set_aside
from memhelper.worker.write.changes import Changes
from memhelper.worker.write.erasure import ScopeErasure

_LEFTOVERS = ("*.tmp", "*/.*.tmp")  # of writes that were killed


def clear_working_state(changes: Changes, erasure: ScopeErasure, entries: list[Entry]) -> None:
    """Clear the ratings, imports, objections, anchored code, leases, receipts, status and files that were set aside."""
    scope = erasure.scope
    own_files = [changes.folder / ratings_path(scope), changes.folder / import_log_path(scope)]
    own_files += [objection_file(changes.folder, entry) for entry in entries]
    own_files += _anchored_code(changes, entries)
    for file in own_files:
        if file.exists():
            changes.put(file.relative_to(changes.folder).as_posix(), None)
    if (changes.folder / LEASES).exists():
        changes.leases = [lease for lease in changes.leases if lease.scope != scope]
        changes.put(LEASES, msgspec.json.encode(changes.leases))
    _clear_receipts(changes, erasure)
    _clear_status(changes, erasure)
    for path, data in chain(set_aside(changes), files_matching(changes, _LEFTOVERS)):
        if _is_about(scope, data):
            changes.put(path, None)


def _anchored_code(changes: Changes, entries: list[Entry]) -> list[Path]:
    """List the copies of code that no other scope's entry needs."""
    anchored = [(entry, anchor) for entry in entries for anchor in entry.anchors]
    if not anchored:
        return []
    from memhelper.code.doubt.kept import excerpt_file, trace_file  # the code parsers are slow to import
    from memhelper.disk.projects import live_roots

    config = changes.config
    scope = entries[0].scope
    others = (entry for entry in changes.catalog.with_any("anchor") if entry.scope != scope)
    needed = {anchor for entry in others for anchor in entry.anchors}
    files = [excerpt_file(config, anchor) for _, anchor in anchored if anchor not in needed]
    for root in live_roots(config, scope):
        files += [trace_file(config, root, entry, anchor) for entry, anchor in anchored]
    return files


def _clear_receipts(changes: Changes, erasure: ScopeErasure) -> None:
    """Empty the scope's receipts. None is removed, as its caller may still be waiting for it."""
    own_hash = scope_hash(erasure.scope)
    for path, data in inbox.open_inbox(changes.config, changes.connection).receipts_about(erasure.scope):
        stored = _mapping_in(data)
        if not stored or stored.get(inbox.SCOPE_HASH, own_hash) != own_hash:
            continue
        if inbox.SCOPE_HASH in stored or _may_be_own(stored, erasure):
            emptied = inbox.receipt(stored.get("id", ""), stored.get("status", "applied"))
            changes.put(path, msgspec.json.encode(emptied))
        elif "problems" in stored.get("report", {}):
            report = stored["report"] | {"problems": erasure.other_lines(stored["report"]["problems"])}
            if report != stored["report"]:
                changes.put(path, msgspec.json.encode(stored | {"report": report}))


def _may_be_own(receipt: dict[str, Any], erasure: ScopeErasure) -> bool:
    """Judge a receipt that does not tell its scope, as those of the first release do not."""
    if set(receipt.get("slugs", ())).intersection(erasure.slugs):
        return True
    report = receipt.get("report", {})
    is_of_import = "problems" not in report and "removed" not in report
    return erasure.may_concern(receipt.get("reason") or "") or (is_of_import and erasure.may_concern(str(report)))


def _clear_status(changes: Changes, erasure: ScopeErasure) -> None:
    """Drop the problems that may be the scope's. The next tick reports those of the others again."""
    status = _mapping_in(open_heartbeat(changes.config, changes.connection).read() or b"")
    cleared = status | {name: erasure.other_lines(status[name]) for name in ("problems", "parked") if name in status}
    if cleared != status:
        changes.put(STATUS, msgspec.json.encode(cleared))


def _is_about(scope: str, data: bytes) -> bool:
    """Tell whether a file that was set aside is the scope's request, or is no request and has its name."""
    request = _mapping_in(data)
    if "operations" in request:
        return bool(request.get("scope") == scope)
    return scope.encode() in data or msgspec.json.encode(scope) in data


def _mapping_in(data: bytes) -> dict[str, Any]:
    try:
        return msgspec.json.decode(data, type=dict[str, Any])
    except (msgspec.DecodeError, ValueError, RecursionError):
        return {}
