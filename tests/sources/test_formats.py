import csv
import sys
import zipfile
from datetime import datetime

import docx
import openpyxl
import pypdf
import pytest

from memhelper.sources.formats import limits
from memhelper.sources.model import Part, SourceError
from tests.sources.reading import content_of, texts_of

ROWS = ["name: Zoë\ncity: Köln", "name: Bo\ncity: Rome, Italy"]


def sections(*arguments):
    return [(part.headings, part.text) for part in content_of(*arguments).parts]


def pdf(text):
    drawing = f"BT /F1 12 Tf 50 700 Td ({text}) Tj ET"
    font = "/Resources <</Font <</F1 <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>"
    objects = [
        "<</Type /Catalog /Pages 2 0 R>>",
        "<</Type /Pages /Kids [3 0 R] /Count 1>>",
        f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R {font}>>",
        f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer\n<</Size 5 /Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_markdown_sections(tmp_path, encoding):
    text = "---\ntags: [a]\n---\nCafé\n# Top #\n## C#\n```sh\n# no heading\n```\n\nSetext\n------\n#tag text\n"
    assert sections(tmp_path, "a.MD", text.replace("\n", "\r\n").encode(encoding)) == [
        ((), "Café"),
        (("Top", "C#"), "```sh\n# no heading\n```"),
        (("Top", "Setext"), "#tag text"),
    ]


@pytest.mark.parametrize("more", ["", "note: a: b\n", "tags:\n\t- x\n"])
def test_frontmatter_gives_a_title_and_a_time_even_when_broken(tmp_path, more):
    parts = content_of(tmp_path, "a.md", f"---\nTitle: 'Trip'\ndate: 2024-03-01\n{more}---\nWe went.").parts
    assert parts == (Part("We went.", ("Trip",), "2024-03-01T00:00:00+00:00"),)


def test_text_between_two_rules_is_no_frontmatter(tmp_path):
    assert "Bring boots." in texts_of(tmp_path, "a.md", "---\nNote: it rains.\n\nBring boots.\n---\nEnd")[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "open <private>hidden\n\n# hidden\n\nhidden</private> end"),
        ("a.html", "<p>open <private>hidden</p><h1>hidden</h1><p>hidden</private> end</p>"),
        ("a.html", "<p>open &lt;private&gt;hidden</p><h1>hidden</h1><p>hidden&lt;/private&gt; end</p>"),
        ("a.html", "<h1>open <private>hidden</h1><p>hidden</private></p><p>end</p>"),
        ("a.txt", "open <private>" + "hidden\n\n" * 2000 + "</private> end"),
        ("a.csv", "user,password\nend,hidden42x"),
        ("a.json", '{"db": {"password": "hidden42x"}, "then": "end"}'),
        ("a.json", '{"<private>hidden</private>": {"then": "end"}}'),
        ("a.yaml", "password: hidden42x\nthen: end"),
    ],
    ids=lambda value: value[:30],
)
def test_secrets_go_before_text_is_split(tmp_path, name, text):
    found = str(sections(tmp_path, name, text))
    assert "hidden" not in found and "REDACTED" in found and "end" in found


def test_html_keeps_text_lists_tables_and_code(tmp_path):
    page = (
        "<head><meta charset=koi8-r><title>Site</title><style>p{}</style></head><nav>Home</nav><h2>Pets &amp; co</h2>"
        "<p>Roger is\n a <b>пёс</b><script>x()</script><ul><li><p>one</p><li>two</ul>"
        "<table><tr><th>a<th>b<tr><td><p>1</p><td>2</table><pre>if x:\n  y()</pre>"
    )
    text = "Roger is a пёс\n\n- one\n\n- two\n\na | b\n1 | 2\n\n```\nif x:\n  y()\n```"
    assert sections(tmp_path, "a.html", page.encode("koi8-r")) == [(("Site", "Pets & co"), text)]


@pytest.mark.parametrize(
    "text",
    [
        'name,city\nZoë,Köln\nBo,"Rome, Italy"\n',
        "name;city\r\nZoë;Köln\r\n;\r\n\r\nBo;Rome, Italy",
        "name\tcity\nZoë\tKöln\nBo\tRome, Italy",
        "sep=|\nname|city\nZoë|Köln\nname|city\nBo|Rome, Italy",
        ',name, city,\n,Zoë, Köln,\n,Bo, "Rome, Italy",',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_csv_as_spreadsheets_save_it(tmp_path, text, encoding):
    assert texts_of(tmp_path, "a.CSV", text.encode(encoding)) == ROWS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Staff, 2024;\n\nname;city\nZoë;Köln\nBo;Rome, Italy", ["Staff, 2024", *ROWS]),
        ("a,1\nb,2", ["a | 1", "b | 2"]),
        ("note\nfirst, with a comma\nsecond\nthird", ["note: first, with a comma", "note: second", "note: third"]),
        ("a,b,c,d,e\n1,2,,,\n3,4,,,", ["a: 1\nb: 2", "a: 3\nb: 4"]),
        (",size\nbox,2\nbag,3", ["box\nsize: 2", "bag\nsize: 3"]),
        ('a,b\n"open,1\nx,2\ny,3', ['a: "open\nb: 1', "a: x\nb: 2", "a: y\nb: 3"]),
        ("name,city\n", ["name | city"]),
        ("name,city\n\nZoë,Köln\n\nBo,Rome\nAl,Oslo", [ROWS[0], "name: Bo\ncity: Rome", "name: Al\ncity: Oslo"]),
        ("name,pay\nAl,5\n\nBo,n/a\nCy,6", ["name: Al\npay: 5", "name: Bo\npay: n/a", "name: Cy\npay: 6"]),
        ("name,pay\nAl,5\n\nproduct,stock\nPen,3", ["name: Al\npay: 5", "product: Pen\nstock: 3"]),
        (
            "Konto;DE1\nZeit;März\n\nWer;Ort;Betrag\nAl;Ulm;-8,00",
            ["Konto DE1\nZeit März", "Wer: Al\nOrt: Ulm\nBetrag: -8,00"],
        ),
        ("Staff,,March\n,,\nname,city,age\nAl,Ulm,3", ["Staff March", "name: Al\ncity: Ulm\nage: 3"]),
        ("a,b\n" + "x,1\n" * 60 + "\nname,city,age\nAl,Ulm,3", [*["a: x\nb: 1"] * 60, "name: Al\ncity: Ulm\nage: 3"]),
    ],
)
def test_untidy_tables(tmp_path, text, expected):
    assert texts_of(tmp_path, "a.csv", text) == expected


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Резервные копии хранятся в облаке.", "cp1251"),
        ("Kopie są w Łodzi, proszę", "cp1250"),
        ("バックアップは毎晩実行します", "cp932"),
        ("Backups für die Küche von Müller", "cp1252"),
        ("Die Küche hat 12 m³ und kostet £5 – „groß“", "cp1252"),
    ],
)
def test_other_code_pages(tmp_path, text, encoding):
    assert texts_of(tmp_path, "a.txt", text.encode(encoding)) == [text]


def test_a_merge_conflict_waits_unless_it_is_an_example(tmp_path):
    conflict = "<<<<<<< HEAD\nport is 1\n=======\nport is 2\n>>>>>>> x\n"
    with pytest.raises(SourceError, match="line 3 has git conflict markers"):
        texts_of(tmp_path, "a.md", f"# Ports\n\n{conflict}")
    assert "port is 2" in texts_of(tmp_path, "a.md", f"```\n{conflict}```\n")[0]


def test_a_placeholder_in_yaml_is_text(tmp_path):
    assert texts_of(tmp_path, "a.yaml", "name: web\nimage: {{ image }}\n") == ["name: web\nimage: {{image}}"]


def test_a_row_has_its_own_time_unless_that_is_ambiguous(tmp_path):
    parts = content_of(tmp_path, "a.csv", "due,Date\n2030-01-01,31.12.2024\n2030-01-01,01/02/2024").parts
    assert [part.time for part in parts] == ["2024-12-31T00:00:00+00:00", None]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '[{"name": "Zoë", "city": "Köln"}, {"name": "Bo", "city": "Rome, Italy", "x": null}]'),
        ("a.json", '{"staff": [{"name": "Zoë", "city": "Köln"}, // two\n {"name": "Bo", "city": "Rome, Italy"},]}'),
        ("a.jsonl", '{"name": "Zoë", "city": "Köln"}\n\n{"name": "Bo", "city": "Rome, Italy"}\n{"name": "Ha'),
        ("a.yaml", "- name: Zoë\n  city: Köln\n- name: Bo\n  city: [Rome, Italy]"),
        ("a.yml", "---\nname: Zoë\ncity: Köln\n---\nname: Bo\ncity: Rome, Italy\n"),
    ],
)
def test_records(tmp_path, name, text):
    assert texts_of(tmp_path, name, text) == ROWS


def test_a_damaged_line_costs_only_itself(tmp_path):
    assert texts_of(tmp_path, "a.jsonl", '{"a": 1.10}\n{"a": "bro\n{"a": 3}\n') == ["a: 1.10", '{"a": "bro', "a: 3"]


def test_docx_sections_and_tables(tmp_path):
    document = docx.Document()
    document.add_heading("Pets", 1)
    document.add_paragraph("Roger", "List Bullet")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("food", "40 €"), strict=True):
        cell.text = text
    document.add_heading("Vet", 2)
    document.add_paragraph("Dr. Ames")
    document.save(tmp_path / "a.DOCX")
    assert sections(tmp_path, "a.DOCX") == [(("Pets",), "- Roger\n\nfood | 40 €"), (("Pets", "Vet"), "Dr. Ames")]


def test_xlsx_rows(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Costs"
    for row in (["Budget"], [], ["date", "sum"], [datetime(2024, 3, 1), 0.1 + 0.2]):
        book.active.append(row)
    book.save(tmp_path / "a.XLSX")
    assert content_of(tmp_path, "a.XLSX").parts == (
        Part("Budget", ("Costs",)),
        Part("date: 2024-03-01\nsum: 0.3", ("Costs",), "2024-03-01T00:00:00+00:00"),
    )


def test_a_pdf_is_read_unless_it_needs_a_password(tmp_path):
    assert texts_of(tmp_path, "a.pdf", pdf("Roger is a dog")) == ["Roger is a dog"]
    for name, password in (("open.pdf", ""), ("locked.pdf", "secret")):
        writer = pypdf.PdfWriter(clone_from=tmp_path / "a.pdf")
        writer.encrypt(password, "owner", algorithm="AES-128")
        writer.write(tmp_path / name)
    assert texts_of(tmp_path, "open.pdf") == ["Roger is a dog"]
    with pytest.raises(SourceError, match="encrypted"):
        texts_of(tmp_path, "locked.pdf")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf(""), "OCR"),
        ("a.pdf", "junk", "damaged"),
        ("a.docx", "junk", "damaged"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0 and more", "encrypted"),
        ("a.json", '{"a": 1,\n"b" 2}', "line 2"),
        ("a.json", "[" * 100_000, "nested"),
        ("a.yaml", "a: 1\n---\nb: c: d", "line 3"),
        ("a.yaml", "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "aliases"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_unusable_file_names_the_cause(tmp_path, name, content, cause):
    with pytest.raises(SourceError, match=cause):
        content_of(tmp_path, name, content)


def test_size_limits(tmp_path):
    with open(tmp_path / "a.txt", "wb") as file:
        file.truncate(limits.TEXT_BYTES + 1)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", b" " * (limits.DOCX_XML_BYTES + 1))
    for name in ("a.txt", "a.docx"):
        with pytest.raises(SourceError, match=r"over the limit of \d+ MB"):
            content_of(tmp_path, name)


@pytest.mark.parametrize(
    ("name", "module"), [("a.pdf", "pypdf"), ("a.docx", "docx"), ("a.xlsx", "openpyxl"), ("a.jsonl.zst", "zstandard")]
)
def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(SourceError, match=r"pip install '\.\[documents\]'"):
        content_of(tmp_path, name, "x")


def test_a_heading_with_nothing_under_it_is_kept(tmp_path):
    assert sections(tmp_path, "a.md", "# Rules\n## Never deploy on Fridays\n\n## Tests\nRun them.\n## Be kind\n##") == [
        (("Rules", "Never deploy on Fridays"), "Never deploy on Fridays"),
        (("Rules", "Tests"), "Run them."),
        (("Rules", "Be kind"), "Be kind"),
    ]
    assert texts_of(tmp_path, "a.html", "<h2>One</h2><h2>Two</h2><p>text") == ["One", "text"]
    assert texts_of(tmp_path, "a.md", "# " + "long " * 99 + "end") == ["long " * 99 + "end"]


@pytest.mark.parametrize("tag", ["nav", "svg", "select", "noscript"])
def test_a_tag_that_never_closes_does_not_silence_the_page(tmp_path, tag):
    page = f"<p>one</p><{tag}><p>two</p><{tag}>menu<{tag}>more</{tag}></{tag}><p>three</p><script>code("
    assert texts_of(tmp_path, "a.html", page) == ["one\n\ntwo\n\nthree"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Roger,my dog\nMia,my cat", ["Roger | my dog", "Mia | my cat"]),
        ("Ann,ann@example.com\nBo,none", ["Ann | ann@example.com", "Bo | none"]),
        ("Ann,Rome\nBo,Rome", ["Ann | Rome", "Bo | Rome"]),
        ("Roger,2019\nMia,2021", ["Roger | 2019", "Mia | 2021"]),
        ("We ship on Mondays.\nBo is away.", ["We ship on Mondays.", "Bo is away."]),
        ("Tier,Gewicht\nHund,30", ["Tier: Hund\nGewicht: 30"]),
        ("Land,2019\nPeru,32.5", ["Land: Peru\n2019: 32.5"]),
        ("Vorname,Stadt\nAnn,Rom", ["Vorname | Stadt", "Vorname: Ann\nStadt: Rom"]),
    ],
)
def test_a_first_row_that_may_be_data_is_not_lost(tmp_path, text, expected):
    assert texts_of(tmp_path, "a.csv", text) == expected


def test_a_long_csv_field_is_read_without_changing_the_hosts_limit(tmp_path):
    before = csv.field_size_limit()
    assert "".join(texts_of(tmp_path, "a.csv", "name,note\nAl," + "y" * (before + 1))).count("y") == before + 1
    assert csv.field_size_limit() == before


@pytest.mark.parametrize(
    "page",
    [
        "<table><private><tr><td>hidden</td></tr></private></table><p>end",
        "<ul><li><PRIVATE class=x>hidden<li>hidden</private></ul><p>end",
        "<div><nav><ul><li>hidden</ul></nav></div><p>end",
        "<!-- <nav> --><nav>hidden</nav>" + "<font>" * 5000 + "end",
        "<html><body><nav>hidden</nav></body></html><p>end",
    ],
    ids=lambda value: value[:30],
)
def test_untidy_html_hides_what_it_should_and_no_more(tmp_path, page):
    [text] = texts_of(tmp_path, "a.html", page)
    assert "hidden" not in text and text.endswith("end")


def test_markdown_headings_are_those_of_the_document(tmp_path):
    text = "# A\n- item\n  ```\n  code\n\n#\xa0B\n> # quoted\n\ntwo\nlines\n---\n"
    assert [headings for headings, _ in sections(tmp_path, "a.md", text)] == [("A",), ("B",)]


@pytest.mark.parametrize("text", ["Grüße aus Köln", "I — said so, twice", "x Привет, мир", "We ship on Tuesday."])
def test_a_zero_byte_never_garbles_a_short_file_silently(tmp_path, text):
    for place in range(len(text) + 1):
        try:
            texts = texts_of(tmp_path, f"{place}.txt", f"{text[:place]}\0{text[place:]}\n")
        except SourceError as error:
            assert "zero bytes" in str(error)
        else:
            assert texts == [text]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["A café", "- Привет, мир! Как дела"])
def test_utf16_without_a_mark_is_read(tmp_path, text, encoding):
    assert texts_of(tmp_path, "a.txt", f"{text}\n".encode(encoding)) == [text]
