"""Asks models that stand behind OpenAI's chat protocol."""

from dataclasses import dataclass, replace
from threading import Event
from typing import Any

from memhelper.config import Ai, expand
from memhelper.llm.caching import cache_options, system_message
from memhelper.llm.choice import advice_for_gone_model
from memhelper.llm.completions import read_completion
from memhelper.llm.deadline import Deadline
from memhelper.llm.endpoint import Endpoint, endpoint_of
from memhelper.llm.model import ModelRequest, ModelUnavailableError, Reply
from memhelper.llm.rejections import FormatRejectedError, MaxTokensRejectedError, ModelGoneError
from memhelper.llm.services import SERVICES


@dataclass(frozen=True)
class _Dialect:
    """The ways of asking that a server has not turned down."""

    formats: tuple[str, ...]
    takes_max_tokens: bool = True


class ChatModel:
    def __init__(self, ai: Ai) -> None:
        self._ai = ai
        self._service = SERVICES[ai.provider]
        self._dialect = _Dialect(self._service.formats)
        self._closed = Event()

    def ask(self, request: ModelRequest) -> Reply:
        endpoint = endpoint_of(self._ai)
        try:
            return read_completion(self._complete(endpoint, request), request, endpoint)
        except ModelGoneError as error:
            advice = advice_for_gone_model(self._ai, endpoint, self._closed)
            raise ModelUnavailableError(f"{advice} {error}") from None

    def close(self) -> None:
        self._closed.set()

    def _complete(self, endpoint: Endpoint, request: ModelRequest) -> str:
        """Ask until the server takes the request's form, and keep that form for later calls."""
        from memhelper.llm.client import complete

        messages = [
            system_message(endpoint, request),
            {"role": "user", "content": request.prompt.encode("utf-8", "replace").decode()},
        ]
        deadline = Deadline(self._ai.timeout_seconds, self._closed)
        dialect = self._dialect
        while True:
            deadline.check()
            try:
                completion = complete(endpoint, messages, self._options(endpoint, request, dialect), deadline)
            except FormatRejectedError:
                if len(dialect.formats) == 1:
                    raise
                dialect = replace(dialect, formats=dialect.formats[1:])
            except MaxTokensRejectedError:
                if not dialect.takes_max_tokens:
                    raise
                dialect = replace(dialect, takes_max_tokens=False)
            else:
                self._dialect = dialect  # only now is it certain that the form was at fault
                return completion

    def _options(self, endpoint: Endpoint, request: ModelRequest, dialect: _Dialect) -> dict[str, Any]:
        """What the request's body holds beside the model and the messages."""
        options = self._service.body | cache_options(endpoint, request)
        if dialect.formats[0] == "json_schema":
            schema = {"name": request.task, "strict": True, "schema": request.schema}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif dialect.formats[0] == "json_object":
            options["response_format"] = {"type": "json_object"}
        limit = self._ai.max_tokens or self._service.max_tokens
        if limit:
            # OpenAI's models refuse the old name, while other servers may ignore the new one without a word.
            is_openai_itself = endpoint.is_openai and endpoint.is_hosted
            if dialect.takes_max_tokens and not is_openai_itself:
                options["max_tokens"] = limit
            else:
                options["max_completion_tokens"] = limit
        return _merged(options, self._ai.extra_body)


def _merged(ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
    """Our options with the user's laid over them. Mappings are merged key by key, and null takes a key out."""
    merged = dict(ours)
    for key, value in theirs.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict) and isinstance(ours.get(key), dict):
            merged[key] = _merged(ours[key], value)
        else:
            merged[key] = _expanded(value)
    return merged


def _expanded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _expanded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_expanded(item) for item in value]
    if isinstance(value, str):
        return expand(value, "ai.extra_body")
    return value
