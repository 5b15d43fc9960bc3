"""Defines the records that describe a coding agent and one call through it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from memhelper.llm.model import ModelRequest
from memhelper.llm.processes import Output


@dataclass(frozen=True)
class AgentCall:
    """All that an agent's command line is made from."""

    request: ModelRequest
    model: str
    base_url: str
    key: str = field(repr=False)
    survey: str  # what the agent printed for Agent.survey
    scratch: Path  # for the files that a command line names; not the folder that the agent runs in

    def file(self, name: str, text: str) -> str:
        """Write a scratch file and return its path."""
        (self.scratch / name).write_text(text, encoding="utf-8")
        return str(self.scratch / name)


@dataclass(frozen=True)
class Launch:
    """How to start an agent for one call."""

    arguments: list[str]
    env: dict[str, str]
    stdin: str


@dataclass(frozen=True)
class Answer:
    """What an agent's output says."""

    text: str = ""
    tokens: int = 0
    failure: str = ""  # the agent's words, if it failed
    is_whole: bool = True


@dataclass(frozen=True)
class Agent:
    """How one coding agent is found, started and understood."""

    program: str
    package: str
    home_variables: dict[str, str]  # each with its folder within a home
    login_file: str  # within a home
    key_variables: tuple[str, ...]  # these would win over a login
    launch: Callable[[AgentCall], Launch]
    read: Callable[[Output], Answer]
    login_variable: str = ""  # names the login's folder, where that can differ from the home
    survey: tuple[str, ...] = ()  # arguments that print what `launch` must know of the installed version
