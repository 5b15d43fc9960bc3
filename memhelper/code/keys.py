"""Finds a dotted key, such as `project.dependencies`, in a TOML, JSON or YAML file."""

import json
import tomllib
from collections.abc import Callable
from difflib import get_close_matches
from hashlib import sha256
from typing import Any

from memhelper import plain_yaml
from memhelper.code.paths import AnchorError
from memhelper.code.source import CodeFile
from memhelper.code.syntax.languages import MAX_PARSED_CHARACTERS
from memhelper.errors import MemhelperError
from memhelper.loose_json import as_strict_json
from memhelper.text import one_line


class NoSuchKeyError(AnchorError):
    """A file can be read, but does not have the key."""


def has_keys(path: str) -> bool:
    return _ending(path) in _LOADERS


def key_text(source: CodeFile, key: str) -> str:
    """Write a key with its value in one fixed form, whatever the file's layout, comments and order of keys.

    Raises NoSuchKeyError, or AnchorError for a file that cannot be read.
    """
    if source.binary or len(source.text) > MAX_PARSED_CHARACTERS:
        raise AnchorError(f"Keys cannot be read from {source.path} (its type or size). Anchor the whole file.")
    try:
        value = _value_at(_LOADERS[_ending(source.path)](source.text), key, source.path)
        # The name stays beside its value, since redaction knows many a secret by its name alone.
        return json.dumps({key: value}, indent=2, sort_keys=True, ensure_ascii=False, default=str)
    except NoSuchKeyError:
        raise
    except (ValueError, RecursionError, MemhelperError):
        raise AnchorError(f"{source.path} does not parse. Fix its syntax, or anchor the whole file.") from None


def key_hash(source: CodeFile, key: str) -> str:
    return sha256(key_text(source, key).encode(errors="replace")).hexdigest()[:16]


def _value_at(value: Any, key: str, path: str) -> Any:
    """Follow a key down. A name may itself hold dots, so the longest one that fits is taken at each step."""
    rest = key
    while True:
        children = _children(value)
        fitting = [name for name in children if f"{rest}.".startswith(f"{name}.")]
        if not fitting:
            raise NoSuchKeyError(f"{path} has no key '{one_line(key)}'. {_advice(key, rest, list(children))}")
        name = max(fitting, key=len)
        value = children[name]
        if name == rest:
            return value
        rest = rest.removeprefix(f"{name}.")


def _children(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {str(position): item for position, item in enumerate(value)}
    if isinstance(value, dict):
        return value
    return {}


def _advice(key: str, missing: str, names: list[str]) -> str:
    found = key.removesuffix(missing)
    nearest = get_close_matches(missing.partition(".")[0][:200], names, n=5, cutoff=0.4) or names[:5]
    if not nearest:
        return "Name a shorter key, or anchor the whole file."
    return f"The nearest are: {one_line(', '.join(found + name for name in nearest), 300)}."


def _ending(path: str) -> str:
    return path.rpartition(".")[2].lower()


def _load_json(text: str) -> Any:
    return json.loads(as_strict_json(text))  # tsconfig.json and its like have comments


_LOADERS: dict[str, Callable[[str], Any]] = {
    "toml": tomllib.loads,
    "json": _load_json,
    "jsonc": _load_json,
    "yaml": plain_yaml.load,
    "yml": plain_yaml.load,
}
