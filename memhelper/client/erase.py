"""Asks for a scope to be erased, and says what remains of it elsewhere."""

from typing import Literal, TypedDict

from memhelper.client.submit import send_and_wait
from memhelper.config import Config
from memhelper.errors import UsageError
from memhelper.model import dates
from memhelper.model.operations import Erase
from memhelper.store.inbox import VERSION, Request
from memhelper.store.layout import checked_scope
from memhelper.worker.operations.erase.sources import hash_sources, users_inputs, what_remains
from memhelper.worker.write.erasure import UNWIPED

_NOT_WIPED = (
    "Another program holds the index or the ledger in a transaction, so their files still have old pages. "
    "The worker clears them on its first tick after that."
)


class EraseReceipt(TypedDict):
    """What an erase removed, and what it could not reach."""

    status: Literal["applied", "rejected", "queued"]  # a queued one is finished by the next worker
    reason: str | None  # why it is not applied
    removed: dict[str, int]  # entries, versions, other_files, passages, turns and tokens
    remains: list[str]  # a sentence for each place that may still have the scope's text or its name


def erase(config: Config, scope: str | None) -> EraseReceipt:
    """Erase a scope, through the running worker or else in this thread."""
    scope = checked_scope(scope or None)
    if scope is None:
        raise UsageError("erase needs the name of a scope. The global store cannot be erased: purge its entries.")
    inputs = users_inputs(config) if config.has_folder else []
    hashes, unread = hash_sources(config, inputs, scope)
    operation = Erase(
        hashes=tuple(sorted(hashes)),
        has_all_sources=bool(inputs) and not unread,
        # The worker's config may have inputs that this host knows nothing of.
        needs_hashes=config.database is not None and not inputs,
    )
    answer = send_and_wait(config, Request(VERSION, "person", dates.utc_stamp(), (operation,), scope))
    report = answer.get("report", {})
    remains = report.get("remains", [])
    if answer["status"] == "applied" and config.has_folder:
        config.log.clear_if_under(config.folder)
        if (config.folder / UNWIPED).exists():
            remains.append(_NOT_WIPED)
        if not operation.needs_hashes:
            remains += what_remains(config, bool(inputs), unread)
    return EraseReceipt(
        status=answer["status"], reason=answer["reason"], removed=report.get("removed", {}), remains=remains
    )
