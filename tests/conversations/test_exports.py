"""Only what was really said in an export or a list of messages counts, at its own time."""

import json
import zipfile

import pytest

from memhelper.sources.formats import limits
from memhelper.sources.model import SourceError
from tests.conversations.chats import MARCH_2024, chatgpt, chatgpt_node, iso, slack, zipped
from tests.sources.reading import content_of, inputs, scanned, texts_of, write

SAID = ["user: I keep bees.", "assistant: Get a second hive."]
LATER = MARCH_2024 + 60
THINKING = {"type": "thinking", "thinking": "Is the user retired?"}
REPLY = {"type": "text", "text": "Get a second hive."}

CHATGPT = {
    "id": "c",
    "current_node": "reply",
    "mapping": {
        "system": chatgpt_node(None, "system", "Be brief."),
        "edited": chatgpt_node("system", "user", "I keep wasps.", MARCH_2024 - 5),
        "asked": chatgpt_node("system", "user", "I keep bees.", MARCH_2024),
        "thought": chatgpt_node("asked", "assistant", "", content={"content_type": "thoughts", "thoughts": [{}]}),
        "call": chatgpt_node("thought", "assistant", "search('bees')", recipient="web"),
        "result": chatgpt_node("call", "tool", "Bees are insects."),
        "reply": chatgpt_node("result", "assistant", "Get a second hive. \ue200cite\ue202turn0search1\ue201", LATER),
        "retried": chatgpt_node("asked", "assistant", "Sell them.", LATER + 5),
    },
}


def claude_message(uuid, parent, sender, time, *content):
    names = {"uuid": uuid, "parent_message_uuid": parent, "sender": sender}
    return names | {"created_at": iso(time), "text": "All of it, with the thinking.", "content": list(content)}


CLAUDE = {
    "uuid": "c",
    "chat_messages": [
        claude_message("1", "0", "human", MARCH_2024, {"type": "text", "text": "I keep bees."}),
        claude_message("2", "1", "assistant", MARCH_2024 + 5, {"type": "text", "text": "Sell them."}),
        claude_message("3", "1", "assistant", LATER, THINKING, {"type": "tool_use", "input": {}}, REPLY),
    ],
}
OPEN_WEBUI_REPLY = '<details type="reasoning" done="true">\n> Hm.\n</details>\nGet a second hive.'
OPEN_WEBUI_MESSAGES = {
    "1": {"parentId": None, "role": "user", "content": "I keep bees.", "timestamp": MARCH_2024},
    "2": {"parentId": "1", "role": "assistant", "content": OPEN_WEBUI_REPLY, "timestamp": LATER},
    "3": {"parentId": "1", "role": "assistant", "content": "Sell them.", "timestamp": LATER + 5},
}
OPEN_WEBUI = {"id": "c", "chat": {"history": {"messages": OPEN_WEBUI_MESSAGES, "currentId": "2"}}}


@pytest.mark.parametrize("chat", [CHATGPT, CLAUDE, OPEN_WEBUI])
@pytest.mark.parametrize("form", ["plain", "utf-16", "large", "zipped"])
def test_an_export_gives_the_current_branch_as_it_was_shown(tmp_path, chat, form):
    text = json.dumps([chat])
    name, data = {
        "plain": ("conversations.json", text),
        "utf-16": ("conversations.json", text.encode("utf-16")),
        "large": ("conversations.json", text[:-1] + " " * limits.TEXT_BYTES + "]"),
        "zipped": ("export.zip", zipped({"export/conversations.json": text, "export/user.json": {"email": "a@b.c"}})),
    }[form]
    parts = content_of(tmp_path, name, data).parts
    assert [(part.text, part.time) for part in parts] == list(zip(SAID, [iso(MARCH_2024), iso(LATER)], strict=True))


@pytest.mark.parametrize("form", ["list", "lines", "chat"])
@pytest.mark.parametrize(
    "messages",
    [
        [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": [{"type": "text", "text": "I keep bees."}, {"type": "image_url"}]},
            {"role": "assistant", "content": None, "tool_calls": [{"function": {"name": "search"}}]},
            {"role": "tool", "tool_call_id": "1", "content": "Bees are insects."},
            {"role": "assistant", "content": "<think>Hm.</think>Get a second hive.", "reasoning_content": "Hm."},
        ],
        [
            {"role": "user", "content": "I keep bees."},
            {"type": "reasoning", "summary": [{"text": "Hm."}]},
            {"type": "function_call_output", "call_id": "1", "output": "Bees are insects."},
            {"type": "message", "role": "assistant", "content": [REPLY | {"type": "output_text"}]},
        ],
        [
            {"role": "user", "content": "I keep bees."},
            {"role": "user", "content": [{"type": "tool_result", "content": "Bees are insects."}]},
            {"role": "assistant", "content": [THINKING, REPLY]},
        ],
        [
            {"type": "system", "data": {"content": "Be brief."}},
            {"type": "human", "content": "I keep bees.", "additional_kwargs": {}},
            {"lc": 1, "id": ["langchain", "AIMessage"], "kwargs": {"content": "Get a second hive."}},
        ],
        [
            {"role": "model", "parts": [{"text": "Hm.", "thought": True}, REPLY], "created_at": LATER},
            {"role": "user", "parts": [{"text": "I keep bees."}], "created_at": MARCH_2024},
        ],
        [{"from": "human", "value": "I keep bees."}, {"from": "gpt", "value": "Get a second hive."}],
    ],
)
def test_a_list_of_messages_gives_what_was_said(tmp_path, messages, form):
    name, text = {
        "list": ("chat.json", json.dumps(messages)),
        "lines": ("chat.jsonl", "".join(json.dumps(message) + "\n" for message in messages)),
        "chat": ("chat.json", json.dumps({"model": "m", "system": "Be brief.", "messages": messages})),
    }[form]
    parts = content_of(tmp_path, name, text).parts
    assert [part.text for part in sorted(parts, key=lambda part: part.order)] == SAID


def test_chats_in_one_file_stay_apart_and_keep_what_else_they_say(tmp_path):
    hello = [{"role": "user", "content": "Hello"}]
    chats = [{"messages": hello, "created_at": MARCH_2024, "customer": "Acme"}, {"messages": hello}, hello, hello]
    record, *turns = content_of(tmp_path, "chats.jsonl", "".join(json.dumps(chat) + "\n" for chat in chats)).parts
    assert "customer: Acme" in record.text
    assert [turn.time for turn in turns] == [iso(MARCH_2024), None, None, None]
    assert len({turn.conversation for turn in turns}) == 4


def test_a_line_with_a_trailing_comma_is_still_a_message(tmp_path):
    lines = '{"role": "user", "content": "I keep bees.",}\n{"role": "assistant", "content": "Get a second hive."},\n'
    assert texts_of(tmp_path, "chat.jsonl", lines) == SAID


def test_records_that_only_look_like_messages_stay_records(tmp_path):
    staff = [{"name": "Ann", "role": "developer", "content": "Writes the app."}, {"name": "Bob", "role": "user"}]
    text = "\n".join(texts_of(tmp_path, "staff.json", json.dumps(staff)))
    assert all(words in text for words in ("Ann", "Writes the app.", "Bob"))


def test_each_piece_of_a_long_message_keeps_its_speaker_and_time(tmp_path):
    message = {"role": "user", "name": "Ann", "content": "Bees dance. " * 300, "at": iso(MARCH_2024)}
    parts = content_of(tmp_path, "chat.json", json.dumps([message]), max_source_bytes=1000).parts
    assert len(parts) > 3
    assert {(part.text[:5], part.time) for part in parts} == {("Ann: ", iso(MARCH_2024))}


THREAD = {"thread_ts": f"{MARCH_2024 + 1}.000100"}
SLACK = {
    "users.json": [{"id": "U1", "profile": {"real_name": "Ann Lee"}}, {"id": "U2", "name": "tom"}],
    "channels.json": [{"id": "C1", "name": "ops"}],
    "ops/2024-03-01.json": [
        slack("U2", "<@U2> has joined the channel", 0, subtype="channel_join"),
        slack("U1", "<@U2> has the R&amp;D pager in <#C1>?", 1, **THREAD),
        slack(None, "See <https://example.com/a|the build>", 2, subtype="bot_message", username="ci"),
    ],
    "ops/2024-03-02.json": [slack("U2", "Yes", 90_000, **THREAD)],
}


@pytest.mark.parametrize("is_zipped", [False, True])
def test_slack_has_people_by_name_and_a_conversation_for_each_thread(tmp_path, is_zipped):
    files = {"slack.zip": zipped(SLACK)} if is_zipped else {name: json.dumps(value) for name, value in SLACK.items()}
    write(tmp_path / "in", files)
    sources = scanned(inputs(tmp_path, input_files=["in"])[0]).sources.values()
    question, build, answer = (part for source in sources for part in source.read().parts)
    assert question.text == "Ann Lee: @tom has the R&D pager in #ops?"
    assert build.text == "ci (bot): See the build (https://example.com/a)"
    assert (answer.text, answer.time) == ("tom: Yes", iso(MARCH_2024 + 90_000))
    assert question.conversation == answer.conversation != build.conversation


def test_account_files_are_skipped_only_in_an_export(tmp_path):
    account = {"user.json": '{"email": "ann@example.com"}', "chat.html": "<p>Hello</p>"}
    write(tmp_path / "in/export", account | {"conversations.json": json.dumps([chatgpt("c", "Hello")])})
    write(tmp_path / "in/other", account | {"photos.zip": zipped({"a.txt": "Hello"})})
    found = scanned(inputs(tmp_path, input_files=["in"])[0])
    assert [name.removeprefix("attached:in/") for name in found.ids] == [
        "export/conversations.json",
        "other/chat.html",
        "other/user.json",
    ]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({"conversations.json": " " * 2 * limits.TEXT_BYTES}), "expand more than 200 times"),
        (lambda: zipped({"conversations.json": [CHATGPT]})[:-40], "damaged or cut short"),
        (lambda: zipped({"conversations.json": json.dumps([CHATGPT])[:-9]}), "not valid JSON, or is cut short"),
        (lambda: zipped({"conversations.json": [{"topic": "Bees"}]}), "item 1 of conversations.json is no chat"),
        (lambda: zipped({"conversations.json": []}, compression=zipfile.ZIP_BZIP2), "Unpack it"),
        (lambda: zipped({"notes.txt": "Bees"}), "no export"),
    ],
)
def test_a_bad_archive_is_refused_with_its_cause(tmp_path, make, cause):
    with pytest.raises(SourceError, match=cause):
        content_of(tmp_path, "export.zip", make())
