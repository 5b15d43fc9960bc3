"""What the user and the assistant said, in the lines of a Claude Code or Codex transcript."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from memhelper.sources.fields import first_time
from memhelper.sources.formats.spoken import spoken

Line = dict[str, Any]

_CODEX_TYPES = ("session_meta", "event_msg", "response_item", "turn_context")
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


@dataclass(frozen=True, slots=True)
class Turn:
    role: str
    text: str
    time: str | None
    is_model_input: bool = False  # Codex's record of what the model saw, which its events repeat


def is_transcript_line(line: Line) -> bool:
    kind = line.get("type")
    return (
        (kind in _CLAUDE_TYPES and ("sessionId" in line or "parentUuid" in line))
        or (kind in ("user", "assistant") and "content" in _object(line, "message"))
        or (kind in ("summary", "file-history-snapshot") and ("leafUuid" in line or "snapshot" in line))
        or (kind in _CODEX_TYPES and bool(_object(line, "payload")))
        or line.get("record_type") == "state"
        or (kind == "message" and any(block.get("type") == "input_text" for block in _blocks(line.get("content"))))
        or ({"id", "timestamp", "instructions"} <= line.keys() <= {"id", "timestamp", "instructions", "git"})
    )


def is_subagent_session(line: Line) -> bool:
    """Its "user" is another model."""
    return line.get("type") == "session_meta" and "subagent" in _object(_object(line, "payload"), "source")


def working_folder(line: Line) -> str:
    folder = line.get("cwd") or _object(line, "payload").get("cwd")
    if not folder and line.get("type") == "message":  # the oldest Codex tells only the model
        context = "".join(text for text in _texts(line.get("content")) if text.startswith("<environment_context>"))
        found = re.search(r"(?:<cwd>|Current working directory: )([^<\n]+)", context)
        folder = found and found[1]
    if isinstance(folder, str):
        return folder
    return ""


def turn_of(line: Line, started: str | None) -> Turn | None:
    kind = line.get("type")
    payload = _object(line, "payload")
    message = _object(line, "message")
    if any(map(line.get, _NOT_SAID)) or message.get("model") == "<synthetic>":
        return None
    role: object
    content: object
    if "toolUseResult" in line:
        said = (*_answers(_object(line, "toolUseResult")), *_reasons_for_refusing(message.get("content")))
        role = kind
        content = "\n\n".join(said)
    elif kind in ("user", "assistant"):
        role = kind
        content = message.get("content")
    elif kind == "attachment":
        role = "user"
        content = _typed_meanwhile(_object(line, "attachment"))
    elif kind == "retained_context" and payload.get("type") == "verified_answer":
        answers = {str(each.get("question")): each.get("answer") for each in _blocks(payload.get("questions"))}
        role = "user"
        content = "\n\n".join(_answers({"answers": answers}))
    elif kind == "event_msg":
        item = _object(payload, "item") if payload.get("type") == "item_completed" else payload
        role = _CODEX_ROLES.get(str(item.get("type")))
        content = item.get("message") or item.get("content") or item.get("text")
    elif kind in ("response_item", "message"):
        role = (payload or line).get("role")
        content = (payload or line).get("content")
    else:
        return None
    if role not in ("user", "assistant") or not (text := "\n\n".join(filter(None, map(spoken, _texts(content))))):
        return None
    return Turn(role, text, first_time([line.get("timestamp")]) or started, kind in ("response_item", "message"))


def _typed_meanwhile(attachment: Line) -> Any:
    """A message sent while the agent worked. Background tasks and other agents use the same queue."""
    is_prompt = attachment.get("type") == "queued_command" and attachment.get("commandMode", "prompt") == "prompt"
    is_users = _object(attachment, "origin").get("kind", "human") == "human" and not attachment.get("isMeta")
    if is_prompt and is_users:
        return attachment.get("prompt")
    return None


def _answers(result: Line) -> Iterator[str]:
    """An answer means nothing without the agent's question."""
    if "questions" in result or result.keys() <= {"answers", "annotations"}:
        for question, answer in _object(result, "answers").items():
            notes = _object(_object(result, "annotations"), question).get("notes")
            said = _listed([*(answer if isinstance(answer, list) else [answer]), notes])
            if said:
                yield f"Q: {question}\nA: {said}"


def _reasons_for_refusing(content: Any) -> Iterator[str]:
    for block in _blocks(content):
        if block.get("is_error"):
            yield from (found[1] for found in map(_REFUSAL.fullmatch, _texts(block.get("content"))) if found)


def _listed(values: list[Any]) -> str:
    return "; ".join(value for value in values if value and isinstance(value, str))


def _texts(content: Any) -> Iterator[str]:
    if isinstance(content, str):
        yield content
    for block in _blocks(content):
        if block.get("type") in ("text", "Text", "input_text", "output_text") and isinstance(block.get("text"), str):
            yield block["text"]


def _blocks(content: Any) -> list[Line]:
    if isinstance(content, list):
        return [block for block in content if isinstance(block, dict)]
    return []


def _object(line: Line, key: str) -> Line:
    value = line.get(key)
    if isinstance(value, dict):
        return value
    return {}
