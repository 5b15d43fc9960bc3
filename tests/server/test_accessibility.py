"""axe-core finds nothing serious on any page of the explorer."""

import pytest
from playwright.sync_api import expect

from tests.server.browsing import accessibility_faults, expect_title, visit
from tests.server.serving import add_token

PLACES = {
    "?scope=shop&q=refund&entry=refund-keys": "Every refund carries",
    "?scope=shop&entry=payment-gateway": "The payment gateway",
    "?scope=shop&doubt=any&entry=retry-backoff": "Retries back off",
    "?scope=shop&entry=nothing": "That cannot be shown",
    "?scope=shpo": "No such scope",
}


@pytest.mark.parametrize("width", [1280, 360])
def test_every_page(browser, shop, width):
    with visit(browser, shop, viewport={"width": width, "height": 800}) as page:
        expect(page.locator(".result").first).to_be_visible()
        page.get_by_role("combobox", name="Scope").click()
        expect(page.get_by_role("listbox")).to_be_visible()
        assert accessibility_faults(page) == []
        page.keyboard.press("Escape")

        for link in page.get_by_role("navigation", name="Pages").get_by_role("link").all()[1:]:
            title = page.title()
            link.click()
            expect(page).not_to_have_title(title)
            assert accessibility_faults(page) == [], page.url
            assert page.evaluate("[document.documentElement, content].every(each => each.scrollWidth <= innerWidth)")

        for place, title in PLACES.items():
            page.goto(f"{shop.url}/#/{place}")
            expect_title(page, title)
            assert accessibility_faults(page) == [], place


def test_the_token_form_and_that_the_check_can_fail(browser, shop, home):
    add_token(home, "visitor")
    with visit(browser, shop) as page:
        expect_title(page, "needs a token")
        assert accessibility_faults(page) == []
        page.get_by_role("heading").evaluate("heading => heading.style.color = '#222'")
        assert [fault[:2] for fault in accessibility_faults(page)] == [("dark", "color-contrast")]
