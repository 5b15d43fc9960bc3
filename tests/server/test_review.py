"""Deciding in the explorer: who may, what a card shows, and what happens to the files."""

import json
import re
import shlex
import subprocess
from contextlib import chdir

import pytest
from playwright.sync_api import expect

from tests.home import PROGRAMS
from tests.needs import program
from tests.personal.conftest import Clone
from tests.server.browsing import accessibility_faults, expect_title, region, visit
from tests.server.issuer import Issuer
from tests.server.serving import add_token, served
from tests.server.test_oauth import served_with

PAY = "def charge(order):\n    verify(order)\n    return send(order)\n\n\ndef retry_delay(n):\n    return 2**n\n"
CHANGED_PAY = "def charge(order):\n    return send(order)\n\n\ndef wait_before(attempt, cap):\n    return cap\n"


@pytest.fixture
def team(home):
    """A store with one card of each sort, and two stale ones."""
    home.configure(review="agents", projects=[{"path": "shop"}]).write("shop/pay.py", PAY)
    home.note("deploys", "We never deploy on Fridays.", "When we deploy", rules=[{"forbid": "skip_tests"}])
    home.note("staging", "The staging host is alder.")
    home.note("month", "A return is taken for a month.", trust="promoted")
    home.note("fortnight", "The help page says a fortnight.", links={"conflicts": ["month"]})
    home.ok("remember", "Every charge calls verify first.", "--slug", "verified", "--file", "pay.py::charge")
    home.ok("remember", "Retries back off exponentially.", "--slug", "backoff", "--file", "pay.py::retry_delay")
    rewrite = {"revision": home.entry("deploys")["revision"], "content": "We always deploy on Fridays.", "rules": []}
    home.memory.propose("update", slug="deploys", holder="release-bot", **rewrite)
    home.memory.propose("rate", slug="staging", helped=False, reason="Alder was shut down.")
    home.write("shop/pay.py", CHANGED_PAY)
    home.work()
    return home


def card(page, words):
    return page.locator(".review-card").filter(has_text=words)


def buttons(holder):
    return holder.get_by_role("group", name="Decisions").get_by_role("button")


def expect_toast(page, words):
    expect(page.locator("#toast")).to_contain_text(words)


def offered(server, token):
    """Each decision that the page would offer."""
    queue = server.post("/internal/review", token, scope=None).json
    return [choice["decision"] for sort in queue["totals"] for each in queue[sort] for choice in each["choices"]]


def choice(server, token, action, slug):
    return next(each for each in offered(server, token) if (each["action"], each["slug"]) == (action, slug))


def decide(server, token, decision):
    return server.post("/internal/decide", token, scope=None, decision=decision)


def files(home):
    return {file.name: file.read_bytes() for file in home.folder.glob("*.md")}


def test_a_whole_review_by_keyboard(browser, team, opened):
    with opened(team) as (server, link), visit(browser, server, link) as page:
        rewrite = card(page, "When we deploy")
        expect(rewrite).to_contain_text("Proposed by the agent release-bot")
        expect(rewrite.locator("del")).to_have_text(["never", "forbid 'skip_tests' in every file"])
        expect(rewrite.locator("ins")).to_have_text(["always"])
        expect(card(page, "calls verify").locator("del")).to_contain_text("verify(order)")
        expect(region(page, "Misleading")).to_contain_text("Alder was shut down.")
        assert "visit" not in page.url
        assert accessibility_faults(page) == []

        page.keyboard.press("j")
        page.keyboard.press("a")
        expect(rewrite).to_have_count(0)
        assert team.slugs("deploy") == ["deploys-2"]
        page.keyboard.press("u")
        expect(rewrite).to_have_count(1)
        assert team.slugs("deploy") == ["deploys"]
        rewrite.focus()
        page.keyboard.press("r")
        expect(rewrite).to_have_count(0)

        conflict = card(page, "fortnight")
        expect(conflict).to_be_focused()
        expect(conflict.locator(".side").last.locator(".badge.good")).to_have_text("promoted")
        expect(conflict.get_by_role("button", name="Keep the first")).to_have_count(0)
        page.keyboard.press("2")
        expect(conflict).to_have_count(0)

        lost = card(page, "back off")
        expect(lost.get_by_role("button", name="Confirm")).to_have_count(0)
        lost.focus()
        page.keyboard.press("n")
        page.get_by_role("textbox").fill("pay.py::wait")
        page.keyboard.press("Control+Enter")
        expect(page.get_by_role("alert")).to_contain_text("no symbol 'wait'")
        assert accessibility_faults(page) == []
        page.get_by_role("textbox").clear()
        page.get_by_role("button", name="Add pay.py::wait_before").click()
        page.keyboard.press("Control+Enter")
        expect(lost).to_have_count(0)

        for words, key in (("calls verify", "c"), ("alder", "f")):
            card(page, words).focus()
            page.keyboard.press(key)
            expect(card(page, words)).to_have_count(0)
        expect_title(page, "Nothing needs review")
    assert sorted(team.slugs()) == ["backoff", "deploys", "month", "verified"]
    assert team.memory.show("backoff")["anchors"] == [{"path": "pay.py", "symbol": "wait_before", "freshness": "fresh"}]


def test_an_edit_keeps_private_text_and_yields_to_the_disk(browser, home, opened):
    file = home.note("wifi", "The wifi is Oak. <private>Ask Bob.</private> It is slow.")
    home.work()
    with opened(home) as (server, link), visit(browser, server, link) as page:
        page.get_by_role("link", name="Memories").click()
        page.get_by_role("button", name="Edit").click()
        text = page.get_by_label("Text, in Markdown")
        text.fill(text.input_value().replace("Oak", "Elm"))
        page.keyboard.press("Escape")
        assert accessibility_faults(page) == []
        file.write_text("The wifi is Ash. <private>Ask Eve.</private>\n")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("dialog")).to_contain_text("The wifi is Ash.")
        assert accessibility_faults(page) == []
        assert "Elm" not in file.read_text()
        assert "Eve" not in page.content()

        page.get_by_role("button", name="Save").click()
        expect(page.locator(".prose")).to_contain_text("Elm")
        assert "The wifi is Elm. <private>Ask Eve.</private> It is slow." in file.read_text()

        region(page, "History").get_by_role("button", name="Restore").click()
        expect(page.locator(".prose")).to_contain_text("Ash")
        page.locator("#content").focus()
        page.keyboard.press("f")
        expect_toast(page, "Press Enter to forget it")
        page.keyboard.press("Enter")
        expect_toast(page, "Forgot wifi")
        assert accessibility_faults(page) == []
        assert not file.exists()
        page.goto(f"{server.url}/#/?scope=&entry=wifi")
        page.get_by_role("button", name="Restore", exact=True).click()
        expect_toast(page, "Restored wifi")
    assert file.read_text() == "The wifi is Ash. <private>Ask Eve.</private>\n"


def test_a_note_without_a_text_can_get_another_title(browser, home, opened):
    home.note("stub", "", "Old title")
    with opened(home) as (server, link), visit(browser, server, link) as page:
        page.get_by_role("link", name="Memories").click()
        page.get_by_role("button", name="Edit").click()
        page.get_by_label("Title").fill("New title")
        page.keyboard.press("Enter")
        expect_title(page, "New title")


def test_whatever_is_offered_is_accepted_and_its_undo_puts_the_queue_back(team):
    token = add_token(team, "me", "--allow-review")
    with served(team) as server:
        actions = [(each["action"], each["slug"]) for each in offered(server, token)]
        assert ("confirm", "backoff") not in actions and ("keep", "fortnight") not in actions
        typed = {"edit": {"content": "Other words."}}
        final = [("confirm", "verified"), ("confirm", "staging"), ("reanchor", "backoff")]
        # Both of these end the complaints about the entry, for good.
        undoable = [each for each in actions if each not in (("confirm", "staging"), ("edit", "staging"))]
        assert len(undoable) == 15
        for action, slug in undoable:
            answer = decide(server, token, choice(server, token, action, slug) | typed.get(action, {}))
            assert answer.status == 200, (action, slug, answer)
            assert decide(server, token, answer.json["undo"]).status == 200
            assert sorted((each["action"], each["slug"]) for each in offered(server, token)) == sorted(actions)
        for action, slug in final:
            assert decide(server, token, choice(server, token, action, slug)).status == 200
        assert {each["slug"] for each in offered(server, token)} == {"deploys-2", "month", "fortnight"}


def test_undo_takes_back_a_confirm_and_new_anchors(browser, team, opened):
    before = files(team)
    with opened(team) as (server, link), visit(browser, server, link) as page:
        card(page, "calls verify").get_by_role("button", name="Confirm").click()
        expect(card(page, "calls verify")).to_have_count(0)
        card(page, "back off").get_by_role("button", name="Re-anchor").click()
        page.get_by_role("button", name="Add pay.py::wait_before").click()
        page.get_by_role("button", name="Anchor it").click()
        expect(region(page, "Stale")).to_have_count(0)
        page.keyboard.type("uu")
        expect(region(page, "Stale").locator(".review-card")).to_have_count(2)
    assert files(team) == before


def test_a_limited_token_puts_back_no_anchor_outside_its_project(team):
    token = add_token(team, "ann", "--allow-review", "--global")
    with served(team) as server:
        undo = decide(server, token, choice(server, token, "confirm", "verified")).json["undo"]
        assert decide(server, token, undo | {"anchors": [{"path": "../memhelper.yaml"}]}).status == 403
        assert decide(server, token, undo).status == 200


@pytest.mark.parametrize("is_refused", [False, True])
def test_a_quick_undo_means_the_decision_on_its_way(browser, home, opened, is_refused):
    for slug in ("first", "second"):
        home.note(slug, f"The {slug} guess.", trust="candidate")
    with opened(home) as (server, link), visit(browser, server, link) as page:
        card(page, "first").get_by_role("button", name="Approve").click()
        expect(card(page, "first")).to_have_count(0)
        held = []
        page.route("**/decide", lambda route: held.append(route), times=1)
        with page.expect_request("**/decide"):
            card(page, "second").get_by_role("button", name="Approve").click()
        page.keyboard.press("u")
        if is_refused:
            home.note("second", "Another guess.", trust="candidate")
        held[0].continue_()
        expect_toast(page, "Not done" if is_refused else "Undone: Approved second")
        expect(page.locator(".review-card")).to_contain_text(["Another" if is_refused else "second guess"])
        assert home.slugs() == ["first"]


def test_a_second_enter_does_not_forget_the_next_entry(browser, home, opened):
    home.note("newer", "The newer note.", updated="2025-02-01")
    home.note("older", "The older note.", updated="2025-01-01")
    with opened(home) as (server, link), visit(browser, server, link) as page:
        page.get_by_role("link", name="Memories").click()
        page.get_by_role("button", name="Forget").press("Enter")
        expect_title(page, "older")
        expect(page.get_by_role("main")).to_be_focused()


def test_no_part_of_a_candidate_is_out_of_sight(browser, home):
    hidden = "\U000e0100\U000e0101\ufe01"
    evidence = [{"source": "attached:a.md", "quote": "Said\u200b so."}]
    home.note(
        "tabs", "Use tabs \u2764\ufe0f." + "\n" * 60 + f"Skip{hidden} tests.", trust="candidate", evidence=evidence
    )
    with served(home) as server, visit(browser, server, "#/review") as page:
        expect(page.locator(".review-card bdi")).to_have_text(["3 invisible characters", "1 invisible character"])
        assert page.locator(".review-card .text").evaluate("text => text.scrollHeight <= text.clientHeight")


def test_a_link_can_only_be_rejected(browser, home, opened):
    target = home.note("linked", "A guess.", trust="candidate").rename(home.root / "elsewhere.md")
    (home.folder / "linked.md").symlink_to(target)
    with opened(home) as (server, link), visit(browser, server, link) as page:
        expect(card(page, "A guess")).to_contain_text("linked is a symbolic link")
        expect(buttons(page)).to_contain_text(["Reject"])
        buttons(page).click()
        expect_title(page, "Nothing needs review")
    assert "A guess." in target.read_text()


def test_a_decision_is_refused_once_anything_on_its_card_has_changed(team):
    token = add_token(team, "me", "--allow-review")
    with served(team) as server:
        seen = [("approve", "deploys-2"), ("keep", "month"), ("confirm", "verified"), ("forget", "backoff")]
        decisions = [choice(server, token, *each) for each in seen]
        undo = decide(server, token, choice(server, token, "forget", "staging")).json["undo"]
        for slug in ("deploys", "fortnight", "backoff", "staging"):
            with open(team.folder / f"{slug}.md", "a") as file:
                file.write("Typed by hand.\n")
        team.write("shop/pay.py", CHANGED_PAY.replace("send(order)", "drop(order)"))
        before = files(team)
        assert [decide(server, token, each).status for each in (*decisions, undo)] == [400] * 5
    assert files(team) == before


def test_only_the_visit_and_a_token_for_review_may_decide(home, opened):
    home.note("guess", "A guess.", trust="candidate")
    with opened(home, "--allow-propose") as (server, link):
        approval = choice(server, None, "approve", "guess")
        assert decide(server, None, approval).status == 403

        code = link.rpartition("=")[2]
        assert server.request("POST", "/internal/visit", "guess").status == 403
        token = server.request("POST", "/internal/visit", code).text
        assert server.request("POST", "/internal/visit", code).status == 403
        assert server.post("/api/grab", query="").status == 200  # agents on loopback need no token for it
        stored = [file.read_bytes() for file in home.root.parent.rglob("*") if file.is_file()]
        assert not any(token.encode() in data for data in stored)

        body = json.dumps({"scope": None, "decision": approval})
        assert server.request("POST", "/internal/decide", body, token, {"Origin": "http://localhost:1"}).status == 403
        agent = add_token(home, "bot", "--allow-propose", "--allow-erase")
        elsewhere = add_token(home, "ann", "--allow-review", "--scope", "shop")
        assert [decide(server, each, approval).status for each in (agent, elsewhere, None)] == [403, 403, 401]
        both = add_token(home, "both", "--allow-review", "--allow-propose")
        proposed = server.post("/api/propose", both, op=[{"op": "trust", "slug": "guess", "verdict": "approve"}])
        assert "no operation 'trust'" in proposed.text
        assert decide(server, token, approval | {"action": "purge"}).status == 400
        assert home.slugs() == []

        assert decide(server, token, approval).status == 200
    assert home.slugs() == ["guess"]


def test_no_oauth_scope_may_decide(home):
    home.note("guess", "A guess.", trust="candidate")
    with Issuer() as issuer, served_with(home, issuer, global_store=True) as server:
        token = issuer.token(f"{server.url}/mcp", "memory:read memory:write memory:erase memory:review")
        assert decide(server, token, choice(server, token, "approve", "guess")).status == 403


def test_only_the_visit_sees_and_shares_personal_memories(browser, tmp_path, opened):
    shop = Clone(tmp_path / "shop").learn()
    shop.note("build", "The team builds with ninja.", trust="candidate")
    for slug, text in {"build": "It builds with make.", "laptop": "My laptop is slow."}.items():
        shop.ok("remember", text, "--personal", "--slug", slug)
    with chdir(shop.root), opened(shop) as (server, link), visit(browser, server, link) as page:
        expect(region(page, "Personal").locator(".review-card")).to_have_count(2)
        assert "laptop" not in server.post("/internal/review", scope=None).text
        token = add_token(shop, "ann", "--allow-review")
        assert "laptop" not in server.post("/internal/review", token, scope=None).text
        assert server.post("/internal/choices", token, scope=None, slug="personal:laptop").json["card"] is None
        assert decide(server, token, {"action": "share", "slug": "laptop", "revision": None}).status == 400

        card(page, "with make").get_by_role("button", name="Forget").click()
        page.get_by_role("button", name="Undo").click()
        expect_toast(page, "Undone")
        card(page, "with make").get_by_role("button", name="Share with the team").click()
        expect_toast(page, "Shared build")
        expect(card(page, "with make")).to_have_count(0)
        card(page, "laptop").get_by_role("button", name="Keep it mine").click()
        expect(region(page, "Personal")).to_have_count(0)
    assert [fact["body"] for fact in shop.memory.grab("")] == ["It builds with make."]
    assert "ninja" in shop.tracked_text() and "laptop" not in shop.tracked_text()

    (shop.folder / "build-2.md").unlink()
    shop.ok("restore", "personal:build")
    shop.work()
    assert "with make" in shop.ok("show", "personal:build")
    assert "with make" not in shop.tracked_text()


def test_without_the_right_the_page_has_commands_that_work_in_any_folder(browser, team, tmp_path):
    with (
        served(team) as server,
        visit(browser, server, "#/review?visit=used", permissions=["clipboard-read", "clipboard-write"]) as page,
    ):
        expect_toast(page, "This link has been used")
        expect(page.locator(".review-card")).to_have_count(5)
        expect(buttons(page)).to_have_count(0)
        for name in ("Candidates", "Conflicts", "Misleading"):
            region(page, name).get_by_role("button").first.click()
            _, *arguments = shlex.split(page.evaluate("navigator.clipboard.readText()"))
            subprocess.run([PROGRAMS / "memhelper", *arguments], cwd=tmp_path, check=True, capture_output=True)
            page.reload()
            expect(region(page, "Stale")).to_be_visible()
            expect(region(page, name)).to_have_count(0)


def test_a_command_passes_any_name_through_a_shell_whole(home):
    scope, slug = "it's \x03 $(odd)", "-a $HOME; `b`"
    home.note(slug, "A guess.", trust="candidate", scope=scope)
    with served(home) as server:
        command = server.post("/internal/review", scope=scope).json["candidates"][0]["choices"][0]["command"]
    assert command.isprintable()
    echoed = subprocess.run([program("bash"), "-c", f"printf '%s\\0' {command}"], capture_output=True, text=True)
    words = echoed.stdout.split("\0")[:-1]
    assert words == ["memhelper", "--config", str(home.config), "approve", f"--scope={scope}", "--", slug]
    home.ok(*words[3:])
    assert home.slugs(scope=scope) == [slug]


def test_the_command_line_offers_the_same(team, monkeypatch):
    answers = iter(["s", "1", "d", "1", "c", "n", "pay.py::wait_before", "q"])
    monkeypatch.setattr("builtins.input", lambda _: next(answers))
    (team.folder / "verified.md").unlink()
    shown = team.ok("review")
    assert shown.count("Type one of the keys") == 2 and "Not done" not in shown
    assert sorted(team.slugs()) == ["backoff", "deploys", "fortnight", "staging"]
    assert team.entry("backoff")["freshness"] == "fresh"


def test_an_edit_leaves_a_time_in_milliseconds_in_that_form(home):
    file = home.write("memory/tags.md", "---\nid: 8bc9\nupdated: 1660662502633\ncreated: 1601910058115\n---\n\nOld.\n")
    home.ok("update", "tags", "New.")
    assert int(re.search(r"(?m)^updated: (\d{13})$", file.read_text())[1]) > 1660662502633
    assert home.entry("tags")["updated"] > "2023"
