"""The scripted model with which an application chats, in both of OpenAI's protocols."""

import json
from uuid import uuid4

from tests.openai_stand_in import Raw


def reply(body, text=None, tool=None, arguments=None):
    """Answer a request with a text or with a call of a tool."""
    call_id = f"call_{uuid4().hex}"
    call = {"name": tool, "arguments": json.dumps(arguments or {})}
    if "messages" in body:
        message = {"role": "assistant", "content": text}
        if tool:
            message["tool_calls"] = [{"id": call_id, "type": "function", "function": call}]
        choice = {"index": 0, "finish_reason": "tool_calls" if tool else "stop", "message": message}
        return Raw({"id": uuid4().hex, "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]})
    content = [{"type": "output_text", "text": text, "annotations": []}]
    item = {"type": "message", "role": "assistant", "content": content}
    if tool:
        item = {"type": "function_call", "call_id": call_id, **call}
    output = [item | {"id": uuid4().hex, "status": "completed"}]
    response = {"id": uuid4().hex, "object": "response", "created_at": 1, "model": "m", "status": "completed"}
    return Raw(response | {"output": output})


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
