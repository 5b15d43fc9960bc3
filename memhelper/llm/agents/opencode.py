"""Starts OpenCode without tools, and reads its output. It takes no schema, so the prompt alone asks for the form."""

import json
from typing import Any

from memhelper.errors import ConfigError
from memhelper.llm.agents.call import Agent, AgentCall, Answer, Launch
from memhelper.llm.envelopes import dig, events, total
from memhelper.llm.processes import Output
from memhelper.llm.replies import instructions


def _launch(call: AgentCall) -> Launch:
    provider, _, model = call.model.partition("/")
    if not model:  # left to itself, it may pick a free hosted model that the user never chose
        raise ConfigError("opencode needs ai.model in the form provider/model. 'opencode models' lists them.")
    prompt = call.file("system.txt", instructions(call.request))
    agent = {"mode": "primary", "prompt": f"{{file:{prompt}}}", "permission": {"*": "deny"}}
    settings: dict[str, Any] = {"agent": {"memhelper": agent}, "share": "disabled", "snapshot": False}
    options = {}
    if call.base_url:
        options["baseURL"] = call.base_url
    if call.key:
        options["apiKey"] = call.key
    if options:
        settings["provider"] = {provider: {"options": options, "models": {model: {}}}}
    env = {
        "OPENCODE_CONFIG_CONTENT": json.dumps(settings, ensure_ascii=False),
        "OPENCODE_PERMISSION": json.dumps({"*": "deny"}),
        "OPENCODE_DB": ":memory:",
    }
    for name in ("AUTOCOMPACT", "AUTOUPDATE", "CLAUDE_CODE", "EXTERNAL_SKILLS", "LSP_DOWNLOAD", "PROJECT_CONFIG"):
        env[f"OPENCODE_DISABLE_{name}"] = "1"
    # A title of ours saves the call that would make one up.
    arguments = ["run", "--pure", "--format", "json", "--agent", "memhelper", "--title", "memhelper"]
    return Launch([*arguments, "--model", call.model], env, call.request.prompt)


def _read(output: Output) -> Answer:
    parts: list[str] = []
    tokens = 0
    reason = None
    for event in events(output.stdout):
        match event.get("type"):
            case "error":
                name = dig(event, "error", "name")
                message = dig(event, "error", "data", "message")
                return Answer(tokens=tokens, failure=f"{name}: {message}")
            case "step_start":
                parts.clear()
            case "text":
                parts.append(str(dig(event, "part", "text")))
            case "step_finish":
                usage = dig(event, "part", "tokens")
                reason = dig(event, "part", "reason")
                tokens += total(usage, "input", "output", "reasoning") + total(dig(usage, "cache"), "read", "write")
    return Answer("".join(parts) or output.stdout, tokens, is_whole=reason not in ("length", "content-filter"))


OPENCODE = Agent(
    program="opencode",
    package="opencode-ai",
    home_variables={"XDG_DATA_HOME": "", "XDG_CONFIG_HOME": "config", "XDG_STATE_HOME": "state"},
    login_file="opencode/auth.json",
    key_variables=(),
    launch=_launch,
    read=_read,
)
