"""The servers that speak OpenAI's chat protocol, by provider name."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Service:
    url: str
    key_variables: tuple[str, ...] = ()  # none: a local server, which needs no key
    model: str | None = None  # what `memhelper init` writes
    families: tuple[str, ...] = ()  # patterns for the names of models that can replace it, the best first
    formats: tuple[str, ...] = ("json_schema", "json_object", "text")  # tried in this order
    max_tokens: int | None = None
    body: dict[str, Any] = field(default_factory=dict)


# A small local model can repeat itself until its context is full, and some hosts cut replies short by default.
_MAX_TOKENS = 16384

_GPT_FAMILIES = (r"gpt-[\d.]+-luna", r"gpt-[\d.]+-mini", r"gpt-[\d.]+-terra", r"gpt-[\d.]+-nano")
_GOOGLE = Service(
    "https://generativelanguage.googleapis.com/v1beta/openai",
    ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    model="gemini-flash-latest",
    families=(r"gemini-[\d.]+-flash",),
)

SERVICES = {
    "openai": Service("https://api.openai.com/v1", ("OPENAI_API_KEY",), model="gpt-6-luna", families=_GPT_FAMILIES),
    "anthropic": Service(
        "https://api.anthropic.com/v1",
        ("ANTHROPIC_API_KEY",),
        model="claude-haiku-5-5",
        families=(r"claude-haiku-[\d-]+", r"claude-sonnet-[\d-]+"),
        formats=("json_schema", "text"),
        max_tokens=_MAX_TOKENS,
    ),
    "google": _GOOGLE,
    "gemini": _GOOGLE,
    "xai": Service("https://api.x.ai/v1", ("XAI_API_KEY",), model="grok-4.3", families=(r"grok-[\d.]+",)),
    "deepseek": Service(
        "https://api.deepseek.com/v1",
        ("DEEPSEEK_API_KEY",),
        model="deepseek-flash",
        families=(r"deepseek-v[\d.]+-flash", r"deepseek-(?:v[\d.]+-)?pro"),
        formats=("json_object", "text"),
        max_tokens=4 * _MAX_TOKENS,  # its models think by default, which counts against the limit
    ),
    "openrouter": Service(
        "https://openrouter.ai/api/v1",
        ("OPENROUTER_API_KEY",),
        model="openai/gpt-6-luna",
        families=tuple(f"openai/{family}" for family in _GPT_FAMILIES),
        body={"provider": {"require_parameters": True}},
    ),
    "nvidia": Service(
        "https://integrate.api.nvidia.com/v1",
        ("NVIDIA_API_KEY",),
        model="nvidia/nemotron-3-super-120b-a12b",
        families=(r"nvidia/nemotron-[\d.]+-super-\d+b(?:-a\d+b)?", r"nvidia/nemotron-[\d.]+-lightning-\d+b(?:-a\d+b)?"),
        max_tokens=_MAX_TOKENS,
    ),
    "cliproxyapi": Service("http://localhost:8317/v1"),
    "ollama": Service("http://localhost:11434/v1", max_tokens=_MAX_TOKENS),
    "llamacpp": Service("http://localhost:8080/v1", max_tokens=_MAX_TOKENS),
    "lmstudio": Service("http://localhost:1234/v1", formats=("json_schema", "text"), max_tokens=_MAX_TOKENS),
}
