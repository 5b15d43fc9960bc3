"""A marker is planted in a private span in every field, and looked for on every way out."""

import json
import subprocess

import anyio
import pytest

from memhelper.redact import redact
from tests.home import PROGRAMS
from tests.server.serving import call, served, stdio_client

MARKER = "zq7marker"
SPAN = f"<private>{MARKER} #{MARKER} [[{MARKER}]]</private>"
WORD = f"<private>{MARKER}</private>"
PLANTED = f"""---
name: Payroll {WORD}
title: Payroll {WORD}
description: Payroll runs monthly {WORD}
tags: [money, {WORD}]
aliases: [wages, {WORD}]
sources: [{WORD}]
kind: decision{WORD}
status: {WORD}
created: {WORD}
valid_until: {WORD}
former_slugs: [{WORD}]
owner: "{SPAN}"
pinned: true
trust: promoted
links:
  related: [hub, {WORD}]
  {WORD}: [hub]
evidence:
  - {{source: "file:{WORD}", quote: "Payroll {WORD}"}}
anchors:
  - {{path: pay.py}}
  - {{path: "{WORD}.py"}}
rules:
  - {{forbid: "cash("}}
  - {{require: "{WORD}"}}
---

Payroll goes through the bank. {SPAN} See [[hub]].

```sh
PIN={WORD}
```
"""
DIFF = "--- a/pay.py\n+++ b/pay.py\n@@ -1 +1,2 @@\n x = 1\n+cash()\n"


@pytest.fixture
def planted(home):
    home.configure(projects=["."]).write("pay.py", "x = 1\n")
    home.write("memory/payroll.md", PLANTED)
    home.note("hub", f"Payroll overview {SPAN}: [[payroll]], [[bare]].")
    home.note("bare", f"{SPAN} Payroll day, see [[hub]]. <private>{MARKER}")
    home.note("waiting", f"Payroll may move. {SPAN}", trust="candidate", conflicts=["hub"])
    home.note("count", "Payroll size.", assertion={"subject": "staff", "attribute": "size", "value": f"9 {WORD}"})
    home.memory.work()
    return home


def assert_public(*answers):
    for answer in map(json.dumps, answers):
        assert "payroll" in answer.lower()
        assert MARKER not in answer


def test_python(planted):
    memory = planted.memory
    assert_public(memory.grab("payroll", history=True), memory.inject("payroll"), memory.check(diff=DIFF))
    assert_public(*(memory.show(slug, depth=3) for slug in ("payroll", "hub", "bare", "waiting", "count")))
    assert memory.grab(MARKER) == memory.grab("", tags=[MARKER]) == []
    assert memory.show("payroll")["entry"]["tags"] == ["money"]


def test_command_line(planted):
    diff = planted.write("change.diff", DIFF)
    commands = [("grab", "payroll"), ("inject", "payroll"), ("show", "hub"), ("show", "payroll"), ("why", "payroll")]
    for command in [*commands, ("list",), ("review",), ("lint",), ("check", "--diff", diff)]:
        assert_public(planted.run(*command), planted.run(*command, "--json"))


def test_mcp(planted):
    async def ask():
        async with stdio_client(planted) as client:
            assert_public(await call(client, "grab", query="payroll"), await call(client, "show", slug="hub"))

    anyio.run(ask)


def test_http_and_the_explorer(planted):
    with served(planted) as server:
        answers = [
            server.post("/api/grab", query="payroll"),
            server.post("/api/inject", context="payroll"),
            server.post("/api/show", slug="hub"),
            server.post("/internal/search", scope=None, query="payroll", limit=9, tags=[]),
            server.post("/internal/review", scope=None),
            *(server.post("/internal/entry", scope=None, slug=slug) for slug in ("hub", "payroll", "bare")),
        ]
        assert_public(*(answer.json for answer in answers))
        assert MARKER not in server.post("/internal/status").text


@pytest.mark.parametrize(
    "event",
    [
        {"hook_event_name": "SessionStart", "source": "startup"},
        {"hook_event_name": "UserPromptSubmit", "prompt": "When is the payroll day?"},
        {"hook_event_name": "PreToolUse", "tool_name": "Write"},
    ],
)
def test_hooks(planted, event):
    edit = {"file_path": str(planted.root / "pay.py"), "content": "cash()\n"}
    given = json.dumps(event | {"cwd": str(planted.root), "session_id": str(planted.root), "tool_input": edit})
    command = [PROGRAMS / "memhelper", "--config", planted.config, "hook"]
    done = subprocess.run(command, input=given, capture_output=True, text=True, cwd=planted.root)
    assert_public(done.stdout + done.stderr)


def test_the_prompts_of_the_model_and_the_judge(planted):
    script = "import sys; open(sys.argv[1], 'a').write(sys.stdin.read()); print('{\"actions\": []}')"
    prompts = planted.root / "prompts.txt"
    ai = {"provider": "command", "command": [str(PROGRAMS / "python"), "-c", script, str(prompts)]}
    planted.write("docs/a.md", f"Payroll goes through the bank each month. {SPAN}")
    planted.configure(ai=ai, input_files=["docs"], guard={"judge": True})
    for ask in (planted.memory.work, lambda: planted.memory.check(diff=DIFF.replace("cash", "pay"))):
        ask()
        assert_public(prompts.read_text())
        prompts.unlink()


def test_the_file_keeps_its_spans_through_an_update(home):
    header = f"description: Pay {WORD}\ntags: [money, {WORD}]\nrelated: [{WORD}]"
    file = home.write("memory/pay.md", f"---\n{header}\n---\n\nPay is {SPAN} a year. <private>two\n")
    home.note("hub", "A hub.")
    home.ok("update", "pay", "--description", "Salary")
    assert f"Pay is {SPAN} a year. <private>two\n" in file.read_text()

    content = "Salary is [REDACTED:private] a month."
    home.memory.propose("update", slug="pay", revision=home.entry("pay")["revision"], content=content, tags=["cash"])
    home.work()
    home.ok("link", "pay", "hub", "--type", "related")
    text = file.read_text()
    assert f"Salary is {SPAN} a month.\n\n<private>two" in text
    assert text.count(WORD) == 3
    assert home.entry("pay")["tags"] == ["cash"]
    assert MARKER not in json.dumps(home.memory.show("pay"))


@pytest.mark.parametrize(
    "header",
    [
        f"tags: [<private>a, {MARKER}, b</private>]",
        f"description: <private>a\ntitle: {MARKER}\nname: b</private>",
        f"<private>\ndescription: {MARKER}\n</private>",
        f"<private>a: 1\ndescription: {MARKER}\nb: 2</private>",
    ],
)
def test_a_span_over_several_values_hides_them_all_and_is_reported(home, header):
    home.write("memory/a.md", f"---\nkind: fact\n{header}\n---\n\nText.\n")
    assert MARKER not in json.dumps(home.memory.grab(""))
    assert "header" in home.run("lint").out


CODE = [
    "A draft is a `Post<Private>`.",
    "Call ``parse::<private>(`x`)`` first.",
    "```ts\nlet a: List<Post<Private>> = []\n```",
    "- Types:\n  ~~~\n  Post<Private>\n  ~~~",
    "    let draft: Post<Private>",
    "Run `ssh -i <private key> host`.",
    "Wrap it in `<private>` and `</private>`.",
]
HIDDEN = [
    "`Post<Private>` and «<private>x</private>» end",
    "«<private>x `Post<Private>` y</private>» end",
    "«<private>x `</private>` y</private>» end",
    "```\nPIN=«<private>x</private>»\n```\nend",
    "```\nPIN=«<private>x\ny»\n```\nend",
    "`pin«<private>1234»` end",
    "`«<private>x` y `z</private>»` end",
    "```\nnever closed «<private>x\n\ny»",
    "a ` b «<private>x\nc ` y»",
    "Salary«<Private>x</Private>» end",
    "salary«<private> x\n\ny»",
]


@pytest.mark.parametrize("code", CODE)
def test_code_that_looks_like_a_tag_hides_nothing(home, code):
    text = f"Types.\n\n{code}\n\nWe deploy on Tuesdays."
    home.configure(ai={"provider": "extractive"}, input_files=["docs"]).write("docs/a.md", text)
    home.note("own", text, scope="own")
    home.work()
    assert [fact["body"] for fact in home.memory.grab("", scope="own")] == [text]
    assert [fact["body"] for fact in home.memory.grab("")] == [text]


@pytest.mark.parametrize("marked", HIDDEN)
def test_a_span_in_or_near_code_is_hidden(home, marked):
    before, _, rest = marked.partition("«")
    span, _, after = rest.partition("»")
    home.note("own", before + span + after)
    assert redact(before + span + after) == home.entry("own")["body"] == f"{before}[REDACTED:private]{after}"


def test_an_entry_that_expired_with_private_text_gives_no_earlier_text(home):
    home.ok("remember", "The safe opens with zebra.", "--slug", "safe", "--observed", "2025-01-10")
    home.ok("update", "safe", "The safe opens with a word.", "--observed", "2025-03-01")
    assert "zebra" in home.memory.inject("safe", as_of="2025-02-01")
    home.note("safe", "The safe opens with <private>zebra</private>.", updated="2025-03-01", valid_until="2025-06-01")
    assert home.work()["expired"] == 1
    assert "zebra" not in home.memory.inject("safe", as_of="2025-02-01")
