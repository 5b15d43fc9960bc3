"""What the archive records about an entry's past."""

from msgspec import Struct

# After these a person wants the entry gone, so the same evidence must not bring it back.
REMOVALS = ("deleted", "forgotten", "rejected", "purged")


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
