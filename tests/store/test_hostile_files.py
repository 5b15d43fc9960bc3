"""No file may crash a parser, or make it hang or swell."""

import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from memhelper.errors import StoreError
from memhelper.store.format.parse import MAX_ENTRY_BYTES, parse_entry
from memhelper.store.format.splice import splice
from tests.store.test_splice import examples

PIECES = [*"\n\n\n\r\t :#-[]{},'\"&*!|>?%@`\\\x85\u2028\xa0“”é\0", "---\n", "\n  ", ": ", "- ", "[[", "]]", "](", "```"]
PIECES += ["scope", "trust", "metadata", "tags", "links", "kind", "description", "valid_until", "evidence", "anchors"]
PIECES += ["a", "2021", "12:30", "<<<<<<< a\n", "=======\n", ">>>>>>> b\n", "\\ud800", "<<", "&a ", "*a", "²"]
noise = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
keyed = st.lists(st.tuples(st.sampled_from(PIECES[-21:-11]), noise.map(lambda text: text[:12])), max_size=4)
headers = noise | keyed.map(lambda pairs: "\n".join(f"{key}: {value}" for key, value in pairs))


@examples
@given(headers, noise, st.sampled_from(["utf-8", "utf-16", "cp1252"]), st.binary(max_size=2))
def test_any_file_is_read_and_is_spliced_right_or_not_at_all(header, body, encoding, tail):
    data = f"---\n{header}\n---\n{body}".encode(encoding, "replace") + tail
    old = parse_entry(data, "a.md", None, 0)
    with suppress(StoreError):
        new = parse_entry(splice(data, {"kind": "new", "links.next": ["b"]}), "a.md", None, 0)
        assert (new.scope, new.trust, new.body, new.tags) == (old.scope, old.trust, old.body, old.tags)
        assert old.withheld or (new.kind, new.linked("next")) == ("new", ["b"])


@examples
@given(headers, headers, st.sampled_from(["scope: client", "metadata:\n  scope: client"]))
@example("links: \n```", "\n:", "scope: client")
def test_no_noise_in_a_header_makes_a_scoped_entry_global(before, after, line):
    if not any(mark in before for mark in ("---", "|", ">", "<<<")):  # these may end the header, or quote the line
        entry = parse_entry(f"---\n{before}\n{line}\n{after}\n---\nSecret.".encode(), "a.md", None, 0)
        assert entry.scope or entry.withheld


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("x: " + "[" * 40 + "\n  " + "]" * 40, "nested deeper"),
        ("a0: &a0 [x, x]\n" + "\n".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(40)), "aliases expand"),
    ],
    ids=["nesting", "aliases"],
)
def test_a_header_past_a_limit_names_it_and_keeps_the_rest(header, cause):
    entry = parse_entry(f"---\nkind: fact\n{header}\n---\nText.".encode(), "a.md", None, 0)
    assert (entry.kind, entry.body, cause in entry.warnings[0]) == ("fact", "Text.", True)


def test_a_file_past_the_limit_is_withheld():
    assert "larger than" in parse_entry(b"x" * (MAX_ENTRY_BYTES + 1), "a.md", None, 0).withheld


# Each of these would take minutes if a pattern were quadratic.
REPEATS = """
import resource, sys
from memhelper.store.format.parse import parse_entry
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
for piece in ["`", "` ``", "<!--", "[[", "](", "\\r", "\\n\\n#", " ", "\\n", "#", "@a",
              "\\u0301\\u0316", "<<<<<<< \\n", "'", "1"]:
    parse_entry(("---\\n" + piece * (200_000 // len(piece)) + "x").encode(), "a.md", None, 0)
    for key in ("description", "tags"):
        parse_entry(f"---\\n{key}: a{piece * (100_000 // len(piece))}: #x\\n---\\n".encode(), "a.md", None, 0)
"""


def test_long_repeats_stay_within_a_cap_on_time_and_memory():
    pytest.importorskip("resource")
    assert subprocess.run([sys.executable, "-c", REPEATS], check=False).returncode == 0
