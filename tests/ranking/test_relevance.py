import pytest

NOTES = {
    "job": "I work at Acme.",
    "dog": "My dog is called Roger.",
    "commits": "Keep commits small.",
    "pooler": "PgBouncer runs in transaction mode, so prepared statements are off.",
}
CHATTER = "It rained all weekend, so we stayed in and baked bread. The children built a castle from cushions. "


def write(home, notes):
    for slug, body in notes.items():
        home.note(slug, body)
    home.work()


@pytest.mark.parametrize("others", [0, 300])
def test_inject_answers_what_memory_is_about_and_nothing_else(home, others):
    write(home, NOTES | {f"parcel-{n}": f"Parcel {n} left the depot in the capital." for n in range(others)})
    for context, slug in {
        "where do I work?": "job",
        "work": "job",
        "what is my dog's name?": "dog",
        "pgbouncer": "pooler",
        f"{CHATTER * 3} Why does PgBouncer reject my prepared statements? {CHATTER}": "pooler",
    }.items():
        assert f"## {slug} " in home.ok("inject", context), context
    for context in ("keep going", "Which Mongol emperor bred a dog of war in Persia?", f"{CHATTER} A small one."):
        assert home.slugs(context)
        assert not home.ok("inject", context).strip(), context


@pytest.mark.parametrize(
    ("note", "about", "not_about"),
    [
        ("Die Verträge liegen in der Ablage.", "Wo ist der Vertrag?", "Wer liegt bei der Wahl im Senat vorn?"),
        ("Я работаю в Яндексе.", "Где я работаю?", "Как работает реактивный двигатель самолёта?"),
        ("请求超时是三十秒。", "超时是多少?", "法国大革命爆发的时候国王住在巴黎吗?"),
    ],
)
def test_the_only_note_is_judged_in_any_language(home, note, about, not_about):
    write(home, {"only": note})
    assert note in home.ok("inject", about)
    assert not home.ok("inject", not_about).strip()


@pytest.mark.parametrize(
    ("filler", "note", "about", "not_about"),
    [
        (
            "Các thùng hàng của kho có thể được gửi đi.",
            "Con chó tên là Roger.",
            "Con chó có thể tên gì?",
            "Các hành tinh của sao Thiên Lang có thể chứa khí mêtan?",
        ),
        ("นี่คือสิ่งที่เกิดขึ้นระหว่างการส่งของ", "สุนัขชื่อโรเจอร์", "สุนัขชื่ออะไร", "อะไรคือสิ่งที่เกิดขึ้นระหว่างภูเขาไฟปะทุ"),
    ],
)
def test_what_every_note_says_in_another_language_is_no_topic(home, filler, note, about, not_about):
    write(home, {"dog": note} | {f"filler-{n}": f"{filler} {n}" for n in range(30)})
    assert note in home.ok("inject", about)
    assert not home.ok("inject", not_about).strip()


def test_a_pinned_entry_is_not_judged(home):
    home.note("tabs", "I like tabs.", pinned=True)
    write(home, NOTES)
    block = home.ok("inject", "keep going")
    assert "## tabs " in block
    assert "## commits " not in block


def test_a_successor_comes_for_the_words_of_the_entry_that_it_replaced(home):
    home.note("pgcat", "We moved to another pooler.", supersedes=["pooler"])
    write(home, NOTES)
    assert "## pgcat " in home.ok("inject", "pgbouncer transaction mode")


def test_a_day_is_a_topic_of_its_own(home):
    home.note("outage", "Billing was down.", observed="2026-05-03")
    write(home, NOTES)
    assert "## outage " in home.ok("inject", "what happened on 3 May 2026?")
