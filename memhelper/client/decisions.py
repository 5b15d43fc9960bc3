"""Turns a person's decision into one request, and works out the decision that would undo it."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from memhelper.client.submit import command, send_and_wait
from memhelper.code.anchors import spec_of, take_anchor
from memhelper.config import Config
from memhelper.disk.projects import live_roots
from memhelper.errors import UsageError
from memhelper.index.reader import Reader
from memhelper.model import dates, policy
from memhelper.model import operations as ops
from memhelper.model.decision import Decision, code_hash
from memhelper.model.entry import Entry
from memhelper.recall.show import history
from memhelper.store.inbox import VERSION, Receipt, Request
from memhelper.store.layout import checked_scope

Operation = dict[str, Any]


class Outcome(NamedTuple):
    """What became of a decision."""

    receipt: Receipt | None  # None if no request was needed
    undo: Decision | None = None


def decide(config: Config, reader: Reader, decision: Decision, scope: str | None) -> Outcome:
    """Submit a decision and wait for it. Raises UsageError if it is incomplete, or its code has changed."""
    if decision.revision is None and decision.action != "restore":
        raise UsageError(f"{decision.action} needs the revision of the entry that was shown.")
    _check_code(config, decision, scope)
    before = reader.read(lambda catalog: catalog.find(scope, decision.slug))
    if decision.action == "put_back_anchors":
        return Outcome(_put_back_anchors(config, decision, before, scope))
    expected = [{"op": "expect", "slug": slug, "revision": seen} for slug, seen in decision.also_seen.items()]
    receipt = command(config, [*expected, *_operations(decision, before)], scope, {})
    if receipt["status"] != "applied":
        return Outcome(receipt)
    slug = str(receipt["slug"])
    events = reader.read(lambda catalog: history(catalog, scope, slug))
    is_archived = any(event["revision"] == decision.revision for event in events)
    return Outcome(receipt, _undo(decision, before, Decision("restore", slug, receipt["revision"]), is_archived))


def _check_code(config: Config, decision: Decision, scope: str | None) -> None:
    """A request anchors the code as it is by then, which must be what the person saw."""
    if decision.code_hash is None:
        return
    roots = live_roots(config, scope)
    if code_hash(take_anchor(roots, spec) for spec in decision.files) != decision.code_hash:
        raise UsageError(f"The code of {decision.slug} changed again since it was shown. Look at it once more.")


def _put_back_anchors(config: Config, decision: Decision, entry: Entry | None, scope: str | None) -> Receipt:
    """`command` would hash the code anew, and only the old hashes make the entry suspect again."""
    present = {spec_of(anchor) for anchor in entry.anchors} if entry else set()
    gained = present - {spec_of(anchor) for anchor in decision.anchors}
    operations = (
        ops.Expect(decision.slug, decision.revision),
        ops.Attach(decision.slug, decision.anchors, detach=tuple(sorted(gained))),
    )
    return send_and_wait(config, Request(VERSION, "person", dates.utc_stamp(), operations, checked_scope(scope)))


def _operations(decision: Decision, entry: Entry | None) -> list[Operation]:
    seen = {"slug": decision.slug, "revision": decision.revision}
    unchanged = {"op": "expect", **seen}
    files = list(decision.files) or None
    match decision.action:
        case "keep" | "keep_both":
            return [{"op": "resolve", **seen, "other": decision.other, "both": decision.action == "keep_both"}]
        case "unresolve":
            return [unchanged, *_unresolving(decision)]
        case "reanchor" if not files:
            anchors = [spec_of(anchor) for anchor in entry.anchors] if entry else []
            return [unchanged, {"op": "attach", "slug": decision.slug, "detach": anchors}]
        case "confirm" | "reanchor":
            return [{"op": "confirm", **seen, "files": files}]
        case "edit":
            texts = {"description": decision.description, "content": decision.content}
            return [{"op": "update", **seen, **texts, "files": files}]
        case "forget":
            return [{"op": "forget", **seen}]
        case "restore":
            return [unchanged, {"op": "restore", "slug": decision.slug, "revision": decision.version}]
        case verdict:
            return [{"op": "trust", **seen, "verdict": verdict}]


def _unresolving(decision: Decision) -> list[Operation]:
    link: Operation = {"op": "link", "slug": decision.slug, "target": decision.other}
    operations = [link | {"type": link_type, "remove": True} for link_type in ("supersedes", "compatible")]
    for side, other in ((decision.slug, decision.other), (decision.other, decision.slug)):
        if side in decision.linking:
            operations.append({"op": "link", "slug": side, "target": other, "type": "conflicts"})
    return operations


def _undo(decision: Decision, before: Entry | None, now: Decision, is_archived: bool) -> Decision | None:
    """`now` names the entry as the decision has left it, and `is_archived` says whether its old version is kept."""
    action = decision.action
    if now.revision == decision.revision:
        return None
    if action == "approve" or (action == "promote" and before and policy.is_candidate(before)):
        return replace(now, action="reopen")
    if action == "promote":
        return replace(now, action="demote")
    if action == "demote":
        return replace(now, action="promote")
    if action in ("keep", "keep_both") and decision.also_seen:
        return replace(now, action="unresolve", other=decision.other, linking=decision.linking)
    if action == "keep_both":  # the second text of one file has become an entry, which a restore would leave
        return None
    if decision.revision is None:
        return replace(now, action="forget")
    if is_archived:
        return replace(now, version=decision.revision)
    if action in ("confirm", "reanchor") and before:
        return replace(now, action="put_back_anchors", anchors=before.anchors)
    return None
