"""A model's text as the event stream that each agent expects: 70 tokens in and 7 out."""

import json

from tests.openai_stand_in import Raw


def stream(*events):
    lines = (f"event: {e.get('type')}\n" * ("type" in e) + f"data: {json.dumps(e)}\n\n" for e in events)
    return Raw("".join(lines), headers={"content-type": "text/event-stream"})


def messages(text, cut=False, tool=None):
    block = {"type": "tool_use", "id": "toolu_1", "name": tool, "input": {}} if tool else {"type": "text", "text": ""}
    delta = {"type": "input_json_delta", "partial_json": text} if tool else {"type": "text_delta", "text": text}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "stand-in", "content": []}
    reason = "max_tokens" if cut else "tool_use" if tool else "end_turn"
    return stream(
        {"type": "message_start", "message": message | {"usage": {"input_tokens": 70, "output_tokens": 0}}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 7}},
        {"type": "message_stop"},
    )


def responses(text, cut=False):
    item = {"type": "message", "id": "msg_1", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    response = {"id": "resp_1", "usage": {"input_tokens": 70, "output_tokens": 7, "total_tokens": 77}}
    if cut:
        response["incomplete_details"] = {"reason": "max_output_tokens"}
    return stream(
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.incomplete" if cut else "response.completed", "response": response},
    )


def chat(text, cut=False):
    usage = {"prompt_tokens": 70, "completion_tokens": 7, "total_tokens": 77}
    return stream(
        {"id": "1", "choices": [{"index": 0, "delta": {"role": "assistant", "content": text}}]},
        {
            "id": "1",
            "choices": [{"index": 0, "delta": {}, "finish_reason": "length" if cut else "stop"}],
            "usage": usage,
        },
    )
