"""Sends one request through a coding agent's command line, in an empty folder."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from memhelper.config import Ai, Config, expand
from memhelper.llm.agents.call import Agent, AgentCall, Answer
from memhelper.llm.agents.claudecode import CLAUDE_CODE
from memhelper.llm.agents.codex import CODEX
from memhelper.llm.agents.homes import prepare_home
from memhelper.llm.agents.opencode import OPENCODE
from memhelper.llm.failures import failure, quoted, reply_from, secrets_of
from memhelper.llm.model import BadReplyError, ModelError, ModelRequest, Reply
from memhelper.llm.processes import Processes, find_program

AGENTS = {"claudecode": CLAUDE_CODE, "codex": CODEX, "opencode": OPENCODE}


def program_of(agent: Agent, config: Config) -> str:
    fix = f"Install it with 'npm install -g {agent.package}', and put it on the worker's PATH."
    return find_program(agent.program, config.base, fix)


class AgentModel:
    """A model that is reached by starting Claude Code, Codex or OpenCode once for each request."""

    def __init__(self, config: Config, ai: Ai) -> None:
        self._config = config
        self._ai = ai
        self._agent = AGENTS[ai.provider]
        self._processes = Processes(ai.timeout_seconds)
        self._survey: str | None = None  # what the agent says about itself, asked once
        if not self._agent.survey:
            self._survey = ""

    def ask(self, request: ModelRequest) -> Reply:
        answer = self._run(request)
        secrets = secrets_of(self._ai)
        name = self._agent.program
        error: ModelError
        if answer.failure:
            error = failure(f"{name} failed", answer.failure, secrets)
        elif not answer.is_whole:
            error = BadReplyError(f"The reply through {name} was cut off or refused: {quoted(answer.text, secrets)}")
        else:
            return reply_from(answer.text, request, answer.tokens, secrets)
        error.tokens = answer.tokens
        raise error

    def close(self) -> None:
        self._processes.close()

    def _run(self, request: ModelRequest) -> Answer:
        agent = self._agent
        program = program_of(agent, self._config)
        model = self._setting("model")
        url = self._setting("base_url")
        key = self._setting("api_key")
        if url and not key:
            key = "none"  # so that the user's login does not go to a server that it is not meant for
        env = dict(os.environ)
        if key or self._ai.cli_auth_home:
            for name in agent.key_variables:
                env.pop(name, None)
        with TemporaryDirectory(prefix="memhelper-", ignore_cleanup_errors=True) as scratch:
            empty = Path(scratch, "empty")
            empty.mkdir()
            env |= prepare_home(agent, self._config, self._ai) | {"PWD": str(empty)}
            if self._survey is None:
                self._survey = self._processes.run([program, *agent.survey], "", empty, env).stdout
            launch = agent.launch(AgentCall(request, model, url.rstrip("/"), key, self._survey, Path(scratch)))
            output = self._processes.run([program, *launch.arguments], launch.stdin, empty, env | launch.env)
        answer = agent.read(output)
        if output.status and answer.is_whole and not answer.failure:
            return Answer(failure=output.last_words or f"exit status {output.status}")
        return answer

    def _setting(self, name: str) -> str:
        return expand(getattr(self._ai, name) or "", f"ai.{name}").strip()
