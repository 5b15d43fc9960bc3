"""Describes and loads the config file.

`~` and `${ENV}` stay as typed until a value is used, so a missing variable never fails a reader.
"""

import os
import re
import shlex
import sys
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec import inspect as schema

from memhelper import plain_yaml
from memhelper.errors import ConfigError, NoConfigError
from memhelper.filenames import from_os, os_path
from memhelper.log import Log
from memhelper.text import decode, did_you_mean

Positive = Annotated[int, Meta(gt=0)]
Filled = Annotated[str, Meta(min_length=1)]
Provider = Literal[
    "extractive", "command", "openai", "anthropic", "google", "gemini", "xai", "deepseek", "openrouter", "nvidia",
    "cliproxyapi", "ollama", "llamacpp", "lmstudio", "claudecode", "codex", "opencode",
]  # fmt: skip

DEFAULT_NAMES = ("memhelper.yaml", "config.yaml")
_MAPPING_NAME = "(mapping)"  # stands for the file of a config that has none
_VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_OTHER_SPELLINGS = {"postgresql": "postgres", "pgsql": "postgres", "mariadb": "mysql", "sqlite3": "sqlite"}
_NOT_KEYS = ("file", "log", "working_folder", "relocation")
_NUMBER_DECORATION = r"^\+|(?<=\d)[_ ](?=\d{3}\b)|^0+(?=\d)"  # as in +5, 20 000 and 007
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

    output: Filled
    ai: Ai | None = None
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

    @property
    def base(self) -> Path:
        folder = os_path(self.file).parent
        if self.relocation:
            return self.relocation.moved(folder)
        return folder

    @property
    def folder(self) -> Path:
        return self.path(self.output, "output")

    @property
    def is_mapping(self) -> bool:
        """Whether a program gave these settings in place of a file."""
        return os.path.basename(self.file) == _MAPPING_NAME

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
    known = [name.replace("_", "") for name in Config.__struct_fields__ if name not in _NOT_KEYS]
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
        return msgspec.convert(values | {"file": str(file), "log": log or Log()}, Config, strict=False)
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
        values = _tidy(plain, schema.type_info(Config), "")
        file = os.path.join(folder, _MAPPING_NAME)
        return msgspec.convert(values | {"file": file, "log": log}, Config, strict=False)
    except msgspec.ValidationError as error:
        raise ConfigError(f"The config: {explain(error)}.") from None
    except (ConfigError, TypeError, ValueError, RecursionError) as error:
        raise ConfigError(f"The config: {error}") from None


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
    values: dict[str, Any] = _tidy(document.value, wanted, "")
    if isinstance(values.get("ai"), dict) and "extra_body" in values["ai"]:
        # It has no schema to say what is a number, so there the quotes decide, as in JSON.
        typed = _tidy(plain_yaml.load_typed(text), wanted, "")
        values["ai"]["extra_body"] = typed["ai"]["extra_body"]
    return values


def _tidy(value: Any, wanted: schema.Type, key: str) -> Any:
    """Bring what people type into the wanted shape. What does not fit is left for msgspec to report."""
    match wanted, value:
        case schema.UnionType(), _:  # each union names its main type first
            return _tidy(value, wanted.types[0], key)
        case schema.BoolType(), str():
            return _BOOLEANS.get(value.lower(), value)
        case schema.IntType() | schema.FloatType(), str():
            return re.sub(_NUMBER_DECORATION, "", value)
        case schema.LiteralType(), str():
            return _choice(value, [str(known) for known in wanted.values], key)
        case schema.VarTupleType(), _:
            items = enumerate(_as_items(value, key))
            return [_tidy(item, wanted.item_type, f"{key}[{number}]") for number, item in items if item is not None]
        case schema.StructType(), str() if wanted.cls in (InputFolder, Project):
            return {"path": _portable(value)}
        case schema.StructType(), dict():
            return _tidy_mapping(value, wanted, key)
    return value


def _tidy_mapping(values: dict[str, Any], wanted: schema.StructType, outer_key: str) -> dict[str, Any]:
    """Give each key its one spelling, and report those that are unknown or given twice."""
    prefix = f"{outer_key}." if outer_key else ""
    types = {field.name: field.type for field in wanted.fields if field.name not in _NOT_KEYS}
    names = {name.replace("_", ""): name for name in types}
    tidied = {}
    for spelling, value in values.items():
        name = names.get(re.sub("[-_ ]", "", spelling.lower()))
        if name is None:
            raise ConfigError(f"unknown key '{prefix}{spelling}'. {did_you_mean(spelling, list(types))}")
        if name in tidied:
            raise ConfigError(f"the key '{prefix}{name}' is given twice. Keep one.")
        if name in ("output", "path") and isinstance(value, str):
            value = _portable(value)
        tidied[name] = None if value is None else _tidy(value, types[name], prefix + name)
    # An empty value means the default, but an empty scope means global.
    return {name: value for name, value in tidied.items() if value is not None or name == "scope"}


def _as_items(value: Any, key: str) -> list[Any]:
    """One value stands for a list of one, and a command line for the list of its words."""
    if isinstance(value, list):
        return value
    if key == "ai.command" and isinstance(value, str):
        try:
            return shlex.split(value, posix=os.name == "posix")
        except ValueError as error:
            raise ConfigError(f"{key} cannot be split into words: {error}. Write it as a list.") from None
    return [value]


def _portable(path: str) -> str:
    """A relative path with forward slashes, so that one typed on Windows works everywhere."""
    is_absolute = re.match(r"/|\\|[A-Za-z]:", path)
    if is_absolute:
        return path
    return path.replace("\\", "/")


def _choice(value: str, known: list[str], key: str) -> str:
    """The known word that a value spells."""
    word = _OTHER_SPELLINGS.get(value.lower(), value.lower())
    if word not in known:
        raise ConfigError(f"{key} cannot be '{value}'. {did_you_mean(word, known)}")
    return word
