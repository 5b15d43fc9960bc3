"""Reads YAML as it was typed: every scalar stays a string, so `no`, `007` and `1.10` keep their spelling."""

from memhelper.plain_yaml.loader import Loader, YamlDocument, YamlError, YamlLimitError, load, load_document, load_typed
from memhelper.plain_yaml.mending import mend

__all__ = ["YamlDocument", "Loader", "YamlError", "YamlLimitError", "load", "load_document", "load_typed", "mend"]
