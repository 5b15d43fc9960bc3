"""Describes the keys of the config.

`~` and `${ENV}` stay as typed until a value is used, so a missing variable never fails a reader.
"""

import os
import re
import sys
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from memhelper.config.pools import Pools
from memhelper.errors import ConfigError, NoFolderError
from memhelper.filenames import from_os, os_path
from memhelper.log import Log

Positive = Annotated[int, Meta(gt=0)]
Filled = Annotated[str, Meta(min_length=1)]
Provider = Literal[
    "extractive", "command", "openai", "anthropic", "google", "gemini", "xai", "deepseek", "openrouter", "nvidia",
    "cliproxyapi", "ollama", "llamacpp", "lmstudio", "claudecode", "codex", "opencode",
]  # fmt: skip

DEFAULT_NAMES = ("memhelper.yaml", "config.yaml")
MAPPING_NAME = "(mapping)"  # stands for the file of a config that has none
_VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")


class Ai(Struct, frozen=True):
    """The model that distills and compacts, and how it is reached."""

    provider: Provider
    model: str | None = None
    api_key: str | None = None
    base_url: str | None = None
    command: tuple[str, ...] = ()
    cli_session_home: str | None = None
    cli_auth_home: str | None = None
    timeout_seconds: Annotated[float, Meta(gt=0)] = 300
    concurrency: Positive = 2
    daily_calls: Annotated[int, Meta(ge=0)] | None = None
    daily_tokens: Annotated[int, Meta(ge=0)] | None = None
    max_tokens: Positive | None = None
    headers: dict[str, str] = {}
    extra_body: dict[str, Any] = {}
    instructions: str | None = None  # the user's own words on what to keep

    def __post_init__(self) -> None:
        if self.provider == "command" and not self.command:
            raise ValueError("provider 'command' needs 'command', a list such as [python, model.py]")
        if self.provider in ("command", "claudecode", "codex", "opencode"):
            for key in ("max_tokens", "headers", "extra_body"):
                if getattr(self, key):
                    raise ValueError(
                        f"'{key}' does not apply to provider '{self.provider}', which is a program. Remove it"
                    )


class InputFolder(Struct, frozen=True):
    """A folder or file that the worker reads as a source."""

    path: Filled
    scope: Filled | None = None
    exclude: tuple[str, ...] = ()
    passages: bool | None = None  # None follows the config's own setting
    capture: bool = False  # it is a coding agent's, and only the conversations held in `projects` are read


class InputDatabase(Struct, frozen=True):
    """A database whose rows the worker reads as sources."""

    driver: Literal["sqlite", "mysql", "postgres"]
    key: str | None = None
    path: str | None = None
    host: str | None = None
    port: str | None = None
    user: str | None = None
    password: str | None = None
    database: str | None = None
    include_tables: tuple[str, ...] = ()
    exclude_tables: tuple[str, ...] = ()
    where: dict[str, str] = {}
    query: str | None = None
    primary_key: tuple[str, ...] = ()
    content_columns: tuple[str, ...] = ()
    scope_column: str | None = None
    scope: Filled | None | UnsetType = UNSET  # unset withholds rows without a scope; null makes them global
    time_column: str | None = None
    time_epoch: Literal["unix", "apple"] | None = None  # where a column's numbers fit both
    # These three overrule a guess. "none" says that there is no such column.
    speaker_column: str | None = None
    conversation_column: str | None = None
    deleted_column: str | None = None
    updated_column: str | None = None
    compaction_pause_when: str | None = None
    ssl_mode: Literal["disable", "prefer", "require", "verify-ca", "verify-full"] | None = None
    ssl_ca: Filled | None = None
    ssl_cert: Filled | None = None
    ssl_key: Filled | None = None
    passages: bool | None = None  # None follows the config's own setting

    def __post_init__(self) -> None:
        needed = "path" if self.driver == "sqlite" else "database"
        if not getattr(self, needed):
            raise ValueError(f"driver '{self.driver}' needs '{needed}'")
        for key in ("where", "include_tables", "exclude_tables"):
            if self.query and getattr(self, key):
                raise ValueError(f"'{key}' does not apply to a 'query'. Filter in the query, or remove one of the two")
        self._check_tls()

    def _check_tls(self) -> None:
        """Refuse settings that would protect less than they seem to."""
        has_files = self.ssl_ca or self.ssl_cert or self.ssl_key
        if self.driver == "sqlite" and (has_files or self.ssl_mode):
            raise ValueError("driver 'sqlite' reads a file and has no TLS. Remove the 'ssl_' keys")
        if has_files and self.ssl_mode in ("disable", "prefer"):
            raise ValueError(f"ssl_mode '{self.ssl_mode}' checks no certificate. Set it to 'verify-full'")
        if self.ssl_mode == "verify-ca" and not self.ssl_ca:
            raise ValueError("ssl_mode 'verify-ca' needs 'ssl_ca', the file of the authority to trust")
        if self.ssl_key and not self.ssl_cert:
            raise ValueError("'ssl_key' needs 'ssl_cert', the certificate that belongs to it")


class Project(Struct, frozen=True):
    """A folder of code that a scope's entries may be anchored to."""

    path: Filled
    scope: Filled | None = None

    def __post_init__(self) -> None:
        if _VARIABLE.search(self.scope or ""):  # every reader needs it, also one that lacks the variable
            raise ValueError("a project's scope cannot come from a variable. Spell it out")


class Git(Struct, frozen=True):
    """What the worker does in the memory folder's repository."""

    commit: bool = False


class Guard(Struct, frozen=True):
    """How diffs are checked against decisions."""

    judge: bool = False


class OAuth(Struct, frozen=True):
    """The issuer whose access tokens `memhelper serve` accepts, and what those reach."""

    issuer: Filled
    resource: Filled  # this server's URL, which is the tokens' audience
    scopes: tuple[Filled, ...] = ()  # memory scopes, in which {claim} stands for a claim of the token
    global_store: bool = False

    def __post_init__(self) -> None:
        for key in ("issuer", "resource"):
            if not is_secure_url(getattr(self, key)) or "?" in getattr(self, key):
                raise ValueError(f"'{key}' must be a URL with https, such as https://example.com, or one on localhost")
        if not self.scopes and not self.global_store:
            raise ValueError("its tokens would reach nothing. Add \"scopes: ['user:{sub}']\" or 'global_store: true'")
        for scope in self.scopes:
            if not re.fullmatch(r"[^{}*$]*(\{[^{}]+\}[^{}*]*)?", scope):
                raise ValueError(f"the scope '{scope}' may have one claim, as in 'user:{{sub}}', and no * or variable")


def is_secure_url(url: str) -> bool:
    """Whether this is a plain URL, to which no one on the network can answer in its owner's place."""
    host = r"https://[\w.-]+|https?://(localhost|127\.0\.0\.1|\[::1\])"
    return bool(re.fullmatch(rf"({host})(:\d+)?(/[\w.~%/:@=&?+-]*)?", url, re.ASCII))


class Relocation(Struct, frozen=True):
    """Says that a checkout's config serves a worktree whose branch has none. Both are real paths."""

    config_checkout: str
    worktree: str

    def moved(self, path: Path) -> Path:
        """Return the worktree's twin of a path in the config's checkout, and any other path as it is."""
        real = Path(os.path.realpath(path))
        if real.is_relative_to(self.worktree) or not real.is_relative_to(self.config_checkout):
            return path
        return self.worktree / real.relative_to(self.config_checkout)


def _no_folder() -> None:
    """The worker works in no folder, and so sees each project where the config says it is."""


class Config(Struct, frozen=True):
    """The settings of one store."""

    output: Filled | None = None  # a host that only uses the database has none
    ai: Ai | None = None
    database: Filled | None = None  # the URL of PostgreSQL; without it, SQLite in the folder
    max_source_bytes: Annotated[int, Meta(ge=100)] = 20000
    existing_memory_limit: Annotated[int, Meta(ge=0)] = 200
    injection_max_bytes: Annotated[int, Meta(ge=0)] = 12000
    interval_seconds: Annotated[float, Meta(gt=0)] = 30
    compaction_interval_hours: Annotated[float, Meta(ge=0)] = 24
    max_retirements: Annotated[int, Meta(ge=0)] = 20
    board_idle_days: Annotated[float, Meta(gt=0)] = 7
    passages: bool = False  # whether the sources' own words are searched too
    semantic: bool | str = False  # a string names the embedding model
    review: Literal["none", "agents", "all"] = "none"
    redact: tuple[Literal["email", "phone"], ...] = ()
    git: Git = Git()
    guard: Guard = Guard()
    oauth: OAuth | None = None
    input_files: tuple[InputFolder, ...] = ()
    input_dbs: tuple[InputDatabase, ...] = ()
    projects: tuple[Project, ...] = ()
    file: str = ""  # where this was loaded from; not a key
    log: Log = Log()  # of the program or object that loaded it; not a key
    # Tells which folder the caller works in, and so which git worktree is meant. A way in sets it; not a key.
    working_folder: Callable[[], str | None] = _no_folder
    relocation: Relocation | None = None  # not a key
    pools: Pools = msgspec.field(default_factory=Pools)  # not a key

    def __post_init__(self) -> None:
        if self.output is None and self.database is None:
            raise ValueError("add the key 'output'")

    def __repr__(self) -> str:
        # Error reporters print a traceback's variables, and the settings may hold passwords.
        return f"<Config of {self.file or 'a mapping'}>"

    @property
    def base(self) -> Path:
        folder = os_path(self.file).parent
        if self.relocation:
            return self.relocation.moved(folder)
        return folder

    @property
    def has_folder(self) -> bool:
        return self.output is not None

    def check_has_folder(self) -> None:
        if not self.has_folder:
            raise NoFolderError(
                "This needs the memory folder, and this host's config has 'database' but no 'output'. "
                "Do it on a worker's host."
            )

    @property
    def folder(self) -> Path:
        """The memory folder. Raises NoFolderError on a host that has none."""
        self.check_has_folder()
        assert self.output is not None
        return self.path(self.output, "output")

    @property
    def is_mapping(self) -> bool:
        """Whether a program gave these settings in place of a file."""
        return os.path.basename(self.file) == MAPPING_NAME

    @property
    def is_personal(self) -> bool:
        """Whether this is the user's personal store, which is in no repository."""
        return _is_same_file(self.file, personal_config_file())

    def path(self, value: str, key: str) -> Path:
        """The absolute path that the value of `key` names."""
        path = os_path(os.path.normpath(os_path(self.file).parent / os.path.expanduser(expand(value, key))))
        if self.relocation:
            return self.relocation.moved(path)
        return path

    def project_roots(self, scope: str | None) -> list[Path]:
        """The folders of a scope's projects, less those that name a variable which is not set."""
        roots = []
        for project in self.projects:
            is_known = all(os.environ.get(name) for name in _VARIABLE.findall(project.path))
            if project.scope == scope and is_known:
                roots.append(self.path(project.path, "projects"))
        return roots

    def has_passages(self, source_input: InputFolder | InputDatabase) -> bool:
        """Whether this input's own words are searched."""
        if source_input.passages is None:
            return self.passages
        return source_input.passages

    @property
    def has_any_passages(self) -> bool:
        # Added turns follow the config's own setting.
        return self.passages or any(map(self.has_passages, self.input_files + self.input_dbs))

    @property
    def has_only_passages(self) -> bool:
        """Whether every input is searched as it is, with no provider to make entries of it."""
        return self.ai is None and all(map(self.has_passages, self.input_files + self.input_dbs))

    def variables(self) -> list[str]:
        """The names of the environment variables that the values refer to."""
        return sorted(set(_VARIABLE.findall(msgspec.json.encode(self, enc_hook=repr).decode())))


def expand(value: str, key: str) -> str:
    """Fill in `${ENV}` in the value of `key`."""

    def lookup(found: re.Match[str]) -> str:
        if found[1] not in os.environ:
            raise ConfigError(f"{key} uses ${{{found[1]}}}, which is not set. Export it, or change {key}.")
        return from_os(os.environ[found[1]])

    return _VARIABLE.sub(lookup, value)


def personal_config_file() -> Path:
    """Where the config of the personal store is, or would be: in the user's data folder."""
    data_folder = os.environ.get("XDG_DATA_HOME", "")
    if not os.path.isabs(data_folder):
        usual = {"win32": os.environ.get("LOCALAPPDATA", "~/AppData/Local"), "darwin": "~/Library/Application Support"}
        data_folder = os.path.expanduser(usual.get(sys.platform, "~/.local/share"))
    return os_path(data_folder) / "memhelper" / DEFAULT_NAMES[0]


@lru_cache(maxsize=64)  # each search of passages asks
def _is_same_file(first: str, second: Path) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)
