"""The explorer's page on what an agent is told, and why."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from tests.home import PROGRAMS
from tests.server.browsing import expect_title, region, visit
from tests.server.serving import add_token, served

PROMPTS = [
    "why were customers refunded twice?",
    "how long are returns taken for?",
    "change pay/refunds.py",
    "who was called Augustus in Rome?",
    "keep going",
    "",
]
ALLERGY = "I am allergic to peanuts, by the way."


def block(server, scope="shop", token=None, **arguments):
    answer = server.post("/internal/block", token, scope=scope, **arguments)
    assert answer.status == 200, answer.text
    preview = answer.json
    pieces = [preview["opening"], *(part["text"] for part in preview["parts"]), preview["closing"]]
    assert "".join(pieces) == preview["block"]
    assert preview["bytes"] == len(preview["block"].encode())
    assert preview["block"] or preview["silence"]
    return preview


def reasons(items):
    return {item["slug"]: item["why"] for item in items}


def told_by_hook(home, name, **fields):
    event = {"hook_event_name": name, "cwd": str(home.root / "shop"), **fields}
    command = [PROGRAMS / "memhelper", "--config", home.config, "hook"]
    printed = subprocess.run(command, input=json.dumps(event), capture_output=True, text=True, check=True).stdout
    if not printed.strip():
        return ""
    return json.loads(printed)["hookSpecificOutput"]["additionalContext"]


def test_the_block_is_the_one_that_inject_and_the_hooks_give(home, shop):
    for prompt in PROMPTS:
        for options in ({}, {"max_tokens": 150}, {"max_tokens": 5}, {"include_global": True, "profile": True}):
            given = home.memory.inject(prompt, scope="shop", **options)
            assert block(shop, prompt=prompt, **options)["block"] == given, (prompt, options)
    told = [told_by_hook(home, "UserPromptSubmit", prompt=prompt) for prompt in PROMPTS[:4]]
    assert [block(shop, way="prompt", prompt=prompt)["block"] for prompt in PROMPTS[:4]] == told
    assert list(map(bool, told)) == [True, True, True, False]
    start = block(shop, way="start")
    assert start["block"] == told_by_hook(home, "SessionStart", source="startup")
    assert reasons(start["parts"])["key-payouts"] == "It is an open todo."


def test_each_part_and_each_silence_has_its_reason(shop):
    given = reasons(block(shop, prompt="why were customers refunded twice?")["parts"])
    assert "pinned" in given["support-runbook"]
    assert "“customers”, “refunded” and “twice”" in given["double-refunds"]
    assert "linked with webhooks" in reasons(block(shop, prompt="webhooks")["parts"])["payment-gateway"]
    assert "contradicts" in reasons(block(shop, prompt="help page")["parts"])["window-30"]
    assert "file" in reasons(block(shop, way="prompt", prompt="change pay/refunds.py")["parts"])["retry-backoff"]

    tight = block(shop, prompt="why were customers refunded twice?", max_tokens=150)
    assert "no room" in reasons(tight["left_out"])["refund-keys"]
    assert "candidate" in reasons(block(shop, prompt="deploys on Friday")["left_out"])["friday-deploys"]
    assert "small talk" in block(shop, way="prompt", prompt="keep going")["silence"]
    assert "“Augustus” or “Rome”" in block(shop, prompt="who was called Augustus in Rome?")["silence"]
    party = block(shop, way="prompt", prompt="the party in Rome")  # one entry says "partial"
    assert party["silence"].endswith("has “Rome”.")
    assert "spelled like “party”" in reasons(party["left_out"])["refund-keys"]
    assert "budget" in block(shop, prompt="refunds", max_tokens=5)["silence"]
    assert "no memories" in block(shop, scope="nobody", prompt="refunds")["silence"]


def test_what_the_client_loads_itself_is_left_out_as_by_the_hook(home):
    home.write("shop/CLAUDE.md", "PgBouncer runs in transaction mode.")
    place = [{"path": "shop", "scope": "shop"}]
    home.configure(passages=True, input_files=place, projects=place).work()
    prompt = "which mode is PgBouncer in?"
    with served(home) as server:
        for_claude = block(server, way="prompt", prompt=prompt)
        for_codex = block(server, way="prompt", prompt=prompt, client="codex")
    assert for_claude["block"] == told_by_hook(home, "UserPromptSubmit", prompt=prompt) == ""
    assert "instruction file" in for_claude["silence"]
    assert for_codex["block"] == told_by_hook(home, "UserPromptSubmit", prompt=prompt, turn_id="1") != ""


def test_a_token_without_the_global_store_gets_no_block_that_has_it(home):
    home.note("tone", "Answer briefly.", pinned=True)
    home.note("till", "The till takes cards.", scope="shop")
    token = add_token(home, "shop", "--scope", "shop")
    with served(home) as server:
        assert list(reasons(block(server, token=token, prompt="till")["parts"])) == ["till"]
        for more in ({"way": "prompt"}, {"way": "start"}, {"include_global": True}):
            answer = server.post("/internal/block", token, scope="shop", prompt="answer briefly", **more)
            assert answer.status == 403 and "global" in answer.text


@pytest.fixture
def ann(home, model):
    home.configure(passages=True)
    fact = {"action": "add", "slug": "peanuts", "kind": "limit", "profile": True, "quote": "I am allergic to peanuts"}
    model.reply = [fact | {"description": "Ann is allergic to peanuts", "content": "Ann is allergic to peanuts."}]
    home.memory.add([{"role": "user", "content": ALLERGY}, {"role": "user", "content": "We hiked up <b>Snowdon</b>."}])
    home.ok("sync")
    home.ok("remember", "Ann lives in Leipzig.", "--slug", "city", "--profile", "--observed", "2025-01-10")
    home.ok("remember", "Ann is a nurse.", "--profile", "--pin")
    home.ok("update", "city", "Ann lives in Dresden.", "--observed", "2025-06-01")
    with served(home) as server:
        yield server


def test_typing_a_prompt_shows_its_block(browser, home, ann):
    def shown_block():
        return "".join(page.locator(".block pre").all_text_contents())

    with visit(browser, ann, "#/agent") as page:
        prompt = page.get_by_label("Prompt", exact=True)
        prompt.press_sequentially("capital of Peru?", delay=40)
        expect(region(page, "The block")).to_contain_text("“capital” or “Peru”")
        expect(prompt).to_be_focused()
        expect(prompt).to_have_value("capital of Peru?")

        prompt.fill("Snowdon")
        page.get_by_label("With the profile").check()
        given = home.memory.inject("Snowdon", profile=True)
        expect(page.locator(".size")).to_contain_text(f"3 facts and {given.count('## src-')} passage")
        assert shown_block() == given and "<b>" in given
        expect(page.locator(".size")).to_contain_text(f"{len(given.encode())} bytes")

        page.get_by_label("As of").fill("2025-03-15")
        expect(page.locator(".block")).to_contain_text("Leipzig")
        page.reload()
        expect(prompt).to_have_value("Snowdon")
        assert shown_block() == home.memory.inject("Snowdon", profile=True, as_of="2025-03-15")
        page.get_by_label("Most tokens").fill("-1")
        expect(page.get_by_role("alert")).to_contain_text("max_tokens")
        expect(prompt).to_have_value("Snowdon")


def test_the_profile_stands_beside_the_passages_that_it_came_from(browser, ann):
    with visit(browser, ann, "#/agent?way=profile") as page:
        expect(region(page, "Who they are")).to_contain_text("Dresden")
        expect(region(page, "Who they are")).to_contain_text("nurse")
        expect(region(page, "Hard limits").locator("blockquote")).to_contain_text(ALLERGY)
        region(page, "Hard limits").locator("figcaption a").click()
        expect_title(page, "user")
        expect(page.locator(".prose")).to_have_text(ALLERGY)
