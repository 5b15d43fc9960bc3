"""Each spelling of an entry gives what the clean file gives. All go into one folder, which takes one tick."""

import unicodedata

import pytest

from tests.home import Home

CLEAN = "---\ndescription: Café rota\nmetadata:\n  tags: [shift, größe]\n  kind: plan\n---\n\nZoë opens on Mondays.\n"
BODY = CLEAN.partition("\n\n")[2]
TOP = "description: Café rota\nkind: plan\n"


def headed(header):
    return f"---\n{header}\n---\n{BODY}"


SAME = {
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252")},
    "two marks": ("\ufeff" + CLEAN).encode("utf-8-sig"),
    "a stray zero": CLEAN.replace("opens", "opens\0"),
    "zeros after a crash": CLEAN + "\0" * 9,
    "end mark": CLEAN + "\x1a",
    **{f"ends {end!r}": CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n")},
    "mixed ends": CLEAN.replace("\n", "\r\n", 3),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "blank lines first": "\n \n" + CLEAN,
    "comment first": "<!-- markdownlint-disable -->\n" + CLEAN,
    "invisible first": "\u200b" + CLEAN,
    "trailing blanks": CLEAN.replace("\n", " \t\n").replace(" \t\nZ", "\nZ"),
    "smart dashes": CLEAN.replace("---", "—"),
    "half smart dashes": CLEAN.replace("---", "—-"),
    "long fences": CLEAN.replace("---", "-----"),
    "dots": CLEAN.replace("plan\n---", "plan\n..."),
    "indented": "".join(f"  {line}\n" for line in CLEAN.split("\n")[:6]) + BODY,
    "tabs": CLEAN.replace("  ", "\t").replace(": ", ":\t"),
    "hard spaces": CLEAN.replace("  ", "\xa0\xa0").replace(": ", ":\xa0"),
    "no space": CLEAN.replace(": ", ":"),
    "wide colon": CLEAN.replace(": ", "："),
    "capitals": headed("Description: Café rota\nMETADATA:\n  Tags: [Shift, GRÖßE]\n  Kind: Plan"),
    "json": headed('{"description": "Café rota", "metadata": {"tags": ["shift", "größe"], "kind": "plan"}}'),
    "folded": headed("description: >-\n  Café\n  rota\ntype: plan\ntags:\n- shift\n- größe"),
    "metadata twice": headed("description: Café rota\nmetadata:\n  kind: plan\nmetadata:\n  tags: [shift, größe]"),
    "empty properties": headed(TOP + "aliases:\nscope:\ntrust: ''\nvalid_until:\nmetadata:\ntags: [shift, größe]"),
    "foreign slips": headed(TOP + 'by: @zoe\nsee: Rule: one\nat: "C:\\Users"\nglobs: *.ts\ntags: [shift, größe]'),
    "scope in prose": headed(TOP + "note: |\n  scope: all\nwhy: 'a, scope: b'\ntags: [shift, größe]"),
    **{
        tags: headed(TOP + tags)
        for tags in (
            *("tags: shift größe", "tags: shift; größe", "tags: #shift #größe", "tags: [#shift, #größe]"),
            *('tags: "#shift, #größe"', "tags:\n  - #shift\n  - '#größe'\n  -", "tags: [shift, größe] #kept"),
            *("tags: [“shift”, ‘größe’]", "tag: shift\ntags: größe", "tags: shift\ntags: größe", "tags: shift，größe"),
            *("tags: shift\nmetadata:\n  tags: [größe, shift]", "tags: [shift, größe,]", "tags: [shift,\n  größe\n]"),
        )
    },
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("saved"))
    files = [home.write(f"memory/n{number}.md", data) for number, data in enumerate(SAME.values())]
    before = [file.read_bytes() for file in files]
    home.memory.work()
    assert [file.read_bytes() for file in files] == before
    facts = {fact["slug"]: fact for fact in home.memory.grab("zoë", 1000)}
    return {name: facts.get(f"n{number}") for number, name in enumerate(SAME)}


@pytest.mark.parametrize("name", SAME)
def test_it_reads_as_the_clean_file(read, name):
    found = [read[name][field] for field in ("description", "tags", "kind", "body", "warnings")]
    assert found == ["Café rota", ["shift", "größe"], "plan", "Zoë opens on Mondays.", []]


def test_leftovers_and_hidden_folders_are_no_entries(home):
    leftovers = ["a.md~", ".a.md.swp", "#a.md#", ".#a.md", "._a.md", "~$a.md", "a.md.orig", "a_LOCAL_77.md"]
    leftovers += ["a.sync-conflict-20250101-101010-ABCDEFG.md", "a (Ana's conflicted copy 2025-01-01).md"]
    leftovers += ["a (Case Conflict).md", "a_conflict-20250101-120000.md", "logseq/bak/a.md"]
    leftovers += [".trash/a.md", ".obsidian/a.md", ".foam/templates/a.md", "x/.history/a.md", "node_modules/p/a.md"]
    for name in (*leftovers, "a.md", "B.MD", "c.Markdown", "folder.md/d.md"):
        home.write(f"memory/{name}", "Kettle.")
    home.work()
    assert sorted(home.slugs("kettle")) == ["B", "a", "c", "d"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Привет", "cp1251"), ("日本語", "shift_jis"), ("są w Łodzi", "cp1250"), ("çalışır", "cp1254")],
)
def test_another_code_page_is_named_as_the_cause(home, text, encoding):
    home.write("memory/a.md", f"Kettle {text}".encode(encoding))
    home.memory.work()
    assert "not UTF-8" in home.memory.grab("kettle")[0]["warnings"][0]


def test_mixed_encodings_are_named_as_the_cause(home):
    home.write("memory/cmd.md", "Kettle: Küche\n".encode() + "größer".encode("cp1252"))
    home.write(
        "memory/powershell.md", b"---\nscope: client\n---\n" + "The kettle is new in Zoë's café.".encode("utf-16-le")
    )
    assert "mixes encodings" in home.memory.work()["problems"][0]
    (fact,) = home.memory.grab("kettle")
    assert fact["slug"] == "cmd"
    assert "not UTF-8" in fact["warnings"][0]


def test_more_that_editors_and_templates_leave(home):
    home.write("memory/rb.md", "---\nname: rb\ntitle: Run Book\ndescription: #1 rule\n---\nSteps.")
    home.write("memory/blank.md", "---\ncreated: {{date}}\n---\nSee [[Run Book]].")
    home.write("memory/unfilled.md", "---\nscope: {{client}}\n---\nKettle.")
    assert "unfilled.md is withheld" in home.memory.work()["problems"][0]
    assert home.entry("Run Book")["description"] == "#1 rule"
    assert "'{{date}}'" in home.entry("blank")["warnings"][0]


def test_a_header_with_unicodes_own_line_ends_keeps_its_scope(home):
    file = home.write("memory/a.md", data := "---\u2028scope: client\u2028---\u2028Kettle.".encode())
    assert home.run("promote", "a", "--scope", "client").status == 1 and file.read_bytes() == data
    assert home.slugs("kettle") == [] and "U+2028" in home.entry("a", scope="client")["warnings"][0]


def test_links_find_files_whatever_their_case_and_unicode_form(home):
    home.write(
        "memory/a.md", "---\nup: '[[HUB]]'\n---\nKettle: [[café]], [x](U%CC%88bung.md), [[ana's]], [[Other name]]"
    )
    for name in ("hub", unicodedata.normalize("NFD", "Café"), "übung", "Ana’s"):
        home.write(f"memory/{name}.md", "Linked.")
    home.write("memory/sub/b.md", "---\nalias: other name\n---\nLinked.")
    home.work()
    assert set(home.slugs("kettle")) == {"a", "hub", "Café", "übung", "Ana’s", "b"}


def test_a_broken_or_doubtful_file_is_shown_and_never_moved(home):
    headers = ["valid_until: 02/03/2019", "valid_until: 2019-01-01\nvalid_until: 2099-01-01", "valid_until: 01.02.19"]
    headers += ["<<<<<<< a\nvalid_until: 2019-01-01\n=======\n>>>>>>> b", "tags: [open\nkind: fact"]
    files = [home.write(f"memory/n{number}.md", headed(header)) for number, header in enumerate(headers)]
    home.write("memory/picture.md", b"\x89PNG\0\0\1\2\xff\xfe")
    home.memory.work()
    assert [bool(fact["warnings"]) for fact in home.memory.grab("zoë")] == [True] * len(headers)
    assert [file.read_text() for file in files] == [headed(header) for header in headers]


def test_queries_in_other_languages_and_forms(home):
    asked = {
        "Les factures sont envoyées chaque mois.": "quand envoyer la facture ?",
        "Резервные копии создаются ночью.": "РЕЗЕРВНАЯ копия",
        "会議は毎週月曜日です。": "会議はいつ",
        "배포는 금요일에 합니다.": unicodedata.normalize("NFD", "배포"),
        "Die Hauptstraße ist gesperrt.": "HAUPTSTRASSE",
        "İstanbul ofisi kapalı.": "istanbul",
        "The VPN needs a token.": "ＶＰＮ",
    }
    for number, text in enumerate(asked):
        home.note(f"n{number}", text)
    home.work()
    assert [home.slugs(query)[:1] for query in asked.values()] == [[f"n{number}"] for number in range(len(asked))]
