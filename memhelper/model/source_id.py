"""Builds and takes apart the ids by which entries name their sources.

Ids are stored in entries and in the ledger, so these spellings never change:

    attached:<path>                       a file under `input_files`
    dbrow:<key>:<table>:<primary key>     a row of a database under `input_dbs`
    import:<path>                         a file that `memhelper import` read
"""

from urllib.parse import unquote

_FILE = "attached:"
_ROW = "dbrow:"
_IMPORT = "import:"


def of_file(path: str) -> str:
    return _FILE + path


def of_import(path: str) -> str:
    return _IMPORT + path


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


def origin_of(source: str) -> str:
    """Return what a source shares with its neighbours: a row's table prefix, or else the id itself."""
    if not is_row(source):
        return source
    return ":".join(source.split(":")[:3]) + ":"


def _escape(name: str) -> str:
    """Spell a key or a table so that it can stand between the colons of an id."""
    return name.replace("%", "%25").replace(":", "%3A")
