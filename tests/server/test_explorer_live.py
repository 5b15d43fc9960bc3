"""An open page follows the store."""

from contextlib import nullcontext

import pytest
from playwright.sync_api import expect

from memhelper.index.lag import SMALL_STORE
from tests.home import eventually
from tests.server.browsing import expect_title, visit
from tests.server.serving import add_token, served

LONG = "\n\n".join(f"Paragraph {number}, with a [[note-0|link {number}]]." for number in range(80))


def freeze_time(page):
    """Stop the page's timers, so that only `run_for` makes them go off."""
    page.clock.install()
    page.reload()
    expect(page.locator(".result").first).to_be_visible()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)


@pytest.mark.parametrize("has_worker", [True, False])
def test_the_list_the_entry_and_review_follow_the_files(browser, home, has_worker):
    home.note("dog", "The dog is Roger.", "Our dog", updated="2026-01-01")
    home.note("cat", "The cat is Tom.", "Our cat", updated="2026-01-02")
    home.work()
    with home.worker() if has_worker else nullcontext(), served(home) as server, visit(browser, server) as page:
        expect_title(page, "Our cat")
        home.note("cat", "The cat is Tim.", "Our cat", updated="2026-01-02")
        expect(page.locator(".prose")).to_have_text("The cat is Tim.")
        expect(page.locator("[data-slug=cat]")).to_contain_text("Tim")

        page.get_by_role("link", name="Review").click()
        expect_title(page, "Nothing needs review")
        home.note("fish", "There may be a fish.", "Our fish", trust="candidate", updated="2025-01-01")
        expect(page.get_by_role("main")).to_contain_text("There may be a fish.")
        expect(page.locator("nav .count:visible")).to_have_text("1")
        expect(page.locator("#scope-size")).to_have_text("3")

        page.get_by_role("link", name="Status").click()
        figure = page.locator(".figure", has_text="Entries").locator("strong")
        expect(figure).to_have_text("3")
        home.remove("memory/cat.md")
        expect(figure).to_have_text("2")
        page.get_by_role("link", name="Memories").click()
        expect_title(page, "Our dog")


def test_memories_opens_on_another_entry_if_the_first_has_just_gone(browser, home):
    home.note("dog", "The dog is Roger.", "Our dog", updated="2026-01-01")
    home.note("cat", "The cat is Tom.", "Our cat", updated="2026-01-02")
    with served(home) as server, visit(browser, server) as page:
        freeze_time(page)
        page.get_by_role("link", name="Status").click()
        expect_title(page, "Status")
        home.remove("memory/cat.md")
        eventually(lambda: server.post("/internal/entry", scope=None, slug="cat").status != 200)
        page.get_by_role("link", name="Memories").click()
        expect_title(page, "Our dog")
        expect(page.locator(".result")).to_have_count(1)


def test_a_change_moves_neither_the_focus_nor_what_is_being_read(browser, home):
    for number in range(25):
        home.note(f"note-{number}", "A note.", updated=f"2026-01-{number + 1:02}")
    home.note("long", LONG, "A long one", updated="2026-02-01")
    with served(home) as server, visit(browser, server) as page:
        link = page.get_by_role("main").get_by_role("link", name="link 60")
        row = page.locator("#results [data-slug=note-10]")
        row.scroll_into_view_if_needed()
        link.focus()
        before = link.bounding_box()["y"], row.bounding_box()["y"]

        home.note("long", f"{LONG}\n\nOne more.", "A long one", updated="2026-02-01")
        home.note("newer", "It goes first.", updated="2026-03-01")
        expect(page.locator(".result")).to_have_count(27)
        expect(page.locator(".prose")).to_contain_text("One more.")
        expect(link).to_be_focused()
        assert (link.bounding_box()["y"], row.bounding_box()["y"]) == pytest.approx(before, abs=1)


def test_a_half_typed_text_holds_a_change_off_until_it_is_gone(browser, home):
    home.note("dog", "The dog is Roger.")
    with served(home) as server, visit(browser, server) as page:
        page.locator("article").evaluate("article => article.append(document.createElement('textarea'))")
        page.get_by_role("main").get_by_role("textbox").fill("Half a")
        home.note("dog", "The dog is Rex.")
        with page.expect_response("**/internal/entry"):
            expect(page.locator(".result")).to_contain_text("Rex")
        with page.expect_response("**/internal/entry"):
            page.keyboard.type(" thought")
        expect(page.get_by_role("main").get_by_role("textbox")).to_have_value("Half a thought")
        page.get_by_role("main").get_by_role("textbox").clear()
        expect(page.locator(".prose")).to_have_text("The dog is Rex.")


def test_an_idle_page_asks_only_for_the_checksum_and_a_hidden_one_for_nothing(browser, home):
    home.note("dog", "The dog is Roger.")
    hide = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    with served(home) as server, visit(browser, server) as page:
        freeze_time(page)
        expect(page.locator(".prose")).to_be_visible()
        asked = []
        page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
        with page.expect_response("**/internal/checksum"):
            page.clock.run_for(4000)
        page.evaluate(hide, True)
        assert set(asked) == {"checksum"}

        asked.clear()
        home.note("dog", "The dog is Rex.")
        page.clock.run_for(600_000)
        assert asked == []
        page.evaluate(hide, False)
        page.clock.resume()
        expect(page.locator(".prose")).to_have_text("The dog is Rex.")


def test_the_page_stays_while_the_server_is_away(browser, home):
    home.note("dog", "The dog is Roger.")
    with served(home) as server, visit(browser, server) as page:
        expect(page.locator(".prose")).to_be_visible()
        page.context.set_offline(True)
        expect(page.locator("#offline")).to_contain_text("may be out of date")
        expect(page.locator(".prose")).to_have_text("The dog is Roger.")
        home.note("dog", "The dog is Rex.")
        page.context.set_offline(False)
        expect(page.locator(".prose")).to_have_text("The dog is Rex.")
        expect(page.locator("#offline")).to_be_hidden()


def test_a_checksum_tells_nothing_of_other_scopes(home):
    home.note("till", "The till takes cards.", scope="shop")
    token, everything = add_token(home, "shop", "--scope", "shop"), add_token(home, "all")
    with home.worker(), served(home) as server:
        home.ok("sync")
        before = server.post("/internal/checksum", token, scope="shop").json
        payroll = server.post("/internal/checksum", everything, scope="payroll").json
        home.ok("remember", "Zebra earns most.", "--scope", "payroll")
        assert server.post("/internal/checksum", everything, scope="payroll").json != payroll
        assert server.post("/internal/checksum", token, scope="shop").json == before
        assert server.post("/internal/checksum", token, scope="payroll").status == 403


@pytest.mark.sqlite_only("a reader of PostgreSQL never reads the folder")
def test_a_large_store_is_followed_without_a_worker(browser, home):
    for number in range(SMALL_STORE + 1):
        home.write(f"memory/note-{number}.md", f"Note {number}.")
    home.work()
    with served(home) as server, visit(browser, server, "#/?entry=note-7") as page:
        expect(page.locator(".prose")).to_have_text("Note 7.")
        home.write("memory/note-7.md", "Edited.")
        expect(page.locator(".prose")).to_have_text("Edited.")
