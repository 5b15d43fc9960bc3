"""Creates and edits the personal store's config. A person's own lines and comments in it are kept."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from memhelper import plain_yaml
from memhelper.config import Config, load_config, personal_config_file, read_yaml
from memhelper.errors import ConfigError, StoreError
from memhelper.log import Log
from memhelper.personal.scopes import keep_scope, repository_at, scope_of
from memhelper.store.atomic import replace_file, write_file
from memhelper.store.format.editing import with_key
from memhelper.store.layout import IGNORE_ALL
from memhelper.store.modes import OWNER

Settings = dict[str, Any]

_FIRST_CONFIG = b"""\
# Your personal memory, which no repository and no teammate sees. Relative paths start at this file.
output: memory
"""


def create_personal(log: Log | None = None) -> Config:
    """Return the personal store's config, and create the store first if there is none."""
    file = personal_config_file()
    try:
        if not file.exists():
            file.parent.mkdir(mode=OWNER, parents=True, exist_ok=True)
            file.parent.chmod(OWNER)
            write_file(file.with_name(".gitignore"), IGNORE_ALL)  # some people's home folder is a repository
            replace_file(file, _FIRST_CONFIG, OWNER, only_if=lambda: not file.exists())
    except OSError as error:
        advice = "Fix its access, or set XDG_DATA_HOME to another folder."
        raise StoreError(f"Cannot create your personal store in {file.parent}: {error.strerror}. {advice}") from None
    return load_config(file, log)


def edit_personal(change: Callable[[Settings], Settings]) -> Config:
    """Set top-level keys of the personal config, which is created if need be. An empty value removes its key.

    `change` gets the settings as they are typed, with every scalar as a string, and returns the keys to set.
    """
    create_personal()
    file = personal_config_file()
    with FileLock(file.with_name(".config.lock")):  # two setups may run at once
        before = file.read_bytes()
        old_text = read_yaml(file).rstrip("\n") + "\n"
        text = old_text
        for key, value in change(plain_yaml.load(text)).items():
            text = with_key(text, key, value)
        if text != old_text:
            write_file(file, text.encode(), OWNER)
        try:
            return load_config(file)
        except ConfigError:
            write_file(file, before, OWNER)
            raise


def listed(settings: Settings, key: str) -> list[Any]:
    """The items of a list in the settings. As everywhere in a config, one value stands for a list of one."""
    value = settings.get(key)
    if isinstance(value, list):
        return value
    if value is None:
        return []
    return [value]


def register(folder: Path | str) -> str:
    """List the repository round this folder under `projects`, which means that I learn in it. Returns its scope.

    It can be repeated. If the repository has moved, its old place is dropped.
    """
    config = create_personal()
    scope = scope_of(config, folder)
    keep_scope(folder, scope)
    root = repository_at(folder).root

    def add_project(settings: Settings) -> Settings:
        projects = []
        is_listed = False
        for project in listed(settings, "projects"):
            if isinstance(project, dict) and project.get("scope") == scope:
                place = config.path(project["path"], "projects")
                if not place.exists():
                    continue
                is_listed = is_listed or repository_at(place).key == repository_at(root).key
            projects.append(project)
        if not is_listed:
            projects.append({"path": str(root), "scope": scope})
        return {"projects": projects}

    edit_personal(add_project)
    return scope


def unregister(folder: Path | str) -> None:
    """Take the repository round this folder out of `projects`. Its memories keep their scope."""
    scope = scope_of(create_personal(), folder)
    keep_scope(folder, scope)

    def remove_project(settings: Settings) -> Settings:
        projects = listed(settings, "projects")
        return {"projects": [each for each in projects if not (isinstance(each, dict) and each.get("scope") == scope)]}

    edit_personal(remove_project)
