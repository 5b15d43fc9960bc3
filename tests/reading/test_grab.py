import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from memhelper import Fact, MemhelperError, NotFoundError
from memhelper.text import count_tokens


def test_a_fact_has_its_fields_and_is_json(home):
    home.note("roger", "The dog is called Roger.", "the dog", tags=["Pet"], sources=["x:1"], updated="2026-08-06")
    home.work()
    (fact,) = json.loads(json.dumps(home.memory.grab("dog")))
    assert fact.keys() == Fact.__required_keys__
    assert fact["score"] > 0
    assert (fact["slug"], fact["tags"], fact["sources"], fact["trust"]) == ("roger", ["pet"], ["x:1"], "normal")
    assert fact["updated"].startswith("2026-08-06")
    assert [fact[name] for name in ("scope", "via", "kind", "freshness", "state")] == [None] * 5


def test_links_are_followed_one_hop_in_both_directions(home):
    home.note("middle", "The gateway times out. See [[after]].")
    home.note("before", "Points at [[middle]].")
    home.note("after", "Leads on to [[far]].")
    home.note("far", "Two hops away.")
    home.work()
    found = {fact["slug"]: fact["via"] for fact in home.memory.grab("gateway")}
    assert found == {"middle": None, "before": "link", "after": "link"}


def test_scopes_never_mix(home):
    home.note("price", "The discount is five percent. [[deal]]")
    home.note("scopes/acme/deal", "The discount is nine percent.")
    home.note("scopes/odd/price", "The discount is one percent.")
    home.write("memory/scopes/odd/.scope", "Acme\n")
    home.note("scopes/acme/moved", "The discount is ten percent.", scope="other")
    home.work()
    assert home.slugs("discount") == ["price"]
    assert home.slugs("discount", scope="acme") == ["deal"]
    assert [fact["body"] for fact in home.memory.grab("discount", scope="Acme")] == ["The discount is one percent."]
    assert home.slugs("discount", scope="other") == ["moved"]
    assert sorted(home.slugs("discount", scope="acme", include_global=True)) == ["deal", "price"]
    with pytest.raises(NotFoundError):
        home.memory.show("deal")


def test_respelling_a_scope_file_moves_its_entries(home):
    home.note("scopes/a/deal", "The discount is nine percent.")
    home.work()
    home.write("memory/scopes/a/.scope", "client b\n")
    home.work()
    assert (home.slugs(scope="a"), home.slugs(scope="client b")) == ([], ["deal"])


def test_the_shallowest_file_keeps_a_shared_name(home):
    home.note("ops/deep/plan", "Deep.")
    home.note("ops/plan", "Middle.")
    top = home.note("plan", "Top.")
    home.work()
    assert {f["slug"]: f["body"] for f in home.memory.grab("")} == {
        "plan": "Top.",
        "ops/plan": "Middle.",
        "ops/deep/plan": "Deep.",
    }
    top.unlink()
    home.work()
    assert home.entry("plan")["body"] == "Middle."


def test_valid_until_includes_its_day_and_hides_at_once(home):
    home.note("today", "The lease runs.", valid_until=date.today().isoformat())
    old = home.note("old", "The lease ran.", valid_until=(date.today() - timedelta(days=1)).isoformat())
    text = old.read_text()
    assert home.slugs("lease") == ["today"]
    assert home.work()["expired"] == 1
    assert not old.exists() and text in home.archived()
    assert home.json("why", "old")["history"][0]["event"] == "expired"


def test_an_empty_query_gives_the_newest_and_an_unrelated_one_nothing(home):
    for year in (2021, 2023, 2022):
        home.note(f"y{year}", "Something happened.", updated=f"{year}-01-01")
    home.work()
    assert home.slugs("", limit=2) == ["y2023", "y2022"]
    assert home.slugs("zeppelin") == []


def test_kind_and_tags_filter(home):
    home.note("a", "Use the queue.", kind="decision", tags=["ops", "db"])
    home.note("b", "Use the queue less.", tags=["ops"])
    home.work()
    assert home.slugs("queue", kind="Decision") == home.slugs("queue", tags=["OPS", "db"]) == ["a"]


@pytest.mark.parametrize("budget", [0, 30, 150, 400, 2000])
def test_max_tokens_bounds_the_result(home, budget):
    for number in range(12):
        home.note(f"n{number}", f"Backup {number} " + "runs nightly " * 60)
    home.work()
    facts = home.memory.grab("backup", max_tokens=budget)
    assert bool(facts) == (budget >= 150)
    assert not facts or count_tokens(json.dumps(facts, ensure_ascii=False)) <= budget


@pytest.mark.parametrize(
    "arguments",
    [{"query": None}, {"limit": -1}, {"scope": ""}, {"preset": "new"}, {"tags": [1]}, {"query": "x" * 1_000_001}],
)
def test_a_bad_argument_is_a_clear_error(home, arguments):
    with pytest.raises(MemhelperError, match=next(iter(arguments))):
        home.memory.grab(**{"query": "x"} | arguments)


@pytest.mark.sqlite_only("on PostgreSQL, the tests index a folder before they read")
def test_a_reader_without_an_index_reads_the_files_and_says_why(home, caplog):
    home.note("a", "Backups run nightly.")
    assert home.slugs("backups") == ["a"]
    assert "there is no index yet" in caplog.text
    assert [file.name for file in home.folder.iterdir()] == ["a.md"]


def test_reading_writes_nothing(home):
    def files():
        return {file: (file.stat().st_mtime_ns, file.stat().st_size) for file in home.folder.rglob("*")}

    home.note("a", "Backups run nightly.")
    home.work()
    before = files()
    assert home.slugs("backups") == ["a"] and home.memory.inject("backups") and home.memory.show("a")
    assert files() == before


def test_reading_imports_nothing_heavy(home):
    home.note("a", "Backups run nightly.")
    home.work()
    script = (
        "import sys, memhelper; m = memhelper.Memhelper(sys.argv[1]); assert m.grab('backups') and m.inject('backups');"
        "m.show('a'); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script, home.config], capture_output=True, text=True, check=True)
    assert not {"openai", "sqlalchemy", "mcp", "networkx", "watchdog", "memhelper.worker"} & set(loaded.stdout.split())


def test_one_reader_serves_many_threads_while_the_worker_writes(home):
    home.note("a", "Backups run nightly.")
    home.work()

    def act(number):
        if number % 10 == 0:
            home.note(f"n{number}", f"Restores are drilled {number}.")
            home.work()
        return home.slugs("backups")

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(act, range(100))) == [["a"]] * 100
    assert len(home.slugs("restores")) == 10


@pytest.mark.sqlite_only("a reader of PostgreSQL needs no folder")
def test_a_folder_that_went_away_is_an_error_and_not_an_empty_answer(home):
    home.note("a", "Backups run nightly.")
    home.work()
    assert home.slugs("backups") == ["a"]
    shutil.move(home.folder, home.root / "away")
    with pytest.raises(MemhelperError, match="cannot be read"):
        home.slugs("backups")
    home.folder.mkdir()
    with pytest.raises(MemhelperError, match="is empty"):
        home.slugs("backups")


def test_show_maps_typed_links_to_a_depth(home):
    home.note("plan", "The plan.", kind="plan")
    home.note("task", "The task.", links={"implements": ["plan"]})
    home.note("review", "Looks good. [[task]]")
    home.note("draft", "Hidden. [[plan]]", trust="candidate")
    home.work()
    near, far = (home.memory.show("Plan", depth=depth)["neighbourhood"] for depth in (1, 2))
    assert near["links"] == [{"source": "task", "type": "implements", "target": "plan"}]
    assert [(each["slug"], each["distance"]) for each in far["entries"]] == [("task", 1), ("review", 2)]


def test_a_scope_named_like_anothers_folder_sees_none_of_its_history(home):
    home.ok("remember", "The discount is nine percent.", "--slug", "deal", "--scope", "Acme")
    home.ok("forget", "deal", "--scope", "Acme")
    (folder,) = (home.folder / ".archive/scopes").iterdir()
    assert home.run("why", "deal", "--scope", folder.name).status == 1
    assert home.run("restore", "deal", "--scope", folder.name).status == 1


def test_without_a_worker_a_small_store_is_read_as_it_is_now(home):
    old = home.note("old", "Backups run weekly.")
    home.work()
    old.unlink()
    home.note("new", "Backups run nightly.")
    assert home.slugs("backups") == ["new"]
    home.work()
    assert home.slugs("backups") == ["new"]
