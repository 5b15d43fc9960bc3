"""Reads one message, as OpenAI, Anthropic, Gemini, LangChain, n8n, ChatGPT, Claude.ai or Open WebUI store it."""

import re
from collections.abc import Iterator
from typing import Any

from memhelper.sources.fields import first_time, text_of, time_fields, words_of
from memhelper.sources.model import Turn

Fields = dict[str, Any]

_ROLES = {
    **dict.fromkeys(("user", "human", "usermessage"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "bot", "chatbot", "gpt", "apimessage"), "assistant"),
}
_SILENT_ROLES = ("system", "developer", "tool", "toolresult", "function")
_CONTENT_KEYS = ("content", "parts", "blocks", "text", "message", "body", "value")
_BOOKKEEPING = re.compile(
    rf"{'|'.join(_CONTENT_KEYS)}|role|sender|from|name|title|type|object|status|index|phase|weight|lc|example"
    r"|((message|msg|parent|parent_message|user|run|request|response|assistant)_)?(id|uuid)|(finish|stop)_\w+"
    r"|model(_\w+)?|provider|system(_\w+)?|instructions|tool\w*|functions?|parallel_tool_calls|refusal|reasoning\w*"
    r"|thinking|usage|(\w+_)?tokens|token_count|temperature|top_[pk]|stream|done|\w*metadata|additional_kwargs"
)
_CONVERSATION_KEY = re.compile(r"(conversation|conv|session|chat|thread|dialog(ue)?)(id|uuid)?")

_TEXT_BLOCKS = ("text", "input_text", "output_text", "audio_transcription", "voice_note")
# The items of OpenAI's Responses API that are no messages.
_SILENT_ITEM = re.compile(
    r"(function|computer|custom_tool|(web|file|tool)_search|code_interpreter|image_generation|(local_)?shell"
    r"|apply_patch|mcp)_call(_output)?|mcp_(list_tools|approval_request|approval_response)|tool_search_output"
    r"|item_reference"
)
_LANGCHAIN_CLASS = re.compile(r"(Human|AI|System|Tool|Function|Chat)Message(Chunk)?")
_LANGCHAIN_TYPES = ("human", "ai", "system", "tool", "function", "chat", "generic")

# What a model or its client writes into a reply, and the user does not read as part of it.
_THINKING = re.compile(r"(?s)\A\s*<(think|thinking|reasoning)>.*?(?:</\1>|\Z)")
_OPEN_WEBUI_DETAILS = re.compile(r'(?s)<details type="(?:reasoning|tool_calls|code_interpreter)".*?(?:</details>|\Z)')
_CHATGPT_ENTITY = re.compile('\ue200entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201')
_CHATGPT_CITATION = re.compile(" ?(?:\ue200[^\ue200\ue201]*\ue201|【[\\d:]+†[^【】]*】)|[\ue203\ue204\ue206]")
_CLAUDE_PLACEHOLDER = re.compile(r"```\nThis block is not supported on your current device yet\.\n```")


def read_message(value: object) -> list[Turn] | None:
    """Return the message's turn, an empty list if no one says anything in it, or None if the value is no message."""
    if not isinstance(value, dict):
        return None
    if _is_silent_item(value):
        return []
    message = _from_langchain(value) or _from_chatgpt(value) or _unwrapped(value)
    role = _role_of(message)
    if role in _ROLES and any(key in message for key in (*_CONTENT_KEYS, "tool_calls")):
        speaker = _speaker_of(message, _ROLES[role])
    elif role in _SILENT_ROLES and _is_silent_message(message, role):
        return []
    else:
        return None
    if message.get("isThought"):  # Google's AI Studio
        return []
    text = _text_of_message(message)
    if speaker == "assistant":
        text = _as_shown(text)
    if not text.strip():
        return []
    return [Turn(speaker, text, time_in(message) or time_in(value), _conversation_of(value))]


def role_named(name: str) -> str | None:
    """Return "user" or "assistant" for a name of that role, "" for system text and tools, and None for any other."""
    name = name.strip().lower()
    if name in _SILENT_ROLES:
        return ""
    return _ROLES.get(name)


def texts_in(content: object) -> Iterator[str]:
    """Yield the text of a message's content, without its thinking, tool calls, tool results and pictures."""
    for block in content if isinstance(content, list) else [content]:
        if isinstance(block, str):
            yield block
        elif isinstance(block, dict) and _is_text_block(block):
            text = block.get("text") or block.get("content")
            if isinstance(text, dict):  # OpenAI's Assistants API
                text = text.get("value")
            if isinstance(text, str):
                yield text


def time_in(fields: Fields) -> str | None:
    """Return when a message was sent or a chat began."""
    return first_time(fields[name] for name in time_fields(tuple(fields)))


def object_at(fields: Fields, key: str) -> Fields:
    """Return the object under a key, or an empty one if anything else is there."""
    value = fields.get(key)
    if isinstance(value, dict):
        return value
    return {}


def is_bookkeeping(name: str) -> bool:
    """Whether a field of a message or a chat is its program's own, and no news about anyone."""
    return bool(_BOOKKEEPING.fullmatch("_".join(words_of(name))) or _is_conversation_key(name) or time_fields((name,)))


def _is_text_block(block: Fields) -> bool:
    kind = block.get("type") or block.get("content_type") or block.get("block_type") or "text"
    return str(kind).strip().lower() in _TEXT_BLOCKS and not block.get("thought")


def _is_silent_item(item: Fields) -> bool:
    kind = str(item.get("type"))
    if kind in ("reasoning", "compaction"):
        return isinstance(item.get("summary"), list) or "encrypted_content" in item
    return bool(_SILENT_ITEM.fullmatch(kind))


def _is_silent_message(message: Fields, role: str) -> bool:
    """Tell system text from a record that happens to have such a role, as in a list of staff."""
    if role == "developer" and "name" in message:
        return False
    return any(key in message for key in ("content", "parts", "blocks", "value", "tool_call_id"))


def _from_langchain(value: Fields) -> Fields | None:
    """Give a role to a message that LangChain or n8n stored, in any of their three forms."""
    path = value.get("id")
    if "lc" in value and isinstance(path, list) and path:
        kind = str(path[-1])
        fields = object_at(value, "kwargs")
    else:
        kind = str(value.get("type"))
        fields = object_at(value, "data") or value
    named_class = _LANGCHAIN_CLASS.fullmatch(kind)
    if named_class:
        kind = named_class[1].lower()
    if kind not in _LANGCHAIN_TYPES or "content" not in fields:
        return None
    has_its_marks = fields is not value or "additional_kwargs" in fields or "tool_call_id" in fields
    if kind in ("human", "ai") or has_its_marks:
        return {"role": kind} | fields
    return None


def _from_chatgpt(value: Fields) -> Fields | None:
    """Flatten a message of a ChatGPT export. Most of those are steps that the user never saw."""
    role = object_at(value, "author").get("role")
    content = object_at(value, "content")
    if not role or not content:
        return None
    metadata = object_at(value, "metadata")
    is_shown = (
        content.get("content_type", "text") in ("text", "multimodal_text")
        and value.get("recipient") in (None, "all")
        and value.get("channel") in (None, "final")
        and not metadata.get("is_visually_hidden_from_conversation")
        and not metadata.get("is_thinking_preamble_message")
    )
    if is_shown:
        return {"role": role, "content": content.get("parts")}
    return {"role": role, "content": ""}


def _unwrapped(value: Fields) -> Fields:
    """Return the message within a line of a log or a reply of Ollama, or else the value itself."""
    inner = object_at(value, "message")
    if "role" in inner and not _role_of(value):
        return inner
    return value


def _role_of(message: Fields) -> str:
    """ShareGPT has `from` beside `value`. Beside anything else, that may be the sender of a mail."""
    role = message.get("role") or message.get("sender")
    if not role and "value" in message:
        role = message.get("from")
    if isinstance(role, str):
        return role.strip().lower()
    return ""


def _speaker_of(message: Fields, role: str) -> str:
    """Call a person by their name. An assistant keeps its role, by which the model knows a mere suggestion."""
    name = message.get("name")
    if role == "user" and isinstance(name, str) and name.strip():
        return name
    return role


def _text_of_message(message: Fields) -> str:
    """Read the first field that has content. Claude.ai's `text` repeats its `content`, with the thinking."""
    fields = {key.lower(): value for key, value in message.items()}
    content = next(filter(None, map(fields.get, _CONTENT_KEYS)), None)
    if isinstance(content, dict) and ("parts" in content or "content" in content):
        content = content.get("parts") or content.get("content")
    elif isinstance(content, dict) and "type" not in content and "text" not in content:
        content = text_of(content)  # such as a structured reply
    elif isinstance(content, int | float):
        content = text_of(content)
    return "\n\n".join(text for text in texts_in(content) if text.strip())


def _as_shown(reply: str) -> str:
    reply = _CHATGPT_ENTITY.sub(r"\1", reply)
    for markup in (_OPEN_WEBUI_DETAILS, _THINKING, _CHATGPT_CITATION, _CLAUDE_PLACEHOLDER):
        reply = markup.sub("", reply)
    return reply


def _conversation_of(message: Fields) -> str:
    """Name the conversation of a message in a log that holds several."""
    for key, value in message.items():
        if _is_conversation_key(key) and isinstance(value, str | int) and value != "":
            return f"#{value}"
    return ""


def _is_conversation_key(key: str) -> bool:
    return bool(_CONVERSATION_KEY.fullmatch("".join(words_of(key))))
