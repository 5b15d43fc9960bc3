"""Starts Claude Code without tools, and reads its output."""

import json

from memhelper.llm.agents.call import Agent, AgentCall, Answer, Launch
from memhelper.llm.envelopes import dig, events, total
from memhelper.llm.processes import Output
from memhelper.llm.replies import instructions

_USAGE = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")


def _launch(call: AgentCall) -> Launch:
    arguments = [
        "-p", "--output-format", "json", "--tools", "", "--strict-mcp-config", "--safe-mode",
        "--disable-slash-commands", "--no-session-persistence",
        "--system-prompt-file", call.file("system.txt", instructions(call.request)),
        "--json-schema", json.dumps(call.request.schema),
    ]  # fmt: skip
    env = {
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        # Even without tools, "@path" in a source's text would send that file to the model.
        "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
        "CLAUDE_CODE_DISABLE_FILE_MENTIONS": "1",
    }
    if call.model:
        arguments += ["--model", call.model]
    if call.key:
        env["ANTHROPIC_API_KEY"] = call.key
    if call.base_url:
        env["ANTHROPIC_BASE_URL"] = call.base_url.removesuffix("/v1")
    # A prompt that starts with a slash would be taken for a command.
    return Launch(arguments, env, f"Input:\n{call.request.prompt}")


def _read(output: Output) -> Answer:
    result = next((event for event in reversed(events(output.stdout)) if event.get("type") == "result"), None)
    if result is None:
        return Answer(output.stdout)
    text = str(result.get("result") or "")
    tokens = total(result.get("usage"), *_USAGE)
    missed_the_schema = "structured_output" in str(result.get("subtype"))
    ran_out_of_tokens = result.get("is_error") and "output token max" in text
    if missed_the_schema or ran_out_of_tokens or result.get("stop_reason") in ("max_tokens", "refusal"):
        return Answer(text, tokens, is_whole=False)
    if result.get("is_error"):
        return Answer(tokens=tokens, failure=text or str(dig(result, "errors", 0) or result.get("subtype")))
    if result.get("structured_output"):
        text = json.dumps(result["structured_output"])
    return Answer(text, tokens)


CLAUDE_CODE = Agent(
    program="claude",
    package="@anthropic-ai/claude-code",
    home_variables={"CLAUDE_CONFIG_DIR": ""},
    login_file=".credentials.json",
    key_variables=("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"),
    launch=_launch,
    read=_read,
    login_variable="CLAUDE_SECURESTORAGE_CONFIG_DIR",
)
