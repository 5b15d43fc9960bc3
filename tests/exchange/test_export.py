import json

import pytest

from tests.home import backdate


@pytest.fixture
def other(tmp_path, new_home):
    return new_home(tmp_path / "other")


@pytest.fixture
def send(home, other, tmp_path):
    def send(*options, scope=()):
        home.ok("export", tmp_path / "out.jsonl", *scope)
        return other.json("import", tmp_path / "out.jsonl", *options)

    return send


def tree(folder):
    found = (file for file in folder.rglob("*") if file.is_file() and ".data" not in file.parts)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}


def export_with(home, *records, version=1):
    heading = {"format": "memhelper-export", "version": version, "scope": None, "store": "x", "records": len(records)}
    return home.write("made.jsonl", "".join(json.dumps(line) + "\n" for line in (heading, *records)))


@pytest.fixture
def shop(home):
    home.write("code/pay.py", "def charge():\n    return 1\n")
    home.configure(projects=[{"path": "code", "scope": "shop"}])
    home.ok("remember", "Charge in cents.", "--slug", "cents", "--scope", "shop", "--file", "pay.py::charge")
    home.ok("update", "cents", "Charge in whole cents.", "--scope", "shop")
    home.ok("remember", "We used to bill weekly.", "--slug", "weekly", "--scope", "shop")
    home.ok("forget", "weekly", "--scope", "shop")
    home.note("scopes/shop/maybe", "Perhaps.", trust="candidate", evidence=[{"source": "attached:a", "quote": "b"}])
    backdate(home.write("memory/scopes/shop/ops/Run Book.MD", "Zürich first.\r\n".encode("utf-16")), "2020-02-02")
    home.write("memory/scopes/shop/broken.md", '---\ndescription: "open\n---\nStill here.\n')
    return ("--scope", "shop")


def test_a_scope_arrives_byte_for_byte_with_its_history(home, other, send, shop):
    assert send(scope=shop)["history"] == 2
    assert tree(other.folder) == tree(home.folder)
    assert other.entry("Run Book", scope="shop")["updated"].startswith("2020-02-02")
    again = send(scope=shop)
    assert (len(again["unchanged"]), again["history"]) == (4, 0)
    assert tree(other.folder) == tree(home.folder)


@pytest.mark.parametrize("scope", ["Client/A", ""])
def test_it_goes_into_another_scope(home, other, send, shop, scope):
    home.note("elsewhere", "Filed by its header.", scope="shop")
    home.note("global", "Not of this scope.")
    send("--scope", scope, scope=shop)
    other.ok("restore", "weekly", *(["--scope", scope] if scope else []))
    assert sorted(other.slugs(scope=scope or None)) == ["Run Book", "broken", "cents", "elsewhere", "weekly"]
    assert other.slugs(scope="shop") == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_standard_output_holds_edits_that_no_worker_has_seen(home, other, encoding):
    home.note("a", "First.")
    home.work()
    home.note("b", "Zweiter Gruß \x1b[31m.")
    text = home.ok("export")
    assert "\x1b" not in text
    other.ok("import", other.write("in.txt", text.replace("\n", "\r\n").encode(encoding)))
    assert tree(other.folder) == tree(home.folder)


def test_a_clash_loses_neither_and_a_rerun_adds_nothing(home, other, send):
    home.note("deploy", "Deploy on Mondays.")
    other.note("deploy", "Deploy on Fridays.")
    (copy,) = send()["renamed"]
    send()
    home.note("deploy", "Deploy on Tuesdays.")
    assert send()["updated"] == [copy]
    bodies = {fact["slug"]: fact["body"] for fact in other.memory.grab("")}
    assert bodies == {"deploy": "Deploy on Fridays.", copy: "Deploy on Tuesdays."}


def test_exports_of_two_scopes_do_not_replace_each_other(home, other, send):
    for scope in "ab":
        home.note(f"scopes/{scope}/deploy", f"As {scope} does it.")
        send("--scope", "both", scope=("--scope", scope))
    assert len(other.slugs(scope="both")) == 2


def test_a_rerun_respects_what_a_person_did(home, other, send):
    for slug in ("edited", "deleted", "purged", "follows"):
        home.ok("remember", f"The {slug} one.", "--slug", slug)
    home.ok("update", "purged", "Still the purged one.")
    send()
    other.note("edited", "Mine now.")
    (other.folder / "deleted.md").unlink()
    other.ok("purge", "purged")
    home.ok("update", "follows", "Newer.")
    report = send()
    assert (report["kept"], report["left_out"], report["updated"]) == (["edited"], ["deleted", "purged"], ["follows"])
    assert "purged one" not in other.archived()
    home.ok("update", "edited", "Theirs now.")
    send()
    assert sorted(fact["body"] for fact in other.memory.grab("")) == ["Mine now.", "Newer.", "Theirs now."]


def test_an_old_export_does_not_undo_later_changes(home):
    home.ok("remember", "Old.", "--slug", "a")
    home.ok("export", home.root / "old.jsonl")
    home.ok("update", "a", "New.")
    assert home.json("import", home.root / "old.jsonl")["kept"] == ["a"]


def test_secrets_are_redacted_and_review_is_honoured(home, other, send):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    home.note("a", f"Use {token}.", f"{token} opens it", trust="promoted")
    other.configure(review="all")
    assert send()["redacted"]
    assert token not in (other.folder / "a.md").read_text()
    assert other.slugs() == []
    other.ok("approve", "a")
    send()
    assert other.slugs() == ["a"]


@pytest.mark.parametrize(
    "path",
    [
        *("../x.md", "a/../../x.md", "{root}/x.md", "..\\x.md", "a\\..\\..\\x.md", "C:/x.md", ".data/x.md", "a//x.md"),
        *("scopes/b/x.md", "Scopes/b/x.md", "x.py", "", "x\0.md", "x" * 300 + ".md", "link/x.md", "good.md/x.md"),
    ],
)
def test_no_path_leaves_the_scopes_folder(home, path):
    home.note("scopes/b/b", "Of b.")
    home.note("good", "Good.")
    (home.folder / "link").symlink_to(home.folder / "scopes/b")
    path = path.format(root=home.root)
    event = {"slug": "x", "at": "2026-01-01", "event": "deleted", "path": path or "/"}
    records = [{"type": "entry", "path": path, "slug": "x", "text": "Bad."}]
    records += [{"type": "history", "event": event, "text": "Bad."}]
    file = export_with(home, *records, {"type": "entry", "path": "next.md", "slug": "next", "text": "Next."})
    before = tree(home.root)
    ran = home.run("import", file)
    assert (ran.status, ran.out.count("is no path of an entry")) == (1, 2)
    assert tree(home.root) == before | {"memory/next.md": b"Next."}


def test_no_field_of_an_event_steers_a_write(home):
    events = [{"event": "../../../../x"}, {"slug": "../../..", "revision": "../x", "scope": "b", "at": "../.."}]
    usual = {"slug": "x", "at": "2026-01-01", "event": "deleted"}
    file = export_with(home, *({"type": "history", "event": usual | each, "text": "Old."} for each in events))
    before = tree(home.root)
    assert "is no event" in home.run("import", file).out
    assert {path.rsplit("/", 2)[0] for path in tree(home.root).keys() - before} == {"memory/.archive/global"}


def test_a_newer_version_is_refused(home):
    ran = home.run("import", export_with(home, {"type": "entry", "path": "a.md", "slug": "a", "text": "A"}, version=2))
    assert (ran.status, "version 2, from a newer memhelper" in ran.err, home.folder.exists()) == (2, True, False)


def test_damage_is_reported_with_its_place(home, other):
    for slug in "abc":
        home.note(slug, f"Note {slug}.")
    heading, first, second, _ = home.ok("export").splitlines()
    ran = other.run("import", other.write("in.jsonl", "\n".join((heading, first[:20], second))))
    assert (ran.status, "line 2:" in ran.out, "cut short" in ran.out, other.slugs()) == (1, True, True, ["b"])


def test_a_withheld_entry_is_named_and_left_out(home):
    home.write("memory/a.md", "---\nscope: [x, y]\n---\nPrivate.\n")
    ran = home.run("export")
    assert (ran.status, "Private" in ran.out, "a.md is left out" in ran.err) == (1, False, True)


def test_a_mistyped_scope_is_noticed(home):
    home.note("scopes/shop/a", "A.")
    assert "Did you mean 'shop'?" in home.run("export", "--scope", "shpo").err


def test_only_an_export_or_an_empty_file_is_replaced(home):
    home.note("tabs", "Use tabs.")
    rules = home.write("AGENTS.md", "# Rules\n")
    (link := home.root / "link.jsonl").symlink_to(rules)
    for file in (rules, link):
        ran = home.run("export", file)
        assert (ran.status, "is no memhelper export" in ran.err, rules.read_text()) == (2, True, "# Rules\n")
    for file in (home.write("empty.jsonl", ""), export_with(home)):
        home.ok("export", file)
        assert "Use tabs." in file.read_text()
