"""Chats in the forms in which programs export them."""

import io
import json
import zipfile
from datetime import UTC, datetime

MARCH_2024 = 1709287200


def iso(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat()


def zipped(files, **options):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", **{"compression": zipfile.ZIP_DEFLATED} | options) as archive:
        for name, value in files.items():
            archive.writestr(name, value if isinstance(value, str | bytes) else json.dumps(value))
    return stream.getvalue()


def chatgpt_node(parent, role, text, time=None, **more):
    content = {"content_type": "text", "parts": [text]}
    return {"parent": parent, "message": {"author": {"role": role}, "create_time": time, "content": content} | more}


def chatgpt(name, *texts, began=MARCH_2024):
    """A chat in which the assistant and the user take turns, a minute apart. The assistant starts."""
    mapping = {"0": {"parent": None, "message": None}}
    for number, text in enumerate(texts):
        role = "user" if number % 2 else "assistant"
        mapping[str(number + 1)] = chatgpt_node(str(number), role, text, began + 60 * number)
    return {"id": name, "title": name, "create_time": began, "mapping": mapping, "current_node": str(len(texts))}


def slack(user, text, seconds, **more):
    return {"type": "message", "user": user, "text": text, "ts": f"{MARCH_2024 + seconds}.000100"} | more
