"""What the merge driver makes of three versions of one file."""

import pytest

from memhelper.exchange.merging.entry import merge_entry
from memhelper.model.entry import fingerprint
from memhelper.store.format.parse import parse_entry

BASE = """\
---
# Reviewed in May.
name: retries
tags: [pay]   # for the dashboard
metadata:
  kind: decision
  updated: '2026-05-01T10:00:00+00:00'
---

Charges are retried.

The gateway is flaky.
"""


def edited(text, *replacements):
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def note(body, *header):
    return "---\n" + "".join(f"{line}\n" for line in header) + f"---\n\n{body}\n"


def by_model(body, digest="d1", *header):
    return note(body, f"written: '{fingerprint(body)}'", f"digests: [{digest}]", *header)


def merge(base, ours, theirs):
    merged = merge_entry(base.encode(), ours.encode(), theirs.encode())
    return merged.data.decode(), merged.has_markers


def cleanly(base, ours, theirs):
    """The merged text, and its entry. It says the same whichever side merges."""
    text, has_markers = merge(base, ours, theirs)
    assert not has_markers, text
    entry = parse_entry(text.encode(), "retries.md", None, 0)
    mirrored = parse_entry(merge(base, theirs, ours)[0].encode(), "retries.md", None, 0)
    assert entry.warnings == ()
    for name in ("body", "description", "trust", "updated", "conflicting_texts"):
        assert getattr(entry, name) == getattr(mirrored, name)
    return text, entry


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_layout_comments_unknown_keys_and_private_spans_of_both_sides_stay(line_end):
    ours = edited(BASE, "[pay]", "[pay, ana]", "05-01", "06-01", "name: retries", "name: retries\nOwner:   Ana")
    ours = edited(ours, "are retried.", "are retried. <private>At our cost.</private>")
    theirs = edited(BASE, "[pay]   # for the dashboard", "[pay, bo]   # Bo's too", "05-01", "07-01")
    theirs = edited(theirs, "name: retries", "name: retries\npriority: 3  # of 5", "flaky.", "flaky at night.")
    theirs = edited(theirs, "  kind:", "  contact: <private>Eve</private>\n  kind:")
    text, _ = cleanly(BASE, ours.replace("\n", line_end), theirs)
    assert text == (
        "---\n# Reviewed in May.\nname: retries\nOwner:   Ana\ntags: [pay, ana, bo]   # for the dashboard\nmetadata:\n"
        "  contact: <private>Eve</private>\n  kind: decision\n  updated: '2026-07-01T10:00:00+00:00'\n"
        "priority: 3  # of 5\n# Bo's too\n---\n\n"
        "Charges are retried. <private>At our cost.</private>\n\nThe gateway is flaky at night.\n"
    ).replace("\n", line_end)


@pytest.mark.parametrize(
    "spelling", ["tags: {}, {}", "tags: {} {}", "tags:\n- {}\n- {}", "metadata: {{tags: [{}, {}]}}"]
)
def test_what_one_side_removed_from_a_list_stays_removed(spelling):
    versions = [note("Text.", spelling.format(*tags)) for tags in (("a", "b"), ("b", "c"), ("a", "d"))]
    assert set(cleanly(*versions)[1].tags) == {"c", "d"}


def test_links_evidence_and_anchors_add_up():
    def version(target, quote, code):
        evidence = f"evidence:\n  - source: attached:a.md\n    quote: {quote}"
        return note("Text.", f"links:\n  related: [{target}]", evidence, f"anchors:\n  - {{path: a.py, hash: {code}}}")

    _, entry = cleanly(note("Text.", "anchors: [a.py]"), version("x", "One", "h1"), version("y", "Two", "h2"))
    assert entry.linked("related") == ["x", "y"]
    assert [each.quote for each in entry.evidence] == ["One", "Two"]
    assert [anchor.path for anchor in entry.anchors] == ["a.py"]


def test_the_same_text_keeps_its_first_time_and_both_descriptions():
    ours = note("Lunch is at noon.", "description: When we eat", "created: 2026-05-02", "updated: 2026-05-02")
    theirs = note("Lunch is at noon.", "description: Lunch time", "created: 2026-05-01", "updated: 2026-05-01")
    text, entry = cleanly("", ours, theirs)
    assert (entry.created[:10], entry.updated[:10], entry.description) == ("2026-05-01", "2026-05-02", "Lunch time")
    assert "When we eat" in text


def test_two_wordings_by_a_model_become_one_and_two_facts_both_stay():
    short = "Failed charges are retried 3 times."
    full = "The billing service retries failed charges 3 times."
    text, entry = cleanly("", by_model(short), by_model(full))
    assert (entry.body, entry.model_body_hash) == (full, fingerprint(full)) and short in text

    other = "Retries wait for a minute."
    _, entry = cleanly("", by_model(short), by_model(other))
    assert short in entry.body and other in entry.body and entry.conflicting_texts == ()


@pytest.mark.parametrize("base", ["", note("Retry 2 times.")])
def test_another_value_becomes_a_conflict_inside_the_entry(base):
    _, entry = cleanly(
        base, note("Retry 3 times.", "updated: 2026-05-01"), note("retry 5 times", "updated: 2026-05-02")
    )
    assert (entry.body, entry.conflicting_texts[0].text) == ("Retry 3 times.", "retry 5 times")


def test_markers_stand_only_where_people_disagree():
    ours = edited(BASE, "[pay]", "[pay, ana]", "is flaky", "drops connections")
    theirs = edited(BASE, "[pay]", "[pay, bo]", "is flaky", "was replaced")
    conflict = "<<<<<<< ours\nThe gateway drops connections.\n=======\nThe gateway was replaced.\n>>>>>>> theirs\n"
    assert merge(BASE, ours, theirs) == (
        edited(BASE, "[pay]", "[pay, ana, bo]", "The gateway is flaky.\n", conflict),
        True,
    )


PROMOTED = ("  kind:", "  trust: promoted\n  kind:")
CANDIDATE = ("  kind:", "  trust: candidate\n  kind:")
RULE = ("name: retries", "name: retries\nrules: [{forbid: sleep(}]")


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        (BASE, edited(BASE, *PROMOTED), edited(BASE, "flaky", "fine")),
        (BASE, edited(BASE, *PROMOTED), edited(BASE, *RULE)),
        (BASE, edited(BASE, *PROMOTED), edited(BASE, *CANDIDATE)),
        (edited(BASE, *CANDIDATE), BASE, edited(BASE, *CANDIDATE, "flaky", "fine")),
        (edited(BASE, *PROMOTED), BASE, edited(BASE, *PROMOTED, *RULE)),
        ("", note("Retry 3 times.", "trust: promoted"), note("Retry 5 times.")),
        ("", note("Retry 3 times.", "trust: promoted"), note("Retry 5 times.", "trust: promoted")),
        ("", note("Text.", "scope: a"), note("Text.", "scope: b")),
        ("", note("Retry 3 times. <private>Or 9.</private>"), note("Retry 5 times.")),
    ],
    ids=range(9),
)
def test_trust_scope_and_private_text_are_left_to_a_person(base, ours, theirs):
    for first, second in ((ours, theirs), (theirs, ours)):
        text, has_markers = merge(base, first, second)
        assert has_markers and "<<<<<<< ours" in text
        assert set(ours.split("\n") + theirs.split("\n")) - set(base.split("\n")) <= set(text.split("\n"))


def test_a_promotion_and_its_rule_meet_new_tags():
    _, entry = cleanly(BASE, edited(BASE, *PROMOTED, *RULE), edited(BASE, "[pay]", "[pay, bo]"))
    assert (entry.trust, len(entry.rules), entry.tags) == ("promoted", 1, ("pay", "bo"))


def test_a_broken_header_is_left_to_git():
    assert merge_entry(BASE.encode(), edited(BASE, "[pay]", "[pay").encode(), BASE.encode()) is None
