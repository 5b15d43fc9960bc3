"""The answer to one event. It may deny or query an edit, but never allows one: that would skip the user's prompts."""

import os
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from memhelper.config import Config
from memhelper.disk.projects import locate, working_root
from memhelper.index.backend import open_reader
from memhelper.index.reader import Reader
from memhelper.integrations.hooks.event import HookEvent
from memhelper.integrations.hooks.told import already_told, digest
from memhelper.recall import context
from memhelper.recall.facts import Fact, Groups
from memhelper.recall.inject import fit_block
from memhelper.store.block import defuse
from memhelper.text import count_tokens

BRIEF_TOKENS, TOKENS = 800, 400
_VERDICT_TOKENS = 200
_DENIED = "memhelper blocks this edit. Keep to the decision, or ask the user, who alone can change it."
_ADVISED = "memhelper advises:"


def answer(config: Config, event: HookEvent, outside_scope: str | None) -> dict[str, str]:
    """The fields of `hookSpecificOutput`, or none. The current folder is the event's, or the nearest that exists."""
    here = locate(config, Path.cwd())
    scope, reader = here[0] if here else outside_scope, open_reader(config)
    if event.hook_event_name == "SessionStart":
        groups, essential = context.brief(reader, scope)
        return _context(_news(config, event, groups, essential=essential, tokens=BRIEF_TOKENS))
    if event.hook_event_name == "UserPromptSubmit" and (topic := context.topic_of(event.prompt or "")):
        groups = context.for_prompt(reader, scope, topic)
        return _context(_news(config, event, groups)) if groups else {}
    if event.hook_event_name in ("PreToolUse", "PostToolUse"):
        return _about_edit(config, reader, event, scope, is_settled=bool(here or scope))
    return {}


def _about_edit(
    config: Config, reader: Reader, event: HookEvent, scope: str | None, is_settled: bool
) -> dict[str, str]:
    from memhelper.integrations.hooks.edits import edits_of
    from memhelper.integrations.hooks.guard import verdict_on
    from memhelper.integrations.hooks.promoted import objection

    if not (edits := edits_of(event.tool_name, event.tool_input, event.cwd or ".")):
        return {}
    if not is_settled:  # a conversation that began above the projects
        scope = next((found[0] for edit in edits if (found := locate(config, Path(edit.path)))), None)
    roots = [held[1] for edit in edits if (held := working_root(config.project_roots(scope), Path(edit.path)))]
    # The current folder says which worktree is meant.
    with chdir(next(filter(os.path.isdir, roots), ".")):
        judged = edits if event.hook_event_name == "PreToolUse" else []
        blocks, lines, decisions = verdict_on(config, reader, scope, judged)
        if blocks:
            reason = _news(config, event, decisions, heading=_DENIED, lines=lines)
            return {"permissionDecision": "deny", "permissionDecisionReason": reason}
        nearby = context.for_files(reader, scope, [edit.path for edit in edits])
    named = {_key(fact) for group in decisions for fact in group}
    groups = decisions + [group for group in nearby if _key(group[0]) not in named]
    return _context(_news(config, event, groups, heading=_ADVISED, lines=lines)) | objection(
        config, event.tool_name, judged
    )


def _news(
    config: Config,
    event: HookEvent,
    groups: Groups,
    *,
    heading: str = "",
    lines: Sequence[str] = (),
    essential: int = 1,
    tokens: int = TOKENS,
) -> str:
    """What of all this the conversation has not been told, as far as it fits. A denial is always explained."""
    with already_told(event) as told:
        said: list[str] = []
        for line in dict.fromkeys(lines):
            fits = not said or count_tokens("".join((*said, line))) <= _VERDICT_TOKENS
            if fits and (heading == _DENIED or digest(line) not in told):
                said.append(line)
        verdict = defuse("\n- ".join((heading, *said))) + "\n" if said else ""
        new = [untold for group in groups if (untold := [fact for fact in group if _key(fact) not in told])]
        block, shown = fit_block(new, essential, tokens - count_tokens(verdict), config.injection_max_bytes)
        told.update(map(digest, said), map(_key, shown))
    return (verdict + block).strip()


def _key(fact: Fact) -> str:
    return digest(fact["scope"], fact["slug"], fact["revision"])


def _context(text: str) -> dict[str, str]:
    return {"additionalContext": text} if text else {}
