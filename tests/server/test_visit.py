"""Which pages get the right of `serve --open`: the server's own tabs, for as long as it runs."""

import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.server.browsing import expect_title, visit
from tests.server.serving import add_token, served
from tests.server.test_review import buttons, choice, expect_toast

TRY_TO_DECIDE = """async ([url, body, token]) => {
  const tries = [{ mode: "no-cors" }, { headers: { Authorization: `Bearer ${token}` } }];
  const answers = tries.map((options) => fetch(url, { method: "POST", body, ...options }));
  return (await Promise.allSettled(answers)).map(({ value }) => value?.type ?? "blocked");
}"""
ASK_THE_TABS = """() => {
  window.heard = [];
  window.tabs = new BroadcastChannel("visit");
  tabs.onmessage = ({ data }) => heard.push(data);
  tabs.postMessage({ wanted: true });
}"""


@pytest.fixture
def guess(home):
    home.note("guess", "A guess.", trust="candidate")
    return home


@contextmanager
def another_site(folder):
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as site:
        threading.Thread(target=site.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}/"
        finally:
            site.shutdown()


def new_tab(page, url):
    tab = page.context.new_page()
    tab.goto(url)
    return tab


@pytest.mark.parametrize("needs_token", [False, True])
def test_a_second_tab_decides_too_until_one_signs_out(browser, guess, opened, needs_token):
    if needs_token:
        add_token(guess, "bot")
    with opened(guess) as (server, link), visit(browser, server, link) as page:
        expect(buttons(page)).to_have_count(4)
        second = new_tab(page, f"{server.url}/#/review")
        expect(buttons(second)).to_have_count(4)
        page.close()
        third = new_tab(second, f"{server.url}/{link}")  # its code has been used
        expect(buttons(third)).to_have_count(4)
        expect(third.locator("#toast")).to_be_empty()

        with visit(browser, server, "#/review") as other_browser:
            expect_title(other_browser, "needs a token" if needs_token else "Needs review")
            expect(buttons(other_browser)).to_have_count(0)

        third.get_by_role("button", name="Sign out").click()
        for tab in (second, third):
            expect(tab.get_by_role("button", name="Sign out")).to_be_hidden()
            expect(buttons(tab)).to_have_count(0)


def test_a_tab_outlasts_its_server(browser, guess, opened):
    with opened(guess) as (first, link), visit(browser, first, link) as page:
        expect(buttons(page)).to_have_count(4)
        first.process.terminate()
        first.process.wait()
        with served(guess, "--port", str(first.port)):
            expect_toast(page, "This visit has ended")
            expect(page.get_by_role("main")).to_contain_text("This page only reads")
        with opened(guess, "--port", str(first.port)) as (server, link):
            new_tab(page, f"{server.url}/{link}")
            expect(buttons(page)).to_have_count(4)  # until then, the page's buttons only copy commands
            page.get_by_role("button", name="Approve").click()
            expect_toast(page, "Approved guess")


def test_a_page_of_another_site_neither_gets_the_token_nor_can_use_it(browser, guess, opened, tmp_path):
    with opened(guess) as (server, link), visit(browser, server, link) as page, another_site(tmp_path / "site") as url:
        expect(buttons(page)).to_have_count(4)
        token = page.evaluate("sessionStorage.getItem('visit')")
        body = json.dumps({"scope": None, "decision": choice(server, token, "approve", "guess")})
        foreign = new_tab(page, url)
        foreign.evaluate(ASK_THE_TABS)
        expect(buttons(new_tab(page, f"{server.url}/#/review"))).to_have_count(4)  # this one was answered
        assert foreign.evaluate("heard") == []

        arguments = [f"{server.url}/internal/decide", body, token]
        assert foreign.evaluate(TRY_TO_DECIDE, arguments) == ["blocked", "blocked"]
        assert guess.slugs() == []
        page.evaluate(TRY_TO_DECIDE, arguments)
        assert guess.slugs() == ["guess"]
