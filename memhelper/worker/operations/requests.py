"""Applies each request exactly once: its changes, its receipt and its removal from the inbox share one journal."""

import sqlite3
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec

from memhelper.model import operations as ops
from memhelper.model import policy
from memhelper.model.entry import Entry, fingerprint, united
from memhelper.redact import redact
from memhelper.store import inbox
from memhelper.store.inbox import Receipt, Request, UnreadableRequestError
from memhelper.worker.ingest.added_turns import why_unfinished
from memhelper.worker.operations import anchors, assertions, boards, conflicts, decisions, entries, imports, links
from memhelper.worker.operations.context import Context, refuse_if
from memhelper.worker.operations.erase import erase
from memhelper.worker.operations.purge import purge
from memhelper.worker.operations.ratings import rate
from memhelper.worker.runtime.report import TickProgress, TickReport
from memhelper.worker.write.changes import Changes, ConcurrentEdit, Refusal
from memhelper.worker.write.workspace import Workspace, is_bug

_HANDLERS: dict[type[ops.Operation], Callable[[Context, Any], Entry | None]] = {
    ops.Remember: entries.remember,
    ops.Update: entries.update,
    ops.Forget: entries.forget,
    ops.Link: links.link,
    ops.Status: entries.set_status,
    ops.Assert: assertions.assert_value,
    ops.Confirm: anchors.confirm,
    ops.Rate: rate,
    ops.Attach: anchors.attach,
    ops.Reserve: boards.reserve,
    ops.Release: boards.release,
    ops.Absorb: boards.absorb,
    ops.Expect: decisions.expect,
    ops.Trust: decisions.set_trust,
    ops.Resolve: conflicts.resolve,
    ops.Restore: decisions.restore,
    ops.Override: decisions.override,
    ops.Purge: purge,
    ops.Erase: erase,
    ops.Import: imports.take_in,
}
# These read and change only the entries of their request's scope.
_WITHIN_SCOPE = (ops.Remember, ops.Update, ops.Forget, ops.Link, ops.Status, ops.Assert, ops.Confirm)
_MAX_GROUPED = 64  # operations in one write, during which the worker's other threads wait


def apply_requests(workspace: Workspace, progress: TickProgress, stop: threading.Event) -> dict[str, ops.Sync]:
    """Apply all that wait. Returns the requests for a tick, which `answer_syncs` closes after it."""
    syncs: dict[str, ops.Sync] = {}
    waiting = deque(workspace.inbox.waiting())
    while waiting and not stop.is_set():
        with workspace.locked():
            group = _take_group(workspace, waiting, syncs)
            if group:
                workspace.change(partial(_serve_group, group), progress)
    return syncs


def _take_group(workspace: Workspace, waiting: deque[str], syncs: dict[str, ops.Sync]) -> dict[str, Request]:
    """Take the oldest requests that can share one write. Those for a tick go to `syncs` instead."""
    group: dict[str, Request] = {}
    while waiting:
        request_id = waiting.popleft()
        try:
            request = workspace.inbox.read_request(request_id)
        except UnreadableRequestError as error:
            workspace.change(partial(Changes.answer, receipt=inbox.receipt(request_id, "rejected", str(error))))
            continue
        if request is None:  # finishing an interrupted write has just served it
            continue
        if request.by == "person" and len(request.operations) == 1 and isinstance(request.operations[0], ops.Sync):
            syncs[request_id] = request.operations[0]
        elif not group or _can_share_a_write([*group.values(), request]):
            group[request_id] = request
        else:
            waiting.appendleft(request_id)
            break
    return group


def _can_share_a_write(requests: list[Request]) -> bool:
    """Whether the last request can join the others. It must not depend on the index to see what they change."""
    operations = [operation for request in requests for operation in request.operations]
    if len(operations) > _MAX_GROUPED or not all(isinstance(operation, _WITHIN_SCOPE) for operation in operations):
        return False
    newest = requests[-1]
    of_its_scope = [request for request in requests if request.scope == newest.scope]
    return len(of_its_scope) == 1 or _only_add_texts(of_its_scope)


def _only_add_texts(requests: list[Request]) -> bool:
    """Whether all remember different texts, and leave alone what is superseded, which only the index can tell."""
    texts = set()
    for request in requests:
        for operation in request.operations:
            if not isinstance(operation, ops.Remember) or operation.links or operation.valid_until:
                return False
            text = fingerprint(operation.content)
            if text in texts:
                return False
            texts.add(text)
    return True


def answer_syncs(workspace: Workspace, syncs: dict[str, ops.Sync], report: TickReport, pause: str | None) -> None:
    """Answer the requests for a tick with its report. One that waits for turns is told why they are not done."""
    for request_id, sync in syncs.items():
        reason = why_unfinished(workspace, sync.turns, pause)
        if reason:
            receipt = inbox.receipt(request_id, "queued", redact(reason))
        elif sync.turns:
            receipt = inbox.receipt(request_id, "applied")
        else:
            receipt = inbox.receipt(request_id, "applied") | {"report": dict(report)}
        workspace.change(partial(Changes.answer, receipt=receipt))


def answer_finished_waits(workspace: Workspace, syncs: dict[str, ops.Sync]) -> None:
    """Answer those who wait for added turns that are done, while the tick goes on."""
    for request_id, sync in syncs.items():
        if sync.turns and not why_unfinished(workspace, sync.turns, pause=None):
            workspace.change(partial(Changes.answer, receipt=inbox.receipt(request_id, "applied")))


def _serve_group(group: dict[str, Request], changes: Changes) -> None:
    for request_id, request in group.items():
        _serve(request_id, request, changes)


def _serve(request_id: str, request: Request, changes: Changes) -> None:
    """Stage one request, whole or not at all, with its receipt."""
    try:
        with changes.undone_on_refusal():
            receipt = _apply(request_id, request, changes)
    except Refusal as refusal:
        receipt = inbox.receipt(request_id, "rejected", redact(str(refusal)))
    changes.counts["proposals"] += 1
    changes.answer(receipt | {"redacted": list(request.redacted)}, request)


def _apply(request_id: str, request: Request, changes: Changes) -> Receipt:
    """Stage the request's operations in order. Raises Refusal if any of them is refused."""
    context = Context(changes, request, earlier=changes.staged_in(request.scope))
    touched = []
    steps = [operation for operation in request.operations if not isinstance(operation, ops.Expect)]
    for position, operation in enumerate(request.operations):
        context.position = position
        try:
            entry = _apply_one(context, operation)
        except Refusal as refusal:
            if len(steps) <= 1:
                raise
            raise Refusal(f"Nothing was applied. Operation {position + 1}, {operation.name}: {refusal}") from None
        if entry:
            touched.append(entry)
    for entry in touched:
        _keep_anchored_code(changes, entry)
    return _receipt(request_id, context, touched)


def _keep_anchored_code(changes: Changes, entry: Entry) -> None:
    """Copy the code now. The next tick may come after an edit, and git may never have had this version."""
    if not entry.anchors:
        return
    from memhelper.code.doubt.groundwork import keep_excerpt  # the code parsers are slow to import

    for anchor in entry.anchors:
        with suppress(OSError):  # the request does not depend on the copy
            keep_excerpt(changes.config, entry, anchor)


def _receipt(request_id: str, context: Context, touched: list[Entry]) -> Receipt:
    """Tell the requester what was done. `slug` and `revision` are those of the first entry that was touched."""
    reason = " ".join(united(context.notes))
    receipt = inbox.receipt(request_id, "applied", reason or None)
    receipt |= {
        "slug": None,
        "revision": None,
        "slugs": united((entry.slug for entry in touched), context.slugs),
        "similar": context.similar,
    }
    if touched:
        receipt["slug"] = touched[0].slug
        latest = context.changes.latest(touched[0])
        if latest:
            receipt["revision"] = latest.revision
    if context.report:
        receipt["report"] = context.report
    return receipt


def _apply_one(context: Context, operation: ops.AnyOperation) -> Entry | None:
    """Stage one operation, and return the entry that it was about."""
    refuse_if(policy.why_not_ask(context.requester, operation))
    if type(operation) not in _HANDLERS:
        raise Refusal(f"{operation.name} must come alone.")
    try:
        return _HANDLERS[type(operation)](context, operation)
    except (Refusal, ConcurrentEdit, sqlite3.Error, msgspec.DecodeError):
        raise
    except Exception as error:
        # One request that cannot be served must not hold up all those behind it.
        if not is_bug(error):
            raise Refusal(str(error)) from error
        context.changes.config.log.exception(f"Applying {operation.name} failed.", error)
        raise Refusal(repr(error)) from error
