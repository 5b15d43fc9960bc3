"""The config: its keys, and how it is loaded."""

from memhelper.config.loading import config_of, explain, find_config, load_config, read_yaml
from memhelper.config.settings import (
    DEFAULT_NAMES,
    Ai,
    Config,
    Git,
    Guard,
    InputDatabase,
    InputFolder,
    OAuth,
    Project,
    Relocation,
    expand,
    is_secure_url,
    personal_config_file,
)

__all__ = [
    "Ai",
    "Config",
    "DEFAULT_NAMES",
    "Git",
    "Guard",
    "InputDatabase",
    "InputFolder",
    "OAuth",
    "Project",
    "Relocation",
    "config_of",
    "expand",
    "explain",
    "find_config",
    "is_secure_url",
    "load_config",
    "personal_config_file",
    "read_yaml",
]
