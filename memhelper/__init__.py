"""Memory for LLM agents that a person can read, diff and check."""

from importlib import import_module
from typing import TYPE_CHECKING

from memhelper.errors import ConfigError, MemhelperError, NotFoundError, WorkerRunningError

__all__ = [
    "AsyncMemhelper",
    "ConfigError",
    "Fact",
    "Memhelper",
    "MemhelperError",
    "NotFoundError",
    "WorkerRunningError",
]

# These are imported on first use, so that a program that needs only a part of the package does not wait for the rest.
_MODULE_OF = {"AsyncMemhelper": "memhelper.async_api", "Fact": "memhelper.recall.facts", "Memhelper": "memhelper.api"}

if TYPE_CHECKING:
    from memhelper.api import Memhelper
    from memhelper.async_api import AsyncMemhelper
    from memhelper.recall.facts import Fact
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'memhelper' has no attribute {name!r}")
        return getattr(import_module(_MODULE_OF[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
