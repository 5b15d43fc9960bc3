"""The explorer's timeline of what was learned, corrected and forgotten."""

import pytest
from playwright.sync_api import expect

from tests.server.browsing import expect_title, visit
from tests.server.serving import add_token, served


def changes(server, scope=None, token=None, **arguments):
    """All the pages."""
    found = []
    after = None
    while True:
        answer = server.post("/internal/timeline", token, scope=scope, after=after, **arguments)
        assert answer.status == 200, answer.text
        found += answer.json["changes"]
        after = answer.json["next"]
        if after is None:
            return found


def events(found):
    return [(each["event"], each["slug"]) for each in found]


@pytest.fixture
def moved(home):
    home.note("city", "Ann lives in Leipzig.", created="2025-01-10")
    home.note("dog", "The dog is called Roger.", created="2025-02-10")
    home.note("job", "Ann works at the zoo.", updated="2025-03-10")
    home.note("new-job", "Ann works at the opera.", created="2025-04-10", links={"supersedes": ["job"]})
    home.ok("update", "city", "Ann lives in Dresden.")
    home.ok("update", "city", "Ann lives in Meissen.")
    home.ok("forget", "dog")
    return home


def test_each_text_stands_at_its_time_once(moved):
    (moved.folder / "city.md").rename(moved.folder / "town.md")
    moved.work()
    moved.ok("restore", "dog")
    with served(moved) as server:
        found = changes(server)
        assert found == changes(server, limit=1)
        assert events(changes(server, sort="forgotten")) == [("forgotten", "dog")]
        assert events(changes(server, sort="corrected")) == [*[("updated", "city")] * 2, ("superseded", "new-job")]
    assert events(found) == [
        *(("restored", "dog"), ("renamed", "town"), ("forgotten", "dog"), ("updated", "city"), ("updated", "city")),
        *(("superseded", "new-job"), ("learned", "job"), ("learned", "dog"), ("learned", "city")),
    ]
    assert found[3]["text"][1:] == [["removed", "Dresden"], ["added", "Meissen"], ["same", "."]]
    assert found[4]["text"][1:] == [["removed", "Leipzig"], ["added", "Dresden"], ["same", "."]]
    assert (found[-1]["text"], found[-1]["opens"]) == ([["same", "Ann lives in Leipzig."]], "town")


def test_pages_neither_skip_nor_repeat_what_happened_in_one_second(home):
    for number in range(700):
        home.note(f"note-{number}", f"Note {number}.", updated="2025-01-10")
    with served(home) as server:
        assert sorted(each["slug"] for each in changes(server, limit=200)) == sorted(f"note-{n}" for n in range(700))


def test_it_has_no_text_that_is_purged_erased_private_or_another_scope_s(home):
    for slug, scope in (("purged", None), ("hidden", None), ("gone", None), ("left", None), ("erased", "bo")):
        where = ["--scope", scope] if scope else []
        home.ok("remember", f"First zebra of {slug}.", "--slug", slug, "--description", "A note", *where)
        home.ok("update", slug, f"Second zebra of {slug}.", *where)
    for slug in ("hidden", "gone"):
        home.note(slug, f"Open words. <private>First zebra of {slug}.</private>")
    home.note("left", "Third zebra.", scope="cy")
    home.work()
    home.ok("forget", "gone")
    with served(home) as server:
        assert "zebra of purged" in str(changes(server)) and "zebra" in str(changes(server, "bo"))
        home.ok("purge", "purged")
        home.ok("erase", "--scope", "bo", "--yes")
        found = changes(server)
        assert changes(server, "bo") == []
    assert "zebra" not in str(found)
    assert {("purged", ""), ("forgotten", "gone"), ("updated", "hidden")} <= set(events(found))
    assert "purged" not in [each["slug"] for each in found]


def test_only_a_person_reads_what_was_taken_back(browser, moved):
    for slug in ("forgotten", "deleted", "exchanged"):
        moved.ok("remember", f"First text of {slug}.", "--slug", slug, "--description", "A note")
        moved.ok("update", slug, f"Second zebra of {slug}.")
    first = moved.memory.show("exchanged")["history"][0]["revision"]
    for slug in ("rejected", "reworded"):
        moved.note(slug, f"A zebra of {slug}.", trust="candidate")
    (moved.folder / "deleted.md").unlink()
    moved.work()
    moved.ok("forget", "forgotten")
    moved.ok("forget", "exchanged")
    moved.ok("restore", "exchanged", "--revision", first)
    moved.ok("reject", "rejected")
    moved.ok("update", "reworded", "A horse.")
    moved.ok("approve", "reworded")
    moved.ok("restore", "dog")
    person = add_token(moved, "ann", "--allow-review")
    agent = add_token(moved, "bot", "--allow-propose", "--allow-erase")
    with served(moved) as server, visit(browser, server, "#/timeline?sort=forgotten") as page:
        whole = changes(server, token=person)
        told = changes(server, token=agent)
        page.get_by_label("Token", exact=True).fill(agent)
        page.keyboard.press("Enter")
        expect(page.locator(".timeline li", has_text="rejected")).to_contain_text("Only a token that may review")
        assert "zebra" not in page.content()
    assert events(told) == events(whole)
    assert {each["slug"] for each in whole if "zebra" in str(each)} == {
        *("forgotten", "deleted", "exchanged", "rejected", "reworded")
    }
    for words in ("zebra", "text of forgotten", "text of deleted"):
        assert words not in str(told)
    assert [each for each in told if each["slug"] in ("city", "dog")] == [
        each for each in whole if each["slug"] in ("city", "dog")
    ]


def test_looking_back_from_a_day(browser, moved):
    for number in range(40):
        moved.note(f"note-{number}", f"Note {number}.", updated="2025-06-01")
    moved.note("late", "Said late in the evening.", updated="2025-02-11T03:00:00+00:00")
    moved.work()
    with served(moved) as server, visit(browser, server, "#/timeline", timezone_id="America/New_York") as page:
        rows = page.locator(".timeline li")
        expect(rows).to_have_count(40)
        expect(rows.first).to_contain_text("Roger")
        expect(rows.nth(1).locator("ins")).to_contain_text("Meissen")
        page.get_by_role("link", name="Earlier").click()
        expect(rows).to_have_count(8)
        page.go_back()
        expect(rows).to_have_count(40)

        page.get_by_label("Look back from").fill("2025-02-10")
        expect(rows).to_contain_text(["late in the evening", "Roger", "Leipzig"])
        expect(rows).to_have_count(3)
        rows.last.get_by_role("link").click()
        expect_title(page, "city")
        expect(page.locator(".prose")).to_contain_text("Meissen")
