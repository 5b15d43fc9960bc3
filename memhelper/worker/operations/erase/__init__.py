"""Applies `erase`, which destroys a whole scope. It stages the files, and the writer sees to the databases."""

import os
from contextlib import closing

from memhelper.model import clock, dates
from memhelper.model import operations as ops
from memhelper.sources.added.backend import open_turn_store
from memhelper.store import erased, tokens
from memhelper.worker.operations.context import Context
from memhelper.worker.operations.erase.scope_files import ScopeFiles
from memhelper.worker.operations.erase.sources import hash_sources, users_inputs, what_remains
from memhelper.worker.operations.erase.working_state import clear_working_state
from memhelper.worker.operations.purge import remove_unredacted
from memhelper.worker.operations.purge.lineage import paths_matching
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.erasure import ERASE_NOTE, ScopeErasure


def erase(context: Context, op: ops.Erase) -> None:
    """Remove all that the folder has of the request's scope. The receipt is stored, so it must not name that."""
    changes = context.changes
    scope = context.scope
    if scope is None:
        raise Refusal("erase needs the name of a scope.")
    files = ScopeFiles(changes, scope)
    for path in files.paths:
        if not os.access((changes.folder / path).parent, os.W_OK):
            raise Refusal("The worker may not write to one of the scope's folders. Fix its permissions.")
        changes.put(path, None, ERASE_NOTE)
    for path in files.versions:
        remove_unredacted(changes, path.split(".")[-2])
    erasure = ScopeErasure(scope, files.slugs, (*files.paths, *files.former_paths), files.folders)
    changes.scope_erasure = erasure
    changes.explained += files.vanished
    clear_working_state(changes, erasure, files.entries)

    with closing(open_turn_store(changes.config, changes.connection)) as turns:
        removed = {
            "entries": len(files.entry_paths),
            "versions": len(files.versions),
            "other_files": len(files.paths) - len(files.entry_paths) - len(files.versions),
            "passages": changes.catalog.passages.counts().get(scope, 0),
            "turns": len(turns.sources_of(scope)),
            "tokens": 0,
        }
    remains = files.remains
    token_store = tokens.open_tokens(changes.config, changes.connection)
    try:
        removed["tokens"] = tokens.count_tokens_naming(token_store, scope)
    except tokens.UNREADABLE:
        remains.append(f"The worker cannot read {token_store.location}. Revoke any token that names the scope.")
    if op.needs_hashes:
        inputs = users_inputs(changes.config)
        hashes, unread = hash_sources(changes.config, inputs, scope)
        op = ops.Erase(tuple(hashes), has_all_sources=bool(inputs) and not unread)
        nameless = ["One of the worker's inputs"] if unread else []  # an input may be named after the scope
        remains += what_remains(changes.config, bool(inputs), nameless)
    _record(changes, scope, op, dates.seconds(context.request.at) or 0, has_removed=any(removed.values()))
    context.report = {"removed": removed, "remains": remains}


def _record(changes: Changes, scope: str, op: ops.Erase, at: float, has_removed: bool) -> None:
    """Keep the hashes and the time, in one file with those of any earlier erase."""
    earlier = erased.read_erased(changes.folder, scope)
    if earlier and not has_removed and op.has_all_sources and earlier.hashes.issuperset(op.hashes):
        return
    before = at
    if op.has_all_sources:  # a later row may lack its zone or its hour, and the hashes cover all that came just before
        before -= 2 * clock.DAY
    record = erased.Erased(at, before, frozenset(op.hashes)).joined(earlier)
    path, data = erased.erased_file(scope, record)
    changes.put(path, data, ERASE_NOTE)
    for old in paths_matching(changes.folder, erased.erased_folder(scope), "*.json"):
        if old != path:
            changes.put(old, None, ERASE_NOTE)
