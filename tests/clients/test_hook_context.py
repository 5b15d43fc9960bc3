import re

import pytest

from benchmarks.hooks import SETS, measure
from memhelper.config import load_config
from memhelper.integrations.hooks.answer import answer
from memhelper.integrations.hooks.event import HookEvent
from memhelper.together.opening import Stores

RULE = "Never call requests directly. Go through the wrapper, which retries."
QUESTION = "may I call requests directly?"


def told(shop, name, **fields):
    config = load_config(shop.root / "memhelper.yaml")
    return answer(Stores(config, None), HookEvent(name, **fields), str(shop.root), None).get("additionalContext", "")


def slugs_for_edit(shop, old, new):
    edit = {"file_path": "lib/fetch.py", "old_string": old, "new_string": new}
    return re.findall(r"(?m)^## (\S+)", told(shop, "PreToolUse", tool_name="Edit", tool_input=edit))


def test_added_code_meets_a_convention_and_code_that_was_there_does_not(shop):
    shop.note("http", RULE, scope="shop", kind="convention")
    shop.note("exports", "Import the catalogue before you return to the export.", scope="shop", kind="gotcha")
    shop.work()
    shop.write("lib/fetch.py", "import os\n")
    functions = "".join(f"def step_{n}(value_{n}):\n    return value_{n} + 1\n" for n in range(60))
    assert slugs_for_edit(shop, "import os\n", "import os\nimport requests\n") == ["http"]
    assert slugs_for_edit(shop, "import os\n", f"import os\nimport requests\n{functions}") == ["http"]
    assert slugs_for_edit(shop, "import os\n", f"import os\nimport json\n{functions}") == []
    shop.write("lib/fetch.py", "import requests\n")
    assert slugs_for_edit(shop, "import requests\n", "import requests\nimport json\n") == []


@pytest.fixture
def crowded(shop):
    """A store in which the rule names `requests` in passing, and many entries are about web requests."""
    rule = "Make each outgoing call with the wrapper in lib/curl.py, never with requests, axios or net/http."
    shop.note("outbound", rule, scope="shop", kind="convention")
    shop.note("queue", "Web requests never send alerts.", scope="shop", kind="decision")
    shop.note("deploys", "Deploy one service at a time.", scope="shop", kind="convention")
    for number in range(20):
        shop.note(f"view-{number}", f"Request handler {number} reads request.user.", scope="shop", kind="fact")
    shop.work()
    return shop


def test_a_module_meets_the_rule_that_spells_its_name(crowded):
    crowded.write("lib/fetch.py", "pass\n")
    for added in (
        "import requests",
        "import os, requests",
        "from requests.adapters import Retry",
        "import requests\nrequests.post(url, json=payload)",
        "import client from 'axios'",
        "const client = require('axios')",
        'import (\n\t"fmt"\n\t"net/http"\n)',
    ):
        assert slugs_for_edit(crowded, "pass", added) == ["outbound"], added
    assert slugs_for_edit(crowded, "pass", "import time") == []
    assert "outbound" not in slugs_for_edit(crowded, "pass", "import request")
    crowded.write("lib/fetch.py", "import requests\npass\n")
    assert slugs_for_edit(crowded, "pass", "requests.post(url)") == ["outbound"]


def test_a_question_about_a_practice_needs_only_its_subject(shop):
    shop.note("stripe", "Refunds go through Stripe.", scope="shop")
    shop.note("comments", "Explain each workaround in a comment.", scope="shop")
    shop.work()
    block = told(shop, "UserPromptSubmit", prompt="explain how we handle refunds")
    assert re.findall(r"(?m)^## (\S+)", block) == ["stripe"]


@pytest.mark.parametrize(
    ("name", "is_loaded_by_claude", "is_loaded_by_codex"),
    [
        ("CLAUDE.md", True, False),
        ("AGENTS.md", True, True),
        (".claude/rules/http.md", True, False),
        (".cursor/rules/http.mdc", False, False),
    ],
)
def test_an_import_is_not_repeated_while_the_client_loads_it(shop, name, is_loaded_by_claude, is_loaded_by_codex):
    file = shop.write(name, f"{RULE}\n")
    shop.ok("import", name, "--scope", "shop")
    shop.work()
    assert (RULE not in told(shop, "UserPromptSubmit", prompt=QUESTION)) == is_loaded_by_claude
    assert (RULE not in told(shop, "UserPromptSubmit", prompt=QUESTION, turn_id="1")) == is_loaded_by_codex
    file.write_text("Be brief.\n")
    assert RULE in told(shop, "UserPromptSubmit", prompt=QUESTION)


@pytest.mark.parametrize(("name", "is_told"), [("CLAUDE.md", False), ("style.md", False), ("guide.md", True)])
def test_what_was_distilled_from_an_instruction_file_is_not_repeated(shop, name, is_told):
    shop.write(name, RULE)
    shop.write("CLAUDE.md", f"{RULE}\n\n@style.md\n")
    shop.note("http", RULE, scope="shop", pinned=True, sources=[f"attached:{name}"])
    shop.work()
    assert (RULE in told(shop, "SessionStart")) == is_told
    assert (RULE in told(shop, "UserPromptSubmit", prompt=QUESTION)) == is_told


def test_passages_of_sources_are_shown_unless_the_client_loads_their_file(shop):
    shop.write("docs/AGENTS.md", RULE)
    shop.write("docs/pooling.md", "PgBouncer runs in transaction mode.")
    shop.configure(passages=True, input_files=[{"path": "docs", "scope": "shop"}])
    shop.work()
    assert "transaction mode" in told(shop, "UserPromptSubmit", prompt="which mode is PgBouncer in?")
    assert RULE in shop.ok("inject", QUESTION, "--scope", "shop")
    assert RULE not in told(shop, "UserPromptSubmit", prompt=QUESTION)


def test_each_prompt_gets_its_own_passage_of_a_long_entry(shop):
    filler = "Servers answer and log what they are asked. " * 25
    body = f"## Replicas\nThe failover standby is osprey. {filler}\n\n## Mail\nBounces go to postmaster. {filler}"
    shop.note("runbook", body, scope="shop")
    shop.work()
    first = told(shop, "UserPromptSubmit", prompt="which is the failover standby?", session_id="one")
    assert "osprey" in first
    assert "postmaster" not in first
    assert "postmaster" in told(shop, "UserPromptSubmit", prompt="where do bounces go?", session_id="one")


def test_the_hooks_stay_precise_and_quiet_on_a_model_written_set():
    figures = measure(SETS[-1])
    least = {"precision": 0.65, "quiet": 0.9, "task_hit": 0.25, "edit_hit": 0.5}
    assert all(figures[name] >= least[name] for name in least), figures
