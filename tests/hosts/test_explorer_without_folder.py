"""The explorer on a server that has nothing but the database's URL."""

from playwright.sync_api import expect

from tests.server.browsing import accessibility_faults, expect_title, region, visit
from tests.server.conftest import browser, opened  # noqa: F401
from tests.server.test_review import buttons, card, expect_toast


def test_every_page_works_and_a_decision_waits_for_a_worker(browser, opened, home, app):  # noqa: F811
    home.configure(projects=[{"path": "shop"}]).write("shop/pay.py", "def charge():\n    return 3\n")
    home.ok("remember", "A charge is tried three times.", "--slug", "retries", "--file", "pay.py::charge")
    home.memory.propose("rate", slug="retries", helped=False, reason="It is five.")
    home.note("guess", "Lunch is at noon.", trust="candidate")
    home.work()
    with opened(app) as (server, link), visit(browser, server, link) as page:
        expect(buttons(card(page, "three times"))).to_contain_text(["Edit", "Forget"])
        expect(buttons(card(page, "three times"))).to_have_count(2)
        card(page, "noon").get_by_role("button", name="Approve").click()
        expect_toast(page, "Your decision about guess waits for the worker. No worker is running")
        page.get_by_role("link", name="Status").click()
        expect(region(page, "Start the worker")).to_contain_text("on a host that has one")
        assert accessibility_faults(page) == []

        with home.worker():
            expect(page.locator(".figures").first).to_contain_text("Running")
            page.goto(f"{server.url}/#/?scope=&entry=guess")
            expect(region(page, "History")).to_contain_text("approved")
            page.get_by_role("button", name="Forget").click()
            expect(page.get_by_role("main")).to_contain_text("In the archive")
            page.keyboard.press("u")
            expect_toast(page, "Undone: Forgot guess")
            home.note("guess", "Lunch is at one.")
            expect(page.locator(".prose")).to_have_text("Lunch is at one.")

        page.get_by_role("link", name="Timeline").click()
        expect(page.locator(".timeline li", has_text="forgotten").last).to_contain_text("noon")
        page.get_by_role("link", name="Agent").click()
        expect_title(page, "What the agent sees")
        page.get_by_role("textbox", name="Prompt").fill("when is lunch?")
        expect(page.get_by_role("main")).to_contain_text("Lunch is at one.")
    assert [file.name for file in app.root.iterdir()] == ["memhelper.yaml"]
