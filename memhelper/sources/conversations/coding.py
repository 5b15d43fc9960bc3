"""Finds what the user and the assistant said, in the lines of a Claude Code or Codex transcript."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from memhelper.sources.conversations.messages import object_at, texts_in
from memhelper.sources.conversations.spoken import spoken
from memhelper.sources.fields import first_time
from memhelper.sources.model import Turn

Line = dict[str, Any]

_CODEX_TYPES = ("session_meta", "event_msg", "response_item", "turn_context")
_MODEL_INPUT_TYPES = ("response_item", "message")
_CODEX_ROLES = {
    "user_message": "user",
    "agent_message": "assistant",
    "UserMessage": "user",
    "AgentMessage": "assistant",
}
_CLAUDE_TYPES = ("user", "assistant", "system", "attachment", "progress", "queue-operation")
_NOT_SAID = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage", "isVisibleInTranscriptOnly")
_REFUSAL = re.compile(
    r"The user doesn't want to proceed with this tool use\.[^\n]* the user said:\s*+(?!The user wants to clarify)"
    r"(.*?)(?:\n\nNote: The user's next message.*)?",
    re.DOTALL,
)


class _Message(NamedTuple):
    """Who speaks in a line and what they say, both unchecked."""

    role: object
    content: object


def is_transcript_line(line: Line) -> bool:
    return _is_claude_line(line) or _is_codex_line(line)


def _is_claude_line(line: Line) -> bool:
    kind = line.get("type")
    if kind in _CLAUDE_TYPES and ("sessionId" in line or "parentUuid" in line):
        return True
    if kind in ("user", "assistant"):
        return "content" in object_at(line, "message")
    return kind in ("summary", "file-history-snapshot") and ("leafUuid" in line or "snapshot" in line)


def _is_codex_line(line: Line) -> bool:
    kind = line.get("type")
    if kind in _CODEX_TYPES and object_at(line, "payload"):
        return True
    # The other shapes are those of the oldest versions.
    if line.get("record_type") == "state":
        return True
    if kind == "message" and any(block.get("type") == "input_text" for block in _blocks(line.get("content"))):
        return True
    return line.keys() - {"git"} == {"id", "timestamp", "instructions"}


def is_subagent_session(line: Line) -> bool:
    """Whether the line starts a session whose "user" is another model."""
    return line.get("type") == "session_meta" and "subagent" in object_at(object_at(line, "payload"), "source")


def working_folder(line: Line) -> str:
    folder = line.get("cwd") or object_at(line, "payload").get("cwd")
    if not folder and line.get("type") == "message":  # the oldest Codex tells only the model
        context = "".join(text for text in texts_in(line.get("content")) if text.startswith("<environment_context>"))
        found = re.search(r"(?:<cwd>|Current working directory: )([^<\n]+)", context)
        if found:
            folder = found[1]
    if isinstance(folder, str):
        return folder
    return ""


def turn_of(line: Line, started: str | None) -> Turn | None:
    """Return what the user or the assistant says in the line. `started` is the time for a line without one."""
    if any(map(line.get, _NOT_SAID)) or object_at(line, "message").get("model") == "<synthetic>":
        return None
    message = _claude_message(line) or _codex_message(line)
    if message is None or message.role not in ("user", "assistant"):
        return None
    paragraphs = [spoken(text) for text in texts_in(message.content)]
    text = "\n\n".join(filter(None, paragraphs))
    if not text:
        return None
    time = first_time([line.get("timestamp")]) or started
    return Turn(str(message.role), text, time)


def is_model_input(line: Line) -> bool:
    """Whether the line is Codex's record of what the model saw, which its events repeat."""
    return line.get("type") in _MODEL_INPUT_TYPES


def _claude_message(line: Line) -> _Message | None:
    kind = line.get("type")
    content = object_at(line, "message").get("content")
    if "toolUseResult" in line:
        said = [*_answers(object_at(line, "toolUseResult")), *_reasons_for_refusing(content)]
        return _Message(kind, "\n\n".join(said))
    if kind in ("user", "assistant"):
        return _Message(kind, content)
    if kind == "attachment":
        return _Message("user", _typed_meanwhile(object_at(line, "attachment")))
    return None


def _codex_message(line: Line) -> _Message | None:
    kind = line.get("type")
    payload = object_at(line, "payload")
    if kind == "retained_context" and payload.get("type") == "verified_answer":
        answers = {str(each.get("question")): each.get("answer") for each in _blocks(payload.get("questions"))}
        return _Message("user", "\n\n".join(_answers({"answers": answers})))
    if kind == "event_msg":
        item = payload
        if payload.get("type") == "item_completed":
            item = object_at(payload, "item")
        role = _CODEX_ROLES.get(str(item.get("type")))
        return _Message(role, item.get("message") or item.get("content") or item.get("text"))
    if kind in _MODEL_INPUT_TYPES:
        item = payload or line
        return _Message(item.get("role"), item.get("content"))
    return None


def _typed_meanwhile(attachment: Line) -> Any:
    """Return a message that the user sent while the agent worked. Other agents and tasks use the same queue."""
    is_prompt = attachment.get("type") == "queued_command" and attachment.get("commandMode", "prompt") == "prompt"
    is_users = object_at(attachment, "origin").get("kind", "human") == "human" and not attachment.get("isMeta")
    if is_prompt and is_users:
        return attachment.get("prompt")
    return None


def _answers(result: Line) -> Iterator[str]:
    """Yield each of the user's answers with the agent's question, without which it means nothing."""
    if "questions" in result or result.keys() <= {"answers", "annotations"}:
        for question, answer in object_at(result, "answers").items():
            notes = object_at(object_at(result, "annotations"), question).get("notes")
            if not isinstance(answer, list):
                answer = [answer]
            said = _listed([*answer, notes])
            if said:
                yield f"Q: {question}\nA: {said}"


def _reasons_for_refusing(content: Any) -> Iterator[str]:
    for block in _blocks(content):
        if block.get("is_error"):
            yield from (found[1] for found in map(_REFUSAL.fullmatch, texts_in(block.get("content"))) if found)


def _listed(values: list[Any]) -> str:
    return "; ".join(value for value in values if value and isinstance(value, str))


def _blocks(content: Any) -> list[Line]:
    if isinstance(content, list):
        return [block for block in content if isinstance(block, dict)]
    return []
