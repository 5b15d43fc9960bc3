import pytest

from tests.curation.replies import chat
from tests.databases import mariadb, postgres  # noqa: F401

GUIDE = "# Deploys\nWe deploy on Tuesdays.\n\n# Backups\nBackups run nightly.\n\n# Lunch\nLunch is at noon.\n"


@pytest.fixture
def guide(home):
    file = home.configure(input_files=["notes"], ai={"provider": "extractive"}).write("notes/guide.md", GUIDE)
    home.work()
    return file


def test_sections_become_entries_word_for_word_and_linked_in_order(home, guide):
    shown = home.memory.show("guide-backups")
    assert (shown["entry"]["description"], shown["entry"]["body"]) == ("Backups", "Backups run nightly.")
    assert shown["entry"]["sources"] == ["attached:notes/guide.md"] and shown["entry"]["freshness"] == "fresh"
    links = {(link["source"], link["target"]) for link in shown["neighbourhood"]["links"]}
    assert links == {("guide-backups", "guide-deploys"), ("guide-lunch", "guide-backups")}


def test_an_edit_changes_only_its_entry(home, guide):
    untouched = (home.folder / "guide-lunch.md").read_bytes()
    guide.write_text(GUIDE.replace("nightly", "hourly"))
    report = home.work()
    assert (report["added"], report["updated"]) == (0, 1)
    assert home.entry("guide-backups")["body"] == "Backups run hourly." and "nightly" in home.archived()
    assert (home.folder / "guide-lunch.md").read_bytes() == untouched


def test_a_removed_section_goes_to_the_archive_and_the_chain_closes(home, guide):
    guide.write_text(GUIDE.replace("# Backups\nBackups run nightly.\n", ""))
    home.work()
    assert sorted(home.slugs()) == ["guide-deploys", "guide-lunch"] and "Backups run nightly." in home.archived()
    assert home.memory.show("guide-lunch")["neighbourhood"]["links"][0]["target"] == "guide-deploys"


def test_a_hand_edit_wins_over_the_source(home, guide):
    entry = home.folder / "guide-backups.md"
    entry.write_text(edited := entry.read_text() + "Ask Mira first.\n")
    guide.write_text(GUIDE.replace("nightly", "hourly"))
    home.work()
    assert entry.read_text() == edited and home.entry("guide-backups")["freshness"] == "stale"
    assert home.memory.grab("hourly")[0]["body"] == "Backups run hourly."


def test_a_deleted_copy_stays_deleted(home, guide):
    (home.folder / "guide-backups.md").unlink()
    guide.write_text(GUIDE + "\n# Parking\nPark behind the house.\n")
    home.work()
    assert sorted(home.slugs()) == ["guide-deploys", "guide-lunch", "guide-parking"]


def test_a_renamed_file_keeps_its_entries_and_a_deleted_one_orphans_them(home, guide):
    moved = guide.rename(guide.with_name("handbook.md"))
    assert home.work()["added"] == 0
    assert (home.entry("guide-lunch")["sources"], home.entry("guide-lunch")["freshness"]) == (
        ["attached:notes/handbook.md"],
        "fresh",
    )
    moved.unlink()
    home.work()
    assert home.entry("guide-lunch")["freshness"] == "orphaned"


def test_a_fresh_clone_adds_and_rewrites_nothing(home, guide, tmp_path):
    home.commit()
    clone = home.clone(tmp_path / "clone")
    clone.work()
    assert clone.git("status", "--porcelain") == ""


@pytest.mark.parametrize("server", ["postgres", "mariadb"])
def test_rows_of_a_real_server_go_to_their_scopes_with_their_own_time(home, request, server):
    database = request.getfixturevalue(server)
    database.sql(
        "CREATE TABLE messages (id INTEGER PRIMARY KEY, project VARCHAR(20), content TEXT, created_at TIMESTAMP)",
        "INSERT INTO messages VALUES (1, 'shop', 'The dog is called Roger.', '2024-03-02 12:00:00'),"
        " (2, 'blog', 'The dog is called Bella.', '2024-03-03 12:00:00'), (3, NULL, 'The dog is Max.', '2024-03-04')",
    )
    home.configure(input_dbs=[database.config(scope_column="project")], ai={"provider": "extractive"})
    assert "withheld" in home.memory.work()["problems"][0]
    (fact,) = home.memory.grab("dog", scope="shop")
    assert (fact["body"], fact["sources"]) == ("The dog is called Roger.", ["dbrow:chat:messages:1"])
    assert fact["updated"].startswith("2024-03-02") and home.slugs("dog") == []

    database.stop()
    assert home.memory.work()["problems"] and home.memory.grab("dog", scope="shop")[0]["freshness"] == "fresh"
    database.start()
    database.sql("DELETE FROM messages WHERE id <> 2")
    home.work()
    assert home.memory.grab("dog", scope="shop")[0]["freshness"] == "orphaned"


def test_a_source_that_moves_to_another_scope_takes_its_entries_along(home, guide):
    home.ok("promote", "guide-lunch")
    (problem,) = home.configure(input_files=[{"path": "notes", "scope": "home"}]).memory.work()["problems"]
    assert "guide-lunch.md stays" in problem
    assert home.slugs() == ["guide-lunch"] and len(home.slugs(scope="home")) == 3


def test_an_excluded_file_loses_its_copies(home, guide):
    home.configure(input_files=[{"path": "notes", "exclude": ["guide.md"]}]).work()
    assert home.slugs() == [] and "Lunch is at noon." in home.archived()


def test_a_respelled_input_doubles_nothing(home):
    chat(home.configure(ai={"provider": "extractive"}), "The dog is called Roger.")
    home.work()
    chat(home, key="talk")
    home.work()
    assert [fact["sources"] for fact in home.memory.grab("dog")] == [["dbrow:talk:messages:1"]]


def test_a_deleted_copy_blocks_no_other_text(home, guide):
    (home.folder / "guide-lunch.md").unlink()
    home.write("notes/other.md", "Lunch is at noon. On Fridays it is at one.")
    assert home.work()["added"] == 1


def test_a_changed_record_keeps_its_own_slug(home):
    table = "name,city,role\nAnn Lee,Paris,design lead\nBob Stone,Rome,backend engineer\n"
    file = home.configure(input_files=["notes"], ai={"provider": "extractive"}).write("notes/team.csv", table)
    home.work()
    (bob,) = home.slugs("Bob", limit=1)[:1]
    file.write_text("name,city,role\nBob Stone,Bonn,backend engineer\n")
    home.work()
    assert home.slugs() == [bob] and "Bonn" in home.entry(bob)["body"]


@pytest.mark.sqlite_only("PostgreSQL fills an emptied folder again")
def test_entries_that_were_lost_without_a_deletion_are_made_anew_on_request(home, guide):
    for file in home.folder.glob("*.md"):
        file.unlink()
    assert home.memory.work()["added"] == 0
    assert home.json("sync", "--retry")["added"] == 3


def test_a_file_that_cannot_be_read_is_named(home, guide):
    home.write("notes/broken.json", "{")
    assert home.memory.work()["problems"][0].startswith("attached:notes/broken.json: ")
