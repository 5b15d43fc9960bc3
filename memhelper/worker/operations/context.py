"""What every operation needs: who asks, in which scope, and what they may touch."""

from dataclasses import dataclass, field

from memhelper.model.entry import Entry, is_board
from memhelper.store.inbox import Request
from memhelper.text import one_line
from memhelper.worker.write.changes import Changes, Refusal


@dataclass
class Context:
    changes: Changes
    request: Request
    similar: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the receipt's reason
    slugs: list[str] = field(default_factory=list)
    place: int = 0  # of the operation that is being applied
    called: dict[str, str] = field(default_factory=dict)  # the slugs that earlier operations asked for, and got
    report: dict[str, list[str]] = field(default_factory=dict)

    @property
    def scope(self) -> str | None:
        return self.request.scope

    @property
    def is_agent(self) -> bool:
        return self.request.by == "agent"

    @property
    def who(self) -> str:
        return self.request.holder or ("an agent" if self.is_agent else "a person")

    @property
    def needs_review(self) -> bool:
        """A board is working memory: what goes on it is reviewed when it is absorbed."""
        return self.is_agent and self.changes.config.review != "none" and not is_board(self.scope)

    def entry(self, slug: str) -> Entry:
        if entry := self.changes.named(self.scope, self.called.get(slug, slug)):
            return entry
        where = f"scope '{self.scope}'" if self.scope else "the global store"
        near = self.changes.find(self.scope, slug)
        hint = f"Did you mean '{near.slug}'?" if near else "Find its slug with grab, or name its scope."
        raise Refusal(f"There is no entry '{one_line(slug, 100)}' in {where}. {hint}")

    def changeable(self, slug: str, revision: str | None = None) -> Entry:
        self.check_changeable(self.entry(slug))
        return self.as_read(slug, revision)

    def as_read(self, slug: str, revision: str | None) -> Entry:
        """The entry, if it is still the one that the caller saw."""
        entry = self.entry(slug)
        self.changes.read(entry)  # notices a hand edit that the index has not seen yet
        if revision is not None and revision != entry.revision:
            raise Refusal(f"{entry.slug} changed since it was read. Read it again, and use its new revision.")
        return entry

    def check_changeable(self, entry: Entry) -> None:
        if self.is_agent and entry.trust == "promoted":
            raise Refusal(f"{entry.slug} is promoted, so only a person can change it. Link a conflicting entry to it.")
        self.check_lease(entry)

    def check_removable(self, entry: Entry) -> None:
        """For forgetting, superseding and giving an end date alike."""
        self.check_changeable(entry)
        if self.is_agent and entry.pinned:
            raise Refusal(f"{entry.slug} is pinned, so only a person can end it or put another in its place.")

    def check_lease(self, entry: Entry) -> None:
        for lease in self.changes.leases:
            if lease.covers(entry) and lease.holder != self.request.holder:
                raise Refusal(f"{entry.slug} is reserved by {lease.holder} until {lease.until}. Wait, or ask them.")
