"""A passage of a source, as a client of the server gets it."""

import pytest
from playwright.sync_api import expect

from tests.server.browsing import expect_title, visit
from tests.server.serving import add_token, served
from tests.server.test_results import called

DOG = "My dog Roger sleeps in the greenhouse."


@pytest.fixture
def diary(home):
    home.write("notes/diary.md", f"# Money\n\nRent is due on the third.\n\n# Pets\n\n{DOG}\n")
    home.configure(input_files=[{"path": "notes", "scope": "ann"}], passages=True).work()
    return home


@pytest.mark.anyio
async def test_the_tools_find_and_show_a_passage(diary):
    text, fields = await called(diary, "grab", query="greenhouse", scope="ann")
    assert DOG in text and "via source" in text
    text, _ = await called(diary, "show", slug=fields["result"][0]["slug"], scope="ann")
    assert DOG in text and "Rent is due" in text
    assert DOG not in (await called(diary, "grab", query="greenhouse"))[0]


@pytest.mark.anyio
async def test_a_token_sees_no_passage_of_another_scope(diary):
    slug = diary.slugs("greenhouse", scope="ann")[0]
    tokens = {scope: add_token(diary, scope, "--scope", scope) for scope in ("ann", "bo")}
    with served(diary) as server:
        for holder, token in tokens.items():
            async with server.client(token) as client:
                for tool, arguments in (("grab", {"query": "greenhouse"}), ("show", {"slug": slug})):
                    results = [await client.call_tool(tool, arguments | scope) for scope in ({}, {"scope": "ann"})]
                    assert (DOG in str(results)) == (holder == "ann"), (holder, tool)


def test_the_explorer_opens_a_passage(browser, diary):
    with served(diary, "--scope", "ann") as server, visit(browser, server) as page:
        page.get_by_role("searchbox").fill("greenhouse")
        best = page.locator(".result").first
        expect(best).to_contain_text("via source")
        best.click()
        expect_title(page, "notes/diary.md > Pets")
        expect(page.locator(".prose")).to_have_text(DOG)
