"""What the adapters for agent frameworks share: recalling before a turn, adding after it, and the `grab` tool."""

from collections.abc import Callable, Sequence
from typing import Any, NotRequired, TypedDict

from memhelper.api import Memhelper
from memhelper.async_api import AsyncMemhelper
from memhelper.errors import UsageError
from memhelper.recall.block import fit_block

# A fixed name, or a function that finds it in the object which the application passes to each run.
Name = str | Callable[[Any], str]

GRAB_DESCRIPTION = (
    "Search your long-term memory of this user and of your earlier conversations. "
    "Give a question or keywords, and name the time if you ask about the past."
)
_GRAB_BYTES = 6000
_NOTHING_FOUND = "No memory matches."


class Message(TypedDict):
    """What the user or the assistant said, as `add` takes it."""

    role: str
    content: str
    id: NotRequired[str | None]


class ChatMemory:
    """A memory as one agent uses it. Its methods block, so an adapter that is awaited calls them in a thread."""

    def __init__(
        self, memory: Memhelper | AsyncMemhelper, scope: Name, conversation: Name | None, max_tokens: int | None
    ) -> None:
        if not isinstance(memory, Memhelper | AsyncMemhelper):
            raise UsageError(f"memory must be a Memhelper or an AsyncMemhelper, not {type(memory).__name__}.")
        self._memory = memory
        self._scope = scope
        self._conversation = conversation
        self._max_tokens = max_tokens

    def recall(self, messages: Sequence[Message], context: object, default_conversation: str | None = None) -> str:
        """Return the block for what the user has just said, with their profile and without this chat's own turns."""
        said = [message["content"] for message in latest_exchange(messages) if message["role"] == "user"]
        return self._opened().inject(
            "\n\n".join(said),
            scope=self._scope_in(context),
            max_tokens=self._max_tokens,
            profile=True,
            conversation=_resolved(self._conversation, context) or default_conversation,
        )

    def add(self, messages: Sequence[Message], context: object, default_conversation: str | None = None) -> None:
        """Add the latest exchange. Earlier ones were added in their own turns, and may have been erased since."""
        conversation = _resolved(self._conversation, context) or default_conversation
        self._opened().add(latest_exchange(messages), scope=self._scope_in(context), conversation=conversation)

    def grab(self, query: str, context: object) -> str:
        """Answer the model's search with a block like an injected one, which is never learned from again."""
        facts = self._opened().grab(query, scope=self._scope_in(context))
        block = fit_block([[fact] for fact in facts], 1, self._max_tokens, _GRAB_BYTES, query)
        return block.text or _NOTHING_FOUND

    def _scope_in(self, context: object) -> str:
        """A missing scope would mean the global store, where all the users who lack one would meet."""
        scope = _resolved(self._scope, context)
        if not isinstance(scope, str) or not scope:
            raise UsageError(f"scope must be a non-empty string, or a function that gives one, but it is {scope!r}.")
        return scope

    def _opened(self) -> Memhelper:
        if isinstance(self._memory, AsyncMemhelper):
            return self._memory._opened()
        return self._memory


def latest_exchange(messages: Sequence[Message]) -> list[Message]:
    """Return the last messages that the user sent in a row, and all that the assistant has said since."""
    exchange: list[Message] = []
    for message in messages:
        starts_anew = message["role"] == "user" and exchange and exchange[-1]["role"] != "user"
        if starts_anew:
            exchange = []
        exchange.append(message)
    return exchange


def _resolved(name: Name | None, context: object) -> str | None:
    if callable(name):
        return name(context)
    return name
