"""Chooses the model that learns from a user's conversations: by a key in the environment, else the client's login."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from memhelper.config import Ai
from memhelper.integrations.setup import json_edits
from memhelper.integrations.setup.known import CLIENTS, Client, folder_named_by
from memhelper.llm.agents.logins import is_logged_out
from memhelper.llm.agents.runner import AGENTS
from memhelper.llm.choice import choose_model
from memhelper.llm.providers import provider_from_environment
from memhelper.text import decode

# A login shares its allowance with the user's own work, so its budget is the smaller one.
_KEY_BUDGET = {"daily_calls": 200, "daily_tokens": 2_000_000}
_LOGIN_BUDGET = {"daily_calls": 50, "daily_tokens": 500_000}


class ProviderChoice(NamedTuple):
    """The `ai` settings, which are empty if there is no model, and what the user should know about them."""

    ai: dict[str, Any]
    warning: str = ""


def choose_provider(client: Client, *, may_ask: bool) -> ProviderChoice:
    """Without `may_ask`, no provider is called and no client is started."""
    hosted = provider_from_environment()
    if hosted is None:
        return _choose_login(client, may_ask)
    if not may_ask:
        return ProviderChoice(hosted | _KEY_BUDGET)
    choice = choose_model(msgspec.convert(hosted, Ai))
    return ProviderChoice({**hosted, "model": choice.model, **_KEY_BUDGET}, choice.warning)


def _choose_login(client: Client, may_ask: bool) -> ProviderChoice:
    assert client.provider
    program = AGENTS[client.provider].program
    again = "or export a provider's key, and run this again."
    if not shutil.which(program):
        return ProviderChoice({}, f"'{program}' is not on the PATH. To have a model, install it {again}")
    if may_ask and is_logged_out(client.provider):
        return ProviderChoice({}, f"{client.title} is not logged in. To have a model, log in {again}")
    ai = {"provider": client.provider}
    if client.name == "claude":
        ai["model"] = "haiku"
    if client.name == "opencode":
        ai["model"] = _opencode_model()
        if not ai["model"]:
            return ProviderChoice({}, f"No model is chosen in OpenCode. To have one, choose it there {again}")
    return ProviderChoice(ai | _LOGIN_BUDGET)


def _opencode_model() -> str:
    """The model that the user's own settings name, else the one that was last chosen, as OpenCode does it."""
    settings = CLIENTS["opencode"].user_file()
    for file in (settings.with_suffix(".jsonc"), settings):
        named = _value_in(file, "model")
        if isinstance(named, str) and "/" in named:
            return named
    state = folder_named_by("XDG_STATE_HOME", ".local/state") / "opencode/model.json"
    match _value_in(state, "recent"):
        case [{"providerID": str(provider), "modelID": str(model)}, *_]:
            return f"{provider}/{model}"
    return ""


def _value_in(file: Path, key: str) -> Any:
    with suppress(OSError, ValueError, RecursionError):
        return json_edits.get(decode(file.read_bytes()), (key,))
    return None


def describe(ai: Ai) -> str:
    """Say which model is used, by which key or login, and under which budget."""
    text = str(ai.provider)
    if ai.model:
        text += f" ({ai.model})"
    owner = next((client for client in CLIENTS.values() if client.provider == ai.provider), None)
    if ai.api_key and ai.api_key.startswith("${"):
        text += f", with the key in {ai.api_key.strip('${}')}"
    elif owner and not ai.api_key:
        text += f", with your {owner.title} login"
    if ai.daily_calls is not None:
        text += f", for at most {ai.daily_calls:,} calls a day"
    return text
