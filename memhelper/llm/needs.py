"""Tells what the configured provider needs of the machine, without calling it."""

import os

from memhelper.config import Ai, Config
from memhelper.llm.agents.runner import AGENTS, program_of
from memhelper.llm.command import command_line
from memhelper.llm.endpoint import endpoint_of
from memhelper.llm.services import SERVICES


def runs_a_program(config: Config) -> bool:
    return config.ai is not None and config.ai.provider in ("command", *AGENTS)


def destination(config: Config, ai: Ai) -> str:
    """Name the program or host that a call would go to. Raises MemhelperError where the call would fail at once."""
    if ai.provider in AGENTS:
        return program_of(AGENTS[ai.provider], config)
    if ai.provider == "command":
        return command_line(config, ai)[0]
    return endpoint_of(ai).host


def implied_variables(config: Config) -> list[str]:
    """List the environment variables that the provider reads although the config does not name them."""
    ai = config.ai
    if not ai:
        return []
    variables = []
    if ai.provider in AGENTS:
        agent = AGENTS[ai.provider]
        if not (ai.api_key or ai.base_url or ai.cli_auth_home):
            variables += _set_now(*agent.key_variables)
        return variables + _set_now(*agent.home_variables)
    service = SERVICES.get(ai.provider)
    if not service or (ai.base_url and ai.base_url.rstrip("/") != service.url):
        return []
    if ai.provider == "openai" and not ai.base_url:
        variables += _set_now("OPENAI_BASE_URL")
    if not ai.api_key:
        keys = _set_now(*service.key_variables) or list(service.key_variables)
        variables += keys[:1]
    return variables


def _set_now(*names: str) -> list[str]:
    return [name for name in names if os.environ.get(name)]
