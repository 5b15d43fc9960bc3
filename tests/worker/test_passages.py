"""With `passages: true` the sources' own words are searched, and never bring back what a person took away."""

import json
import shutil
import sqlite3
import stat
from contextlib import closing
from unittest import mock

import pytest

from memhelper.errors import NotFoundError
from memhelper.index.analysis.documents import Analyser
from memhelper.index.source_passages import texts_of_removed
from memhelper.index.sql.schema import TABLE_NAMES
from tests.curation.replies import add, retire, update

SALARY = "My salary is 91000 zorkmids a year."
DOG = "My dog Roger sleeps in the greenhouse."
DIARY = f"# Money\n\n{SALARY}\n\n# Pets\n\n{DOG}\n"


def found(home, query, **options):
    return [fact["body"] for fact in home.memory.grab(query, **options) if fact["via"] == "source"]


def execute(home, sql, *values):
    with closing(sqlite3.connect(home.root / "chat.db")) as db, db:
        db.execute("CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, speaker, content, created_at, owner)")
        db.execute(sql, values)


def say(home, speaker, text, owner=None):
    sql = "INSERT INTO messages (speaker, content, created_at, owner) VALUES (?, ?, '2024-03-05 10:00', ?)"
    execute(home, sql, speaker, text, owner)


def chat_input(**settings):
    return [{"driver": "sqlite", "path": "chat.db", "content_columns": ["speaker", "content"], **settings}]


def index_has(home, word):
    in_files = any(word.encode() in file.read_bytes() for file in (home.folder / ".data").glob("index.db*"))
    return in_files or any(table.removeprefix("memhelper.") in TABLE_NAMES for table in home.tables_with(word))


@pytest.fixture
def diary(home):
    home.write("notes/diary.md", DIARY)
    home.configure(input_files=["notes"], passages=True).work()
    return home


@pytest.fixture
def distilled(home, model):
    """A diary from which the model took one fact."""
    home.configure(passages=True).write("notes/diary.md", DIARY)
    model.reply = [add("pay", "The user is well paid.", quote=SALARY)]
    home.work()
    model.reply = []
    return home


def test_a_source_is_searched_without_a_model_and_without_a_file_in_the_store(diary):
    fact = diary.memory.grab("where does the dog sleep?")[0]
    assert (fact["body"], fact["via"], fact["sources"]) == (DOG, "source", ["attached:notes/diary.md"])
    assert fact["description"] == "notes/diary.md > Pets"
    assert DOG in diary.memory.inject("does Roger sleep in the greenhouse?")
    assert not list(diary.folder.rglob("*.md"))
    assert diary.work()["pending"] == 0
    assert diary.json("status")["passages"] == 2


def test_show_gives_a_passage_with_its_neighbours(diary):
    slug = diary.slugs("greenhouse")[0]
    shown = diary.memory.show(slug)
    assert shown["entry"]["body"] == DOG
    assert [each["description"] for each in shown["neighbourhood"]["entries"]] == [SALARY]
    assert "A passage of attached:notes/diary.md" in diary.ok("show", slug)
    assert "no entry" in diary.ok("why", slug)


def test_a_config_serves_no_raw_text_unless_it_says_so(home):
    home.write("notes/diary.md", DIARY)
    home.configure(input_files=["notes"]).memory.work()
    assert home.slugs("greenhouse") == []
    home.configure(input_files=[{"path": "notes", "passages": True}]).work()
    assert found(home, "greenhouse")[0] == DOG
    home.configure(passages=True, input_files=[{"path": "notes", "passages": False}]).memory.work()
    assert home.slugs("greenhouse") == []
    assert not index_has(home, "greenhouse")


def test_a_turn_has_its_speaker_and_time_and_brings_the_answer_after_it(home):
    for speaker, text in [("Ann", "Lovely weather."), ("Bo", "Which wine for the party?"), ("Ann", "The Rioja.")]:
        say(home, speaker, text)
    home.configure(passages=True, input_dbs=chat_input()).work()
    answer = next(fact for fact in home.memory.grab("party wine") if fact["body"] == "The Rioja.")
    assert (answer["description"], answer["updated"][:10]) == ("Ann", "2024-03-05")
    assert answer["sources"] == ["dbrow:chat:messages:3"]


def test_a_block_gives_the_passages_of_a_file_or_a_table_in_their_order(home):
    steps = ["Stop the server before a restore.", "Copy the backup.", "Restore the backup, and verify the restore."]
    turns = ["Which wine did you choose?", "The Rioja, a wine from Haro."]
    home.write("notes/guide.md", "".join(f"# Step {number}\n\n{step}\n\n" for number, step in enumerate(steps)))
    for turn in turns:
        say(home, "Ann", turn)
    home.configure(passages=True, input_files=["notes"], input_dbs=chat_input()).work()
    for question, texts in (("verify the restore of a backup", steps), ("Rioja wine", turns)):
        assert found(home, question)[0] != texts[0]
        block = home.memory.inject(question)
        shown = [text for text in texts if text in block]
        assert len(shown) > 1
        assert shown == sorted(shown, key=block.index)


def test_secrets_are_redacted(diary):
    diary.write("notes/db.md", "The database has password: Zq7hunter2hunter2x for now.")
    diary.work()
    assert "[REDACTED" in found(diary, "database")[0]
    assert not index_has(diary, "hunter2")


def test_passages_follow_edits_exclusions_and_deletions(diary):
    file = diary.write("notes/diary.md", DIARY.replace("greenhouse", "attic"))
    diary.write("notes/other.md", "Bees live in the orchard.")
    diary.work()
    assert found(diary, "greenhouse") == []
    assert "attic" in found(diary, "attic")[0]
    diary.configure(input_files=[{"path": "notes", "exclude": ["other.md"]}]).work()
    assert found(diary, "orchard") == []
    file.unlink()
    diary.delete_ledger()
    diary.work()
    assert found(diary, "attic") == []


def test_a_row_stays_in_its_scope_and_moves_with_it(home):
    say(home, "Ann", DOG, owner="ann")
    say(home, "Bo", SALARY, owner="bo")
    home.configure(passages=True, input_dbs=chat_input(scope_column="owner")).work()
    assert found(home, "greenhouse", scope="ann") == [DOG]
    assert found(home, "greenhouse", scope="bo") == found(home, "greenhouse") == []
    slug = home.slugs("greenhouse", scope="ann")[0]
    with pytest.raises(NotFoundError):
        home.memory.show(slug, scope="bo")
    assert home.memory.show(slug, scope="ann")["neighbourhood"]["entries"] == []

    execute(home, "UPDATE messages SET owner = 'cy' WHERE owner = 'ann'")
    execute(home, "DELETE FROM messages WHERE owner = 'bo'")
    home.work()
    assert found(home, "greenhouse", scope="ann") == found(home, "salary", scope="bo") == []
    assert found(home, "greenhouse", scope="cy") == [DOG]


def test_passages_are_made_from_the_sources_with_no_call(home, model):
    say(home, "Ann", "Bees live in the orchard.")
    home.write("notes/diary.md", DIARY)
    home.configure(input_dbs=chat_input()).work()
    calls = len(model.prompts)
    home.configure(passages=True).work()
    slugs = home.slugs("orchard greenhouse")
    assert {DOG, "Bees live in the orchard."} <= set(found(home, "orchard greenhouse"))
    home.delete_index()
    home.work()
    assert sorted(home.slugs("orchard greenhouse")) == sorted(slugs)
    assert len(model.prompts) == calls


def test_a_model_that_is_added_later_gets_the_sources_and_no_passage_as_an_entry(home, model):
    ai = home.settings["ai"]
    home.write("notes/diary.md", DIARY)
    home.configure(ai=None, passages=True).work()
    home.configure(ai=ai).work()
    assert DOG in model.prompts[0]
    assert "src-" not in "".join(model.prompts)


def test_a_new_turn_indexes_one_passage(home):
    def turn(text):
        return json.dumps({"type": "user", "sessionId": "s", "message": {"content": text}}) + "\n"

    file = home.write("notes/s.jsonl", "".join(turn(f"This is remark number {number}.") for number in range(50)))
    home.configure(input_files=["notes"], passages=True).work()
    with file.open("a") as stream:
        stream.write(turn(DOG))
    with mock.patch.object(Analyser, "passage", autospec=True, side_effect=Analyser.passage) as analyse:
        home.work()
    assert analyse.call_count == 1
    assert found(home, "greenhouse")[:2] == [DOG, "This is remark number 49."]


@pytest.mark.sqlite_only("the mode of index.db")
def test_a_private_source_closes_the_index(home):
    home.write("notes/diary.md", DIARY).chmod(0o600)
    home.configure(input_files=["notes"], passages=True).work()
    assert stat.S_IMODE((home.folder / ".data/index.db").stat().st_mode) & 0o077 == 0


def test_a_passage_leads_to_its_fact(distilled):
    assert distilled.slugs("money")[0] == "pay"


def test_the_block_says_a_thing_once(home, model):
    home.configure(passages=True).write("notes/diary.md", f"{DOG} He was born in Lisbon.")
    model.reply = [add("dog", "The user's dog Roger sleeps in the greenhouse.", quote=DOG)]
    home.work()
    block = home.memory.inject("does Roger sleep in the greenhouse?")
    assert block.count("sleeps in the greenhouse") == 1
    assert "born in Lisbon" in block


@pytest.mark.parametrize("removal", ["forget", "delete", "purge"])
def test_a_passage_does_not_bring_back_a_removed_fact(distilled, removal):
    home = distilled
    slug = next(fact["slug"] for fact in home.memory.grab("zorkmids") if fact["body"] == SALARY)
    home.note("other", "Another entry, so that the store is never empty.")
    if removal == "delete":
        (home.folder / "pay.md").unlink()
        home.work()
    else:
        home.ok(removal, "pay")

    def check():
        assert found(home, "salary zorkmids greenhouse") == [DOG]
        assert SALARY not in json.dumps(home.memory.show(home.slugs("greenhouse")[0]))
        with pytest.raises(NotFoundError):
            home.memory.show(slug)
        assert removal != "purge" or not index_has(home, "zorkmid")

    check()
    (home.root / "notes/diary.md").unlink()
    home.write("notes/moved.md", DIARY.replace(SALARY, f"By the way: {SALARY.lower()[:-1]}, I think."))
    home.work()
    check()
    home.delete_index()
    home.work()
    check()


def test_a_restored_fact_brings_its_passage_back(distilled):
    distilled.ok("forget", "pay")
    distilled.ok("restore", "pay")
    assert SALARY in found(distilled, "zorkmids")


def test_a_purge_in_another_clone_empties_this_index_too(distilled, tmp_path):
    other = distilled.beside(tmp_path / "other")
    shutil.copytree(distilled.folder, other.folder, ignore=shutil.ignore_patterns(".data"))
    other.ok("purge", "pay")
    shutil.copytree(other.folder / ".archive", distilled.folder / ".archive", dirs_exist_ok=True)
    distilled.work()
    assert found(distilled, "zorkmids greenhouse") == [DOG]


def test_a_reply_that_echoes_a_forgotten_fact_goes_with_it(home, model):
    say(home, "Ann", SALARY)
    say(home, "Bo", "So 91000 zorkmids is your salary each year!")
    say(home, "Ann", DOG)
    model.reply = [add("pay", "Ann is well paid.", quote=SALARY)]
    home.configure(passages=True, input_dbs=chat_input()).work()
    home.ok("forget", "pay")
    assert found(home, "zorkmids greenhouse") == [DOG]


def test_a_turn_that_says_a_short_forgotten_fact_goes_with_it(home, model):
    say(home, "Ann", SALARY)
    say(home, "Bo", "Ann is rich, you know.")
    say(home, "Bo", DOG)
    model.reply = [add("pay", "Ann is rich.", quote=SALARY)]
    home.configure(passages=True, input_dbs=chat_input()).work()
    home.ok("forget", "pay")
    assert found(home, "rich greenhouse") == [DOG]


@pytest.mark.parametrize(("verdict", "returns"), [("approve", True), ("reject", False)])
def test_a_passage_waits_for_the_review_of_its_fact(home, model, verdict, returns):
    home.configure(passages=True, review="all").write("notes/diary.md", DIARY)
    model.reply = [add("pay", "The user is well paid.", quote=SALARY)]
    home.work()
    assert found(home, "zorkmids greenhouse") == [DOG]
    home.ok(verdict, "pay")
    assert (SALARY in found(home, "zorkmids")) == returns


def test_the_review_queue_is_read_once_until_the_index_changes(home, model):
    home.configure(passages=True, review="all").write("notes/diary.md", DIARY)
    model.reply = [add("pay", "The user is well paid.", quote=SALARY)]
    home.work()
    memory = home.memory
    with mock.patch("memhelper.index.sql.source_passages.texts_of_removed", side_effect=texts_of_removed) as read:
        for _ in range(3):
            assert [fact["body"] for fact in memory.grab("zorkmids greenhouse")] == [DOG]
    if "database" not in home.settings:  # a reader of PostgreSQL keeps nothing from one snapshot to the next
        assert read.call_count == 1
    home.ok("approve", "pay")
    assert SALARY in [fact["body"] for fact in memory.grab("zorkmids")]
    home.ok("forget", "pay")
    assert SALARY not in [fact["body"] for fact in memory.grab("zorkmids")]


@pytest.mark.parametrize("change", ["hand edit", "superseded", "retired", "updated by the model"])
def test_the_passage_of_a_corrected_fact_is_left_out_or_dated(distilled, model, change):
    home = distilled
    news = "I lost that job, and am not well paid any more."
    if change == "hand edit":
        file = home.folder / "pay.md"
        file.write_text(file.read_text().replace("is well paid", "is badly paid"))
    elif change == "superseded":
        home.note("new-pay", "The user is badly paid.", links={"supersedes": ["pay"]})
    else:
        home.write("notes/later.md", news)
        corrected = update("pay", "The user is not well paid any more.", quote=news)
        model.reply = [retire("pay", news) if change == "retired" else corrected]
    home.work()
    old = [fact for fact in home.memory.grab("zorkmids") if fact["body"] == SALARY]
    if change == "updated by the model":
        assert [fact["warnings"][0][:13] for fact in old] == ["Earlier words"]
    else:
        assert old == []


def test_copies_and_passages_do_not_both_answer(diary):
    diary.configure(ai={"provider": "extractive"}).work()
    assert [fact["via"] for fact in diary.memory.grab("greenhouse") if fact["body"] == DOG] == [None]


@pytest.mark.sqlite_only("it counts the steps of SQLite")
def test_a_neighbour_is_found_without_reading_all_passages_of_the_same_time(home):
    def steps_among(count):
        home.write("notes/list.csv", "item\n" + "".join(f"thing {number}\n" for number in range(count)))
        home.configure(input_files=["notes"], passages=True).work()
        return home.memory._reader.read(steps_for_the_middle)

    def steps_for_the_middle(catalog):
        ids = [row_id for (row_id,) in catalog.db.execute("SELECT id FROM source_passages ORDER BY position")]
        before, middle, after = ids[len(ids) // 2 :][:3]
        steps = []
        catalog.db.set_progress_handler(lambda: steps.append(1), 1)
        assert catalog.passages.adjacent([middle]) == {middle: (before, after)}
        catalog.db.set_progress_handler(None, 1)
        return len(steps)

    few = steps_among(10)
    assert steps_among(500) < 2 * few
