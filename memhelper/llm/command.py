"""Implements `provider: command`, which is any program that reads a request and prints a reply."""

import json
import os
from dataclasses import asdict

from memhelper.config import Ai, Config, expand
from memhelper.llm.failures import failure, is_notice, reply_from, secrets_of
from memhelper.llm.model import ModelRequest, Reply
from memhelper.llm.processes import Processes, find_program


def command_line(config: Config, ai: Ai) -> list[str]:
    """Expand `ai.command`, and find its program."""
    name, *arguments = (os.path.expanduser(expand(word, "ai.command")) for word in ai.command)
    return [find_program(name, config.base, "Check ai.command."), *arguments]


class CommandModel:
    """A model that is reached by starting the user's own program once for each request."""

    def __init__(self, config: Config, ai: Ai) -> None:
        self._config = config
        self._ai = ai
        self._processes = Processes(ai.timeout_seconds)

    def ask(self, request: ModelRequest) -> Reply:
        arguments = command_line(self._config, self._ai)
        output = self._processes.run(arguments, json.dumps(asdict(request)), self._config.base)
        secrets = secrets_of(self._ai)
        if output.status:
            raise failure(f"ai.command ended with status {output.status}", output.last_words, secrets)
        if not output.stdout.strip() and is_notice(output.last_words):
            raise failure("ai.command printed no reply", output.last_words, secrets)
        return reply_from(output.stdout, request, secrets=secrets)

    def close(self) -> None:
        self._processes.close()
