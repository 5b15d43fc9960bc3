"""YAML read as typed: every scalar stays a string, so `no`, `007` and `1.10` keep their spelling."""

from typing import Any

from memhelper.plain_yaml.errors import YamlError, YamlLimitError
from memhelper.plain_yaml.mending import mend
from memhelper.plain_yaml.simple import load_simple

__all__ = ["YamlError", "YamlLimitError", "load", "load_typed", "mend"]


def load(text: str, repeated_keys: list[str] | None = None) -> Any:
    """The first document as dicts, lists, strings and None.

    Keys that a mapping gives two different values are added to `repeated_keys`; the last value wins.
    """
    if (values := load_simple(text)) is not None:
        return values
    from memhelper.plain_yaml.full import load_full

    return load_full(text, [] if repeated_keys is None else repeated_keys)


def load_typed(text: str) -> Any:
    """Like `load`, but an unquoted value that JSON would read as a number, true or false becomes one."""
    from memhelper.plain_yaml.full import load_full

    return load_full(text, [], typed=True)
