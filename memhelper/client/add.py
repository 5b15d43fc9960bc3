"""Stores the turns that an application adds, and waits for their facts if it asks for that."""

from typing import Literal, TypedDict

from memhelper.client.messages import MessageReader, hash_of_name
from memhelper.client.submit import command
from memhelper.client.worker_settings import redacting_like, worker_settings
from memhelper.config import Config
from memhelper.index.catalog import Catalog
from memhelper.index.reader import Reader
from memhelper.model import policy
from memhelper.model.entry import united
from memhelper.sources.added.backend import open_turn_store
from memhelper.sources.added.turn_store import Addition

_NOTHING_RECALLED = (
    "The turns are kept, but nothing will be recalled from them. Add 'ai' or 'passages: true' to the config."
)


class AddReceipt(TypedDict):
    """What became of the messages. Whatever the status, the turns are on disk."""

    status: Literal["applied", "queued"]  # "applied" once the worker is done with them, which only `wait` finds out
    reason: str | None  # why they are not applied although the caller waited, or why nothing will be recalled
    added: int  # new turns
    repeated: int  # messages that were there already
    skipped: int  # messages in which no one says anything, such as tool calls
    sources: list[str]  # the id of each turn, as the facts name it
    slugs: list[str]  # with `wait`, the entries that rest on these turns
    redacted: list[str]  # the types of secret that were taken out


class Adder:
    """Adds turns to one store, from any number of threads."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._store = open_turn_store(config)
        self._harmless: dict[tuple[str, ...], set[bytes]] = {}  # by what is redacted

    def add(self, messages: object, scope: str | None, conversation: object) -> AddReceipt:
        """Store the messages that are new. Raises UsageError or StoreError, and has then stored none."""
        settings = worker_settings(self._config)
        config = redacting_like(settings, self._config)
        reader = MessageReader(config, self._harmless.setdefault(config.redact, set()))
        conversation_hash = hash_of_name("" if conversation is None else conversation, "conversation")
        addition = Addition(scope, conversation_hash, reader.read(messages))
        added = self._store.add(addition)
        return AddReceipt(
            status="queued",
            reason=None if settings.provider or settings.passages else _NOTHING_RECALLED,
            added=added.new,
            repeated=len(addition.messages) - added.new,
            skipped=reader.skipped,
            sources=united(added.sources),
            slugs=[],
            redacted=sorted(reader.secret_types),
        )

    def close(self) -> None:
        self._store.close()


def wait_for_facts(config: Config, reader: Reader, receipt: AddReceipt) -> AddReceipt:
    """Have the turns distilled now, by the running worker or else by this thread, and say how that went."""
    sources = receipt["sources"]
    if receipt["reason"]:
        return receipt
    if not sources:
        return receipt | {"status": "applied"}
    answer = command(config, "sync", None, {"patient": True, "skip_code": True, "turns": sources})
    slugs = reader.read(lambda catalog: _slugs_citing(catalog, sources))
    if answer["status"] == "applied":
        return receipt | {"status": "applied", "slugs": slugs}
    reason = f"The turns are kept, and will be distilled later. {answer['reason']}"
    return receipt | {"reason": reason, "slugs": slugs}


def _slugs_citing(catalog: Catalog, sources: list[str]) -> list[str]:
    entries = (entry for source in sources for entry in catalog.citing(source))
    return united(entry.slug for entry in entries if policy.is_visible(entry))
