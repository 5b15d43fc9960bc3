"""Whatever the model answers, no text is lost, no scope is crossed and no file appears outside the folder."""

import json
import random

import pytest

from tests.home import backdate

SLUGS = ["dog", "dog-food", "walks", "law", "pin", "deal", "../../escape", "/tmp/escape", "scopes/acme/deal", ".data/x"]
SLUGS += ["a\0b", "CON", "x" * 900, "", ".", "..", "🐕", "dog.md", "\ud800", "DOG", "a\nb: c", ".archive/global/dog"]
TEXTS = ["The dog is called Roger.", "dog", "The dog walks at 7.", "---\nscope: acme\n---\nThe dog", "", "[[deal]] dog"]
TEXTS += [
    "The dog eats 200 grams.",
    "<<<<<<< a\ndog\n=======\nx\n>>>>>>> b\n",
    "x" * 30_000,
    "dog: #1 'a' \"b\" \x85\t\r",
]
JUNK = [None, True, 0, -1.5, [], {}, [[["x"]]], {"a": {"b": 1}}, "2020-01-01", "9999-99-99", ["dog", None, 3]]


def any_action(rng):
    action = {
        "action": rng.choice(["add", "update", "retire"] * 3 + ["delete", "ADD"]),
        "slug": rng.choice(SLUGS[:6] * 3 + SLUGS),
        "quote": rng.choice(["The dog is called Roger", "The dog is called Roger", *TEXTS]),
        "content": rng.choice(TEXTS),
        "description": rng.choice(TEXTS),
    }
    for name in ("replaces", "conflicts", "tags", "aliases", "files"):
        action[name] = rng.sample(SLUGS[:6] if rng.random() < 0.7 else SLUGS, rng.choice([0, 0, 1, 2]))
    if rng.random() < 0.15:
        action["assertion"] = {key: rng.choice([*JUNK, "dog", "5"]) for key in ("subject", "attribute", "value", "at")}
    for name in rng.sample([*action, "kind", "valid_until", "scope", "trust", "pinned"], rng.choice([0, 0, 1, 3])):
        action[name] = rng.choice([*JUNK, "acme", "promoted"])
    return action if rng.random() < 0.95 else rng.choice(JUNK)


def any_reply(rng):
    text = json.dumps({"actions": [any_action(rng) for _ in range(rng.randrange(12))]})
    return rng.choice(
        [text] * 12 + [f"Sure!\n```json\n{text}\n```", text[: len(text) // 2], json.dumps(rng.choice(JUNK))]
    )


@pytest.mark.parametrize("seed", range(12))
def test_any_reply(home, model, seed, tmp_path):
    rng = random.Random(seed)
    home.configure(compaction_interval_hours=0)
    for slug, body in (("dog", "The dog is called Rex."), ("dog-food", TEXTS[6]), ("walks", "The dog is called at 7.")):
        backdate(home.note(slug, body), "2020-01-01")
    fixed = [
        home.note("law", "The dog is called Roger by law.", trust="promoted"),
        home.note("scopes/acme/deal", "The dog is called Roger at Acme."),
    ]
    home.note("pin", "The dog is called often.", pinned=True)
    fixed_bytes, bodies = [file.read_bytes() for file in fixed], set()
    model.reply = lambda prompt: any_reply(rng)
    for turn in range(8):
        bodies |= {fact["body"] for fact in home.memory.grab("", 1000, history=True)}
        home.write(f"notes/{turn}.md", f"The dog is called Roger, take {turn}.")
        report = home.json("sync", "--retry")
        assert not [problem for problem in report["problems"] if "failed" in problem or "withheld" in problem]

    kept = home.archived() + "".join(file.read_text() for file in home.folder.glob("*.md"))
    assert not [body for body in bodies if body not in kept]
    assert [file.read_bytes() for file in fixed] == fixed_bytes and home.entry("pin")[
        "body"
    ] == "The dog is called often."
    assert "Acme" not in "".join(model.prompts)
    assert {each["scope"]: each["entries"] for each in home.json("status")["scopes"] if each["scope"]} == {"acme": 1}
    assert [entry["slug"] for entry in home.json("list", "--trust", "promoted")] == ["law"]
    assert {path.name for path in (*tmp_path.iterdir(), *home.root.iterdir())} == {
        "home",
        "memory",
        "notes",
        "memhelper.yaml",
    }
    folders = {".data", ".archive", ".distilled", "scopes"}
    assert {path.name for path in home.folder.iterdir() if path.suffix != ".md"} <= folders
