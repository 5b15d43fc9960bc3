"""Answers one event. The answer may deny or query an edit, but never allows one: that would skip the user's prompts."""

import os
from collections.abc import Sequence
from pathlib import Path

from memhelper.config import Config
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.projects import locate, working_root
from memhelper.disk.worktrees import config_for
from memhelper.integrations.hooks.event import HookEvent
from memhelper.integrations.hooks.told import already_told, digest
from memhelper.recall.block import fit_block
from memhelper.recall.context import BRIEF_TOKENS, TOKENS
from memhelper.recall.facts import Fact, Groups
from memhelper.recall.loaded import LoadedFiles
from memhelper.store.block import defuse
from memhelper.text import count_tokens
from memhelper.together.opening import Stores

_VERDICT_TOKENS = 200
_DENIED = "memhelper blocks this edit. Keep to the decision, or ask the user, who alone can change it."
_ADVISED = "memhelper advises:"


def answer(stores: Stores, event: HookEvent, folder: str, outside_scope: str | None) -> dict[str, str]:
    """Give the fields of `hookSpecificOutput`, or none if there is nothing to say.

    `folder` is where the conversation works, and `outside_scope` is for a folder that is in none of the projects.
    """
    config = stores.main
    project = locate(stores.team, Path(folder)) if stores.team else None
    scope = project.scope if project else outside_scope
    if event.hook_event_name == "SessionStart":
        brief = stores.open(folder, scope).brief(scope)
        first = _unloaded(config, event, folder, brief.groups[: brief.essential])
        rest = _unloaded(config, event, folder, brief.groups[brief.essential :])
        return _context(_untold(config, event, first + rest, essential=len(first), tokens=BRIEF_TOKENS))
    if event.hook_event_name == "UserPromptSubmit":
        memory = stores.open(folder, scope)
        groups = memory.context_for_prompt(event.prompt or "", scope, str(event.session_id or ""))
        groups = _unloaded(config, event, folder, groups)
        if groups:
            return _context(_untold(config, event, groups, context=event.prompt or ""))
    if event.hook_event_name in ("PreToolUse", "PostToolUse"):
        return _answer_edit(stores, event, folder, scope, knows_scope=bool(project or scope))
    return {}


def _answer_edit(stores: Stores, event: HookEvent, folder: str, scope: str | None, knows_scope: bool) -> dict[str, str]:
    """Judge an edit that is still to be made, and tell of the memories about its files and its new code."""
    # A prompt needs neither, and would wait for them to load.
    from memhelper.integrations.hooks.edits import edits_of
    from memhelper.integrations.hooks.promoted import objection

    edits = edits_of(event.tool_name, event.tool_input, event.cwd or folder)
    if not edits:
        return {}
    files = [edit.path for edit in edits]
    config = stores.main
    if stores.team and not knows_scope:  # a conversation that began above the projects
        scope = _scope_of(config, files)
    edited = _worktree_of(config, scope, files) or folder
    if stores.team and checkout_of(edited) != checkout_of(folder):  # that branch has rules of its own
        stores = stores._replace(team=config_for(config.file, edited, config.log))
    memory = stores.open(edited, scope)

    judged = edits if event.hook_event_name == "PreToolUse" else []
    touched = [path for edit in judged for path in (edit.path, edit.target)]
    verdict = memory.check_edit(touched, lambda: "".join(edit.diff() for edit in judged), scope)
    if verdict.blocks:
        reason = _untold(config, event, verdict.decisions, heading=_DENIED, lines=verdict.lines)
        return {"permissionDecision": "deny", "permissionDecisionReason": reason}

    named = {(fact["scope"], fact["slug"]) for group in verdict.decisions for fact in group}
    added = "\n".join(edit.added() for edit in judged)
    whole = "\n".join(edit.after or "" for edit in judged)
    about_edit = memory.context_for_edit(files, added, whole, scope, str(event.session_id or ""))
    about_edit = _unloaded(config, event, folder, about_edit)
    nearby = [group for group in about_edit if (group[0]["scope"], group[0]["slug"]) not in named]
    advice = _untold(config, event, verdict.decisions + nearby, heading=_ADVISED, lines=verdict.lines, context=added)
    return _context(advice) | objection(config, event.tool_name, judged)


def _scope_of(config: Config, files: Sequence[str]) -> str | None:
    """The scope of the first file that is in a project."""
    for file in files:
        project = locate(config, Path(file))
        if project:
            return project.scope
    return None


def _worktree_of(config: Config, scope: str | None, files: Sequence[str]) -> str | None:
    """The project's root in the worktree that the files are in, which need not be the conversation's."""
    for file in files:
        found = working_root(config.project_roots(scope), Path(file))
        if found:
            _, root = found
            if os.path.isdir(root):
                return os.path.realpath(root)
    return None


def _unloaded(config: Config, event: HookEvent, folder: str, groups: Groups) -> Groups:
    is_codex = bool(event.turn_id) or event.tool_name == "apply_patch"  # only Codex names its turns
    return LoadedFiles(config, folder, is_codex).news_among(groups)


def _untold(
    config: Config,
    event: HookEvent,
    groups: Groups,
    *,
    heading: str = "",
    lines: Sequence[str] = (),
    context: str = "",
    essential: int = 1,
    tokens: int = TOKENS,
) -> str:
    """Write the verdict's lines and the facts that the conversation has not been told, as far as they fit."""
    with already_told(event) as told:
        if heading != _DENIED:  # a denial is always explained
            lines = [line for line in lines if digest(line) not in told]
        lines = _fitting_lines(lines)
        verdict = ""
        if lines:
            verdict = defuse("\n- ".join([heading, *lines])) + "\n"

        new_groups = []
        for group in groups:
            facts = [fact for fact in group if _key(fact) not in told]
            if facts:
                new_groups.append(facts)
        room = tokens - count_tokens(verdict)
        block = fit_block(new_groups, essential, room, config.injection_max_bytes, context)
        told.update(map(digest, lines), map(_key, block.facts))
    return (verdict + block.text).strip()


def _fitting_lines(lines: Sequence[str]) -> list[str]:
    """Take the first line however long it is, and each other one that still fits."""
    taken: list[str] = []
    for line in dict.fromkeys(lines):
        if not taken or count_tokens("".join([*taken, line])) <= _VERDICT_TOKENS:
            taken.append(line)
    return taken


def _key(fact: Fact) -> str:
    """Name what is told of a fact: a revision, and of a long one the passage that matches best."""
    if fact["via"] == "source":  # whose slug changes with its text
        return digest(fact["slug"])
    starts = [passage.start for passage in fact.get("passages", ())[:1]]
    return digest(fact["scope"], fact["slug"], fact["revision"], *starts)


def _context(text: str) -> dict[str, str]:
    if not text:
        return {}
    return {"additionalContext": text}
