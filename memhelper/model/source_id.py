"""Builds and takes apart the ids by which entries name their sources.

Ids are stored in entries and in the ledger, so these spellings never change:

    attached:<path>                       a file under `input_files`
    dbrow:<key>:<table>:<primary key>     a row of a database under `input_dbs`
    import:<path>                         a file that `memhelper import` read
    added:<store>:<number>                a turn that an application passed to `add`
"""

import re
from urllib.parse import unquote

_FILE = "attached:"
_ROW = "dbrow:"
_IMPORT = "import:"
_ADDED = "added:"


def of_file(path: str) -> str:
    return _FILE + path


def of_import(path: str) -> str:
    return _IMPORT + path


def of_added(store: str, number: int) -> str:
    """Name an added turn. `store` tells it from the turns of another clone, whose entries git may bring."""
    return f"{_ADDED}{store}:{number}"


def added_number(source: str, store: str) -> int | None:
    """Return the number of a turn that was added to this store, or None for any other source."""
    found = re.fullmatch(rf"{_ADDED}{store}:([0-9]{{1,18}})", source)
    if found is None:
        return None
    return int(found[1])


def database_prefix(key: str) -> str:
    """Return what the ids of all rows of one database start with."""
    return f"{_ROW}{_escape(key)}:"


def table_prefix(database: str, table: str) -> str:
    """Return what stands before the primary key in a table's ids. `database` comes from `database_prefix`."""
    return f"{database}{_escape(table)}:"


def is_file(source: str) -> bool:
    return source.startswith(_FILE)


def is_import(source: str) -> bool:
    return source.startswith(_IMPORT)


def is_added(source: str) -> bool:
    return source.startswith(_ADDED)


def is_row(source: str) -> bool:
    return source.startswith(_ROW)


def is_conversation(source: str, session: str) -> bool:
    """Whether the source holds the conversation that a coding agent calls by this id. Each ends its name with it."""
    if not session or not is_file(source):
        return False
    return source.removesuffix(".zst").removesuffix(".jsonl").endswith((f"/{session}", f"-{session}"))


def name_of(source: str) -> str:
    """Return the id without its kind. For a file or an import, that is the path."""
    return source.partition(":")[2]


def table_of(row: str) -> str:
    """Return the name of the table that a row's id names."""
    after_key = name_of(row).partition(":")[2]
    return unquote(after_key.partition(":")[0])


def described(source: str) -> str:
    """Name a source as a person would."""
    if is_added(source):
        return "a conversation"
    if is_row(source):
        return f"the table {table_of(source)}"
    if is_file(source) or is_import(source):
        return name_of(source)
    return source


def origin_of(source: str) -> str:
    """Return what a source shares with its neighbours: a turn's kind, a row's table prefix, or else the id itself."""
    if is_added(source):
        return _ADDED
    if not is_row(source):
        return source
    return ":".join(source.split(":")[:3]) + ":"


def _escape(name: str) -> str:
    """Spell a key or a table so that it can stand between the colons of an id."""
    return name.replace("%", "%25").replace(":", "%3A")
