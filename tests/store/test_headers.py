import pytest

from memhelper.store.format.parse import parse_entry


def read(text):
    return parse_entry(text.encode(), "a.md", None, 0)


def headed(header):
    return read(f"---\n{header}\n---\nBody.\n")


@pytest.mark.parametrize(
    "text",
    [
        *(
            "no",
            "1.10",
            "0x1F",
            "12:30",
            "2031-04-02",
            "=",
            "Rule: test first",
            "To do:",
            "fixes bug #12",
            "@ana's idea",
        ),
        *("[WIP] the plan", "[WIP]", "[[Plan]] is late", "*bold* claim", "`x` is y", "100% sure", "!important thing"),
        *('"Quoted" at first', "{{title}}", "- a dash", "? why", "> 5 items", "“curly”", "see http://a.b/#c", "C# it"),
    ],
)
def test_a_description_is_what_was_typed(text):
    entry = headed(f"description: {text}\nkind: fact")
    assert (entry.description, entry.kind, entry.warnings) == (text, "fact", ())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("'It's late'", "It's late"),
        ('"C:\\Users\\ana"', "C:\\Users\\ana"),
        ('"He said "no""', 'He said "no"'),
        ("Rule: test first,\n  then fix it", "Rule: test first, then fix it"),
        ("plain # a comment", "plain"),
    ],
)
def test_quotes_and_comments(typed, meant):
    entry = headed(f"description: {typed}")
    assert (entry.description, entry.warnings) == (meant, ())


@pytest.mark.parametrize(
    ("header", "scope"),
    [
        *((f"scope: {scope}", scope) for scope in ("007", "no", "1.10", "@acme", "board:x", "A b")),
        *((header, "a") for header in ("scope:a", "Scope : 'a'", "scope: [a]", "scope:\n  - a", "scope: “a”")),
        *((header, "a") for header in ("metadata:\n\xa0\xa0scope:\xa0a", "metadata: {scope: a}", "\u200bscope: a")),
        *((header, "a") for header in ('name: "open\nscope: a', "tags: [x\nmetadata:\n\tscope: a", "scope: a # why")),
        ("scope: a\nmetadata:\n  scope: a", "a"),
        ("description: 'scope: a'\n# scope: b\nlinks:\n  scope: [c]", None),
        ("description: Out of scope: all else", None),
    ],
)
def test_a_scope_with_one_meaning_is_read(header, scope):
    entry = headed(header)
    assert (entry.scope, entry.withheld) == (scope, None)


UNREADABLE = [
    *(
        f"---\n{header}\n---\nBody."
        for header in (
            *("KEY: 'VALUE", "KEY: [VALUE, b]", "KEY: #VALUE", "KEY: !VALUE", "KEY: *VALUE", "KEY: {VALUE: }"),
            *("KEY = VALUE", "KEY VALUE", "- KEY: VALUE", "KEY: VALUE\nKEY: normal", "KEY: VALUE: b"),
            *("KEY: VALUE\nmetadata:\n  KEY: normal", "metadata:\n  KEY: VALUE\nmetadata:\n  KEY: normal"),
            *("metdata:\n  KEY: VALUE", "meta: {KEY: VALUE}", "metadata: KEY: VALUE", "metadata:\n  - KEY: VALUE"),
            *("metadata:\n  tags:\n    KEY: VALUE", "description: a\n  KEY: VALUE", "tags: [a, KEY: VALUE]"),
            *('name: "a\nKEY: VALUE\ntitle: b"', "metadata: {KEY: VALUE", "tags: [a] KEY: VALUE"),
            *("KEY:\nmetadata:\n  tags: [a\n    KEY: VALUE", "KEY: VALUE\nx: " + "y" * 200_000),
            "<<<<<<< HEAD\nKEY: VALUE\n=======\n>>>>>>> other",
            "<<<<<<< HEAD\nKEY: VALUE\n=======\nKEY: normal",
            "<<<<<<< HEAD\nKEY: VALUE\n||||||| base\n=======\nKEY: normal\n>>>>>>> other",
        )
    ),
    "# Title\n---\nKEY: VALUE\n---\nBody.",
    "Made by a tool\n\n---\nname: a\nKEY: VALUE\n---\nBody.",
    "---\nname: a\n---\n---\nKEY: VALUE\n---\nBody.",
    "---\nname: a\n\nKEY: VALUE\nBody.",
    "--\nKEY: VALUE\n--\nBody.",
    "--- # a note\nKEY: VALUE\n---\nBody.",
    '+++\nKEY = "VALUE"\n+++\nBody.',
    "KEY: VALUE\n\nBody.",
    "KEY:: VALUE\nBody.",
    "<<<<<<< HEAD\n---\nKEY: VALUE\n---\nTitle\n=======\nBody.\n=======\nOther.\n>>>>>>> other\n",
]


def test_a_comment_above_the_header_hides_no_scope():
    assert read("<!-- made by a tool -->\n\n---\nscope: client\n---\nBody.").scope == "client"


@pytest.mark.parametrize("text", UNREADABLE, ids=lambda text: repr(text[:60]))
@pytest.mark.parametrize(("key", "value"), [("scope", "client"), ("trust", "candidate")])
def test_a_scope_or_trust_that_cannot_be_read_withholds_the_entry(text, key, value):
    entry = read(text.replace("KEY", key).replace("VALUE", value))
    assert (key in entry.withheld, entry.body) == (True, "")


@pytest.mark.parametrize(
    "text",
    [
        "---\nAn aside.\nNote: it is short.\n---\nMore.",
        "Scope: the backend only\n\nMore.",
        "Plan\n----\nScope: the backend only",
        "An example:\n\n```yaml\n---\nscope: a\n---\n```",
        "A conflict looks so:\n\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n```",
        "Look for\n<<<<<<< HEAD\nat the start of a line.",
        "Note: a heading\n---\nText.",
    ],
)
def test_prose_is_no_header(text):
    entry = read(text)
    assert (entry.body, entry.warnings, entry.withheld) == (text, (), None)


@pytest.mark.parametrize(
    "text",
    [
        "---\ndescription: Rota\ntags: [a]\n\n# Title\n\nFirst words.\n\n---\n\nLast words.",
        "---\ndescription: Rota\ntags: [a]\nFirst words. Last words.",
        "---\ndescription: Rota\ntags: [a]\n--\nFirst words. Last words.",
        "description: Rota\ntags: [a]\n---\nFirst words. Last words.",
        '---\ndescription: "Rota\ntags: [a\n---\nFirst words. Last words.',
        "---\ndescription: Rota\ntags:\n    - a\n  kind: x\n---\nFirst words. Last words.",
        "---\ndescription: Rota\ntags: [a]\n---\n<<<<<<< HEAD\nFirst words.\n=======\nLast words.\n>>>>>>> b\n",
        "<<<<<<< a\n---\ndescription: Rota\n---\nFirst words.\n=======\n---\ntags: a\n---\nLast words.\n>>>>>>> b\n",
    ],
)
def test_a_broken_header_loses_no_text_and_names_its_line(text):
    entry = read(text)
    assert (entry.description, entry.tags, entry.damaged) == ("Rota", ("a",), True)
    assert ("First words." in entry.body, "Last words." in entry.body, "(line " in entry.warnings[0]) == (True,) * 3


@pytest.mark.parametrize(
    "header",
    ["related: [[A, b]]", "related:\n  - [[A, b|label]]", "related: '[[A, b]]'", "links: ['[[A, b#Part]]']"],
)
def test_a_link_in_a_property(header):
    assert headed(header).linked("related") == ["A, b"]


@pytest.mark.parametrize("header", ["related: [[a]], [[b]]", "related: [[[a]], [[b]]]", "links:\n- related: a\n- b"])
def test_several_links_in_a_property(header):
    assert headed(header).linked("related") == ["a", "b"]


@pytest.mark.parametrize(
    "typed",
    [
        *("2021-3-31", "2021/03/31", "2021.03.31", "20210331", "31.3.2021", "31. März 2021", "31/03/2021", "3/31/2021"),
        *("31-Mar-2021", "March 31st, 2021", "Wednesday, March 31st 2021, 4:05:06 pm", "31 de marzo de 2021"),
        *("2021年3月31日", "2021. 3. 31.", "31 марта 2021 г.", "[[2021-03-31]]", "202103311200", "1617192000"),
        *("Wed Mar 31 23:30:00 2021 -0700", "Wed, 31 Mar 2021 10:00:00 GMT", "Wed Mar 31 10:00:00 CEST 2021"),
        *("Wed Mar 31 2021 10:00:00 GMT+0200 (Central European Summer Time)", "2021-03-31 5pm", "2021-03-31T23:59"),
        *("2021-03-31 23:59:59 +02:00", "31.03.2021 um 18:00 Uhr", "2021-03-31 Wed", "2021–03–31"),
    ],
)
def test_a_date_with_one_meaning(typed):
    entry = headed(f"Valid-Until: {typed}")
    assert (entry.valid_until, entry.warnings) == ("2021-03-31", ())


@pytest.mark.parametrize(
    "typed",
    [
        *("03/04/2021", "3-4-2021", "21-03-04", "2021", "2021-03", "March 2021", "2021-W13", "44286", "2021-13-01"),
        *("not before 2021-03-31", "2021-03-31?", "2021-03-31 - 2099-01-01", "{{date}}", "[2020-01-01, 2099-01-01]"),
    ],
)
def test_a_doubtful_date_warns_and_never_expires(typed):
    entry = headed(f"valid_until: {typed}")
    assert (entry.valid_until, "does not expire" in entry.warnings[0]) == (None, True)


@pytest.mark.parametrize(
    ("typed", "stamp"),
    [
        ("Wed Mar 31 23:30:00 2021 -0700", "2021-03-31T23:30:00-07:00"),
        ("March 31, 2021 12:05 AM EST", "2021-03-31T00:05:00-05:00"),
        ("2021/03/31 08:00 +5", "2021-03-31T08:00:00+05:00"),
    ],
)
def test_a_time_keeps_its_zone(typed, stamp):
    assert headed(f"date modified: {typed}").updated == stamp
