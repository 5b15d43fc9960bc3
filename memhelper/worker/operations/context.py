"""Gives each operation what it needs: who asks, in which scope, and the entries that they may touch."""

from dataclasses import dataclass, field
from typing import Any

from memhelper.model import policy
from memhelper.model.entry import Entry
from memhelper.store.inbox import Request
from memhelper.text import one_line
from memhelper.worker.write.changes import Changes, Refusal


def refuse_if(reason: str | None) -> None:
    """Raise Refusal if the policy has given a reason against something."""
    if reason is not None:
        raise Refusal(reason)


@dataclass
class Context:
    """One request while its operations are applied."""

    changes: Changes
    request: Request
    earlier: list[Entry] = field(default_factory=list)  # what other requests have staged in the scope, not yet indexed
    position: int = 0  # of the operation that is being applied
    given_slugs: dict[str, str] = field(default_factory=dict)  # the slug that each earlier operation asked for, and got
    # These go into the receipt.
    notes: list[str] = field(default_factory=list)
    slugs: list[str] = field(default_factory=list)
    similar: list[str] = field(default_factory=list)
    report: dict[str, Any] = field(default_factory=dict)

    @property
    def scope(self) -> str | None:
        return self.request.scope

    @property
    def scope_name(self) -> str:
        """The scope as a message names it."""
        return f"scope '{self.scope}'" if self.scope else "the global store"

    @property
    def requester(self) -> policy.Requester:
        return policy.Requester(is_agent=self.request.by == "agent", holder=self.request.holder)

    @property
    def who(self) -> str:
        """The requester as an entry's history names them."""
        if self.request.holder:
            return self.request.holder
        return "an agent" if self.requester.is_agent else "a person"

    @property
    def proposer(self) -> str:
        """Like `who`, for a reviewer. An agent may give itself any name, such as that of a person."""
        if self.requester.is_agent and self.request.holder:
            return f"the agent {one_line(self.request.holder, 100)}"
        return self.who

    @property
    def needs_review(self) -> bool:
        return policy.request_needs_review(self.requester, self.scope, self.changes.config.review)

    def entry(self, slug: str) -> Entry:
        """Return the entry with this slug, or refuse with a hint."""
        entry = self.changes.named(self.scope, self.given_slugs.get(slug, slug))
        if entry:
            return entry
        hint = "Find its slug with grab, or name its scope."
        near = self.changes.find(self.scope, slug)
        if near:
            hint = f"Did you mean '{near.slug}'?"
        raise Refusal(f"There is no entry '{one_line(slug, 100)}' in {self.scope_name}. {hint}")

    def as_read(self, slug: str, revision: str | None) -> Entry:
        """Return the entry, if it is still the one that the requester saw."""
        entry = self.entry(slug)
        self.changes.read(entry)  # notices a hand edit that the index has not seen yet
        if revision is not None and revision != entry.revision:
            raise Refusal(f"{entry.slug} changed since it was read. Read it again, and use its new revision.")
        return entry

    def changeable(self, slug: str, revision: str | None = None) -> Entry:
        """Return the entry, if the requester may change it and saw it as it is."""
        self.check_changeable(self.entry(slug))
        return self.as_read(slug, revision)

    def check_changeable(self, entry: Entry) -> None:
        refuse_if(policy.why_not_change(self.requester, entry, self.changes.leases))

    def check_removable(self, entry: Entry) -> None:
        refuse_if(policy.why_not_remove(self.requester, entry, self.changes.leases))

    def check_lease(self, entry: Entry) -> None:
        refuse_if(policy.why_reserved(self.requester, entry, self.changes.leases))
