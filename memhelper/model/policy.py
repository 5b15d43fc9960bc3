"""Decides who may see an entry and who may change it.

Every function here is pure: it looks at entries and answers. Callers ask, and never restate a rule.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import NamedTuple, Protocol

from memhelper.model import operations as ops
from memhelper.model.data import clashing_key
from memhelper.model.entry import Entry, fingerprint, is_board
from memhelper.model.event import Event
from memhelper.model.wording import wording

LIMIT = "limit"  # the kind of an allergy or another hard limit, which comes first in the profile

# Who may see an entry.


class Succession(Protocol):
    """Knows which entries have taken the place of which, as the index's catalog does."""

    def successors(self, entry: Entry) -> list[Entry]: ...


def is_candidate(entry: Entry) -> bool:
    """Whether the entry still waits for a person to approve it."""
    return entry.trust == "candidate"


def is_promoted(entry: Entry) -> bool:
    """Whether a person has made the entry binding."""
    return entry.trust == "promoted"


def has_passed(valid_until: str | None) -> bool:
    """Whether this last day of validity, spelled YYYY-MM-DD, lies before today."""
    return valid_until is not None and valid_until < date.today().isoformat()


def is_expired(entry: Entry) -> bool:
    return has_passed(entry.valid_until)


def is_visible(entry: Entry) -> bool:
    """Whether a search may return the entry, be it as the present state or as history."""
    return not (is_candidate(entry) or entry.withheld or is_expired(entry))


def is_current(catalog: Succession, entry: Entry) -> bool:
    """Whether the entry is visible and no other has taken its place."""
    return is_visible(entry) and not catalog.successors(entry)


def was_ever_visible(entry: Entry) -> bool:
    """Whether a question about the past may get the entry or version, which may have expired since."""
    return not (is_candidate(entry) or entry.withheld)


def is_past_kept_after(ending: Event) -> bool:
    """Whether an entry that left in this way was true once. What a person or its source took back never returns."""
    return ending.event in ("retired", "expired")


def may_read_departed(entry: Entry, ending: Event, is_person: bool) -> bool:
    """Whether the text of an entry that has left may be shown. What was taken back is for a person's eyes alone."""
    if entry.withheld:
        return False
    return is_person or (is_past_kept_after(ending) and was_ever_visible(entry))


def may_show_versions(entry: Entry) -> bool:
    """Whether readers get the entry's earlier texts. Those may say openly what has been made private since."""
    return was_ever_visible(entry) and not entry.has_private


def may_review_versions(entry: Entry) -> bool:
    """Whether the timeline shows the texts that led up to this one. Unlike a search, it shows a candidate's too."""
    return not (entry.withheld or entry.has_private)


def is_in_profile(marked: Entry, standing: Entry) -> bool:
    """Whether the profile shows `standing`, which is the marked entry itself or has superseded it."""
    return bool(marked.profile) and standing.profile is not False and is_visible(standing)


def is_listed(entry: Entry, trust: str | None) -> bool:
    """Whether a listing shows the entry. It shows candidates only when it is asked for that level of trust."""
    if is_expired(entry):
        return False
    if trust:
        return entry.trust == trust
    return not is_candidate(entry)


def still_holds(catalog: Succession, entry: Entry) -> bool:
    """Whether the entry is neither expired nor superseded.

    This is what writers see. Unlike readers they see candidates too, or each would be written twice.
    """
    return not is_expired(entry) and not catalog.successors(entry)


def may_replace(newer: Entry, older: Entry) -> bool:
    """Whether the newer entry has the rank to take the older one's place. A promoted one yields only to its like."""
    return is_promoted(newer) or not is_promoted(older)


def may_supersede(newer: Entry, older: Entry) -> bool:
    """Whether a `supersedes` link from the newer entry counts."""
    return newer.path != older.path and is_visible(newer) and may_replace(newer, older)


def successors(entry: Entry, claimants: Callable[[Entry], Iterable[Entry]]) -> list[Entry]:
    """Return the entries that stand in this one's place today.

    `claimants` gives the entries that have a `supersedes` link to an entry. The result is empty if the entry is
    current, or if it is superseded only in a circle.
    """

    def superseding(older: Entry) -> list[Entry]:
        return [newer for newer in claimants(older) if may_supersede(newer, older)]

    seen = {entry.path}
    waiting = superseding(entry)
    current = []
    while waiting:
        successor = waiting.pop()
        if successor.path in seen:
            continue
        seen.add(successor.path)
        later = superseding(successor)
        waiting += later
        if not later:
            current.append(successor)
    return current


# What a request may change. A function named `why_not_…` returns the reason for the requester, or None to allow it.


class Requester(NamedTuple):
    """Who has left a request."""

    is_agent: bool
    holder: str | None  # the name under which they take leases


class LeaseTerms(Protocol):
    """What the rules need to know of a lease."""

    @property
    def slug(self) -> str: ...

    @property
    def holder(self) -> str: ...

    @property
    def until(self) -> str: ...

    def covers(self, entry: Entry) -> bool: ...


def fields_open_to(who: Requester, operation: type[ops.Operation]) -> list[str]:
    """Return the fields of an operation that the requester may give. Only a person pins an entry."""
    return [name for name in operation.__struct_fields__ if not (who.is_agent and name == "pinned")]


def why_not_ask(who: Requester, operation: ops.Operation) -> str | None:
    """Refuse an agent the operations that are for people, and the pinning of an entry."""
    pins = isinstance(operation, ops.Remember) and operation.pinned
    if who.is_agent and (operation.name not in ops.FOR_AGENTS or pins):
        return f"Only a person can ask for {operation.name}, on the command line or in the explorer."
    return None


def why_reserved(who: Requester, entry: Entry, leases: Iterable[LeaseTerms]) -> str | None:
    """Refuse an entry that another holder has reserved. A lease keeps people off too."""
    for lease in leases:
        if lease.covers(entry) and lease.holder != who.holder:
            return f"{entry.slug} is reserved by {lease.holder} until {lease.until}. Wait, or ask them."
    return None


def why_not_change(who: Requester, entry: Entry, leases: Iterable[LeaseTerms]) -> str | None:
    """Refuse any change to a reserved entry's file, and an agent's change to a promoted one."""
    if who.is_agent and is_promoted(entry):
        return f"{entry.slug} is promoted, so only a person can change it. Link a conflicting entry to it."
    return why_reserved(who, entry, leases)


def why_not_remove(who: Requester, entry: Entry, leases: Iterable[LeaseTerms]) -> str | None:
    """Refuse to forget, supersede or end an entry that may not change, or a pinned one for an agent."""
    reason = why_not_change(who, entry, leases)
    if reason is None and who.is_agent and entry.pinned:
        return f"{entry.slug} is pinned, so only a person can end it or put another in its place."
    return reason


def why_not_rewrite(entry: Entry) -> str | None:
    """Refuse to update an assertion, since the current value is worked out from all of them."""
    if entry.assertion:
        return f"{entry.slug} is an assertion, which never changes. Assert anew, with supersedes to correct it."
    return None


def why_not_assert(who: Requester, catalog: Succession, asserted: Iterable[Entry]) -> str | None:
    """Refuse an agent a new value where one is promoted. `asserted` holds the attribute's earlier assertions."""
    binding = promoted_assertion(catalog, asserted)
    if who.is_agent and binding:
        return f"{binding.slug} is promoted, so only a person can change this value."
    return None


def why_not_unlink(who: Requester, link_type: str) -> str | None:
    if who.is_agent and link_type == "conflicts":
        return "Only a person resolves a conflict, with 'memhelper resolve'."
    return None


def why_not_release(who: Requester, lease: LeaseTerms) -> str | None:
    """Refuse an agent the release of another's lease. A person may break any."""
    if who.is_agent and lease.holder != who.holder:
        return f"{lease.slug} is reserved by {lease.holder} until {lease.until}. Only they can release it."
    return None


def why_not_judge(entry: Entry, verdict: ops.Verdict) -> str | None:
    """Refuse to approve or reject what is no candidate, to reopen what is one, and to demote what is not promoted."""
    if verdict == "reopen" and is_candidate(entry):
        return f"{entry.slug} is a candidate already."
    if verdict in ("approve", "reject") and not is_candidate(entry):
        return f"{entry.slug} is {entry.trust}, and '{verdict}' is for a candidate entry."
    if verdict == "demote" and not is_promoted(entry):
        return f"{entry.slug} is {entry.trust}, and '{verdict}' is for a promoted entry."
    return None


def why_not_prefer(kept: Entry, other: Entry) -> str | None:
    """Refuse to settle a conflict for a side that lacks the rank to take the other's place."""
    if not may_replace(kept, other):
        return f"{other.slug} is promoted. Demote it first, or promote {kept.slug}."
    return None


def why_not_write(entry: Entry) -> str | None:
    """Refuse to write a file that is only partly readable, since the rest would be lost."""
    if entry.damaged:
        return f"{entry.slug} cannot be changed. {entry.warnings[0]}"
    return None


def request_needs_review(who: Requester, scope: str | None, review: str) -> bool:
    """Whether new text waits as a candidate. What goes on a board is reviewed only when it is absorbed."""
    return who.is_agent and review != "none" and not is_board(scope)


def absorbed_needs_review(destination: str | None) -> bool:
    """Whether what is copied from a board waits as a candidate. It does, unless it goes on another board."""
    return not is_board(destination)


def may_amend(who: Requester, entry: Entry, review: str) -> bool:
    """Whether remembering an entry's text again may add tags, links and other fields to it."""
    if who.is_agent and (is_promoted(entry) or entry.pinned):
        return False
    return not (request_needs_review(who, entry.scope, review) and is_visible(entry))


def promoted_assertion(catalog: Succession, asserted: Iterable[Entry]) -> Entry | None:
    """Return the assertion among these that a person has made binding, and that a new one would override."""
    for entry in asserted:
        if is_promoted(entry) and not catalog.successors(entry):
            return entry
    return None


# What a model's reply may change, in distillation and compaction alike.


def is_reserved(entry: Entry, leases: Iterable[LeaseTerms]) -> bool:
    return any(lease.covers(entry) for lease in leases)


def why_locked(entry: Entry) -> str | None:
    """Return why a model may never change the entry. The prompt marks such entries as locked."""
    if is_promoted(entry):
        return f"{entry.slug} is promoted"
    if entry.pinned:
        return f"{entry.slug} is pinned"
    if entry.assertion is not None:
        return f"{entry.slug} is an assertion, which never changes"
    return None


def why_model_may_not_change(
    entry: Entry, shown: Entry | None, leases: Iterable[LeaseTerms], *, removing: bool, is_symlink: bool
) -> str | None:
    """Return why a reply may not rewrite or remove the entry. `shown` is the version that the model saw in full."""
    locked = why_locked(entry)
    if locked:
        return locked
    if entry.damaged or is_symlink:
        return f"{entry.slug} has a file that cannot be rewritten"
    if is_reserved(entry, leases):
        return f"{entry.slug} is reserved"
    if removing and entry.rules:
        return f"{entry.slug} has rules"
    if removing and entry.has_private:
        return f"{entry.slug} has private text"
    if entry.conflicting_texts:
        return f"{entry.slug} has a conflict that a person must resolve"
    if shown is None:
        return f"{entry.slug} was not shown to the model in full"
    if shown.revision != entry.revision:
        return f"{entry.slug} changed while the model was answering"
    return None


def why_model_may_not_merge(entries: Sequence[Entry], review: str) -> str | None:
    """Refuse a merge that would carry a candidate's text past review, hide an approved entry, or lose data."""
    if clashing_key(entry.data_json for entry in entries) is not None:
        return "their data has different values under one key"
    if len({entry.trust for entry in entries}) > 1 and not reply_needs_review(entries, review):
        return "it mixes candidates with approved entries"
    if {True, False} <= {entry.profile for entry in entries}:
        return "it mixes the profile with what a person keeps out of it"
    return None


def profile_after(entries: Sequence[Entry], is_proposed: bool, kind: str | None) -> bool | None:
    """Return the profile mark of a model's text that takes the place of these entries.

    A mark stays, and so does a person's refusal of one. An entry without either may have had its mark deleted,
    so it gains one only by becoming a hard limit.
    """
    for entry in entries:
        if entry.profile is not None:
            return entry.profile
    becomes_limit = kind == LIMIT and all(entry.kind != LIMIT for entry in entries)
    if is_proposed and (not entries or becomes_limit):
        return True
    return None


def reply_needs_review(entries: Sequence[Entry], review: str) -> bool:
    """Whether a model's text must wait as a candidate beside these entries, in place of changing them."""
    return review == "all" and not all(is_candidate(entry) for entry in entries)


def correction_needs_review(entry: Entry, review: str) -> bool:
    """Whether a model's correction of a changed entry must wait as a candidate that supersedes it."""
    return why_locked(entry) is not None or reply_needs_review([entry], review)


def may_confirm(entry: Entry, leases: Iterable[LeaseTerms]) -> bool:
    """Whether a model's verdict may renew what the entry rests on. That leaves its text and its rules as they are."""
    return not (entry.damaged or is_reserved(entry, leases))


def initial_trust(review: str) -> str | None:
    """Return the `trust` field of a distilled, copied or imported entry. None leaves it out, which means normal."""
    if review == "all":
        return "candidate"
    return None


def may_annotate(entry: Entry, leases: Iterable[LeaseTerms]) -> bool:
    """Whether the worker may add evidence or a conflict link to the entry, which leaves its text as it is."""
    return not (is_promoted(entry) or entry.damaged or is_reserved(entry, leases))


# What a merge of two git branches may decide without a person.


def rank_of_trust(entry: Entry) -> int:
    return ("candidate", "normal", "promoted").index(entry.trust)


def may_merge_under_trust(judged: Entry, other: Entry, base: Entry) -> bool:
    """Whether the trust that a person gave on one branch may cover the other branch's changes.

    Tags, evidence and the like may come along. What the entry says and demands must be what that person saw.
    """
    aspects = zip(_binding_parts(judged), _binding_parts(other), _binding_parts(base), strict=True)
    return all(of_other in (of_judged, of_base) for of_judged, of_other, of_base in aspects)


def _binding_parts(entry: Entry) -> list[object]:
    places = {(anchor.path, anchor.symbol) for anchor in entry.anchors}
    texts = [fingerprint(entry.body), entry.description, entry.assertion]
    return [*texts, entry.rules, places, entry.scope, entry.pinned, entry.valid_until, entry.linked("supersedes")]


# What a change to a source may do to the entries that came from it.


def is_unedited(entry: Entry) -> bool:
    """Whether the body is still as it was copied, or as a model wrote it."""
    return (entry.copied_body_hash or entry.model_body_hash) == fingerprint(entry.body)


def may_follow_original(entry: Entry) -> bool:
    """Whether the entry changes with its source. Once a person edits or promotes it, it is theirs."""
    return is_unedited(entry) and not is_promoted(entry) and not entry.damaged


def may_withdraw(entry: Entry) -> bool:
    """Whether the entry goes when its source no longer says it."""
    sources = {evidence.source for evidence in entry.evidence}
    return may_follow_original(entry) and not entry.pinned and len(sources) == 1


# What leaves a project in the personal store, and what leaves that store.

PREFERENCE = "preference"


def holds_everywhere(kind: str | None, text: str, is_about_code: bool, project_names: Iterable[str]) -> bool:
    """Whether what the user said in one project follows them into all the others.

    Only a preference does, and only if nothing ties it to the project: no file, and not the project's name.
    """
    if kind != PREFERENCE or is_about_code:
        return False
    return not any(wording(name) in wording(text) for name in project_names)


def scopes_fed_by(scope: str | None, is_personal: bool) -> tuple[str | None, ...]:
    """Return the scopes whose entries a scope's sources may write. Only a personal preference leaves its scope."""
    if is_personal and scope is not None and not is_board(scope):
        return (scope, None)
    return (scope,)


def why_not_share(catalog: Succession, entry: Entry, has_conflict: bool) -> str | None:
    """Refuse to give the team what its owner no longer holds to be true, or what cannot stand alone."""
    successors = catalog.successors(entry)
    if successors:
        return f"{entry.slug} is superseded by {successors[0].slug}. Share that one."
    if is_expired(entry):
        return f"{entry.slug} expired on {entry.valid_until}. Update it first."
    if has_conflict:
        return f"{entry.slug} is in an open conflict. Settle that first, with 'memhelper resolve'."
    if entry.assertion:
        return f"{entry.slug} is one change to a value. Give the team the value with 'memhelper assert'."
    if entry.damaged:
        return f"{entry.slug} cannot be read in full. {entry.warnings[0]}"
    return None
