"""What a client tells its hook."""

from typing import Any

from msgspec import Struct


class HookEvent(Struct, frozen=True):
    hook_event_name: str
    cwd: str | None = None
    session_id: Any = None
    agent_id: Any = None  # of a subagent, which has a context of its own
    turn_id: Any = None  # only from Codex
    source: str | None = None
    prompt: str | None = None
    tool_name: str | None = None
    tool_input: Any = None
