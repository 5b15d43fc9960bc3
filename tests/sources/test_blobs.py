"""Encoded data is left out of every kind of source, and text that only looks like it stays."""

import base64
import hashlib
import json
import random
import textwrap

import pytest

from tests.sources.reading import scanned, texts_of

DATA = random.Random(1).randbytes(3001)
BASE64 = base64.b64encode(DATA).decode()
HASHES = [hashlib.sha256(bytes([number])) for number in range(20)]


def wrapped(text, width, joint="\n"):
    return joint.join(textwrap.wrap(text, width, break_on_hyphens=False))


BLOBS = {
    "data URI": f"data:image/png;base64,{BASE64}",
    "wrapped data URI": f'"data:image/png;base64,{wrapped(BASE64, 76)}"',
    "data URI that seems to hold a key": f"data:image/png;base64,{BASE64[:99]}+AKIA{'7Q' * 8}+{BASE64[:99]}",
    "bare": BASE64,
    "for URLs": base64.urlsafe_b64encode(DATA).decode(),
    "from PHP": BASE64.replace("/", "\\/"),
    "mail": wrapped(BASE64, 76),
    "quoted mail": wrapped(BASE64, 64, "\n> "),
    "in a JSON string": wrapped(BASE64, 76, "\\n"),
    "mostly zeros": base64.b64encode(b"BM" + bytes(900) + DATA[:30]).decode(),
    "hex": DATA.hex(),
    "wrapped hex": wrapped(DATA.hex(), 60),
    "xxd": "\n".join(f"{at:08x}: {DATA[at : at + 16].hex(' ', 2)}  ....." for at in range(0, 1600, 16)),
    "C array": wrapped(", ".join(f"0x{byte:02x}" for byte in DATA), 72),
    "Python bytes": repr(DATA),
    "SVG": "<svg>" + '<path d="M1 2 L3.5 4z"/>' * 99 + "</svg>",
    "embedding": json.dumps([round(byte / 257 - 0.5, 6) for byte in DATA[:384]]),
}
TEXTS = {
    "Chinese": "我们周五部署数据库" * 100,
    "Thai": "เราจะย้ายฐานข้อมูลในวันศุกร์" * 30,
    "URL": f"https://example.com/view?state={base64.urlsafe_b64encode(DATA[:900]).decode()}",
    "hashes": "\n".join(each.hexdigest() for each in HASHES),
    "short hashes": "\n".join(each.hexdigest()[:40] for each in HASHES),
    "integrity hashes": "\n".join("sha512-" + base64.b64encode(each.digest() * 2).decode() for each in HASHES),
    "path": "/".join(["src/Main2/OrderServiceImpl"] * 20),
    "paths": "\n".join(f"src/main/java/com/example/Shop/Orders/v2/handlers/OrderHandler{n}Test" for n in range(10, 30)),
    "gene": wrapped("GATTACAGGC" * 90, 60),
    "digits": "3141592653" * 90,
    "figures": ", ".join(str(10 + byte % 90) for byte in DATA[:400]),
    "minified code": "function(a,b){return a.x+b.y2*Math.PI};" * 30,
    "small SVG": '<svg viewBox="0 0 9 9"><path d="M1 2 L3 4z"/></svg> is the icon that stands beside each of the rows.',
}


@pytest.mark.parametrize("kind", BLOBS)
def test_a_blob_is_dropped(tmp_path, kind):
    [text] = texts_of(tmp_path, "a.txt", f"The hive is blue:\n{BLOBS[kind]}\nBees like it.")
    assert text.startswith("The hive is blue:\n") and text.endswith("\nBees like it.")
    assert "[encoded data]" in text and len(text) < 100


@pytest.mark.parametrize("kind", TEXTS)
def test_text_stays(tmp_path, kind):
    assert texts_of(tmp_path, "a.txt", TEXTS[kind]) == [TEXTS[kind]]


def test_rows_and_turns_lose_their_pictures(tmp_path, sqlite, opened):
    said = f"My hive: {BLOBS['data URI']}"
    sqlite.sql("CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT)")
    sqlite.sql(f"INSERT INTO notes VALUES (1, '{said}'), (2, '{BASE64}')")
    assert scanned(opened(sqlite)).texts == ["My hive: [encoded data]"]
    line = {"type": "user", "sessionId": "s", "uuid": "a", "message": {"role": "user", "content": said}}
    assert texts_of(tmp_path, "a.jsonl", json.dumps(line) + "\n") == ["user: My hive: [encoded data]"]


def test_a_section_that_is_only_a_picture_makes_no_part(tmp_path):
    note = f"# Hive\nIt is blue.\n# Photo\n![]({BLOBS['data URI']})\n# Plan\n![][1]\n\n[1]: <{BLOBS['data URI']}>"
    assert texts_of(tmp_path, "a.md", note) == ["It is blue."]


def test_a_secret_as_long_as_a_blob_is_redacted_whole(tmp_path):
    token = f"eyJhbGciOiJIUzI1NiJ9.{base64.urlsafe_b64encode(DATA[:600]).decode()}.c2lnbmF0dXJlLXBhcnQ"
    key = f"-----BEGIN PRIVATE KEY-----\n{wrapped(BASE64, 64)}\n-----END PRIVATE KEY-----"
    assert texts_of(tmp_path, "a.txt", f"Use {token} or\n{key}") == ["Use [REDACTED:jwt] or\n[REDACTED:private-key]"]
