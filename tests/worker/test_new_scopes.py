"""A new scope costs the same however many there are."""

import threading

from memhelper.store import layout
from memhelper.worker.runtime.watch import Watcher
from tests.home import eventually


def test_a_new_scope_reads_no_other_scopes_folder(home, monkeypatch):
    for number in range(20):
        home.note(f"scopes/user-{number}/note", "A note.")
    home.work()
    read = []
    scope_of_folder = layout.scope_of_folder
    monkeypatch.setattr(layout, "scope_of_folder", lambda *place: read.append(place[1]) or scope_of_folder(*place))
    home.ok("remember", "Lunch is at noon.", "--scope", "new", "--slug", "lunch")
    assert (home.folder / "scopes/new/lunch.md").exists()
    assert set(read) <= {"scopes/new/"}


def test_a_folder_that_a_person_named_still_gets_its_scopes_entries(home):
    home.write("memory/scopes/renamed/.scope", "ACME Corp\n")
    home.note("scopes/renamed/note", "A note.")
    home.note("scopes/other/stray", "In another scope's folder.", scope="ACME Corp")
    home.ok("remember", "Lunch is at noon.", "--scope", "ACME Corp", "--slug", "lunch")
    assert (home.folder / "scopes/renamed/lunch.md").exists()


def test_a_scope_whose_name_another_has_taken_keeps_one_folder(home):
    home.write("memory/scopes/ana/.scope", "someone else\n")
    home.write("memory/scopes/ana-2/.scope", "ana\n")
    home.ok("remember", "Lunch is at noon.", "--scope", "ana", "--slug", "lunch")
    assert (home.folder / "scopes/ana-2/lunch.md").exists()


def test_the_watcher_asks_for_no_whole_scan(home):
    home.note("scopes/old/note", "A note.")
    arriving = home.write("elsewhere/deep/note.md", "Moved in.").parent.parent
    watcher = Watcher(home.folder, threading.Event())
    seen = set()

    def has_seen_all():
        paths, needs_scan, gone_folders = watcher.take()
        assert not needs_scan and not gone_folders
        seen.update(paths)
        return seen == {"scopes/old/note.md", "scopes/new/note.md", "scopes/moved/deep/note.md"}

    try:
        home.write("memory/scopes/old/.scope", "Renamed\n")
        home.note("scopes/new/note", "A note.")
        arriving.rename(home.folder / "scopes/moved")
        eventually(has_seen_all)
    finally:
        watcher.stop()
