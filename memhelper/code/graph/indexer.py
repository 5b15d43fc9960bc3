"""Bringing the code graph up to date with the projects."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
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
    parsed: int
    changed: list[str]  # the paths that were added, edited or removed


class _Read(NamedTuple):
    path: str
    signature: str | None
    text_hash: str | None
    problem: str | None = None
    facts: FileFacts | None = None  # None: as they were
    parsed: bool = False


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
        return update(db, config, {root: root for root in roots}, stopping).parsed


def update(
    db: sqlite3.Connection, config: Config, folders: Mapping[Path, Path], stopping: Callable[[], bool] = lambda: False
) -> GraphUpdate:
    """`folders` gives, for each configured root, where its files are to be read."""
    parsed, changed, reshaped = 0, [], False
    with db:
        for root, folder in folders.items():
            if is_absent(folder):
                continue
            rows = db.execute(
                "SELECT path, signature, text_hash, problem FROM files WHERE root = ?", (root.as_posix(),)
            )
            known = {row[0]: _Read(*row) for row in rows}
            memory = folder / config.folder.relative_to(root) if config.folder.is_relative_to(root) else config.folder
            for read in _read_changes(folder, known, memory, stopping):
                reshaped |= _store(db, root.as_posix(), read)
                parsed += read.parsed
                changed += [read.path] if read.facts is not None else []
            for path in () if stopping() else known:
                db.execute("DELETE FROM files WHERE root = ? AND path = ?", (root.as_posix(), path))
                changed.append(path)
                reshaped = True
        if reshaped:
            db.execute("UPDATE files SET linked = 0")
        if not stopping():
            link(db)
    return GraphUpdate(parsed, changed)


def add_file(db: sqlite3.Connection, root: str, source: CodeFile) -> None:
    """Put in a file that is not on disk."""
    with db:
        _store(db, root, _read(source, None))
        db.execute("UPDATE files SET linked = 0")


def _read_changes(folder: Path, known: dict[str, _Read], memory: Path, stopping: Callable[[], bool]) -> Iterator[_Read]:
    """Leaves in `known` the files that are gone."""
    for path, status in project_files(folder, [memory]):
        if stopping():
            return
        old = known.pop(path, None)
        if old and old.problem == NEEDS_EXTRA and can_parse(language_of(path) or "typescript"):
            old = None
        signature = str(state_of(status))
        if old and old.signature == signature:
            continue
        stamp = signature if has_settled(status) else None
        try:
            source = read_source(folder, path) if status.st_size <= MAX_PARSED_CHARACTERS else None
        except AnchorError:
            source = None
        if source is None:
            yield _Read(path, stamp, None, "is too large or cannot be read", FileFacts())
        elif old and old.text_hash == source.text_hash:
            yield old._replace(signature=stamp)
        else:
            yield _read(source, stamp)


def _read(source: CodeFile, stamp: str | None) -> _Read:
    read = _Read(source.path, stamp, source.text_hash, facts=FileFacts())
    try:
        if not source.language:
            facts = component_facts(source) or manifest_facts(source.path, source.text)
            return read._replace(problem="does not parse") if facts is None else read._replace(facts=facts)
        return read._replace(facts=facts_of(source), problem="does not parse" if source.broken else None, parsed=True)
    except MissingExtraError:
        return read._replace(problem=NEEDS_EXTRA)


def _store(db: sqlite3.Connection, root: str, read: _Read) -> bool:
    """True if the imports of any other file may now lead elsewhere."""
    old = db.execute("SELECT id, facts FROM files WHERE root = ? AND path = ?", (root, read.path)).fetchone()
    insert = "INSERT INTO files (root, path, facts) VALUES (?, ?, '')"
    file = old[0] if old else db.execute(insert, (root, read.path)).lastrowid
    db.execute("UPDATE files SET signature = ? WHERE id = ?", (read.signature, file))
    if read.facts is None:
        return False
    values = read.text_hash, read.problem, msgspec.msgpack.encode(read.facts), file
    db.execute("UPDATE files SET text_hash = ?, problem = ?, facts = ?, linked = 0 WHERE id = ?", values)
    db.execute("DELETE FROM symbols WHERE file = ?", (file,))
    db.executemany("INSERT INTO symbols VALUES (?, ?)", [(symbol.name, file) for symbol in read.facts.symbols])
    if not old:
        return True
    before = _FACTS.decode(old[1])
    if before.outward() != read.facts.outward():
        db.execute(_UNLINK_DEPENDENTS, (file,))
    return (before.package, before.compiler) != (read.facts.package, read.facts.compiler)


def link(db: sqlite3.Connection) -> None:
    """Work out the edges and calls of the files that wait for it."""
    waiting = db.execute("SELECT id, root, root || '/' || path FROM files WHERE NOT linked").fetchall()
    if not waiting:
        return
    rows = db.execute("SELECT id, root, root || '/' || path, facts FROM files ORDER BY length(root)").fetchall()
    linker = Linker({name: _FACTS.decode(facts) for _, _, name, facts in rows}, sorted({row[1] for row in rows}))
    # A project within another has its files under both roots, and a link stays under its own if it can.
    anywhere = {name: file for file, _, name, _ in rows}
    ids = {root: anywhere | {row[2]: row[0] for row in rows if row[1] == root} for root in {row[1] for row in waiting}}
    for file, root, name in waiting:
        edges = [(file, ids[root][target], kind) for target, kind in linker.edges(name).items()]
        calls = [(file, call.caller, call.line, ids[root][to.file], to.name) for call, to in linker.calls(name)]
        db.execute("DELETE FROM edges WHERE file = ?", (file,))
        db.execute("DELETE FROM calls WHERE file = ?", (file,))
        db.executemany("INSERT INTO edges VALUES (?, ?, ?)", edges)
        db.executemany("INSERT INTO calls VALUES (?, ?, ?, ?, ?)", calls)
    db.execute("UPDATE files SET linked = 1 WHERE NOT linked")
