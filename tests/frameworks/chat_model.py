"""The scripted model with which an application chats, in both of OpenAI's protocols."""

import json
from uuid import uuid4

from tests.openai_stand_in import Raw


def reply(body, text=None, tool=None, arguments=None):
    """Answer a request with a text or with a call of a tool, as a stream if it asks for one."""
    whole = _whole_reply(body, text, tool, arguments)
    if not body.get("stream"):
        return Raw(whole)
    events = _chat_chunks(whole) if "messages" in body else _response_events(whole)
    lines = (f"data: {json.dumps(event)}\n\n".encode() for event in events)
    return Raw(lines, headers={"content-type": "text/event-stream"})


def _chat_chunks(whole):
    [choice] = whole["choices"]
    message = choice["message"]
    deltas = [{"role": "assistant"}]
    deltas += [{"content": letter} for letter in message["content"] or ""]
    deltas += [{"tool_calls": [call | {"index": 0}]} for call in message.get("tool_calls", [])]
    chunk = whole | {"object": "chat.completion.chunk"}
    for delta in deltas:
        yield chunk | {"choices": [{"index": 0, "delta": delta}]}
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}


def _response_events(whole):
    yield {"type": "response.output_item.done", "output_index": 0, "item": whole["output"][0], "sequence_number": 0}
    yield {"type": "response.completed", "response": whole, "sequence_number": 1}


def _whole_reply(body, text, tool, arguments):
    call_id = f"call_{uuid4().hex}"
    call = {"name": tool, "arguments": json.dumps(arguments or {})}
    if "messages" in body:
        message = {"role": "assistant", "content": text}
        if tool:
            message["tool_calls"] = [{"id": call_id, "type": "function", "function": call}]
        choice = {"index": 0, "finish_reason": "tool_calls" if tool else "stop", "message": message}
        return {"id": uuid4().hex, "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}
    content = [{"type": "output_text", "text": text, "annotations": []}]
    item = {"type": "message", "role": "assistant", "content": content}
    if tool:
        item = {"type": "function_call", "call_id": call_id, **call}
    output = [item | {"id": uuid4().hex, "status": "completed"}]
    response = {"id": uuid4().hex, "object": "response", "created_at": 1, "model": "m", "status": "completed"}
    return response | {"output": output}


def last_item(body):
    return (body.get("messages") or body["input"])[-1]


def tool_result(body):
    """The result that the request ends with, or None if it ends with the user's words."""
    item = last_item(body)
    if item.get("role") == "tool":
        return item["content"]
    return item.get("output")


def system_text(body):
    messages = body.get("messages") or body["input"]
    system = [message["content"] for message in messages if message.get("role") in ("system", "developer")]
    return json.dumps([body.get("instructions"), system])
