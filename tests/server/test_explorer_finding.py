"""The filters, the picker, and names that are alike."""

import pytest
from playwright.sync_api import expect

from tests.server.browsing import choose_scope, expect_title, region, visit
from tests.server.serving import add_token, served

PHONE = {"viewport": {"width": 360, "height": 700}}


@pytest.fixture
def mixed(home):
    """One entry about deploys in each state."""
    home.note("plain", "Deploys run from CI.", kind="fact")
    home.note("binding", "Deploys need a review.", kind="decision", trust="promoted")
    home.note("guess", "Deploys may pause in August.", kind="fact", trust="candidate")
    home.note("old", "Deploys go to Heroku.", kind="decision")
    home.note("new", "Deploys go to our own hosts.", kind="decision", links={"supersedes": ["old"]})
    home.note("monday", "Deploys start the week.", links={"conflicts": ["friday"]})
    home.note("friday", "Deploys end the week.")
    home.note("gone", "Deploys were done by hand, with [[plain]].", "By hand", kind="fact")
    home.work()
    home.ok("forget", "gone")
    home.note("lapsed", "Deploys are frozen.", valid_until="2020-01-01")
    return home


def expect_listed(page, slugs):
    expect(page.locator(".result")).to_have_count(len(slugs.split()))
    for slug in slugs.split():
        expect(page.locator(f".result[data-slug={slug}]")).to_be_visible()


@pytest.mark.parametrize("query", ["", "deploys"])
def test_the_filters_reach_every_entry_that_the_picker_counts(browser, mixed, query):
    everything = "plain binding guess old new monday friday lapsed"
    cases = [
        ("Show", "current", "plain binding new monday friday"),
        ("Show", "superseded", "old"),
        ("Show", "expired", "lapsed"),
        ("Show", "archived", "gone"),
        ("Kind", "decision", "binding old new"),
        ("Trust", "candidate", "guess"),
        ("Trust", "promoted", "binding"),
        ("Doubt", "conflict", "monday friday"),
        ("Doubt", "none", "plain binding guess old new lapsed"),
    ]
    with served(mixed) as server, visit(browser, server, f"#/?q={query}") as page:
        expect_listed(page, everything)
        expect(page.locator("#scope-size")).to_have_text("8")
        expect(page.locator(".result[data-slug=old] .labels")).to_contain_text("superseded")
        expect(page.locator(".result[data-slug=guess] .labels")).to_contain_text("candidate")
        for label, value, slugs in cases:
            page.get_by_label(label, exact=True).select_option(value)
            expect_listed(page, slugs)
            page.go_back()
            expect_listed(page, everything)

        page.get_by_label("Kind", exact=True).select_option("fact")
        page.get_by_label("Trust", exact=True).select_option("normal")
        page.reload()
        expect_listed(page, "plain")


def test_doubt_finds_what_the_code_has_left_behind(browser, shop):
    with visit(browser, shop, "#/?doubt=suspect") as page:
        expect_listed(page, "retry-backoff")
        page.get_by_label("Doubt", exact=True).select_option("any")
        expect_listed(page, "retry-backoff window-14 window-30")


def test_a_filter_finds_a_weak_match_behind_many_better_ones(home):
    for number in range(100):
        home.note(f"good-{number}", f"Deploys, deploys and deploys {number}.")
    filler = " ".join(f"word{number}" for number in range(60))
    home.note("binding", f"Deploys {filler}.", trust="promoted")
    home.note("guess", f"Deploys {filler} more.", trust="candidate")
    with served(home) as server:
        for trust, slug in (("promoted", "binding"), ("candidate", "guess")):
            rows = server.post("/internal/search", scope=None, query="deploys", limit=5, tags=[], trust=trust).json
            assert [row["slug"] for row in rows] == [slug]


def test_an_archived_entry_is_read_until_it_is_restored(browser, mixed):
    with served(mixed) as server, visit(browser, server, "#/?standing=archived") as page:
        expect_title(page, "By hand")
        expect(page.locator("article .warning")).to_contain_text("it was forgotten on")
        expect(page.locator(".prose").get_by_role("link", name="plain")).to_be_visible()
        mixed.ok("restore", "gone")  # whoever writes also takes the expired entry to the archive
        expect(page.locator(".result[data-slug=gone]")).to_have_count(0)
        expect_listed(page, "lapsed")


def test_an_agents_token_cannot_read_or_search_what_was_taken_back(mixed):
    token = add_token(mixed, "agent", "--allow-propose")
    with served(mixed) as server:

        def search(query):
            return server.post(
                "/internal/search", token, scope=None, query=query, limit=9, tags=[], standing="archived"
            )

        assert [row["slug"] for row in search("").json] == ["gone"]
        assert search("hand").json == []
        assert "hand" not in search("").text + server.post("/internal/entry", token, scope=None, slug="gone").text


def test_the_picker_finds_one_scope_of_many_and_a_mistyped_one_says_so(browser, home):
    for number in range(120):
        home.note(f"u{number}/tea", f"Cup {number}.", scope=f"user:{number}")
    home.note("wages", "Wages are paid monthly.", "Wages", scope="payroll")
    with served(home) as server, visit(browser, server, **PHONE) as page:
        picker = page.get_by_role("combobox", name="Scope")
        offered = page.get_by_role("listbox").get_by_role("option")
        expect(picker).to_have_value("Global store")
        picker.click()
        expect(offered).to_have_count(50)
        expect(page.locator("#scope-note")).to_contain_text("50 of 122 scopes")
        menu = page.locator("#scope-menu").bounding_box()
        assert 0 <= menu["x"] < menu["x"] + menu["width"] <= 360

        choose_scope(page, "user:11")  # ten longer names have it too
        expect(page.locator(".result")).to_contain_text("Cup 11.")
        choose_scope(page, "payrol1")
        expect(page.locator("#scope-note")).to_contain_text("There is no scope “payrol1”")
        expect(offered).to_have_text(["payroll 1 entry"])
        page.keyboard.press("Escape")
        expect(picker).to_have_value("user:11")

        page.goto(f"{server.url}/#/?scope=Payrol")
        expect_title(page, "No such scope")
        page.get_by_role("link", name="payroll").click()
        page.locator(".result").click()
        expect_title(page, "Wages")
        page.get_by_role("link", name="memhelper").click()
        expect(page.locator(".result")).to_contain_text("Wages")
        expect(picker).to_have_value("payroll")


@pytest.mark.parametrize("screen", [{}, PHONE])
def test_like_names_are_told_apart_and_the_picture_fits(browser, home, screen):
    slugs = [f"dendron.topic.lookup.modifiers.{name}.commands" for name in ("create", "find", "selection")]
    for slug in slugs:
        home.note(slug, "See [[hub]].", "Commands")
    home.note("hub", "See [[next]].")
    home.note("next", "See [[last]].")
    home.note("last", "The end.")
    with served(home) as server, visit(browser, server, **screen) as page:
        for slug in slugs:
            expect(page.locator(f'.result[data-slug="{slug}"]')).to_contain_text(slug)
        page.locator(".result[data-slug=hub]").click()
        picture = region(page, "Neighbourhood")
        for slug in (*slugs, "next"):
            expect(picture.get_by_text(slug, exact=True)).to_be_visible()
        expect(picture.locator(".edge")).to_have_count(4 if screen else 5)
        assert picture.locator(".graph").evaluate("graph => graph.scrollWidth <= graph.clientWidth")
        assert page.evaluate("content.scrollWidth <= content.clientWidth")
