"""Brings the code graph up to date with the projects."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from memhelper.code.facts import FileFacts
from memhelper.code.graph.components import component_facts
from memhelper.code.graph.database import database_file, open_for_writing
from memhelper.code.graph.linking.linker import Linker
from memhelper.code.graph.manifests import manifest_facts
from memhelper.code.graph.reading import facts_of
from memhelper.code.paths import AnchorError, read_source
from memhelper.code.scan import project_files
from memhelper.code.source import CodeFile
from memhelper.code.syntax.languages import MAX_PARSED_CHARACTERS, can_parse, language_of
from memhelper.config import Config
from memhelper.disk.projects import every_project, is_absent
from memhelper.disk.removals import removed_files
from memhelper.disk.stamps import has_settled, state_of
from memhelper.errors import MissingExtraError, StoreError

NEEDS_EXTRA = "needs the 'code' extra"
_FACTS = msgspec.msgpack.Decoder(FileFacts)
_UNLINK_DEPENDENTS = """
WITH RECURSIVE reached (id) AS (
    SELECT ? UNION SELECT file FROM reached JOIN edges ON target = reached.id JOIN files ON files.id = file WHERE linked
) UPDATE files SET linked = 0 WHERE id IN reached
"""


class GraphUpdate(NamedTuple):
    """What one update of the graph did."""

    parsed: int
    changed: list[str]  # the paths that were added, edited or removed


class _Read(NamedTuple):
    """What is stored, or about to be stored, of one file."""

    path: str
    signature: str | None
    text_hash: str | None
    problem: str | None = None
    facts: FileFacts | None = None  # None: as they were
    parsed: bool = False


class _StoredFile(NamedTuple):
    id: int
    root: str
    full_path: str
    facts: bytes
    is_linked: bool


def index_projects(config: Config, stopping: Callable[[], bool] = lambda: False) -> int:
    """Index what changed in every project, and say how many files that took parsing. For the worker only."""
    file = database_file(config)
    if not config.projects and not file.exists():
        return 0
    try:
        file.parent.mkdir(exist_ok=True)
        try:
            return _index_into(file, config, stopping)
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR")):
                raise
            for leftover in (file, file.with_name(file.name + "-journal")):
                leftover.unlink(missing_ok=True)
            return _index_into(file, config, stopping)
    except (sqlite3.Error, OSError) as error:
        raise StoreError(f"The code graph {file} cannot be written: {error}. Check the disk and the folder.") from None


def _index_into(file: Path, config: Config, stopping: Callable[[], bool]) -> int:
    roots = [root for _, root in every_project(config)]
    with closing(open_for_writing(file)) as db:
        with db:
            for (root,) in db.execute("SELECT DISTINCT root FROM files").fetchall():
                if Path(root) not in roots:
                    db.execute("DELETE FROM files WHERE root = ?", (root,))
                    db.execute("UPDATE files SET linked = 0")
            for root in roots:
                if not db.execute("SELECT 1 FROM files WHERE root = ?", (root.as_posix(),)).fetchone():
                    _note_former_files(db, root, removed_files(root))
        return update(db, config, {root: root for root in roots}, stopping).parsed


def _note_former_files(db: sqlite3.Connection, root: Path, paths: Iterable[str]) -> None:
    rows = [(root.as_posix(), path) for path in paths]
    db.executemany("INSERT OR IGNORE INTO former_files (root, path) VALUES (?, ?)", rows)


def update(
    db: sqlite3.Connection, config: Config, folders: Mapping[Path, Path], stopping: Callable[[], bool] = lambda: False
) -> GraphUpdate:
    """Store what changed, and link it. `folders` gives, for each configured root, where its files are to be read."""
    parsed = 0
    changed = []
    must_relink_all = False
    with db:
        for root, folder in folders.items():
            if is_absent(folder):
                continue
            known = _known_files(db, root)
            for read in _read_changes(folder, known, _left_out(config, root, folder), stopping):
                must_relink_all |= _store(db, root.as_posix(), read)
                parsed += read.parsed
                if read.facts is not None:
                    changed.append(read.path)
            if stopping():
                break
            _note_former_files(db, root, known)
            for path in known:  # those that are gone
                db.execute("DELETE FROM files WHERE root = ? AND path = ?", (root.as_posix(), path))
                changed.append(path)
                must_relink_all = True
        if must_relink_all:
            db.execute("UPDATE files SET linked = 0")
        if not stopping():
            link(db)
    return GraphUpdate(parsed, changed)


def add_file(db: sqlite3.Connection, root: str, source: CodeFile) -> None:
    """Put in a file that is not on disk."""
    with db:
        _store(db, root, _read(source, None))
        db.execute("UPDATE files SET linked = 0")


def _known_files(db: sqlite3.Connection, root: Path) -> dict[str, _Read]:
    rows = db.execute("SELECT path, signature, text_hash, problem FROM files WHERE root = ?", (root.as_posix(),))
    return {path: _Read(path, signature, text_hash, problem) for path, signature, text_hash, problem in rows}


def _left_out(config: Config, root: Path, folder: Path) -> list[Path]:
    """Return the memory folder, if there is one, as it lies in the folder that is read for this root."""
    if not config.has_folder:
        return []
    if config.folder.is_relative_to(root):
        return [folder / config.folder.relative_to(root)]
    return [config.folder]


def _read_changes(
    folder: Path, known: dict[str, _Read], left_out: list[Path], stopping: Callable[[], bool]
) -> Iterator[_Read]:
    """Yield the files that are new or differ from `known`, and leave in `known` only those that are gone."""
    for path, status in project_files(folder, left_out):
        if stopping():
            return
        old = known.pop(path, None)
        if old and old.problem == NEEDS_EXTRA and can_parse(language_of(path) or "typescript"):
            old = None
        signature = str(state_of(status))
        if old and old.signature == signature:
            continue
        stamp = signature if has_settled(status) else None
        source = None
        if status.st_size <= MAX_PARSED_CHARACTERS:
            with suppress(AnchorError):
                source = read_source(folder, path)
        if source is None:
            yield _Read(path, stamp, None, "is too large or cannot be read", FileFacts())
        elif old and old.text_hash == source.text_hash:
            yield old._replace(signature=stamp)
        else:
            yield _read(source, stamp)


def _read(source: CodeFile, stamp: str | None) -> _Read:
    """Take the facts from a source file, a component or a manifest."""
    read = _Read(source.path, stamp, source.text_hash, facts=FileFacts())
    try:
        if source.language:
            read = read._replace(facts=facts_of(source), parsed=True)
            if source.broken:
                return read._replace(problem="does not parse")
            return read
        facts = component_facts(source) or manifest_facts(source.path, source.text)
    except MissingExtraError:
        return read._replace(problem=NEEDS_EXTRA)
    if facts is None:
        return read._replace(problem="does not parse")
    return read._replace(facts=facts)


def _store(db: sqlite3.Connection, root: str, read: _Read) -> bool:
    """Write one file's rows. Return whether the imports of any other file may now lead elsewhere."""
    row = db.execute("SELECT id, facts FROM files WHERE root = ? AND path = ?", (root, read.path)).fetchone()
    old_facts = None
    if row:
        file_id, old_facts = row
    else:
        file_id = db.execute("INSERT INTO files (root, path, facts) VALUES (?, ?, '')", (root, read.path)).lastrowid
    db.execute("UPDATE files SET signature = ? WHERE id = ?", (read.signature, file_id))
    if read.facts is None:
        return False
    db.execute(
        "UPDATE files SET text_hash = ?, problem = ?, facts = ?, linked = 0 WHERE id = ?",
        (read.text_hash, read.problem, msgspec.msgpack.encode(read.facts), file_id),
    )
    db.execute("DELETE FROM symbols WHERE file = ?", (file_id,))
    symbols = [(symbol.name, file_id) for symbol in read.facts.symbols]
    db.executemany("INSERT INTO symbols (name, file) VALUES (?, ?)", symbols)
    if old_facts is None:
        return True
    before = _FACTS.decode(old_facts)
    if before.outward() != read.facts.outward():
        db.execute(_UNLINK_DEPENDENTS, (file_id,))
    return before.package != read.facts.package or before.compiler != read.facts.compiler


def link(db: sqlite3.Connection) -> None:
    """Work out the edges and calls of the files that wait for it."""
    if not db.execute("SELECT 1 FROM files WHERE NOT linked").fetchone():
        return
    rows = db.execute("SELECT id, root, root || '/' || path, facts, linked FROM files ORDER BY length(root)")
    files = [_StoredFile(*row) for row in rows]
    roots = sorted({file.root for file in files})
    linker = Linker({file.full_path: _FACTS.decode(file.facts) for file in files}, roots)
    ids_anywhere = {file.full_path: file.id for file in files}
    for root in roots:
        own_files = [file for file in files if file.root == root]
        # A project within another has its files under both roots, and a link stays under its own if it can.
        ids = ids_anywhere | {file.full_path: file.id for file in own_files}
        for file in own_files:
            if not file.is_linked:
                _link_file(db, linker, file, ids)
    db.execute("UPDATE files SET linked = 1 WHERE NOT linked")


def _link_file(db: sqlite3.Connection, linker: Linker, file: _StoredFile, ids: Mapping[str, int]) -> None:
    edges = [(file.id, ids[target], kind) for target, kind in linker.edges(file.full_path).items()]
    calls = [
        (file.id, call.caller, call.line, ids[target.file], target.name)
        for call, target in linker.calls(file.full_path)
    ]
    db.execute("DELETE FROM edges WHERE file = ?", (file.id,))
    db.execute("DELETE FROM calls WHERE file = ?", (file.id,))
    db.executemany("INSERT INTO edges (file, target, kind) VALUES (?, ?, ?)", edges)
    db.executemany("INSERT INTO calls (file, caller, line, target, callee) VALUES (?, ?, ?, ?, ?)", calls)
