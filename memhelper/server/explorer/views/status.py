"""The worker, its sources and what the model has cost."""

from typing import Any

from memhelper.console import Console
from memhelper.server.access import Access
from memhelper.store.lock import open_worker_lock


def status(memory: Console, access: Access) -> dict[str, Any]:
    """Give the store's status. Its figures are sums over every scope, so a limited token gets none of them."""
    if access.limits is None:
        return memory.status()
    return {"worker": {"running": open_worker_lock(memory.config).is_taken()}}
