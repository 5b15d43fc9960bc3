"""Starts Codex without tools, and reads its output.

It has no switch for all tools: some come with features, and some with its catalog's entry for the model.
"""

import json

from memhelper.llm.agents.call import Agent, AgentCall, Answer, Launch
from memhelper.llm.envelopes import dig, events, parse, total
from memhelper.llm.processes import Output
from memhelper.llm.replies import instructions

# Given as settings, because --disable fails on a name that the installed version does not know.
_FEATURES = (
    "apps", "browser_use", "computer_use", "daemon_auto_start", "goals", "hooks", "image_generation", "memories",
    "multi_agent", "plugins", "shell_snapshot", "shell_tool", "sleep_tool", "tool_suggest",
    "unbounded_connection_retries", "unified_exec", "view_image",
)  # fmt: skip
_NO_TOOLS: dict[str, object] = {
    "apply_patch_tool_type": None,
    "experimental_supported_tools": [],
    "multi_agent_version": None,
    "supports_search_tool": False,
    "tool_mode": None,
}


def _launch(call: AgentCall) -> Launch:
    settings: dict[str, object] = {f"features.{name}": False for name in _FEATURES} | {
        "model_instructions_file": call.file("system.txt", instructions(call.request)),
        "approval_policy": "never",
        "skills.include_instructions": False,
        "tools.experimental_request_user_input.enabled": False,
        "web_search": "disabled",
        "project_doc_max_bytes": 0,
        "check_for_update_on_startup": False,
        "analytics.enabled": False,
    }
    catalog = _catalog_without_tools(call.survey)
    if catalog:
        settings["model_catalog_json"] = call.file("catalog.json", catalog)
    if call.base_url:
        server = {"name": "memhelper", "base_url": call.base_url, "env_key": "CODEX_API_KEY"}
        retries = {"request_max_retries": 0, "stream_max_retries": 0}
        settings |= {f"model_providers.memhelper.{name}": value for name, value in (server | retries).items()}
        settings["model_provider"] = "memhelper"
    arguments = [
        "exec", "--json", "--skip-git-repo-check", "--ephemeral", "--ignore-user-config", "--sandbox", "read-only",
        "--output-schema", call.file("schema.json", json.dumps(call.request.schema)),
    ]  # fmt: skip
    for name, value in settings.items():
        arguments += ["-c", f"{name}={json.dumps(value, ensure_ascii=False)}"]
    if call.model:
        arguments += ["--model", call.model]
    env = {}
    if call.key:
        env["CODEX_API_KEY"] = call.key
    return Launch([*arguments, "-"], env, call.request.prompt)


def _catalog_without_tools(survey: str) -> str | None:
    models = dig(parse(survey), "models")
    if not models:
        return None
    return json.dumps({"models": [model | _NO_TOOLS for model in models]})


def _read(output: Output) -> Answer:
    text = output.stdout  # unless a message is found in it
    tokens = 0
    for event in events(output.stdout):
        if dig(event, "item", "type") == "agent_message":
            text = str(dig(event, "item", "text"))
        if event.get("type") == "turn.failed":
            said = str(dig(event, "error", "message"))
            if "Incomplete response" in said:
                return Answer(said, is_whole=False)
            return Answer(failure=said)
        tokens += total(event.get("usage"), "input_tokens", "output_tokens")
    return Answer(text, tokens)


CODEX = Agent(
    program="codex",
    package="@openai/codex",
    home_variables={"CODEX_HOME": ""},
    login_file="auth.json",
    key_variables=("CODEX_API_KEY", "OPENAI_API_KEY"),
    launch=_launch,
    read=_read,
    survey=("debug", "models", "--bundled"),
)
