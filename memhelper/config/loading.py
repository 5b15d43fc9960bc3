"""Finds and loads the config, and words what is wrong with it."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect as schema

from memhelper import plain_yaml
from memhelper.config.settings import DEFAULT_NAMES, MAPPING_NAME, Config
from memhelper.config.tidying import NOT_KEYS, tidy
from memhelper.errors import ConfigError, NoConfigError
from memhelper.filenames import os_path
from memhelper.log import Log
from memhelper.text import decode

_PLAIN_WORDS = {  # for the terms of msgspec's messages, which are replaced in this order
    "Object missing required field": "add the key",
    "Expected": "must be",
    "`str` of length >= 1": "non-empty text",
    ", got `str`": "",
    ", got": ", not",
    "`int`": "a whole number",
    "`float`": "a number",
    "`bool`": "true or false",
    "`str`": "text",
    "`array`": "a list",
    "`object`": "a mapping of keys to values",
    "`": "'",
}
_UNREADABLE = (
    (r"(?m)^<{7}(?: |$)", "git conflict markers. Keep one side."),
    (r"\A\{\\rtf|\0", "this is no plain text. Save it as plain text, in UTF-8."),
    (r"(?m)^```", "a Markdown fence was copied with the settings. Remove the ``` lines."),
    (r"(?im)^[ \t-]*+scope: ++#\S", "the scope starts with #, which makes it a comment. Put it in quotes."),
)


def find_config(given: str | os.PathLike[str] | None, start: Path | None = None) -> Path:
    """The given file, else MEMHELPER_CONFIG, else the memhelper.yaml nearest to `start`, else config.yaml there."""
    named = given or os.environ.get("MEMHELPER_CONFIG")
    if named:
        return os_path(os.path.abspath(os.path.expanduser(named)))
    here = start or Path.cwd()
    for file in (folder / DEFAULT_NAMES[0] for folder in (here, *here.parents)):
        if file.is_file():
            return file
    file = here / DEFAULT_NAMES[1]
    if file.is_file() and _has_mostly_our_keys(file):
        return file
    raise NoConfigError("No config file found. Run 'memhelper init', pass --config FILE or set MEMHELPER_CONFIG.")


def _has_mostly_our_keys(file: Path) -> bool:
    """Tell our config.yaml, even one with a mistake in it, from the file of that name that many programs have."""
    from difflib import get_close_matches  # which few hooks need

    try:
        settings = plain_yaml.load(read_yaml(file))
    except (ConfigError, plain_yaml.YamlError):
        settings = dict.fromkeys(re.findall(r"(?m)^([\w-]+) *:", decode(file.read_bytes())))
    if not isinstance(settings, dict):
        return False
    known = [name.replace("_", "") for name in Config.__struct_fields__ if name not in NOT_KEYS]
    keys = [re.sub("[-_ ]", "", key.lower()) for key in settings]
    ours = [key for key in keys if get_close_matches(key, known, cutoff=0.8)]
    if "output" in keys:
        return 2 * len(ours) >= len(keys)
    return 2 * len(ours) > len(keys)


def load_config(given: str | os.PathLike[str] | None = None, log: Log | None = None) -> Config:
    """Find, read and check the config file. Raises ConfigError, which names the file, the cause and the fix."""
    file = find_config(given)
    try:
        values = _read_values(read_yaml(file))
        return msgspec.convert(_with_defaults(values) | {"file": str(file), "log": log or Log()}, Config, strict=False)
    except OSError as error:
        raise ConfigError(f"{file}: {error.strerror}. Check the path, or run 'memhelper init'.") from None
    except plain_yaml.YamlError as error:
        advice = "Indent with spaces, and put single quotes round a value with ': ', '*', '\\' or '${…}' in it."
        raise ConfigError(f"{file}: {error}. {advice}") from None
    except msgspec.ValidationError as error:
        raise ConfigError(f"{file}: {explain(error)}.") from None
    except ConfigError as error:
        raise ConfigError(f"{file}: {error}") from None


def config_of(settings: Mapping[str, Any], folder: str, log: Log) -> Config:
    """Check a mapping with a config file's keys, whose relative paths start at `folder`. Raises ConfigError."""
    try:
        plain = msgspec.json.decode(msgspec.json.encode(settings, enc_hook=_as_plain))
        values = tidy(plain, schema.type_info(Config), "")
        file = os.path.join(folder, MAPPING_NAME)
        return msgspec.convert(_with_defaults(values) | {"file": file, "log": log}, Config, strict=False)
    except msgspec.ValidationError as error:
        raise ConfigError(f"The config: {explain(error)}.") from None
    except (ConfigError, TypeError, ValueError, RecursionError) as error:
        raise ConfigError(f"The config: {error}") from None


def _with_defaults(values: dict[str, Any]) -> dict[str, Any]:
    """A host without a folder searches whatever passages its worker has stored, unless its config forbids that."""
    if "output" in values:
        return values
    return {"passages": True} | values


def _as_plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise ConfigError(f"a value cannot be a {type(value).__name__}. Give text, a number, a path, a list or a mapping.")


def explain(error: msgspec.ValidationError) -> str:
    """msgspec's message in a person's words, led by the key."""
    problem, _, key = str(error).partition(" - at `$")
    problem = problem.replace(" | null`", "`")
    for term, words in _PLAIN_WORDS.items():
        problem = problem.replace(term, words)
    if key:
        return f"{key.strip('.`')}: {problem}"
    return problem


def read_yaml(file: Path) -> str:
    """The text of the file, with its typos mended."""
    text = decode(file.read_bytes())
    for pattern, problem in _UNREADABLE:
        found = re.search(pattern, text)
        if found:
            line = text.count("\n", 0, found.start()) + 1
            raise ConfigError(f"line {line}: {problem}")
    # A scope must read exactly as it does in an entry's header.
    return plain_yaml.mend(text, paths=lambda key: key.lower() != "scope")


def _read_values(text: str) -> dict[str, Any]:
    """The settings in a YAML text, in the shape that msgspec expects."""
    document = plain_yaml.load_document(text)
    if document.repeated_keys:
        raise ConfigError(f"the key '{document.repeated_keys[0]}' is given twice. Keep one.")
    if not isinstance(document.value, dict):
        raise ConfigError("expected 'key: value' lines. Start with 'output: memory'.")
    wanted = schema.type_info(Config)
    values: dict[str, Any] = tidy(document.value, wanted, "")
    if isinstance(values.get("ai"), dict) and "extra_body" in values["ai"]:
        # It has no schema to say what is a number, so there the quotes decide, as in JSON.
        typed = tidy(plain_yaml.load_typed(text), wanted, "")
        values["ai"]["extra_body"] = typed["ai"]["extra_body"]
    return values
