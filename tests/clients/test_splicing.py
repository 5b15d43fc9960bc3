import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memhelper.integrations.setup import json_edits, toml_edits

KEYS, ENTRY = ("servers", "memhelper"), {"command": "x", "args": ["a", "b"]}
SPACE = st.lists(st.sampled_from([" ", "\n", "\t", "\n\n", "/* } */", '// ",\n']), max_size=2).map("".join)


@st.composite
def objects(draw, depth=0):
    members = []
    for key in draw(st.lists(st.sampled_from(["a", "servers", "http://b"]), unique=True)):
        plain = st.sampled_from(["1", '"//x"', "[]", "[1,]", "{}"])
        value = draw(objects(depth + 1) if key == "servers" and depth < 2 else plain)
        members.append(f'{draw(SPACE)}"{key}":{draw(SPACE)}{value}{draw(SPACE)}')
    trailing = f",{draw(SPACE)}" if members and draw(st.booleans()) else ""
    return "{" + (",".join(members) or draw(SPACE)) + trailing + "}"


@given(SPACE, objects(), SPACE)
@settings(max_examples=300, deadline=None, database=None)
def test_any_json_gets_the_entry_and_comes_back_exactly(before, body, after):
    text = before + body + after
    old, added = json_edits.get(text, ()), json_edits.put(text, KEYS, ENTRY)
    assert json_edits.get(added, ()) == old | {"servers": old.get("servers", {}) | {"memhelper": ENTRY}}
    assert json_edits.put(added, KEYS, ENTRY) == added
    assert json_edits.delete(added, KEYS) == text


@pytest.mark.parametrize(
    "members",
    [
        '"memhelper": {}, "a": 1',
        '// why\n"memhelper": {}, "a": 1',
        '"a": 1, // why\n"memhelper": {}',
        '"a": 1, "memhelper": {} /* x */,',
    ],
)
def test_an_entry_is_taken_out_wherever_the_user_moved_it(members):
    left = json_edits.delete(f'{{"servers": {{{members}}}}}', KEYS)
    assert json_edits.get(left, ()) == {"servers": {"a": 1}}
    assert ("why" in left) == ("why" in members)


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "\n",
        "# only a comment",
        'model = "x"',
        'model = "x"\n\n\n',
        "a = 1\r\nb = 2\n[c]\r\n",
        "[servers]\n",
        '[servers.other]\ncommand = "o" # mine\n\n# profiles\n[profiles.a]\nb = """\n[x]\n"""\n',
        'servers.other.command = "o"\n',
        'servers = {other = {command = "o"}}\n',
    ],
)
def test_any_toml_gets_the_entry_and_comes_back_exactly(text):
    old, added = tomllib.loads(text or ""), toml_edits.put(text, KEYS, ENTRY)
    assert tomllib.loads(added) == old | {"servers": old.get("servers", {}) | {"memhelper": ENTRY}}
    assert toml_edits.delete(added, KEYS) == text


def test_the_comments_after_a_toml_entry_stay():
    rest = "\n# Work profile\n[profiles.work]\nmodel = 'x'\n"
    ours = '\n[servers."memhelper"]\nargs = [\n  "a",\n]\n# slow\nwait = 9\n\n[servers.memhelper.env]\nA = "b"\n'
    assert toml_edits.delete(f"a = 1\n{ours}{rest}", KEYS) == f"a = 1\n{rest}"
