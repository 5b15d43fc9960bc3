import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json, structs

from memhelper.errors import StoreError
from memhelper.model.entry import Evidence, Link
from memhelper.store.format.parse import parse_entry
from memhelper.store.format.render import render_entry
from memhelper.store.format.splice import splice
from memhelper.text import decode_as_saved, normalize

examples = settings(max_examples=int(os.environ.get("EXAMPLES", 150)), deadline=None, derandomize=True, database=None)

# How a person may have typed each field. `>` stands for a step of indentation.
SPELLINGS = {
    "description": ["description: Café", "Description: Rule: one #2", "description: |\n>one\n\n>two", "description:"],
    "tags": [
        "tags: [a, b] # mine",
        "tags:\n- a\n- b # kept",
        "Tag: #a #b",
        "tags:\n>- a",
        "tags: []",
        "tags: a\ntags: b",
    ],
    "kind": ["kind: fact", "KIND:   'fact'  ", "kind:fact", "kind: # none", '"kind": ~', "kind:\n>fact"],
    "valid_until": ["valid_until: 2099-01-01", "validUntil: 31.12.2099"],
    "evidence": ["evidence:\n>- source: s\n>  quote: q", "evidence: [{source: s, quote: q}]", "evidence:"],
    "links": ["links: {supersedes: [x], see: y}", "links:\n>see: [y]", "links: [y]", "supersedes: [[x]]", "links:"],
}
OTHERS = ["# a comment", "", "rating: 007", "by: @zoë", "deep:\n>er: {a: [1]}", "text: |\n>kind: x", "up: [[Hub]]"]
OTHERS += ["one: &one 1\ntwo: *one", "wrapped: a\n>b"]

words = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r"), min_size=1, max_size=12)
words = (words | st.text("ab #:-'\"[]{},\\é“”!&*|>\n", min_size=1, max_size=8)).map(normalize)
names = st.sampled_from(["x", "y", "no", "007", "Run Book", "größe", "日本"])
changes = st.fixed_dictionaries(
    {},
    optional={
        "description": st.none() | words.filter(lambda text: text == text.rstrip("\n")),
        "tags": st.lists(st.sampled_from(["a", "b", "no", "1.10", "c#", "ü"]), unique=True),
        "kind": st.sampled_from([None, "fact", "null"]),
        "valid_until": st.sampled_from([None, "2098-02-03"]),
        "evidence": st.lists(st.builds(Evidence, st.just("s"), words | st.just("q")), max_size=3),
        "links.supersedes": st.lists(names, unique=True, max_size=3),
    },
)


@st.composite
def files(draw):
    """A file, and the lines that belong to each field."""
    step, end = draw(st.sampled_from(["  ", "    ", "\t"])), draw(st.sampled_from(["\n", "\r\n", "\r"]))
    blocks = [(name, draw(st.sampled_from(SPELLINGS[name]))) for name in SPELLINGS if draw(st.booleans())]
    blocks += [(None, other) for other in draw(st.lists(st.sampled_from(OTHERS), unique=True, max_size=4))]
    blocks = draw(st.permutations(blocks))
    start, stop = sorted(draw(st.integers(0, len(blocks))) for _ in range(2))
    nested = [(name, "\n".join(f">{line}" for line in text.split("\n"))) for name, text in blocks[start:stop]]
    blocks[start:stop] = [("metadata", "metadata:"), *nested] if draw(st.booleans()) else blocks[start:stop]
    lines = [(name, line.replace(">", step)) for name, text in blocks for line in text.split("\n")]
    lines = [(None, "---"), *lines, (None, "---")] if lines else []
    lines += [(None, "Grüße  "), (None, "---"), (None, "again")]
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return "".join(line + end for _, line in lines).encode(encoding), [(name, line + end) for name, line in lines]


def read(data):
    return structs.replace(parse_entry(data, "a.md", None, 0), revision="")


def expected(entry, fields):
    values = {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
    if "description" in values:
        values["description"] = values["description"] or ""
    if (targets := values.pop("links.supersedes", None)) is not None:
        kept = (link for link in entry.links if link.type != "supersedes")
        values["links"] = (*kept, *(Link(target, "supersedes") for target in targets))
    return structs.replace(entry, **values)


def comparable(entry):
    return structs.replace(entry, links=frozenset(link for link in entry.links if link.type))


@examples
@given(files(), changes)
def test_it_reads_back_and_every_other_line_stays(file, fields):
    data, lines = file
    assert read(data).warnings == ()
    result = splice(data, fields)
    assert comparable(read(result)) == comparable(expected(read(data), fields))
    assert splice(result, fields) == result
    saved = decode_as_saved(data)
    if not saved.is_western or json.encode(fields).isascii():
        assert saved.encode(decode_as_saved(result).text) == result
    touched = {"metadata", *(name.partition(".")[0] for name in fields)} if fields else set()
    remaining = iter(decode_as_saved(result).text.splitlines(keepends=True))
    assert all(line in remaining for name, line in lines if name not in touched)


@examples
@given(changes, words)
def test_a_new_entry_reads_back(fields, body):
    metadata = {name: value for name, value in fields.items() if name not in ("description", "links.supersedes")}
    metadata["links"] = {"supersedes": fields.get("links.supersedes")}
    entry = read(render_entry("a", fields.get("description") or "", f"Text {body}.", metadata))
    assert (comparable(entry), entry.warnings) == (comparable(expected(entry, fields | {"tags": entry.tags})), ())
    assert entry.body == f"Text {body}."


@pytest.mark.parametrize(
    ("before", "fields", "after"),
    [
        ("kind: a # why\nz: 1", {"kind": "b"}, "kind: b # why\nz: 1"),
        ("tags:\n- a # why\n- b", {"tags": ["a", "c"]}, "tags:\n- a # why\n- c"),
        ("metadata: {trust: candidate, z: 1}", {"trust": None}, "metadata: {z: 1}"),
        ("metadata: {z: 1, trust: candidate}", {"trust": None}, "metadata: {z: 1}"),
        ("z: 1\nmetadata:\n  trust: candidate", {"trust": None}, "z: 1"),
        ("metadata:\nz: 1", {"kind": "a"}, "metadata:\n  kind: a\nz: 1"),
        ("kind: a\nmetadata:\n  kind: a", {"kind": "b"}, "metadata:\n  kind: b"),
        ("z: |+\n  a\n", {"name": "b"}, "z: |+\n  a\n\nname: b"),
        ("{name: a}", {"kind": "b"}, "{metadata: {kind: b}, name: a}"),
        ("z: &z [a]\ntags: *z", {"tags": ["b"]}, "z: &z [a]\ntags: [b]"),
        ("links:\n- see: a\n- b", {"links.next": ["c"]}, "links:\n  see: [a]\n  related: [b]\n  next: [c]"),
    ],
)
def test_an_edit_is_the_smallest(before, fields, after):
    assert splice(f"---\n{before}\n---\nText".encode(), fields).decode() == f"---\n{after}\n---\nText"


@pytest.mark.parametrize("header", ["tags: &t [a]\nz: *t", "z: &z {kind: a}\nmetadata: *z", "tags: [a", "metadata: x"])
def test_an_edit_that_would_change_more_is_refused(header):
    with pytest.raises(StoreError, match="by hand"):
        splice(f"---\n{header}\n---\nText".encode(), {"tags": ["b"]})


def test_a_new_body_keeps_the_line_ends_and_needs_no_header():
    assert splice(b"---\r\na: 1\r\n---\r\n\r\nOld", {}, "New\nlines") == b"---\r\na: 1\r\n---\r\n\r\nNew\r\nlines\r\n"
    assert splice(b"Old\n", {"trust": None}, "New") == b"New\n"
    assert read(splice(b"Old\n", {}, "---\nscope: a\n---\nNew")).scope is None


def test_a_code_page_gives_way_to_utf_8_only_when_it_must():
    data = "---\nname: Zoë\n---\nGrüße\n".encode("cp1252")
    assert splice(data, {"name": "Léa"}) == data.replace(b"Zo\xeb", b"L\xe9a")
    assert splice(data, {"name": "日本"}).decode() == "---\nname: 日本\n---\nGrüße\n"
