"""Listing a scope page by page, and listing the scopes."""

import pytest

from memhelper import MemhelperError


def note(home, path, header="", body="A note."):
    file = home.folder / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"---\n{header}\n---\n{body}\n")


def slugs(facts):
    return [fact["slug"] for fact in facts]


@pytest.mark.parametrize("limit", [1, 2, 100])
def test_pages_give_each_file_once_even_if_files_share_a_name(memory, home, limit):
    paths = ["a.md", "a.markdown", "a.md.md", "deep/a.md", "deeper/still/a.md", "Z.md", "é.md"]
    for path in paths:
        note(home, f"scopes/ann/{path}", body=path)
    note(home, "scopes/bob/b.md")
    home.work()

    listed = []
    after = None
    while page := memory.entries(scope="ann", limit=limit, after=after):
        listed += page
        after = page[-1]["slug"]

    assert sorted(fact["body"] for fact in listed) == sorted(paths)
    assert slugs(listed) == sorted(slugs(listed))


def test_only_current_entries_are_listed_and_the_filters_narrow_them(memory, home):
    note(home, "old.md")
    note(home, "new.md", "supersedes: old\ntags: [home/city]")
    note(home, "expired.md", "valid_until: 2001-01-01")
    note(home, "unreviewed.md", "trust: candidate")
    note(home, "withheld.md", "trust: sometimes")
    note(home, "task.md", "kind: task\nstatus: in_progress", "Pay <private>Otto</private> back.")
    home.memory.work()

    assert slugs(memory.entries()) == ["new", "task"]
    assert "Otto" not in str(memory.entries())
    assert slugs(memory.entries(tags=["home"], limit=1)) == ["new"]
    assert slugs(memory.entries(kind="Task", limit=1)) == ["task"]
    assert slugs(memory.entries(status="in-progress")) == ["task"]
    assert memory.entries(suspect=True) == []
    assert memory.entries(limit=0) == []


@pytest.mark.parametrize("arguments", [{"limit": -1}, {"after": 3}, {"trust": "high"}, {"scope": ""}])
def test_a_bad_argument_is_named(memory, arguments):
    with pytest.raises(MemhelperError, match=next(iter(arguments))):
        memory.entries(**arguments)


def test_scopes_include_one_that_has_only_turns(memory, home):
    note(home, "scopes/bob/b.md")
    note(home, "global.md")
    home.work()
    memory.add("I live in Leipzig.", scope="user:ann")

    assert memory.scopes() == ["bob", "user:ann"]
