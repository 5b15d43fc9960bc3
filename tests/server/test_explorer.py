import socket

import pytest
from playwright.sync_api import expect

from tests.curation.test_waiting import hold_back
from tests.server.browsing import choose_scope, expect_title, region, visit
from tests.server.serving import add_token, served


def test_searching_reading_and_going_back(browser, shop):
    with visit(browser, shop) as page:
        expect(page.locator("#found")).to_have_text("12 entries, newest first")
        page.get_by_role("searchbox").press_sequentially("exponentially")
        best = page.locator(".result").first
        expect(best).to_contain_text("Retries back off")
        signals = shop.post("/internal/search", scope="shop", query="exponentially", limit=30, tags=[]).json[0][
            "signals"
        ]
        expect(best).to_contain_text(f"text {signals['text']:.0%}")
        best.click()
        expect(page.locator("article .warning")).to_contain_text("retry_delay")
        expect(region(page, "Anchors")).to_contain_text("stale")

        page.locator(".prose").get_by_role("link", name="key").click()
        expect_title(page, "Every refund carries")
        expect(page.locator(".prose strong")).to_have_text("Never")
        expect(region(page, "Evidence")).to_contain_text("From now on every refund call")
        expect(region(page, "Evidence").locator(".badge")).to_have_text("fresh")
        expect(region(page, "Backlinks").get_by_role("link")).to_have_count(3)
        expect(region(page, "History")).to_contain_text("promoted")

        region(page, "Neighbourhood").get_by_role("link", name="webhooks").click()
        expect_title(page, "Webhooks arrive")
        page.reload()
        expect_title(page, "Webhooks arrive")
        expect(page.get_by_role("searchbox")).to_have_value("exponentially")
        page.go_back()
        expect_title(page, "Every refund carries")

        page.get_by_role("link", name="#payments").click()
        expect(page.locator(".result")).to_have_count(1)
        choose_scope(page, "Global store")
        expect_title(page, "How the user likes answers")
        page.goto(f"{shop.url}/#/?scope=shop&entry=nothing")
        expect(page.get_by_role("alert")).to_contain_text("No entry 'nothing' is in this scope")


def test_the_keyboard_reaches_everything(browser, shop):
    with visit(browser, shop, "#/status") as page:
        expect(region(page, "Model use")).to_contain_text("of 200 a day, 2 in all")  # to distill, and to mend
        expect(page.locator(".figures").first).to_contain_text("Not running")
        page.keyboard.press("/")
        expect(page.get_by_role("searchbox")).to_be_focused()
        page.keyboard.type("sandbox stub")
        page.keyboard.press("Enter")
        expect_title(page, "The sandbox never")
        expect(page.get_by_role("main")).to_be_focused()
        page.keyboard.press("Escape")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect_title(page, "The payment gateway")
        expect(page.get_by_role("main")).to_be_focused()
        page.keyboard.press("Escape")
        expect(page.locator(".result").nth(1)).to_be_focused()
        page.keyboard.press("Enter")  # on the entry that is open already
        expect(page.get_by_role("main")).to_be_focused()

        for _ in range(20):
            page.keyboard.press("Tab")
            if page.locator(".node:focus", has_text="sandbox").count():
                break
        expect(page.locator(".node:focus")).to_have_text("gateway-sandbox")
        page.keyboard.press("Enter")
        expect_title(page, "The sandbox never")
        expect(page.get_by_role("main")).to_be_focused()


def test_themes_and_narrow_screens(browser, shop):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    with visit(
        browser, shop, "#/?q=idempotency+key", color_scheme="dark", viewport={"width": 360, "height": 700}
    ) as page:
        dark = background()
        page.get_by_role("button", name="light and dark").click()
        page.reload()
        assert dark != background() == "rgb(255, 255, 255)"

        expect(page.get_by_role("main")).to_be_hidden()
        page.locator("[data-slug=refund-keys]").click()
        expect_title(page, "Every refund carries")
        expect(page.get_by_role("searchbox")).to_be_hidden()
        assert page.evaluate("[document.documentElement, content].every(each => each.scrollWidth <= 360)")
        page.get_by_role("link", name="Results").click()
        expect(page.get_by_role("searchbox")).to_be_visible()


def test_the_page_asks_for_a_token_and_keeps_to_its_scopes(browser, shop, home):
    token = add_token(home, "visitor", "--scope", "shop")
    with visit(browser, shop, "#/?scope=shop&entry=webhooks") as page:
        for secret in ("wröng ☃", token):
            expect(page.get_by_label("Token", exact=True)).to_be_focused()
            page.keyboard.type(f"{secret}\n")
            if secret != token:
                expect(page.get_by_role("alert")).to_contain_text("unknown or was revoked")
        expect_title(page, "Webhooks arrive")
        page.get_by_role("combobox", name="Scope").click()
        expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["shop 12 entries"])
        page.get_by_role("link", name="Status").click()
        expect(page.get_by_role("main")).to_contain_text("this token does not see them")
        page.goto(f"{shop.url}/#/?scope=")
        expect(page.get_by_role("alert")).to_contain_text("does not reach the global store")

        home.ok("token", "revoke", "visitor")
        expect_title(page, "needs a token")
        assert "Webhooks" not in page.content()


def test_an_entry_never_runs_as_html_or_script(browser, home):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        elsewhere = f"http://127.0.0.1:{listener.getsockname()[1]}"
        markup = f'"><img src="{elsewhere}/a" onerror="alert(1)"><script>alert(2)</script>'
        slug = "'\"><img src=x onerror=alert(3)>&"
        body = (
            f"{markup}\n\n<iframe src={elsewhere}></iframe>\n\n![pixel]({elsewhere}/b) [a](javascript:alert(4)) "
            f"[b](JaVa&#115;cript:alert(5)) [c](data:text/html,x) [d](//127.0.0.1:{listener.getsockname()[1]}) "
            f"<vbscript:x> [e](/api/grab) [[other|{markup}]]\n\n```{markup}\n{markup}\n```"
        )
        fields = {"scope": markup, "kind": markup, "status": markup, "tags": [markup], "sources": [markup]}
        fields |= {"evidence": [{"source": markup, "quote": markup}], "anchors": [{"path": "a.py", "symbol": markup}]}
        home.note(slug, body, markup, **fields, links={markup: ["other"], "conflicts": ["other"]})
        home.note("other", f"Back to [[{slug}]]. {markup}", markup, scope=markup)

        token = add_token(home, "ann", "--allow-review")

        # Without its policy, to show that the page does not depend on it.
        with served(home, "--scope", markup) as server, visit(browser, server, "#/review", bypass_csp=True) as page:

            def assert_only_text():
                expect(page.get_by_role("main")).to_contain_text(markup)
                assert page.locator("body :is(script, iframe, [onerror], img:not(#brand img))").count() == 0
                targets = page.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))")
                links = {elsewhere, f"{elsewhere}/a", f"{elsewhere}/b"}  # two bare addresses, and the image
                assert {target for target in targets if not target.startswith("#/")} <= links
                for link in page.locator("a:not([href^='#/'])").all():
                    assert link.text_content() in (link.get_attribute("href"), "[image: pixel]")
                    assert link.get_attribute("rel") == "noopener noreferrer"

            page.get_by_label("Token", exact=True).fill(token)
            page.keyboard.press("Enter")
            assert_only_text()
            for name in ("Timeline", "Status"):
                page.get_by_role("link", name=name).click()
                expect_title(page, name)
                assert_only_text()
            page.get_by_role("link", name="Agent").click()
            page.get_by_role("textbox", name="Prompt").fill("Back to other: alert")
            assert_only_text()
            page.goto(f"{server.url}/#/?entry=other&q=alert")
            expect(page.locator(".result")).to_have_count(2)
            assert_only_text()
            region(page, "Backlinks").get_by_role("link", name=slug).first.click()
            expect(region(page, "Evidence").locator("blockquote")).to_have_text(markup)
            expect(page.get_by_role("link", name="[image: pixel]")).to_have_attribute("rel", "noopener noreferrer")
            assert_only_text()
            page.get_by_role("button", name="Edit").click()
            expect(page.get_by_role("dialog")).to_contain_text(slug)
            assert_only_text()

        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_hub_stays_readable_and_a_long_list_goes_on(browser, home):
    home.note("hub", " ".join(f"[[spoke-{number}]]" for number in range(70)))
    for number in range(70):
        home.note(f"spoke-{number}", f"Spoke {number}.")
    with served(home) as server, visit(browser, server, "#/?entry=hub") as page:
        expect(region(page, "Neighbourhood")).to_contain_text("left out")
        rows = sorted(node.bounding_box()["y"] for node in page.locator("a.node").all())
        assert len(rows) == 14
        assert min(below - above for above, below in zip(rows, rows[1:], strict=False)) > 30
        page.get_by_role("button", name="Show more").click()
        expect(page.locator(".result")).to_have_count(71)


def test_tasks_have_boxes_and_the_list_stays_while_a_word_is_begun(browser, home):
    home.note("chores", "- [ ] Wash the windows\n- [x] Sweep\n  - the hall")
    home.note("dog", "The dog is Roger.")
    with served(home) as server, visit(browser, server, "#/?entry=chores") as page:
        for state in ("To do", "Done"):
            expect(page.locator(".prose").get_by_role("img", name=state)).to_be_visible()
        expect(page.locator(".prose")).not_to_contain_text("[")
        page.get_by_role("searchbox").fill("win")
        expect(page.locator("#found")).to_have_text("Keep typing")
        expect(page.locator(".result")).to_have_count(2)
        page.get_by_role("searchbox").fill("wind")
        expect(page.locator(".result")).to_have_count(1)
        page.get_by_role("searchbox").fill("zebra")
        expect(page.locator("#found")).to_have_text("Nothing matches")
        expect(page.locator(".result")).to_have_count(0)


def test_the_status_page_says_why_a_part_waits(browser, home, model):
    home.write("notes/a.md", "The dog is called Roger.")
    model.reply = "You've hit your usage limit. Resets at 3pm."
    home.memory.work()
    hold_back(home)
    assert home.memory.work()["calls"] == 0
    with served(home) as server, visit(browser, server, "#/status") as page:
        expect(page.get_by_role("article")).to_contain_text("usage limit")
