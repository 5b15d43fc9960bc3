"""Works out where a chat request goes, and with which key and headers."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, quote, urlsplit

from memhelper.config import Ai, expand
from memhelper.errors import ConfigError
from memhelper.llm.failures import secrets_of
from memhelper.llm.services import SERVICES

_AZURE_HOSTS = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com")
_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")


@dataclass(frozen=True)
class Endpoint:
    """A server's address, with all that a request to it needs."""

    url: str
    model: str
    is_openai: bool  # the address that the OPENAI_* variables are meant for
    is_hosted: bool  # a hosted provider's own address
    key: str = field(repr=False)
    query: dict[str, str] = field(repr=False)
    headers: dict[str, str] = field(repr=False)  # names in lower case
    secrets: list[str] = field(repr=False)  # what no message may repeat

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]


def endpoint_of(ai: Ai) -> Endpoint:
    """Resolve the `ai` settings. A key from a provider's usual variable goes only to the address that it is for."""
    service = SERVICES[ai.provider]
    usual_url = service.url
    if ai.provider == "openai":
        usual_url = os.environ.get("OPENAI_BASE_URL") or service.url
    address = _address(expand(ai.base_url or "", "ai.base_url") or usual_url)
    if address.scheme not in ("http", "https") or not address.netloc:
        raise ConfigError(f"ai.base_url must start with http:// or https://, as in {service.url}.")
    is_usual = address == _address(usual_url)
    is_hosted = bool(service.key_variables) and address.geturl() == service.url
    query = dict(parse_qsl(address.query, keep_blank_values=True))
    model = _model(ai, address)
    headers = _headers(ai)

    key = expand(ai.api_key or "", "ai.api_key").strip()
    if not key and (is_usual or is_hosted):
        key = next(filter(None, map(os.environ.get, service.key_variables)), "").strip()
    if not key and is_hosted and "authorization" not in headers:
        raise ConfigError(f"{ai.provider} needs a key. Export {service.key_variables[0]}, or set ai.api_key.")
    if not (key.isascii() and key.isprintable()):
        raise ConfigError("ai.api_key holds a line break or another character that no key has. Copy it again.")
    if key and "api-version" in query:  # Azure's dated API
        headers.setdefault("api-key", key)

    return Endpoint(
        url=address._replace(path=_path(ai, address, model), query="").geturl(),
        model=model,
        is_openai=ai.provider == "openai" and (is_usual or is_hosted),
        is_hosted=is_hosted,
        key=key,
        query=query,
        headers=headers,
        secrets=[key, *secrets_of(ai)],
    )


def _address(url: str) -> SplitResult:
    """Return the base URL, also where the whole address of an operation was pasted."""
    address = urlsplit(url.strip())
    path = address.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/responses")
    return address._replace(path=path, fragment="")


def _path(ai: Ai, address: SplitResult, model: str) -> str:
    """Return the address's path, completed where only a server or an Azure resource was named."""
    if address.path in ("", "/openai"):
        if "api-version=" in address.query:
            return f"/openai/deployments/{quote(model, safe='')}"
        if (address.hostname or "").endswith(_AZURE_HOSTS):
            return "/openai/v1"
    if not address.path and not SERVICES[ai.provider].key_variables:
        return "/v1"
    return address.path


def _model(ai: Ai, address: SplitResult) -> str:
    model = expand(ai.model or "", "ai.model")
    if model:
        return model
    _, _, deployment = address.path.partition("/openai/deployments/")
    if deployment:
        return deployment
    if ai.provider == "llamacpp":  # which serves the one model that it was started with
        return "default"
    usual = SERVICES[ai.provider].model
    example = f", such as {usual}" if usual else ""
    raise ConfigError(f"{ai.provider} needs a model. Set ai.model to its name{example}.")


def _headers(ai: Ai) -> dict[str, str]:
    headers = {}
    for name, typed in ai.headers.items():
        if not _HEADER_NAME.fullmatch(name):  # not repeated in the message, as it may hold the value too
            raise ConfigError("ai.headers has a name that no header can have. Write each as 'Name: value'.")
        value = expand(typed, f"ai.headers.{name}").strip()
        if not (value.isascii() and value.isprintable()):
            raise ConfigError(f"ai.headers.{name} holds a line break or a character outside ASCII. Take it out.")
        headers[name.lower()] = value
    return headers
