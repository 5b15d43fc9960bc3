"""Chooses a model from those that a provider lists today."""

import re
from dataclasses import dataclass, replace
from threading import Event

from memhelper.config import Ai
from memhelper.errors import MemhelperError
from memhelper.llm.deadline import Deadline
from memhelper.llm.endpoint import Endpoint, endpoint_of
from memhelper.llm.envelopes import dig, parse
from memhelper.llm.failures import quoted
from memhelper.llm.model import ModelError, ModelUnavailableError
from memhelper.llm.services import SERVICES, Service

_LIST_SECONDS = 10
_NAMES_SHOWN = 8


@dataclass(frozen=True)
class Choice:
    """A chosen model, with what the user should know about it."""

    model: str
    warning: str = ""
    is_gone: bool = False  # the provider lists neither this model nor one like it


def choose_model(ai: Ai) -> Choice:
    """The model for a new config: the provider's usual one if it is still listed, and otherwise its successor."""
    service = SERVICES[ai.provider]
    usual = service.model or ""
    try:
        endpoint = endpoint_of(ai)
        listed = _listed_models(ai, endpoint, Event())
    except MemhelperError as error:
        return Choice(usual, f"{usual} could not be checked against the provider's list of models. {error}")
    best = _best(service, listed)
    if best == usual:
        return Choice(usual)
    if best:
        return Choice(best, f"{endpoint.host} does not list {usual}, so {best} was chosen. Check its price.")
    warning = f"{endpoint.host} does not list {usual}. Set ai.model to one that it does: {_some_of(listed, endpoint)}."
    return Choice(usual, warning, is_gone=True)


def advice_for_gone_model(ai: Ai, endpoint: Endpoint, closed: Event) -> str:
    """What to set, now that the server has refused the configured model."""
    service = SERVICES[ai.provider]
    advice = f"The model '{endpoint.model}' is retired or unknown. Check ai.model, and set it to one that is served"
    try:
        names = _listed_models(ai, endpoint, closed)
    except ModelError:
        names = [service.model] if service.model else []
    others = [name for name in names if name != endpoint.model]
    if not others:
        return f"{advice}."
    return f"{advice}, such as {_best(service, others) or _some_of(others, endpoint)}."


def _listed_models(ai: Ai, endpoint: Endpoint, closed: Event) -> list[str]:
    from memhelper.llm.client import list_models

    if ai.provider == "anthropic":  # its list belongs to its own API, not to the compatible one
        headers = {"x-api-key": endpoint.key, "anthropic-version": "2023-06-01", **endpoint.headers}
        endpoint = replace(endpoint, headers=headers, query={"limit": "1000", **endpoint.query})
    models = dig(parse(list_models(endpoint, Deadline(_LIST_SECONDS, closed))), "data")
    ids = [dig(model, "id") for model in models] if isinstance(models, list) else []
    names = [name.removeprefix("models/") for name in ids if isinstance(name, str)]  # the prefix is Gemini's
    if not names:
        raise ModelUnavailableError(f"{endpoint.host} lists no models.")
    return names


def _best(service: Service, listed: list[str]) -> str | None:
    """The usual model, else the newest of the first family that is listed."""
    if service.model in listed:
        return service.model
    for family in service.families:
        members = [name for name in listed if re.fullmatch(family, name)]
        if members:
            return max(members, key=_version)
    return None


def _version(name: str) -> list[float]:
    """The numbers in a name. They are decimals: grok-4.20 is older than grok-4.3."""
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", name)]


def _some_of(names: list[str], endpoint: Endpoint) -> str:
    shown = quoted(", ".join(names[:_NAMES_SHOWN]), endpoint.secrets)
    if len(names) > _NAMES_SHOWN:
        return f"{shown} and {len(names) - _NAMES_SHOWN} more"
    return shown
