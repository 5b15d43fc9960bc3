"""Each spelling of a config gives what the clean file gives, or a message that names the cause."""

import unicodedata

import pytest
import yaml
from msgspec import structs

from memhelper.config import load_config
from memhelper.errors import ConfigError

CLEAN = """\
output: memory
max_source_bytes: 20000
ai:
  provider: command
  command: [run, '${TOOL}']
input_files:
  - path: notes/café
    scope: größe
    exclude: ['*.tmp', drafts]
"""


@pytest.fixture
def load(home):
    return lambda text: structs.replace(load_config(home.write("saved.yaml", text)), file="")


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", " \t\n", " # note\n")),
        unicodedata.normalize("NFD", CLEAN),
        f"---\n{CLEAN}---\n",
        CLEAN.replace("\n  p", "\n\tp").replace("\n  c", "\n\tc"),
        CLEAN.replace("  ", "\xa0\xa0").replace(": ", ":\xa0"),
        CLEAN.replace("output: ", "Output:").replace("max_source_bytes", "Max-Source-Bytes"),
        CLEAN.replace("input_files", "inputFiles"),
        CLEAN.replace("'", ""),
        CLEAN.replace("memory", "“memory”").replace("'*.tmp'", "‘*.tmp’"),
        *(CLEAN.replace("20000", number) for number in ("20_000", "'20000'", "20000.0", "20 000", "+20000")),
    ],
    ids=lambda text: ascii(text[:70]),
)
def test_it_reads_as_the_clean_file(load, text):
    assert load(text) == load(CLEAN)


@pytest.mark.parametrize("path", ["C:\\Users\\ana\\notes", "C:\\temp\\new"])
def test_a_windows_path_in_double_quotes_keeps_its_backslashes(load, path):
    assert load(f'output: "{path}"').output == path


@pytest.mark.parametrize("dump", [yaml.safe_dump, lambda values: yaml.safe_dump(values, default_style='"')])
@pytest.mark.parametrize("name", ["Jörg", "Bücher", "a日本", "a😀b", "Zoë\tund\xa0Jörg"])
def test_letters_that_a_program_has_escaped_are_no_windows_path(load, dump, name):
    config = load(dump({"output": name, "input_files": [{"path": name, "scope": name, "exclude": [name]}]}))
    folder = config.input_files[0]
    assert [config.output, folder.path, folder.scope, *folder.exclude] == [name, name, name, name]


def test_a_folder_that_looks_like_an_escape_is_still_a_folder(load):
    assert load('output: "build\\x64"').output == "build/x64"


def test_a_command_with_an_unclosed_quote_names_the_cause(load):
    with pytest.raises(ConfigError, match="No closing quotation"):
        load("output: a\nai:\n  provider: command\n  command: python it's.py")


def test_a_config_from_windows_finds_its_folders(home):
    home.write("my/notes/a.md", "The kettle is new.")
    home.write("memhelper.yaml", "output: .\\memory\r\nai: {provider: extractive}\r\ninput_files: my\\notes\\\r\n")
    home.ok("sync")
    assert home.slugs("kettle") == ["a"]


@pytest.mark.parametrize("typed", ["007", "no", "1.10", "@home", "a: b", "*star", "100%", "!bang", "a#b"])
def test_a_password_is_what_was_typed(load, typed):
    config = load(f"output: m\ninput_dbs:\n  - driver: mysql\n    database: d\n    password: {typed}\n")
    assert config.input_dbs[0].password == typed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("output: a\nOutput: b", "given twice"),
        ("output: a\n---\nreview: all", "line 3: a second document"),
        ("<<<<<<< HEAD\noutput: a\n=======\noutput: b\n>>>>>>> x", "line 1: git conflict markers"),
        ("{\\rtf1\\ansi output: a}", "plain text"),
        ("output: a\ninterval_seconds: 1,500", "interval_seconds: must be a number"),
        ("output: a\ninput_files:\n  - path: b\n    scope: #client", "line 4"),
        ("```yaml\noutput: a\n```", "Markdown fence"),
        ('output: "a', "line 1"),
    ],
)
def test_a_doubtful_config_names_the_cause(load, text, cause):
    with pytest.raises(ConfigError, match=cause):
        load(text)
