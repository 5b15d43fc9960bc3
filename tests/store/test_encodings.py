"""Bytes become the right text, and a rewrite keeps their encoding."""

import codecs

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from memhelper.code.diffs.parse import decode_diff
from memhelper.code.freshness import FRESH, compare
from memhelper.code.source import CodeFile
from memhelper.model.entry import Anchor
from memhelper.store.format.splice import splice
from memhelper.text import decode_as_saved

RUSSIAN = "Резервные копии хранятся в облаке."


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("BMW für Jörg")
@example("+AGE- ~{<:Ky~} \x1b$B")
@example('<meta charset="windows-1251"> Küche')
def test_utf_8_is_never_misread(text):
    saved = decode_as_saved(text.encode())
    assert saved.text == text
    assert not saved.may_be_misread


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
        (b"", "utf-16-be"),
        (b"", "cp1251"),
    ],
)
def test_a_rewrite_keeps_the_encoding_and_its_mark(mark, encoding):
    def saved(name):
        return mark + f"---\r\nname: {name}\r\n---\r\n{RUSSIAN}\r\n".encode(encoding)

    assert splice(saved("old"), {"name": "копии"}) == saved("копии")


def test_an_ascii_file_is_rewritten_as_utf_8():
    body = "The log prints \x1b[0m after each line. " + "It is harmless. " * 20
    assert splice(f"---\nname: a\n---\n{body}".encode(), {"name": "é"}) == f"---\nname: é\n---\n{body}".encode()


def test_an_imported_file_in_a_code_page_reads_well(home):
    file = home.write("p/CLAUDE.md", f"## Копии\n\n{RUSSIAN}\n".encode("cp1251"))
    home.ok("import", str(file))
    assert home.memory.grab("облаке")[0]["body"] == RUSSIAN


def test_each_file_of_a_diff_has_its_own_encoding():
    first = f"diff --git a/a b/a\n@@ -0,0 +1 @@\n+{RUSSIAN}\n"
    second = "diff --git a/b b/b\n@@ -0,0 +1 @@\n+Küche\r\n"
    assert decode_diff(first.encode("cp1251") + second.encode()) == first + second


def test_an_anchor_that_format_1_hashed_as_windows_1252_stays_fresh():
    data = RUSSIAN.encode("cp1251")
    anchor = Anchor(path="a.txt", hash=CodeFile("a.txt", data.decode("cp1252").encode()).file_hash())
    assert compare(CodeFile("a.txt", data), anchor) == FRESH
    assert compare(CodeFile("a.txt", data + b"!"), anchor)[0] == "stale"
