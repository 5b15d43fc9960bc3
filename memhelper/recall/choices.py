"""Works out which decisions about an entry the worker would accept, and why it would refuse the others."""

import os
from typing import NamedTuple

from msgspec.structs import replace

from memhelper.code.anchors import take_anchor
from memhelper.code.doubt.changes import present_specs
from memhelper.disk.projects import live_roots
from memhelper.errors import MemhelperError
from memhelper.index.catalog import Catalog
from memhelper.index.neighbourhood import opponents
from memhelper.model import policy
from memhelper.model.decision import Action, Decision, code_hash
from memhelper.model.entry import Entry
from memhelper.model.operations import Verdict
from memhelper.model.rivals import holder_path
from memhelper.recall.facts import gone_paths_of, has_changed
from memhelper.recall.sharing import why_not_shareable
from memhelper.recall.show import leases_on
from memhelper.store import obstacles
from memhelper.store.layout import DATA

_PERSON = policy.Requester(is_agent=False, holder=None)
_CODE_IS_LOST = "The code that it is anchored to is gone or cannot be read, so there is nothing to confirm it against."
_LACKS_PROJECT = "This host has no files of the project, so there is nothing to anchor it to."
_NAMES_GONE_PATH = "Confirming cannot clear a path that is gone. Correct the text or its source."


class Choice(NamedTuple):
    """A decision, with the reason why it would be refused if there is one."""

    decision: Decision
    refusal: str | None


def for_candidate(catalog: Catalog, entry: Entry, replaced: list[Entry]) -> list[Choice]:
    also_seen = {old.slug: old.revision for old in replaced}
    return [
        _verdict(catalog, entry, "approve", also_seen),
        _verdict(catalog, entry, "promote", also_seen),
        _verdict(catalog, entry, "reject", {}),
        _edit(catalog, entry),
    ]


def for_conflict(catalog: Catalog, first: Entry, second: Entry) -> list[Choice]:
    """There are no choices if the two are no longer in conflict."""
    if second.path not in [other.path for other in opponents(catalog, first)]:
        return []
    choices = [
        _resolve(catalog, "keep", first, second),
        _resolve(catalog, "keep", second, first),
        _resolve(catalog, "keep_both", first, second),
    ]
    for side, other in ((first, second), (second, first)):
        if not _share_a_file(side, other) and not policy.may_replace(other, side):
            choices.append(_verdict(catalog, side, "demote", {}))
    return choices


def for_doubted(catalog: Catalog, entry: Entry) -> list[Choice]:
    """For an entry that is suspect, or that has misled someone."""
    confirm = _confirm(catalog, entry)
    choices = [confirm]
    if entry.anchors:
        choices.append(_reanchor(catalog, entry))
    edit = _edit(catalog, entry)
    # The new text is written with today's code in view, so it is anchored to that.
    anchored = replace(edit.decision, files=confirm.decision.files, code_hash=confirm.decision.code_hash)
    return [*choices, Choice(anchored, edit.refusal), _forget(catalog, entry)]


def for_personal(catalog: Catalog, entry: Entry) -> list[Choice]:
    return [
        Choice(_about(entry, "share"), why_not_shareable(catalog, entry)),
        Choice(_about(entry, "keep_personal"), None),
        _edit(catalog, entry),
        _forget(catalog, entry),
    ]


def for_any(catalog: Catalog, entry: Entry) -> list[Choice]:
    """For an entry that a person has looked up. A candidate is judged on its card, beside what it replaces."""
    if holder_path(entry):
        return []
    if policy.is_candidate(entry):
        return [_edit(catalog, entry), _verdict(catalog, entry, "reject", {})]
    trust = _verdict(catalog, entry, "demote" if policy.is_promoted(entry) else "promote", {})
    if has_changed(catalog, entry):
        return [*for_doubted(catalog, entry), trust]
    return [_edit(catalog, entry), _forget(catalog, entry), trust]


def _about(entry: Entry, action: Action) -> Decision:
    return Decision(action, entry.slug, entry.revision)


def _verdict(catalog: Catalog, entry: Entry, verdict: Verdict, also_seen: dict[str, str]) -> Choice:
    refusal = policy.why_not_judge(entry, verdict)
    if verdict == "reject":  # which moves the file whole
        refusal = refusal or _why_not_move(catalog, entry)
    else:
        refusal = refusal or _why_not_write(catalog, entry)
    return Choice(replace(_about(entry, verdict), also_seen=also_seen), refusal)


def _resolve(catalog: Catalog, action: Action, kept: Entry, other: Entry) -> Choice:
    decision = replace(_about(kept, action), other=other.slug)
    refusal = _why_not_write(catalog, kept)
    if _share_a_file(kept, other):
        return Choice(decision, refusal)
    linking = tuple(side.slug for side, to in ((kept, other), (other, kept)) if _disputes(catalog, side, to))
    if other.slug in linking:
        refusal = refusal or _why_not_write(catalog, other)
    if action == "keep":
        refusal = refusal or policy.why_not_prefer(kept, other)
    return Choice(replace(decision, also_seen={other.slug: other.revision}, linking=linking), refusal)


def _disputes(catalog: Catalog, entry: Entry, other: Entry) -> bool:
    return any(each.outgoing and each.entry.path == other.path for each in catalog.neighbours(entry, ["conflicts"]))


def _share_a_file(first: Entry, second: Entry) -> bool:
    return (holder_path(first) or first.path) == (holder_path(second) or second.path)


def _confirm(catalog: Catalog, entry: Entry) -> Choice:
    """Take the anchors as a request would, which shows whether it can."""
    decision = _about(entry, "confirm")
    refusal = _why_not_update(catalog, entry)
    if gone_paths_of(catalog.config, entry):
        refusal = refusal or _NAMES_GONE_PATH
    if not entry.anchors:
        return Choice(decision, refusal)
    roots = live_roots(catalog.config, entry.scope)
    try:
        specs = present_specs(catalog.config, entry)
        anchors = [take_anchor(roots, spec) for spec in specs]
    except MemhelperError:
        return Choice(decision, refusal or _CODE_IS_LOST)
    return Choice(replace(decision, files=tuple(specs), code_hash=code_hash(anchors)), refusal)


def _reanchor(catalog: Catalog, entry: Entry) -> Choice:
    refusal = _why_not_update(catalog, entry)
    if not live_roots(catalog.config, entry.scope):
        refusal = refusal or _LACKS_PROJECT
    return Choice(_about(entry, "reanchor"), refusal)


def _edit(catalog: Catalog, entry: Entry) -> Choice:
    return Choice(_about(entry, "edit"), _why_not_update(catalog, entry) or policy.why_not_rewrite(entry))


def _forget(catalog: Catalog, entry: Entry) -> Choice:
    refusal = policy.why_not_remove(_PERSON, entry, leases_on(catalog, entry))
    return Choice(_about(entry, "forget"), refusal or _why_not_move(catalog, entry))


def _why_not_update(catalog: Catalog, entry: Entry) -> str | None:
    return policy.why_not_change(_PERSON, entry, leases_on(catalog, entry)) or _why_not_write(catalog, entry)


def _why_not_write(catalog: Catalog, entry: Entry) -> str | None:
    refusal = policy.why_not_write(entry) or _why_not_move(catalog, entry)
    if refusal or not catalog.config.has_folder:
        return refusal
    holder = replace(entry, path=holder_path(entry) or entry.path)
    return obstacles.why_not_write_through(catalog.config.folder, holder)


def _why_not_move(catalog: Catalog, entry: Entry) -> str | None:
    """Check the folder's permissions only if this process could be the worker, whose rights may otherwise differ."""
    config = catalog.config
    if not (config.has_folder and os.access(config.folder / DATA, os.W_OK)):
        return None
    return obstacles.why_folder_is_closed(config.folder, holder_path(entry) or entry.path)
