"""Finds the JSON reply within what a model wrote."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from memhelper.llm.model import BadReplyError, ModelRequest

MAX_REPLY_BYTES = 4_000_000
MAX_DEPTH = 64

_THINKING = re.compile(r"(?is)\s*<(think|thinking|reasoning|thought)>.*?(?:</\1>|\Z)")
_THINKING_END = re.compile(r"(?m)^</think>")  # some chat templates put the opening tag in the prompt
_OPENING = re.compile(r"""\{\s*+(?:["'}]|\w++\s*+:|\Z)|\[\s*+(?:[{\]]|\[\s*+[\[{]|\Z)""")
_TOKEN = re.compile(r'(?s)"(?:[^"\\]|\\.)*+"?|[{}\[\]]')
_FENCES = re.compile(r"(?i)\s*+(?:[`~]++(?:json[c5]?)?\s*+)?")
_LINE_END = re.compile(r"[`. \t]*+(?:[\r\n]|\Z)")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class _Candidate:
    """A JSON value of the right form that stands among prose."""

    data: dict[str, Any]
    text: str
    ends_line: bool


def instructions(request: ModelRequest) -> str:
    """Add the schema to the system prompt, because many servers ignore a schema or never show it to the model."""
    schema = json.dumps(request.schema, separators=(",", ":"))
    return f"{request.system}\n\nAnswer with one JSON object that follows this schema, and nothing else:\n{schema}"


def too_large() -> BadReplyError:
    return BadReplyError(f"The reply is over the limit of {MAX_REPLY_BYTES:,} bytes.")


def read_reply(text: str, request: ModelRequest) -> dict[str, Any]:
    """Return the one whole reply in `text`. Raise BadReplyError if in doubt which that is, or whether it is whole."""
    text = _without_thinking(text.lstrip("\ufeff"))
    candidates: list[_Candidate] = []
    for start, end in _spans(text):
        span = text[start:end]
        try:
            data = _as_reply(_plain(json.loads(span, strict=False)), request.schema)
        except ValueError:
            if any(key in span for key in ("action", *request.schema.get("required", ()))):
                candidates.clear()  # what came before a broken reply was an example or a draft
            continue
        if data is None:
            continue
        if _FENCES.fullmatch(text, 0, start) and _FENCES.fullmatch(text, end):
            return data
        if span[0] == "{" or data["actions"] or text.endswith("```json\n", 0, start):
            candidates.append(_Candidate(data, span, bool(_LINE_END.match(text, end))))
    return _choose(candidates, request)


def _without_thinking(text: str) -> str:
    thinking = _THINKING.match(text)
    if not thinking and not _OPENING.match(text.lstrip()):
        thinking = _THINKING_END.search(text)
    if thinking:
        return text[thinking.end() :]
    return text


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each outermost JSON object or list."""
    end = 0
    while opening := _OPENING.search(text, end):
        depth = 0
        for token in _TOKEN.finditer(text, opening.start()):
            depth += {"{": 1, "[": 1, "}": -1, "]": -1}.get(token[0], 0)
            if depth > MAX_DEPTH:
                raise BadReplyError(f"The reply is nested more than {MAX_DEPTH} levels deep.")
            if not depth:
                break
        else:
            raise BadReplyError("The reply is cut off.")
        end = token.end()
        yield opening.start(), end


def _plain(value: Any) -> Any:
    """Replace what JSON in UTF-8 cannot hold: lone surrogates, infinity and NaN."""
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


def _as_reply(value: Any, schema: dict[str, Any]) -> dict[str, Any] | None:
    """Return a value as a reply if it has the schema's required fields. A bare list of actions counts too."""
    required = schema.get("required", [])
    if isinstance(value, list):
        if required == ["actions"] and all(isinstance(item, dict) and "action" in item for item in value):
            return {"actions": value}
        return None
    for key in required:
        field = schema.get("properties", {}).get(key, {})
        if key not in value:
            return None
        if value[key] == field:  # the model repeats the schema
            return None
        if field.get("type") == "array" and not isinstance(value[key], list):
            return None
    return dict(value)


def _choose(candidates: list[_Candidate], request: ModelRequest) -> dict[str, Any]:
    """Pick the real reply. Among prose, a model also repeats the request's examples and mentions the empty reply."""
    if len(candidates) > 20:
        raise BadReplyError("The text holds several different replies.")
    asked = "".join((request.system + request.prompt).split())
    filled = [each for each in candidates if any(each.data.values())]
    replies = [each.data for each in filled if "".join(each.text.split()) not in asked]
    if not replies and candidates:
        last = candidates[-1]
        if last.ends_line and last not in filled:
            replies = [last.data]
    if not replies:
        raise BadReplyError("The text holds no JSON reply of the form that was asked for.")
    if any(reply != replies[0] for reply in replies):
        raise BadReplyError("The text holds several different replies.")
    return replies[0]
