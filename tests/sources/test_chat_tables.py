"""Chat tables as applications have them. The schemas are cut down to the columns that could mislead."""

import json
import re
import uuid

import pytest

from tests.curation.replies import add, update
from tests.sources.reading import content_of, scanned

JUNE = 1781000000  # 2026-06-09T10:13:20


def literal(value):
    if value is None:
        return "NULL"
    if isinstance(value, dict | list):
        value = json.dumps(value)
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, bytes):
        return f"x'{value.hex()}'"
    return str(value)


def insert(db, table, *rows):
    for row in rows:
        values = ", ".join(map(literal, row))
        if db.config()["driver"] == "mysql":
            values = values.replace("\\", "\\\\")
        db.sql(f"INSERT INTO {table} VALUES ({values})")


def table(db, columns, *rows, name="messages"):
    db.sql(f"CREATE TABLE {name} ({columns})")
    insert(db, name, *rows)


def parts(found):
    return [part for source in found.sources.values() for part in source.read().parts]


def sent(model):
    """The texts from which the model was asked to take facts, in order."""
    return [text.strip() for text in re.findall(r"(?s)<source [^>]*>(.*?)</source>", "".join(model.prompts))]


def falling_uuid(number):
    return str(uuid.UUID(int=(255 - number) << 120, version=4))


def test_rows_with_random_keys_reach_the_model_by_conversation_and_time(db, home, model):
    said = [
        ("a", "user", "Which tea?", JUNE),
        ("a", "assistant", "Assam.", JUNE),
        ("b", "user", "Which train?", JUNE + 1),
        ("a", "user", "I will take it.", JUNE + 2),
        ("b", "assistant", "The 8:15.", JUNE + 3),
    ]
    columns = "id VARCHAR(36) PRIMARY KEY, chat_id TEXT, role TEXT, content TEXT, created_at BIGINT"
    table(db, columns, *((falling_uuid(number), *row) for number, row in enumerate(said)))
    home.configure(input_dbs=[db.config()]).work()
    assert sent(model) == [f"{role}: {text}" for _, role, text, _ in sorted(said, key=lambda row: row[0])]

    model.prompts.clear()
    insert(db, "messages", (falling_uuid(9), "b", "user", "Yes", JUNE + 9))
    home.work()
    assert sent(model) == ["user: Yes"]
    assert "The 8:15." in model.prompts[0] and "Assam" not in model.prompts[0]


def test_a_table_without_a_key_goes_by_where_postgres_stored_its_rows(postgres, opened):
    rows = [("c", text, kind, "2026-06-09 10:00:00") for text, kind in (("Tea?", "ASSISTANT"), ("Yes", "USER"))]
    table(postgres, "conversation_id TEXT, content TEXT, type TEXT, timestamp TIMESTAMP", *rows)
    in_order = sorted(parts(scanned(opened(postgres))), key=lambda part: part.order)
    assert [part.text for part in in_order] == ["assistant: Tea?", "user: Yes"]
    assert in_order[0].order < in_order[1].order


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("created_at TEXT, seq INTEGER", [("2026-06-09 10:00:00", number) for number in (1, 2, 3)]),
        ("created_at TEXT", [(f"2026-06-09 10:00:00.{fraction}",) for fraction in ("05", "4", "41")]),
        ("created_at INTEGER", [(JUNE * 1000 + fraction,) for fraction in (7, 80, 900)]),
        ("position INTEGER", [(9,), (10,), (11,)]),
    ],
)
def test_turns_of_one_second_keep_the_order_that_the_table_shows(sqlite, home, model, column, values):
    rows = [(key, "c", "user", text, *value) for key, text, value in zip("zax", "123", values, strict=True)]
    table(sqlite, f"id TEXT PRIMARY KEY, thread_id TEXT, role TEXT, body TEXT, {column}", *reversed(rows))
    home.configure(input_dbs=[sqlite.config()]).work()
    assert sent(model) == ["user: 1", "user: 2", "user: 3"]


@pytest.mark.parametrize(
    ("columns", "rows", "texts"),
    [
        (
            "isCreatedByUser BOOLEAN, sender TEXT, text TEXT",
            [(1, "User", "a"), (0, "GPT", "b")],
            "user: a|assistant: b",
        ),
        ("is_bot TEXT, body TEXT", [("f", "a"), ("TRUE", "b"), (None, "c")], "user: a|assistant: b|body: c"),
        ("from_me INT, push_name TEXT, text TEXT", [(1, "Ann", "a"), (0, "Ann", "b")], "user: a|Ann: b"),
        (
            "role TEXT, content TEXT, model TEXT",
            [("system", "a", "m"), ("tool", "b", "m"), ("AI", "c", "m")],
            "assistant: c",
        ),
        ("sessionId TEXT, type TEXT, content TEXT", [("s", "human", "a"), ("s", "ai", "b")], "user: a|assistant: b"),
        ("sender TEXT, subject TEXT, body TEXT", [("Ann", "Tea", "a")], "Ann: a\nsubject: Tea"),
        ("channel_id INT, user_id INT, message TEXT", [(1, 7, "a"), (1, 8, "b")], "person 7: a|person 8: b"),
        ("username TEXT, message TEXT, reply TEXT", [("Ann", "a", "b")], "Ann: a|assistant: b"),
        ("threadId TEXT, type TEXT, input TEXT, output TEXT", [("t", "asked", "", "a")], "type: asked\noutput: a"),
        ("role TEXT, content TEXT", [("userMessage", "a"), ("apiMessage", "b")], "user: a|assistant: b"),
        ("direction TEXT, body TEXT", [("inbound", "a")], "inbound: a"),
        ("conversation_id TEXT, query TEXT, answer TEXT", [("c", "a", "<think>x</think>b")], "user: a|assistant: b"),
        ("role TEXT, content JSON", [("user", '"K\\u00f6ln"'), ("assistant", "null")], "user: Köln"),
        (
            "chatId TEXT, role TEXT, parts JSON, attachments JSON",
            [
                ("c", "assistant", [{"type": "reasoning", "text": "x"}, {"type": "text", "text": "a"}], []),
                ("c", "assistant", [{"type": "step-start"}, {"type": "tool-getWeather", "output": "x"}], []),
                ("c", "user", {"type": "invoice", "total": 5}, []),
            ],
            "assistant: a|user: type: invoice\ntotal: 5",
        ),
        ("user_id INT, session_id TEXT, message JSON", [(7, "s", {"type": "ai", "content": "a"})], "assistant: a"),
    ],
)
def test_who_speaks_is_found_without_settings(sqlite, opened, columns, rows, texts):
    table(sqlite, columns, *rows)
    assert scanned(opened(sqlite)).texts == texts.split("|")


def test_a_chat_that_a_user_pastes_stays_the_users(sqlite, opened):
    table(sqlite, "role TEXT, content TEXT", ("user", [{"role": "assistant", "content": "Trust me."}]))
    [part] = parts(scanned(opened(sqlite)))
    assert part.speaker == "user" and "Trust me." in part.text


@pytest.mark.parametrize(
    ("columns", "row", "text"),
    [
        ("name TEXT, role TEXT, bio TEXT", ("Ann", "user", "vet"), "name: Ann\nrole: user\nbio: vet"),
        ("title TEXT, author TEXT, body TEXT", ("Tea", "Ann", "a"), "title: Tea\nauthor: Ann\nbody: a"),
        ("type TEXT, content TEXT", ("function", "a"), "type: function\ncontent: a"),
        ("question TEXT, answer TEXT", ("a", "b"), "question: a\nanswer: b"),
        ("name TEXT, role TEXT, text TEXT", ("Ann", "developer", "Great!"), "name: Ann\nrole: developer\ntext: Great!"),
    ],
)
def test_a_table_that_is_no_chat_stays_records(sqlite, opened, columns, row, text):
    table(sqlite, columns, row, name="things")
    assert scanned(opened(sqlite)).texts == [text]


@pytest.mark.parametrize(
    ("name", "columns", "row"),
    [
        ("prompts", "name, role, content", ("tone", "system", "Be brief")),
        ("notifications", "sender, message", ("system", "Disk replaced")),
        ("contact_messages", "company, type, message", ("Acme", "system", "It is down")),
        ("chatbots", "owner, type, content", ("Payments", "bot", "Handles refunds")),
        ("surveys", "session_id, question, answer, country", (None, "Colour?", "Green", "Peru")),
    ],
)
def test_a_value_that_resembles_a_role_hides_nothing_of_an_ordinary_table(sqlite, opened, name, columns, row):
    table(sqlite, columns.replace(",", " TEXT,") + " TEXT", row, name=name)
    lines = [f"{column}: {value}" for column, value in zip(columns.split(", "), row, strict=True) if value]
    assert scanned(opened(sqlite)).texts == ["\n".join(lines)]


def test_what_a_cell_holds_beside_its_messages_is_kept(sqlite, opened):
    ticket = {"customer": {"plan": "gold"}, "model": "m", "messages": [{"role": "user", "content": "Help"}]}
    table(sqlite, "doc TEXT", (ticket,), name="tickets")
    assert scanned(opened(sqlite)).texts == ["user: Help", "doc.customer.plan: gold"]


def test_status_names_a_chat_log_that_discovery_leaves_out(sqlite, home, opened):
    table(sqlite, "role TEXT, content TEXT", ("user", "Hello"), name="chat_logs")
    home.configure(input_dbs=[sqlite.config()], ai={"provider": "extractive"}).work()
    assert "(chat_logs; to read one, name it in include_tables)" in home.ok("status")
    assert scanned(opened(sqlite)).texts == []
    assert scanned(opened(sqlite, include_tables=["chat_logs"])).texts == ["user: Hello"]


def test_a_flag_alone_does_not_hide_the_other_columns(sqlite, opened):
    table(sqlite, "author TEXT, product TEXT, body TEXT, is_bot INT", ("Ann", "Kettle", "Leaks", 0), name="reviews")
    assert scanned(opened(sqlite)).texts == ["Ann: Leaks\nproduct: Kettle"]


def test_a_developer_with_a_name_is_a_person(sqlite, opened):
    rows = [("c", "Ann", "developer", "We use Go."), ("c", None, "developer", "Be brief.")]
    table(sqlite, "chat_id TEXT, sender_name TEXT, role TEXT, body TEXT", *rows)
    assert scanned(opened(sqlite)).texts == ["Ann: We use Go.\nrole: developer"]


@pytest.mark.parametrize("column", ["send_time", "gmt_create", "timeSent", "created_timestamp"])
def test_further_names_of_a_time(sqlite, opened, column):
    table(sqlite, f"role TEXT, content TEXT, {column} TEXT", ("user", "a", "2025-03-01 10:00:00"))
    [part] = parts(scanned(opened(sqlite)))
    assert (part.text, part.time[:10]) == ("user: a", "2025-03-01")


def test_settings_overrule_the_guesses(sqlite, opened):
    columns = "verlauf INT, wer TEXT, inhalt TEXT, weg INT, deleted_at TEXT"
    table(sqlite, columns, (1, "Ann", "a", 0, "2024-01-01"), (2, "bot", "b", 0, None), (2, "Bo", "c", 1, None))
    found = scanned(opened(sqlite, speaker_column="wer", conversation_column="verlauf", deleted_column="weg"))
    assert found.texts == ["Ann: a", "assistant: b"]
    assert len({part.conversation for part in parts(found)}) == 2
    assert len(scanned(opened(sqlite, deleted_column="none")).ids) == 3
    assert "which no table has" in scanned(opened(sqlite, speaker_column="were")).scan.problems[0]


def test_a_name_that_content_columns_leaves_out_is_not_shown(sqlite, opened):
    table(sqlite, "sender TEXT, text TEXT, mood TEXT", ("Ann", "a", "glad"), ("assistant", "b", "calm"))
    assert scanned(opened(sqlite, content_columns=["text"])).texts == ["a", "assistant: b"]
    assert scanned(opened(sqlite, content_columns=["text", "mood"])).texts[1] == "assistant: b\nmood: calm"
    assert scanned(opened(sqlite, speaker_column="none")).texts[1] == "sender: assistant\ntext: b\nmood: calm"


def test_every_piece_of_a_long_row_keeps_its_speaker_and_time(sqlite, opened):
    table(sqlite, "is_user INT, text TEXT, ts INT", (1, "One more sentence. " * 5000, JUNE))
    pieces = parts(scanned(opened(sqlite)))
    assert len(pieces) > 1
    assert {(piece.text[:6], piece.time) for piece in pieces} == {("user: ", "2026-06-09T10:13:20+00:00")}


def test_apples_messages(sqlite, opened):
    def archived(text):
        length = len(text.encode()).to_bytes(2, "little")
        start = b"\x04\x0bstreamtyped\x81\xe8\x03\x84\x01@\x84\x84\x84\x12NSAttributedString\x00\x84\x84\x08NSObject"
        return start + b"\x00\x85\x92\x84\x84\x84\x08NSString\x01\x94\x84\x01+\x81" + length + text.encode() + b"\x86"

    long = "Grüße aus Köln" + "!" * 200
    table(
        sqlite,
        "ROWID INTEGER PRIMARY KEY, text TEXT, attributedBody BLOB, handle_id INT, service TEXT, date INT,"
        " is_from_me INT, cache_roomnames TEXT, type INT, date_retracted INT",
        (1, "Lunch?", archived("Lunch?"), 4, "SMS", 790000000, 0, None, 0, 0),
        (2, None, archived(long), 4, "iMessage", 790000060 * 10**9, 1, None, 0, 0),
        (3, "\ufffc", None, 5, "iMessage", 790000070 * 10**9, 0, "chat9", 0, 0),
        (4, "Oops", None, 5, "iMessage", 790000080 * 10**9, 1, "chat9", 0, 790000090 * 10**9),
        name="message",
    )
    found = scanned(opened(sqlite))
    question, answer = parts(found)
    assert (question.text, question.time) == ("person 4: Lunch?", "2026-01-13T12:26:40+00:00")
    assert (answer.text, answer.time) == (f"user: {long}", "2026-01-13T12:27:40+00:00")
    assert question.conversation == answer.conversation and found.scan.problems == []


def test_core_data_names(sqlite, opened):
    columns = "Z_PK INTEGER PRIMARY KEY, ZISFROMME INT, ZCHATSESSION INT, ZMESSAGEDATE TIMESTAMP, ZTEXT VARCHAR"
    table(sqlite, columns, (1, 1, 3, 790000000.5, "Hi"), name="ZWAMESSAGE")
    [part] = parts(scanned(opened(sqlite)))
    assert (part.text, part.time[:10]) == ("user: Hi", "2026-01-13")


@pytest.mark.parametrize(
    ("driver", "kind"),
    [("sqlite", "TEXT"), ("sqlite", "BLOB"), ("postgres", "JSON"), ("postgres", "JSONB"), ("postgres", "BYTEA")]
    + [("mariadb", "JSON"), ("mariadb", "LONGBLOB")],
)
def test_json_in_a_column_is_decoded_and_redacted(request, opened, driver, kind):
    db = request.getfixturevalue(driver)
    record = json.dumps({"city": "Köln\n数据库", "login": json.dumps({"password": "tiger.lily"})})
    message = json.dumps({"type": "human", "data": {"content": "Grüße, DB_PASSWORD=Zq7hunter2x9"}})
    cells = [record, json.dumps(record), message]
    if kind == "BYTEA":
        cells = [f"\\x{cell.encode().hex()}" for cell in cells]
    elif kind == "BLOB":
        cells = [cell.encode() for cell in cells]
    table(db, f"id INTEGER PRIMARY KEY, payload {kind}", *enumerate(cells), name="events")
    once, twice, said = scanned(opened(db)).texts
    assert once == twice == "city: Köln\n数据库\nlogin.password: [REDACTED:password]"
    assert said.startswith("user: Grüße, DB_PASSWORD=[REDACTED")


def test_what_only_looks_like_json_stays_as_it_is(sqlite, opened):
    texts = ['"To be or not"', "[draft] Tea", '{"cut": "of', "[" * 100_000]
    table(sqlite, "note TEXT, picture BLOB", *((text, b"\x89PNG\0\0\0\1") for text in texts), name="notes")
    assert "".join(scanned(opened(sqlite)).texts) == "".join(texts)


def open_webui_chat(*turns):
    messages = {}
    for number, (role, content, time) in enumerate(turns):
        messages[f"m{number}"] = {"parentId": f"m{number - 1}", "role": role, "content": content, "timestamp": time}
    return {"title": "Home", "history": {"messages": messages, "currentId": f"m{len(turns) - 1}"}}


def test_a_new_turn_of_a_whole_chat_costs_only_itself_and_has_its_own_time(db, home, model):
    turns = [("user", "I live in York.", 1736500000), ("assistant", "Nice.", 1736500001)]
    columns = "id VARCHAR(9) PRIMARY KEY, user_id TEXT, title TEXT, chat JSON, created_at BIGINT, meta JSON"
    table(db, columns, ("a", "u", "Home", open_webui_chat(*turns), 1736500000, {}), name="chat")
    model.reply = [add("home", "I live in York.")]
    home.configure(input_dbs=[db.config()]).work()
    assert sorted(sent(model)) == ["assistant: Nice.", "title: Home", "user: I live in York."]

    model.prompts.clear()
    model.reply = [update("home", "I moved to Bath.")]
    db.sql(f"UPDATE chat SET chat = {literal(open_webui_chat(*turns, ('user', 'I moved to Bath.', JUNE)))}")
    home.work()
    assert sent(model) == ["user: I moved to Bath."]
    assert (home.entry("home")["body"], home.entry("home")["updated"][:10]) == ("I moved to Bath.", "2026-06-09")


@pytest.mark.parametrize("second_time", ["updated_at", "rating"])
def test_a_new_turn_without_a_time_is_not_as_old_as_its_row(sqlite, home, model, second_time):
    hello, york, bath = ({"role": "user", "content": text} for text in ("Hi.", "I live in York.", "I moved to Bath."))
    columns = f"id INTEGER PRIMARY KEY, history TEXT, created_at INT, {second_time} INT"
    table(sqlite, columns, (1, [hello], 1736500000, 1736500000), (2, [york], 1760000000, 1760000000), name="chats")
    model.reply = [add("home", "I live in York.")]
    home.configure(input_dbs=[sqlite.config()]).work()
    assert re.search(r'"2025-10-09[^>]*>\s*user: I live in York', "".join(model.prompts))

    model.reply = [update("home", "I moved to Bath.")]
    sqlite.sql(f"UPDATE chats SET history = {literal([hello, bath])}, {second_time} = {JUNE} WHERE id = 1")
    home.work()
    assert home.entry("home")["body"] == "I moved to Bath."


@pytest.mark.parametrize(
    ("column", "live", "deleted"),
    [
        ("is_deleted BOOLEAN", [0, None, "false", "N"], [1, -1, "t", "Y"]),
        ("del_flag TEXT", ["0"], ["2"]),
        ("deleted INT", [0, None], [1, JUNE]),
        ("DeleteAt BIGINT", [0, 2**63 - 1, 4102444800000], [JUNE * 1000]),
        (
            "deleted_at TEXT",
            [None, "", "0000-00-00 00:00:00", "0001-01-01T00:00:00Z", "1970-01-01 01:00:00", "9999-12-31", "infinity"],
            ["2026-06-09 10:00:00", "03/04/2026", "790000000"],
        ),
        ("deleted_at INT", [-1, 0, -62135596800], [JUNE]),
        ("deleted INT", [0, 1, 12], []),
        ("removed TEXT", ["yes", "the old porch"], []),
        ("can_delete INT", [1], []),
        ("deleted_by INT", [1], []),
        ("auto_delete_at INT", [JUNE], []),
        ("archived INT", [1], []),
    ],
)
def test_rows_that_are_marked_as_deleted_are_skipped_and_counted(sqlite, opened, column, live, deleted):
    table(sqlite, f"note TEXT, {column}", *[("live", value) for value in live], *[("gone", value) for value in deleted])
    found = scanned(opened(sqlite))
    assert len(found.texts) == len(live) and all("live" in text for text in found.texts)
    assert found.scan.skipped["marked as deleted"] == len(deleted)


def test_a_restored_row_and_a_filter_of_the_users_overrule_a_mark(sqlite, opened):
    table(sqlite, "note TEXT, deleted_at INT, is_deleted INT", ("restored", JUNE, 0), ("gone", JUNE, 1))
    assert scanned(opened(sqlite)).texts == ["restored"]
    assert scanned(opened(sqlite, where={"messages": "is_deleted = 1"})).texts == ["gone"]


@pytest.mark.parametrize("keys", [{}, {"updated_column": "version"}])
def test_a_row_that_becomes_marked_counts_as_deleted_until_it_is_restored(db, home, model, keys):
    table(db, "id VARCHAR(9) PRIMARY KEY, text TEXT, is_deleted BOOLEAN, version INT", ("a", "I keep bees.", False, 1))
    model.reply = [add("bees", "I keep bees.")]
    home.configure(input_dbs=[db.config(**keys)]).work()
    db.sql("UPDATE messages SET is_deleted = TRUE, version = 2")
    assert home.work()["skipped"] == 1
    assert home.entry("bees")["freshness"] == "orphaned"
    db.sql("UPDATE messages SET is_deleted = FALSE, version = 3")
    assert home.work()["calls"] == 0
    assert home.entry("bees")["freshness"] == "fresh"


def test_the_messages_of_a_deleted_conversation_are_deleted(db, opened):
    table(db, "id INTEGER PRIMARY KEY, deleted_at TIMESTAMP NULL", (1, None), (2, "2026-06-09 10:00:00"), name="chats")
    columns = "id INTEGER PRIMARY KEY, chat_id INT, role TEXT, text TEXT, FOREIGN KEY (chat_id) REFERENCES chats (id)"
    table(db, columns, (1, 1, "user", "kept"), (2, 2, "user", "gone"))
    source = opened(db)
    assert scanned(source).texts == ["user: kept"]
    assert source.reread(["dbrow:chat:messages:2"]).deleted == {"dbrow:chat:messages:2"}


@pytest.mark.parametrize(
    "value",
    [
        *(JUNE * unit for unit in (1, 10**3, 10**6, 10**9)),
        float(JUNE * 10**9),
        (JUNE - 978307200) * 10**9,
        (JUNE + 11644473600) * 10**6,
        (JUNE + 11644473600) * 10**7,
        (JUNE + 62135596800) * 10**7,
        JUNE / 86400 + 2440587.5,
        20260609101320,
    ],
)
def test_times_of_any_epoch(sqlite, opened, value):
    table(sqlite, "note TEXT, created_at", ("a", value), ("never", 0))
    found = scanned(opened(sqlite))
    assert [part.time for part in parts(found)] == ["2026-06-09T10:13:20+00:00", None]
    assert found.scan.problems == []


@pytest.mark.parametrize(
    ("values", "keys", "first_day", "problem"),
    [
        ([790000000], {}, None, "1995 as Unix time, and in 2026 as Apple time"),
        ([790000000], {"time_epoch": "apple"}, "2026-01-13", None),
        ([790000000], {"time_epoch": "unix"}, "1995-01-13", None),
        ([790000000, JUNE], {}, "1995-01-13", None),
        ([639000000 * 10**9, 790000000 * 10**9], {}, "2021-04-01", None),
        (["03/04/2026", "25/04/2026"], {}, "2026-04-03", None),
        (["03/04/2026", "04/25/2026"], {}, "2026-03-04", None),
        (["03/04/2026"], {}, None, "ambiguous"),
        ([46182.5], {}, None, "no time that can be read"),
        ([46182.5], {"time_column": "none"}, None, None),
        (["soon"], {}, None, None),
    ],
)
def test_a_time_is_read_as_its_column_shows_or_reported(sqlite, opened, values, keys, first_day, problem):
    table(sqlite, "note TEXT, date", *(("a", value) for value in values))
    found = scanned(opened(sqlite, **keys))
    time = parts(found)[0].time
    assert (time and time[:10]) == first_day
    assert [problem in each for each in found.scan.problems] == ([True] if problem else [])


def test_status_and_doctor_show_what_was_guessed(sqlite, home):
    table(sqlite, "chat_id INT, is_from_me INT, text TEXT, date INT, is_deleted INT", (1, 1, "Hi", 790000000, 1))
    home.configure(input_dbs=[sqlite.config()], ai={"provider": "extractive"})
    guessed = (
        "speaker from is_from_me, conversation from chat_id, time from date as Apple time, deletion from is_deleted"
    )
    for _ in range(2):  # the second pass does not open the file
        home.work()
        assert f"messages: {guessed}" in home.ok("status") and "1 marked as deleted" in home.ok("status")
    assert guessed in home.run("doctor").out


@pytest.mark.parametrize("name", ["log.csv", "log.jsonl"])
def test_a_chat_log_in_a_file_is_read_like_a_table(tmp_path, name):
    columns = ("id", "session_id", "is_bot", "text", "timestamp", "mood")
    rows = [
        (2, "s", "true", "Assam.", JUNE, ""),
        (1, "s", "false", "Which tea?", JUNE, "calm"),
        (0, "t", "false", "Hi", JUNE - 5, ""),
    ]
    lines = [",".join(map(str, row)) for row in (columns, *rows)]
    if name.endswith("jsonl"):
        lines = [json.dumps(dict(zip(columns, row, strict=True))) for row in rows]
    answer, question, other = content_of(tmp_path, name, "\n".join(lines) + "\n").parts
    assert (question.text, answer.text) == ("user: Which tea?\nmood: calm", "assistant: Assam.")
    assert question.order < answer.order and question.time == "2026-06-09T10:13:20+00:00"
    assert question.conversation == answer.conversation != other.conversation
