"""Opens the model that a config names."""

import os

from memhelper.config import Config
from memhelper.errors import ConfigError
from memhelper.llm.agents.runner import AGENTS, AgentModel
from memhelper.llm.chat import ChatModel
from memhelper.llm.command import CommandModel
from memhelper.llm.failures import quoted, secrets_of
from memhelper.llm.model import Model, ModelError, ModelRequest, ModelUnavailableError, Reply
from memhelper.llm.services import SERVICES


def open_model(config: Config) -> Model:
    """Open the configured model. This never fails: what is wrong with the settings shows when the model is asked."""
    return _ConfiguredModel(config)


def provider_from_environment() -> dict[str, str] | None:
    """Return the `ai` settings for the first hosted provider whose usual key variable is set."""
    for name, service in SERVICES.items():
        if name == "anthropic" and os.environ.get("ANTHROPIC_BASE_URL"):
            continue  # the key is then a gateway's, and must not go to Anthropic
        for variable in service.key_variables:
            if service.model and os.environ.get(variable, "").strip():
                return {"provider": name, "model": service.model, "api_key": f"${{{variable}}}"}
    return None


class _ConfiguredModel:
    """Keeps the promise that only a ModelError comes out, and that it holds no secret."""

    def __init__(self, config: Config) -> None:
        self._ai = config.ai
        self._model = _choose(config)
        self._log = config.log

    def ask(self, request: ModelRequest) -> Reply:
        if not (self._ai and self._model):
            raise ModelUnavailableError("No language model is configured. Set ai.provider to one.")
        try:
            return self._model.ask(request)
        except ModelError:
            raise
        except Exception as error:
            cause = str(error)
            if not isinstance(error, ConfigError):
                cause = f"The call failed: {type(error).__name__}: {error}"
            unavailable = ModelUnavailableError(quoted(cause, secrets_of(self._ai)))
            if not isinstance(error, ConfigError | OSError):
                # The error's own text may hold a key, so only its frames are logged.
                masked = RuntimeError(str(unavailable)).with_traceback(error.__traceback__)
                self._log.exception("Calling the model failed.", masked)
            raise unavailable from None

    def close(self) -> None:
        if self._model:
            self._model.close()


def _choose(config: Config) -> Model | None:
    ai = config.ai
    if ai is None:
        return None
    if ai.provider == "command":
        return CommandModel(config, ai)
    if ai.provider in AGENTS:
        return AgentModel(config, ai)
    if ai.provider in SERVICES:
        return ChatModel(ai)
    return None
