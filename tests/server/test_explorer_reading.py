"""How an entry is laid out, and how the reader's place is kept."""

import pytest
from playwright.sync_api import expect

from tests.server.browsing import expect_title, visit
from tests.server.serving import served

HEBREW = "שלום עולם, זה מבחן של API חדש."
FILLER = "\n\n".join(f"Paragraph {number}." for number in range(40))
GUIDE = f"""\
[[#Roll back!|down]]

{FILLER}

## Set up

### Steps

{FILLER}

## Roll back!

### Steps

{FILLER}

Ask first. ^ask

{FILLER}"""


def test_directions_bare_addresses_and_tables(browser, home):
    table = "| Left | Middle | Right |\n|:--|:-:|--:|\n| a | b | c |"
    lines = [HEBREW, "API חדש של המערכת.", "The word שלום is a greeting.", "- פריט אחד", table]
    home.note("mixed", "\n\n".join([*lines, "See https://example.com/a_(b)?c=1, or README.md."]), HEBREW)
    with served(home) as server, visit(browser, server) as page:
        prose = page.locator(".prose")
        for right_to_left in (".result strong", "h1", ".prose li"):
            expect(page.locator(right_to_left)).to_have_css("direction", "rtl")
        for text, direction in zip(lines, ("rtl", "rtl", "ltr"), strict=False):
            expect(prose.get_by_text(text)).to_have_css("direction", direction)
        for cell, alignment in (("a", "left"), ("b", "center"), ("c", "right")):
            expect(prose.get_by_role("cell", name=cell)).to_have_css("text-align", alignment)
        expect(prose.get_by_role("link")).to_have_attribute("href", "https://example.com/a_(b)?c=1")


def test_a_link_goes_to_its_heading(browser, home):
    links = {
        "[[guide#Roll back!|0]]": ("h3", 1),
        "[1](guide.md#roll-back)": ("h3", 1),
        "[2](guide.md#steps-1)": ("h4", 1),
        "[[guide#Roll back!#Steps|3]]": ("h4", 1),
        "[[guide#^ask|4]]": ("p:has-text('Ask first')", 0),
        "[[guide#roll-back,1:#*|5]]": ("h3", 1),
    }
    home.note("guide", GUIDE)
    home.note("start", " ".join(links), "Start")
    with served(home) as server, visit(browser, server, "#/?entry=start") as page:
        for number, (selector, nth) in enumerate(links.values()):
            page.locator(".prose").get_by_role("link", name=str(number)).click()
            target = page.locator(f".prose {selector}").nth(nth)
            expect(target).to_be_in_viewport()
            expect(target).to_be_focused()
            page.go_back()
            expect_title(page, "Start")

        page.goto(f"{server.url}/#/?entry=guide")
        page.get_by_role("link", name="down", exact=True).click()
        heading = page.get_by_role("heading", name="Roll back!")
        expect(heading).to_be_in_viewport()
        page.get_by_role("link", name="down", exact=True).click()  # the address stays the same
        expect(heading).to_be_in_viewport()
        shared = page.context.new_page()
        shared.goto(page.url)
        expect(shared.get_by_role("heading", name="Roll back!")).to_be_in_viewport()


@pytest.mark.parametrize("width", [1280, 360])
def test_back_and_reload_keep_the_place(browser, home, width):
    for number in range(60):
        home.note(f"note-{number}", f"{FILLER}\n\n[[note-0|onward]]", f"Note {number}", updated=f"20{number:02}-01-01")
    with served(home) as server, visit(browser, server, viewport={"width": width, "height": 700}) as page:
        page.get_by_role("button", name="Show more").click()
        row = page.locator(".result[data-slug=note-9]")
        row.click()
        expect_title(page, "Note 9")
        link = page.get_by_role("link", name="onward")
        link.click()
        expect_title(page, "Note 0")
        expect(link).not_to_be_in_viewport()

        for step in (page.go_back, page.reload):
            step()
            expect_title(page, "Note 9")
            expect(link).to_be_in_viewport()
        page.go_back()
        expect(row).to_be_in_viewport()
        page.reload()
        expect(row).to_be_in_viewport()
