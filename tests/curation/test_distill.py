import sys

import pytest

from tests.curation.replies import add, chat, retire, update

DOG = "The dog is called Roger."
KEY = "sk-" + "proj-" + "a1B2c3D4e5F6g7H8i9J0" * 2


def test_a_fact_records_the_exact_row_and_is_dated_by_it(home, model):
    chat(home, ("Hello there!", "2024-01-01"), ("My dog’s name  is\nRoger, by the way.", "2024-03-02T10:00:00Z"))
    model.reply = [add("dog", DOG, quote="My dog's name is Roger", tags=["Pet"], aliases=["hound"])]
    home.work()
    shown = home.memory.show("dog")
    assert shown["evidence"] == [
        {"source": "dbrow:chat:messages:2", "quote": "My dog’s name is Roger", "freshness": "fresh"}
    ]
    assert shown["entry"]["updated"].startswith("2024-03-02") and home.slugs("hound", tags=["pet"]) == ["dog"]
    assert "My dog’s name is Roger" in home.ok("why", "dog")


@pytest.mark.parametrize(
    "quote", ["The cat is called Tom.", "", None, "e", 7, "Existing memories", "attached:notes/a.md"]
)
def test_a_fact_whose_quote_is_not_in_the_source_is_refused(home, model, quote):
    home.write("notes/a.md", DOG)
    model.reply = [add("cat", "The cat is called Tom.", quote=quote), add("dog", DOG)]
    assert home.work()["refused"] == 1
    assert home.slugs() == ["dog"]


def test_evidence_goes_stale_then_orphaned_and_recovers(home, model):
    file = home.write("notes/a.md", DOG)
    model.reply = [add("dog", DOG)]
    home.work()
    model.reply = []
    for act, freshness in (
        (lambda: file.write_text("We have no pets."), "stale"),
        (file.unlink, "orphaned"),
        (lambda: file.write_text(f"News!\n{DOG}"), "fresh"),
    ):
        act()
        home.work()
        assert home.memory.grab("roger")[0]["freshness"] == freshness
        assert (freshness.title() in home.memory.inject("roger")) == (freshness != "fresh")
        home.delete_index()
        assert home.work()["calls"] == 0 and home.entry("dog")["freshness"] == freshness


def test_a_thousand_rows_take_few_calls_in_order_and_then_none(home, model):
    chat(home, *(f"Message number {number}." for number in range(1000)))
    assert home.json("sync", "--dry-run")["calls"] == 7 and not home.folder.exists()
    assert home.work()["calls"] == 7
    sent = "".join(model.prompts)
    places = [sent.index(f"number {number}.") for number in range(1000)]
    assert places == sorted(places)
    assert home.work()["calls"] == 0
    assert home.json("status")["usage"]["today"]["calls"] == 7


def test_an_append_sends_only_the_new_part(home, model):
    text = "".join(f"# Part {n}\n" + f"Paragraph {n} goes on. " * 50 + "\n" for n in range(40))
    file = home.write("notes/long.md", text)
    home.work()
    assert all(f"Paragraph {n} " in "".join(model.prompts) for n in range(40))
    file.write_text(text + f"# Pets\n{DOG}\n")
    assert home.work()["calls"] == 1
    assert DOG in model.prompts[-1] and "Paragraph" not in model.prompts[-1]


def test_a_batch_stays_in_one_scope(home, model):
    home.configure(input_files=["notes", {"path": "acme", "scope": "acme"}])
    home.note("price", "The global discount is five percent.")
    home.write("notes/a.md", DOG)
    home.write("acme/a.md", "The discount is nine percent.")
    action = update("price", "The discount is nine percent.", scope=None, trust="promoted", pinned=True)
    model.reply = lambda prompt: [action] * ("nine" in prompt)
    home.work()
    (prompt,) = [prompt for prompt in model.prompts if "nine" in prompt]
    assert "five" not in prompt and "Roger" not in prompt
    assert "five" in home.entry("price")["body"]
    assert [home.entry("price", scope="acme")[name] for name in ("trust", "pinned")] == ["normal", False]


def test_an_exact_repeat_adds_evidence_without_a_call(home, model):
    model.reply = [add("dog", DOG, quote="called Roger")]
    chat(home, f"Hi. {DOG}")
    home.work()
    chat(home, f"Hi. {DOG}")
    assert home.work()["calls"] == 0
    assert home.entry("dog")["sources"] == ["dbrow:chat:messages:1", "dbrow:chat:messages:2"]


def test_the_newest_statement_wins_whatever_the_order_of_arrival(home, model):
    for city, when, wanted in (
        ("Berlin", "2020-01-01", "Berlin"),
        ("Munich", "2024-01-01", "Munich"),
        ("Paris", "2022-01-01", "Munich"),
        ("Berlin", "2025-01-01", "Berlin"),
    ):
        chat(home, (f"I live in {city}.", when))
        model.reply = [update("city", f"I live in {city}.")]
        home.work()
        assert [fact["body"] for fact in home.memory.grab("")] == [f"I live in {wanted}."]
    assert all(city in home.archived() for city in ("Berlin", "Munich", "Paris"))


@pytest.mark.parametrize("protection", [{"trust": "promoted"}, {"pinned": True}])
@pytest.mark.parametrize("action", [update("dog", "The dog is Max."), add("max", "The dog is Max.", replaces=["dog"])])
def test_a_protected_entry_stays_and_the_new_fact_conflicts_with_it(home, model, protection, action):
    before = home.note("dog", DOG, **protection).read_bytes()
    home.write("notes/a.md", "The dog is Max.")
    model.reply = [action, retire("dog", "The dog is Max.")]
    home.work()
    assert (home.folder / "dog.md").read_bytes() == before
    assert [len(fact["warnings"]) for fact in home.memory.grab("dog")] == [1, 1]


def test_the_model_cannot_change_what_it_did_not_see_whole(home, model):
    files = [
        home.note("lunch", "Lunch is at noon."),
        home.note("long", "The dog " + "barks " * 9000),
        home.note("secret", f"The dog has the key {KEY}"),
    ]
    before = [file.read_bytes() for file in files]
    home.write("notes/a.md", DOG)
    model.reply = [
        act for file in files for act in (update(file.stem, f"{file.stem}!", quote=DOG), retire(file.stem, DOG))
    ]
    home.work()
    assert [file.read_bytes() for file in files] == before
    assert KEY not in model.prompts[0]


def test_an_edit_during_the_call_is_kept(home, model):
    home.note("dog", "The dog is called Rex.")
    home.write("notes/a.md", DOG)
    model.reply = lambda prompt: home.note("dog", "The dog is called Rex, says Ana.") and [update("dog", DOG)]
    home.work()
    assert home.entry("dog")["body"] == "The dog is called Rex, says Ana."
    assert home.entry("dog-2")["body"] == DOG


def test_a_rewrite_keeps_comments_order_unknown_keys_and_line_ends(home, model):
    lines = [
        "---",
        "# mine",
        "zeta: 010  # keep",
        "description: the dog",
        "metadata:",
        "    tags: [pet]",
        "    own: no",
    ]
    file = home.write("memory/dog.md", "\r\n".join([*lines, "---", "", "The dog is called Rex.", ""]))
    home.write("notes/a.md", DOG)
    model.reply = [update("dog", DOG)]
    home.work()
    text = file.read_bytes().decode()
    assert text.startswith("\r\n".join(lines)) and text.endswith(f"---\r\n\r\n{DOG}\r\n")
    assert text.count("\n") == text.count("\r\n")


def test_a_merge_in_distillation_may_not_lose_a_detail(home, model):
    home.note("port", "The database listens on 5432.")
    home.note("pool", "The database pool holds 20.")
    home.write("notes/a.md", "The database is PostgreSQL.")
    model.reply = [add("db", "The database is PostgreSQL.", replaces=["port", "pool"])]
    home.work()
    assert sorted(home.slugs()) == ["db", "pool", "port"]


def test_retirements_are_capped(home, model):
    home.configure(max_retirements=2)
    for number in range(5):
        home.note(f"dog{number}", f"Dog number {number} lives here.")
    home.write("notes/a.md", "No dog lives here now.")
    model.reply = [retire(f"dog{number}", "No dog lives here") for number in range(5)]
    assert home.work()["retired"] == 2 and len(home.slugs()) == 3


def test_secrets_and_injected_memory_reach_no_model_and_no_file(home, model, caplog):
    caplog.set_level("INFO")
    home.note("lunch", "Lunch is at noon.")
    block = home.memory.inject("lunch")
    home.configure(redact=["email"]).write("notes/a.md", f"{block}\n{DOG} Use {KEY}. <private>gout</private> a@b.org")
    model.reply = [add("dog", f"{DOG} {KEY}", quote=DOG, tags=[KEY], description=KEY), add(KEY, "x")]
    home.work()
    assert "[REDACTED:" in model.prompts[0] and "[REDACTED:" in home.entry("dog")["body"]
    stored = b"".join(file.read_bytes() for file in home.folder.rglob("*") if file.is_file()).decode("latin-1")
    assert not [text for text in (KEY, "gout", "a@b.org") if text in model.prompts[0] + stored + caplog.text]
    assert home.tables_with(KEY, "gout", "a@b.org") == []
    assert "noon" not in model.prompts[0]


def test_a_secret_in_a_reply_is_found_although_a_zero_byte_splits_it(home, model):
    home.write("notes/a.md", DOG)
    model.reply = [add("dog", f"{DOG} {KEY[:1]}\0{KEY[1:]}", quote=DOG)]
    home.work()
    assert "[REDACTED:" in home.entry("dog")["body"] and KEY not in home.entry("dog")["body"]


def test_under_review_all_a_correction_waits_for_approval(home, model):
    home.configure(review="all").note("dog", "The dog is called Rex.")
    home.write("notes/a.md", DOG)
    model.reply = [update("dog", DOG)]
    home.work()
    assert [fact["body"] for fact in home.memory.grab("dog")] == ["The dog is called Rex."]
    home.ok("approve", "dog-2")
    assert [fact["body"] for fact in home.memory.grab("dog")] == [DOG]


def test_assertions_are_distilled_with_a_quote(home, model):
    chat(home, ("The budget is 100 EUR.", "2024-01-01T10:00"), ("Add 20 to the budget.", "2024-01-01T11:00"))
    said = {"subject": "trip", "attribute": "budget", "unit": "EUR", "at": "2024-01-01"}
    model.reply = [
        add("budget", "Add 20 to the budget.", assertion=said | {"op": "add", "value": 20}),
        add("budget", "The budget is 100 EUR.", assertion=said | {"op": "set", "value": "100"}),
    ]
    home.work()
    assert [fact["state"]["value"] for fact in home.memory.grab("budget")] == [120]


def test_a_path_that_a_fact_names_becomes_an_anchor(home, model):
    home.configure(projects=[{"path": "shop"}]).write("shop/src/pay.py", "def charge(): ...\n")
    home.write("notes/a.md", text := "Retries live in src/pay.py, not in src/none.py.")
    model.reply = [add("retries", text, files=["../memhelper.yaml"])]
    home.work()
    assert [anchor["path"] for anchor in home.memory.show("retries")["anchors"]] == ["src/pay.py"]


def test_a_command_is_a_provider(home):
    script = "import json, sys; assert 'Roger' in json.load(sys.stdin)['prompt']; print(sys.argv[1])"
    reply = f'{{"actions": [{{"action": "add", "slug": "dog", "content": "{DOG}", "quote": "{DOG}"}}]}}'
    home.configure(input_files=["notes"], ai={"provider": "command", "command": [sys.executable, "-c", script, reply]})
    home.write("notes/a.md", DOG)
    home.work()
    assert home.slugs("roger") == ["dog"]


@pytest.mark.parametrize("fields", [{"content": "Something else entirely."}, {"valid_until": "2000-01-01"}])
def test_emptying_or_expiring_entries_counts_against_the_cap(home, model, fields):
    home.configure(max_retirements=2)
    bodies = {f"dog{name}": f"The dog {name} lives here." for name in ("bo", "max", "rex", "sam", "taz")}
    for slug, body in bodies.items():
        home.note(slug, body)
    home.write("notes/a.md", "Hello there, dog.")
    model.reply = [update(slug, body, quote="Hello there") | fields for slug, body in bodies.items()]
    home.work()
    assert len([fact for fact in home.memory.grab("", 100) if bodies.get(fact["slug"]) == fact["body"]]) == 3


@pytest.mark.parametrize("content", ["Error 429: rate limit exceeded.", "Get the dog at https://made.up/x"])
def test_an_error_message_or_an_invented_address_is_no_memory(home, model, content):
    home.write("notes/a.md", DOG)
    model.reply = [add("a", content, quote=DOG)]
    assert home.work()["refused"] == 1 and home.slugs() == []


def test_a_secret_in_a_deleted_note_stays_out_of_the_archive_and_can_be_restored(home):
    file = home.note("keys", text := f"Use {KEY} here.")
    home.work()
    file.unlink()
    home.work()
    assert "Use [REDACTED:" in home.archived() and KEY not in home.archived()
    home.ok("restore", "keys")
    assert home.entry("keys")["body"] == text
    home.ok("purge", "keys")
    assert home.traces(KEY) == []
