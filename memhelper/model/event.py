"""What the archive records about an entry's past."""

from msgspec import Struct

# After these a person wants the entry gone, so the same evidence must not bring it back.
REMOVALS = ("deleted", "forgotten", "rejected", "purged")
# After these the entry is no longer in the folder.
ENDINGS = ("replaced", "retired", "expired", *REMOVALS)
# These keep a text that was true once, and that a question about the past may get.
EARLIER_TEXTS = ("updated", "replaced", "retired", "outdated", "expired")


class Event(Struct, frozen=True, omit_defaults=True):
    """One thing that happened to an entry."""

    slug: str
    at: str
    event: str  # such as deleted, forgotten, rejected, purged, expired, updated, replaced, retired or restored
    reason: str = ""
    scope: str | None = None
    path: str | None = None  # where the entry was
    revision: str | None = None  # the version that is kept beside this file
    as_of: str | None = None  # when the source spoke that retired it
    hashes: tuple[str, ...] = ()  # all that a purge leaves: of the entry's quotes and source parts
    former: str | None = None  # the slug before a rename, under which the earlier events are

    @property
    def heir(self) -> str | None:
        """The slug of the entry that replaced this one. A copy that went with its source has none."""
        if self.event == "replaced" and self.reason.startswith("by "):
            return self.reason.removeprefix("by ")
        return None
