"""Reads who has reserved which entries, and until when."""

import time

import msgspec
from msgspec import Struct

from memhelper.model import clock
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry
from memhelper.store.files import StoredFiles
from memhelper.store.layout import DATA

LEASES = f"{DATA}/leases.json"


class Lease(Struct, frozen=True):
    """A holder's reservation of an entry and its neighbours."""

    scope: str | None
    slug: str
    holder: str
    until: str
    slugs: tuple[str, ...]  # the entry and its neighbourhood
    since: str | None = None  # older leases lack it

    def is_current(self) -> bool:
        """Tell whether the lease still holds. One that was taken while the clock ran ahead is void."""
        until = seconds(self.until) or 0
        began = seconds(self.since) or until - clock.DAY  # none lasts longer than a day
        return until > time.time() and not clock.is_future(began)

    def covers(self, entry: Entry) -> bool:
        return entry.scope == self.scope and entry.slug in self.slugs


def current_leases(files: StoredFiles) -> list[Lease]:
    """Return the leases that hold now. A damaged file holds none."""
    try:
        leases = msgspec.json.decode(files.read(LEASES) or b"[]", type=list[Lease])
    except (OSError, msgspec.DecodeError):
        return []
    return [lease for lease in leases if lease.is_current()]
