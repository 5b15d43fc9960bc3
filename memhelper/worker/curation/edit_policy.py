"""What one reply may do to existing entries, in distillation and compaction alike."""

from collections.abc import Sequence

from memhelper.index.catalog import Catalog
from memhelper.model.entry import Assertion, Entry
from memhelper.model.state import state_key
from memhelper.worker.write.changes import Changes, Refusal


class OverCap(Refusal):
    """The action has to wait for a later run."""


def promoted_assertion(catalog: Catalog, scope: str | None, said: Assertion) -> Entry | None:
    """The ground truth that a new assertion would fold away."""
    asserted = catalog.assertions(scope, state_key(said.subject, said.attribute))
    return next((entry for entry in asserted if entry.trust == "promoted" and not catalog.successors(entry)), None)


class EditPolicy:
    def __init__(self, changes: Changes, seen: dict[str, Entry], retirements: int) -> None:
        self.changes = changes
        self.seen = dict(seen)
        self.retirements = retirements  # how many this run has left for the scope

    def objection(self, inputs: Sequence[Entry], kept: Entry | None, retirements: int) -> str | None:
        """Why these entries may not be rewritten (`kept`) or removed (the others), if they may not."""
        for entry in inputs:
            if reason := self.protection(entry, removing=entry is not kept):
                return reason
        if len({entry.trust for entry in inputs}) > 1 and not self.needs_review(inputs):
            return "it mixes candidates with approved entries"
        if retirements > self.changes.config.max_retirements:
            return "it removes more entries than max_retirements allows in a whole run"
        return None

    def check_cap(self, retirements: int) -> None:
        """Raises OverCap unless this run may still remove that many entries."""
        if retirements > self.retirements:
            raise OverCap("max_retirements is reached")

    def protection(self, entry: Entry, removing: bool) -> str | None:
        changes = self.changes
        reasons = {
            "is promoted": entry.trust == "promoted",
            "is pinned": entry.pinned,
            "is an assertion, which never changes": entry.assertion is not None,
            "has a file that cannot be rewritten": entry.damaged or (changes.folder / entry.path).is_symlink(),
            "is reserved": any(lease.covers(entry) for lease in changes.leases),
            "has rules": removing and bool(entry.rules),
            "has private text": removing and entry.has_private,
            "was not shown to the model in full": entry.path not in self.seen,
            "changed while the model was answering": not self.saw(entry),
        }
        return next((f"{entry.slug} {reason}" for reason, holds in reasons.items() if holds), None)

    def needs_review(self, inputs: Sequence[Entry]) -> bool:
        """Whether new text must wait as a candidate beside these entries, in place of changing them."""
        return self.changes.config.review == "all" and any(entry.trust != "candidate" for entry in inputs)

    def saw(self, entry: Entry) -> bool:
        return entry.path in self.seen and self.seen[entry.path].revision == entry.revision

    def wrote(self, entry: Entry, retirements: int = 0) -> None:
        """The model knows the text that it wrote, so a later action may change it."""
        self.seen[entry.path] = entry
        self.retirements -= retirements
