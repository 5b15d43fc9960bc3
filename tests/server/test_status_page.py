"""The explorer's status page: the worker, the provider and what it has cost."""

import shlex
import subprocess
import threading
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.curation.replies import chat
from tests.home import PROGRAMS
from tests.server.browsing import region, visit
from tests.server.serving import served


def run_copied(page, section, label, *more):
    """Run a command of the page, in a folder that has no config."""
    line = region(page, section).locator(".command", has_text=label).locator("code").text_content()
    program, *arguments = shlex.split(line)
    subprocess.run([PROGRAMS / program, *arguments, *more], cwd=PROGRAMS.anchor, check=True, capture_output=True)


def test_the_page_s_commands_start_the_worker_and_retry_what_is_parked(browser, home, model):
    home.write("notes/a.md", "The dog is called Roger.")
    fact = {"action": "add", "slug": "dog", "description": "The dog", "content": "The dog is called Roger."}
    model.reply = [fact | {"quote": "Words that the note lacks."}]
    home.note("lunch", "Lunch is at noon.")  # so that there is a store, also in a database
    with served(home) as server, visit(browser, server, "#/status") as page:
        expect(region(page, "Model use")).to_contain_text("Not called yet")
        run_copied(page, "Start the worker", "Keep it running", "--once")
        expect(region(page, "Parked parts")).to_contain_text("notes/a.md")
        model.reply = [fact | {"quote": fact["content"]}]
        run_copied(page, "Parked parts", "Try them again")
        expect(region(page, "Parked parts")).to_have_count(0)
        expect(region(page, "Model use")).to_contain_text("Working")
        with home.worker():
            expect(region(page, "Start the worker")).to_have_count(0)


def test_the_page_follows_a_long_tick(browser, home, model):
    go_on = threading.Event()
    chat(home, *(f"Message number {number}." for number in range(300)))

    def reply(prompt):
        if "number 299" in prompt:
            go_on.wait(60)
        return []

    model.reply = reply
    with served(home) as server, visit(browser, server, "#/status") as page, home.worker():
        expect(page.get_by_role("progressbar", name="Distilling: 150 of 300")).to_have_attribute("value", "150")
        go_on.set()
        expect(page.get_by_role("progressbar")).to_have_count(0)


@pytest.mark.sqlite_only("it writes the judge's earlier days into .data/judge")
def test_use_is_plotted_by_day(browser, home, model):
    for days_ago, line in ((3, "7 9000\n"), (40, "5 100\n")):
        home.write(f"memory/.data/judge/{date.today() - timedelta(days_ago)}", line)
    home.write("notes/a.md", "The dog is called Roger.")
    home.work()
    days = home.json("status")["usage_by_day"]
    assert [day["calls"] for day in days] == [*[0] * 26, 7, 0, 0, 1]
    with served(home) as server, visit(browser, server, "#/status") as page:
        chart = page.get_by_role("img", name="Calls by day: 8 in the last 30 days")
        page.get_by_text("Show the days as a table").click()
        expect(page.get_by_role("row").last).to_contain_text("9,000")
        heights = [float(bar.get_attribute("height")) for bar in chart.locator(".used").all()]
        assert [round(7 * height / max(heights)) for height in heights] == [day["calls"] for day in days]


def test_the_provider_s_state_follows_its_calls(home, model):
    def state():
        return home.json("status")["model"]["state"]

    ai = home.settings["ai"]
    home.write("notes/a.md", "The dog is called Roger.")
    home.configure(ai={"provider": "openai", "model": "scripted"}).memory.work()  # it has no key
    assert state() == "held_up"
    model.reply = "I will not."
    home.configure(ai=ai).memory.work()
    assert state() == "failing"
    model.reply = []
    home.ok("sync", "--retry")
    assert state() == "working"
    home.configure(ai=ai | {"daily_calls": 1})
    assert state() == "over_budget"
