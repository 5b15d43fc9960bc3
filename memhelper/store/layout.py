"""Says where things are in the memory folder. Paths inside it are relative strings with forward slashes."""

import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from memhelper.errors import UsageError
from memhelper.filenames import from_os
from memhelper.model.entry import revision_of
from memhelper.text import decode, normalize

SCOPES = "scopes"
SCOPE_FILE = ".scope"
ARCHIVE = ".archive"
DATA = ".data"
ANCHORS = f"{DATA}/anchors"
DATABASE_MARK = f"{DATA}/database"
INBOX = f"{DATA}/inbox"
INDEX = f"{DATA}/index.db"
LEDGER = f"{DATA}/ledger.db"
LOCK = f"{DATA}/lock"
TOKENS = f"{DATA}/tokens.json"
TURNS = f"{DATA}/turns.db"
IGNORE_ALL = b"*\n"

SYNC_TOOL_COPY = (
    r"(?i)\.sync-conflict-\d|_conflict-\d{8}-\d|[( ](?:conflicted copy|case conflict|in konflikt stehende kopie).*\)"
)

_ESCAPED = "json:"  # starts a `.scope` file that spells its scope as a JSON string
_MAX_SLUG_BYTES = 80
_MERGE_TOOL_COPY = r"_(BACKUP|BASE|LOCAL|REMOTE)_\d+\.\w+$"
_TOOL_FOLDERS = ("/node_modules/", "/logseq/bak/", "/logseq/version-files/")
_WINDOWS_DEVICE = r"con|prn|aux|nul|com\d|lpt\d"


def is_entry_name(name: str) -> bool:
    """Tell whether a file's name is that of a note, and not of something that an editor or git left behind."""
    if not name.lower().endswith((".md", ".markdown")) or name.startswith((".", "~$")):
        return False
    # The tests for a substring spare most names a regular expression.
    if "onfli" in name and re.search(SYNC_TOOL_COPY, name):
        return False
    return "_" not in name or not re.search(_MERGE_TOOL_COPY, name)


def is_entry_path(path: str) -> bool:
    """Tell whether a file at this path counts as an entry."""
    folder, _, name = path.rpartition("/")
    return is_entry_name(name) and _holds_entries(f"{folder}/")


def _holds_entries(folder: str) -> bool:
    return not any(each in f"/{folder}" for each in ("/.", *_TOOL_FOLDERS))


def walk(folder: Path, unreadable: list[str], prefix: str = "") -> Iterator[tuple[str, os.stat_result]]:
    """Yield each entry's path and status. Folders that cannot be listed are added to `unreadable`."""
    try:
        with os.scandir(folder / prefix) as children:
            for child in children:
                name = from_os(child.name)
                try:
                    if is_entry_name(name) and child.is_file():
                        yield prefix + name, child.stat()
                    elif _holds_entries(f"{prefix}{name}/") and child.is_dir(follow_symlinks=False):
                        yield from walk(folder, unreadable, f"{prefix}{name}/")
                except (FileNotFoundError, NotADirectoryError):
                    continue
                except OSError:
                    if not child.is_symlink():
                        raise
                    # A link that cannot be followed, such as a loop, is one unreadable file and hides no other.
                    yield prefix + name, child.stat(follow_symlinks=False)
    except FileNotFoundError:
        return
    except OSError:
        unreadable.append(prefix)


def stem_of(path: str) -> str:
    """Return a file's name without its folder and its extension."""
    return normalize(path.rpartition("/")[2].rpartition(".")[0])


def scope_folder_of(path: str) -> str:
    """Return `scopes/<name>/` for a path inside such a folder, and else the empty string."""
    parts = path.split("/", 2)
    if len(parts) == 3 and parts[0].lower() == SCOPES:
        return f"{SCOPES}/{parts[1]}/"
    return ""


def scope_of_folder(folder: Path, scope_folder: str) -> str | None:
    """Return a folder's scope: what its `.scope` file says, or else its name."""
    if not scope_folder:
        return None
    try:
        data = (folder / scope_folder / SCOPE_FILE).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        data = b""
    return scope_in_file(scope_folder, data)


def scope_in_file(scope_folder: str, data: bytes) -> str:
    """Return the scope that the bytes of a folder's `.scope` file stand for."""
    name = normalize(scope_folder.split("/")[1])
    as_saved = decode(data).removesuffix("\n")
    exact = normalize(data.decode(errors="replace")).removesuffix("\n")
    # What looks like an editor's byte-order mark or encoding is part of the scope if the folder is named after it.
    if exact != as_saved and name.startswith(scope_label(exact)):
        return exact
    if as_saved.startswith(f'{_ESCAPED}"') and not name.startswith(scope_label(as_saved)):
        with suppress(ValueError):
            return normalize(json.loads(as_saved.removeprefix(_ESCAPED))) or name
    return as_saved or name


def scope_file_data(scope: str) -> bytes:
    """Return a `.scope` file. It is escaped if the scope would be misread, as one with a byte-order mark would."""
    line = f"{scope}\n"
    if scope.startswith(_ESCAPED) or decode(line.encode()) != line:
        line = f"{_ESCAPED}{json.dumps(scope)}\n"
    return line.encode()


def folder_of_scope(folder: Path, scope: str | None, entry_paths: Iterable[str]) -> str:
    """Return the folder that holds a scope's entries, or else a free one for it.

    A folder that a person named is found by `entry_paths`, those of the scope's entries, so no other scope is read.
    """
    if scope is None:
        return ""
    usual = f"{SCOPES}/{scope_label(scope)}/"
    for candidate in chain([usual], map(scope_folder_of, entry_paths)):
        if _is_folder_of(folder, candidate, scope):
            return candidate
    while os.path.lexists(folder / usual) and not _is_folder_of(folder, usual, scope):
        usual = f"{usual[:-1]}-2/"
    return usual


def _is_folder_of(folder: Path, scope_folder: str, scope: str) -> bool:
    return (folder / scope_folder).is_dir() and scope_of_folder(folder, scope_folder) == scope


def scope_label(scope: str) -> str:
    """Return a readable file name that no other scope has, whatever the file system does with letter case."""
    label = slugify(scope)
    if label == scope:
        return label
    return f"{label}-{revision_of(scope.encode())[:8]}"


def checked_scope(scope: str | None) -> str | None:
    """Return a caller's scope in its normal form, or raise UsageError."""
    if scope is None:
        return None
    if not isinstance(scope, str):  # such as a user's number, whose words must not end up in the global store
        raise UsageError(f"scope must be a non-empty string, not {type(scope).__name__}. Pass str() of an id.")
    if not scope:
        raise UsageError("scope must be a non-empty string. Leave it out for the global store.")
    if not scope.isascii() and re.search("[\ud800-\udfff]", from_os(scope)):
        raise UsageError("scope is not valid Unicode, so it could be taken for another. Pass it as UTF-8.")
    return normalize(scope)


def slugify(text: str) -> str:
    """Turn a text into a file name that is safe on every system."""
    lowered = normalize(text[:400]).lower()
    spaced = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in lowered)
    slug = "-".join(spaced.split())
    slug = slug.encode()[:_MAX_SLUG_BYTES].decode(errors="ignore").strip("-")
    if re.fullmatch(_WINDOWS_DEVICE, slug):
        return f"{slug}-note"
    return slug or "note"


def safe_slug(wanted: str) -> str:
    """Return the slug as it was typed where that is a safe file name, and else its nearest safe spelling."""
    plain = re.fullmatch(r"[^\W_][\w.-]*\w", wanted) and len(wanted.encode()) <= _MAX_SLUG_BYTES
    reserved = re.match(rf"(?i)({_WINDOWS_DEVICE})(\.|$)|.*\.md$", wanted) or not is_entry_name(f"{wanted}.md")
    if plain and not reserved:
        return normalize(wanted)
    return slugify(wanted.removesuffix(".md"))
