"""Works out which config a client's settings are to use."""

import os

from memhelper.cli.invocation import Invocation
from memhelper.config import DEFAULT_NAMES, Config, find_config, load_config
from memhelper.errors import ConfigError, NoConfigError
from memhelper.integrations.setup.known import Client
from memhelper.integrations.setup.server_entry import arguments_of, read_entry
from memhelper.store.atomic import read_if_there
from memhelper.text import decode


def is_named(call: Invocation) -> bool:
    return bool(call.args.config or os.environ.get("MEMHELPER_CONFIG"))


def existing_config(call: Invocation) -> Config | None:
    """The config that is named or near, or None if there is none."""
    try:
        return call.config
    except NoConfigError:
        return None
    except ConfigError:
        if not is_named(call) and find_config(None).name == DEFAULT_NAMES[1]:
            return None  # many projects have a config.yaml of their own
        raise


def config_for_user(call: Invocation, client: Client) -> Config | None:
    """The config that the user's own settings name for every folder. With None, each repository uses its own."""
    if is_named(call):
        return call.config
    arguments = _arguments_in_user_entry(client)
    if arguments and "--config" not in arguments[:-1]:
        return None
    if not call.args.learn:
        return existing_config(call)
    if arguments:
        return load_config(arguments[arguments.index("--config") + 1])
    return None


def _arguments_in_user_entry(client: Client) -> list[str]:
    try:
        return arguments_of(read_entry(client, decode(read_if_there(client.servers_file(None)) or b"")))
    except (ValueError, RecursionError):  # the edit of this file will say what is wrong with it
        return []
