"""Messengers' exports, further forms of a message, and files that only resemble a chat."""

import json

import pytest

from tests.sources.reading import content_of, texts_of

TELEGRAM = {
    "id": 1,
    "messages": [
        {"type": "service", "date": "2023-01-15T10:00:00", "action": "pin_message", "text": "pinned"},
        {
            "type": "message",
            "date": "2023-01-15T10:50:00",
            "date_unixtime": "1673776200",
            "from": "Ann",
            "from_id": "user1",
            "text": ["Coming to ", {"type": "bold", "text": "Köln"}, "?"],
        },
        {"type": "message", "date": "2023-01-15T10:51:00", "from": "Bo", "from_id": "user2", "text": "Yes"},
    ],
}
DISCORD = {
    "guild": {"name": "Friends"},
    "messages": [
        {"timestamp": "2023-01-15T10:50:00+01:00", "author": {"nickname": "Ann"}, "content": "Coming to Köln?"},
        {"type": "GuildMemberJoin", "author": {"name": "Cy"}, "content": "Joined the server."},
        {"type": "Reply", "timestamp": "2023-01-15T10:51:00+01:00", "author": {"name": "Bo"}, "content": "Yes"},
    ],
}
META = {
    "participants": [{"name": "Ann"}, {"name": "Bo"}],
    "messages": [
        {"sender_name": "Bo", "timestamp_ms": 1673776260000, "content": "Yes", "is_unsent": False},
        {"sender_name": "Ann", "timestamp_ms": 1673776200000, "content": "Coming to KÃ¶ln?"},
    ],
}


@pytest.mark.parametrize("export", [TELEGRAM, DISCORD, META])
def test_a_messengers_export_is_one_conversation(tmp_path, export):
    question, answer = content_of(tmp_path, "chat.json", json.dumps(export)).parts
    assert (question.text, answer.text) == ("Ann: Coming to Köln?", "Bo: Yes")
    assert question.conversation == answer.conversation and question.order < answer.order
    assert question.time in ("2023-01-15T09:50:00+00:00", "2023-01-15T10:50:00+01:00")


@pytest.mark.parametrize(
    "messages",
    [
        [{"role": "user", "content": [{"type": "text", "content": "Hello"}]}],
        [{"role": "user", "blocks": [{"block_type": "text", "text": "Hello"}]}],
        [{"role": "user", "text": "Hello", "tokenCount": 1}, {"role": "model", "text": "Hm", "isThought": True}],
        [{"message": {"role": "user", "content": "Hello"}}, {"message": {"role": "toolResult", "content": "ok"}}],
    ],
)
def test_further_forms_of_a_message(tmp_path, messages):
    assert texts_of(tmp_path, "chat.json", json.dumps(messages)) == ["user: Hello"]


def test_comments_and_fences_in_json_lines_are_left_out(tmp_path):
    log = '// exported\n```jsonl\n# March\n{"role": "user", "content": "Hello"}\n```\n'
    assert texts_of(tmp_path, "chat.jsonl", log) == ["user: Hello"]


@pytest.mark.parametrize("name", ["grants.json", "grants.jsonl"])
def test_records_with_roles_that_no_chat_has_stay_whole(tmp_path, name):
    grants = [{"role": role, "value": "read"} for role in ("user", "admin", "developer")]
    text = "".join(json.dumps(grant) + "\n" for grant in grants)
    if name.endswith(".json"):
        text = json.dumps(grants)
    assert texts_of(tmp_path, name, text) == [f"role: {grant['role']}\nvalue: read" for grant in grants]


@pytest.mark.parametrize(
    ("column", "time"), [("sent", None), ("timestamp", None), ("sent_on", "2023-03-15T00:00:00+00:00")]
)
def test_an_amount_is_not_taken_for_a_spreadsheets_date(tmp_path, column, time):
    parts = content_of(tmp_path, "mailings.csv", f"campaign,{column}\nSpring,45000\nSummer,45100\n").parts
    assert parts[0].time == time


def test_keys_under_a_plural_name_are_redacted(tmp_path):
    [text] = texts_of(tmp_path, "app.json", json.dumps({"host": "db", "api_keys": {"acme": "live4acme77"}}))
    assert text == "host: db\napi_keys.acme: [REDACTED:secret]"
