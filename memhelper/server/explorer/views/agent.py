"""The block that an agent would get, and why."""

from typing import Annotated, Literal

from msgspec import Meta

from memhelper.console import Console
from memhelper.errors import AccessError
from memhelper.recall.preview import Preview
from memhelper.server.access import Access
from memhelper.server.explorer.views.shared import ScopeArguments

_MAX_TOKENS = 1_000_000_000


class BlockArguments(ScopeArguments):
    way: Literal["inject", "prompt", "start"] = "inject"
    prompt: str = ""
    # For `inject`.
    include_global: bool = False
    profile: bool = False
    max_tokens: Annotated[int, Meta(ge=0, le=_MAX_TOKENS)] | None = None
    as_of: str | None = None
    # For the hooks.
    client: Literal["claude", "codex"] = "claude"


def block(memory: Console, asked: BlockArguments, access: Access) -> Preview:
    if asked.way == "inject":
        if asked.include_global:
            access.admitted(None)
        return memory.preview_inject(
            asked.prompt,
            asked.scope,
            include_global=asked.include_global,
            max_tokens=asked.max_tokens,
            as_of=asked.as_of,
            profile=asked.profile,
        )
    if not access.reaches(None):
        raise AccessError("A hook also gives the global memories, which this token does not reach. Choose inject.")
    is_codex = asked.client == "codex"
    if asked.way == "start":
        return memory.preview_start_hook(asked.scope, is_codex)
    return memory.preview_prompt_hook(asked.prompt, asked.scope, is_codex)
