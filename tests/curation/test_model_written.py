"""Replays what a capable model answered to our prompts. The replies in model_written/ are model-written."""

import json
from pathlib import Path

from benchmarks.curation import measure
from memhelper import Memhelper

REPLIES = Path(__file__).with_name("model_written")
ALIKE = {
    "ci-cache": ("2026-01-10", "CI caches the pip folder under the key `pip-v3`, which saves about 90 seconds a run."),
    "pip-cache": ("2026-02-01", "The pip folder is cached in CI (key `pip-v3`). See [[ci-setup]]."),
    "staging-port": ("2026-01-05", "The staging database listens on port 5432 at db.staging.internal."),
    "staging-db": ("2026-07-19", "The staging database now listens on port 6432, behind PgBouncer."),
    "indent-tabs": ("2026-03-01", "The shop project indents Python code with tabs."),
    "indent-spaces": ("2026-03-01", "The shop project indents Python code with spaces."),
    "ana-birthday": ("2026-04-01", "Ana's birthday is on 4 May and she likes tulips."),
    "mira-birthday": ("2026-04-02", "Mira's birthday is on 9 June and she likes tulips."),
}


def reply(name):
    return (REPLIES / f"{name}.json").read_text(encoding="utf-8")


def test_the_mixed_sample(home, model, tmp_path):
    replies = [reply("distill-1"), reply("distill-2")]
    model.reply = lambda prompt: replies.pop(0) if "<source" in prompt else []
    result = measure(home.settings["ai"], tmp_path / "sample")
    assert (result["missed"], result["junk"], result["refused"], result["problems"]) == ([], [], 0, [])
    facts = Memhelper(tmp_path / "sample/config.yaml").grab("", 100)
    assert {fact["freshness"] for fact in facts} == {"fresh"}
    assert not [fact for fact in facts if "Leipzig" in fact["body"]]


def test_a_duplicate_a_correction_a_conflict_and_a_lookalike(home, model):
    for slug, (updated, body) in ALIKE.items():
        home.note(slug, body, updated=updated)
    topics = ("pip", "staging", "indent", "birthday")
    actions = {topic: json.loads(reply(f"compact-{topic}"))["actions"] for topic in topics}
    model.reply = lambda prompt: [action for topic in topics if topic in prompt for action in actions[topic]]
    report = home.configure(compaction_interval_hours=0).work()
    assert (report["compacted"], report["conflicts"], report["refused"]) == (2, 1, 0)
    assert home.entry("pip-cache") == home.entry("ci-cache") and "90" in home.entry("ci-cache")["body"]
    staging = home.entry("staging-port")["body"]
    assert "6432" in staging and "db.staging.internal" in staging and "5432" not in staging
