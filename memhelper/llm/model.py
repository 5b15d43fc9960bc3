"""Defines all that the rest of memhelper knows of a model: a request, a reply and the errors."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

from memhelper.errors import MemhelperError


class ModelError(MemhelperError):
    """A call gave no usable answer. The message is free of secrets."""

    tokens = 0  # what the failed call still cost, where that is known


class ModelUnavailableError(ModelError):
    """The provider is at fault (down, slow, out of quota, wrong key), so any other request would fail as well."""

    retry_after: float | None = None  # seconds, where the provider says


class ContextOverflowError(ModelError):
    """The request is too large for the model."""


class BadReplyError(ModelError):
    """A refusal, a cut-off or text that holds no reply. The request's content may be the cause."""


@dataclass(frozen=True)
class ModelRequest:
    """One question to a model, with the JSON schema of its answer."""

    task: Literal["distill", "compact", "judge", "mend"]
    system: str
    prompt: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class Reply:
    """A model's answer."""

    data: dict[str, Any]  # has the keys that the schema requires at its top level; all below is unchecked
    tokens: int  # in and out, as reported or else estimated


class Model(Protocol):
    """A language model, whichever provider it has."""

    def ask(self, request: ModelRequest) -> Reply:
        """Send a request and wait for its reply. This is safe across threads, and raises only ModelError."""

    def close(self) -> None:
        """Abandon the calls under way and end their processes."""
