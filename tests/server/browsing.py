"""Real Chromium on the explorer. The fixtures `browser` and `shop` are in conftest.py."""

from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
expect.set_options(timeout=30_000)


@contextmanager
def visit(browser, server, place="", **options):
    """A page that must raise no error, break no rule of its policy and ask nobody but its server."""
    with browser.new_context(**options) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(f"{server.url}/") or faults.append(request.url))
        page.goto(f"{server.url}/{place}")
        yield page
        assert faults == []


def expect_title(page, words):
    expect(page.get_by_role("heading", level=1)).to_contain_text(words)


def region(page, name):
    return page.get_by_role("region", name=name)


def choose_scope(page, name):
    page.get_by_role("combobox", name="Scope").fill(name)
    page.keyboard.press("Enter")


def accessibility_faults(page):
    """What axe-core finds serious or critical on the page as it stands, in the light theme and in the dark one."""
    faults = []
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        for violation in Axe().run(page).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                faults += [
                    (theme, violation["id"], node["html"], node["failureSummary"]) for node in violation["nodes"]
                ]
    return faults
