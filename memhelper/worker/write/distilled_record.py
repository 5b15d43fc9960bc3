"""Lets clones and worktrees know which parts of sources have been paid for.

An entry lists the parts that it came from. Those that gave no entry are listed, as hashes, in the files of
`.distilled/`. Each file is named after its content and never changes, so these files cannot conflict in a merge.
"""

import os
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path

from memhelper.config import Config
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.repository import Repository
from memhelper.disk.worktrees import main_folder_of
from memhelper.errors import StoreError
from memhelper.model.entry import fingerprint, revision_of
from memhelper.model.source_id import is_file
from memhelper.worker.write.changes import Changes
from memhelper.worker.write.ledger import Ledger, PendingPart
from memhelper.worker.write.mirror import original_file
from memhelper.worker.write.sql_ledger import scratch_ledger

FOLDER = ".distilled"
_WAITING = "unrecorded"  # in the ledger: the hashes that no file has yet
_LAST_FILE = "last record"
_MAX_WAITING = 20_000


class DistilledElsewhere:
    """Answers for one pass over the sources, and reads what it needs when it is first asked."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._switched: dict[str, bool] = {}

    def has(self, part: PendingPart) -> bool:
        """Whether another clone has recorded the part, or the main checkout of this worktree has distilled it."""
        return _mark(part) in self._recorded or part.key in self._done_in_main.get(part.source, ())

    def came_with_its_branch(self, part: PendingPart) -> bool:
        """Whether a switch of branches brought the part back, and with it the memories that were made of it."""
        if part.source not in self._switched:
            self._switched[part.source] = self._was_switched(part.source)
        return self._switched[part.source]

    def _was_switched(self, source: str) -> bool:
        if not is_beside_memories(self._config, source):
            return False
        file = original_file(self._config, source)
        memories = Repository.around(self._config.folder)
        repository = Repository.around(file.parent)
        return bool(memories and repository and memories.has_folder_at_head() and repository.was_switched(file.name))

    @cached_property
    def _recorded(self) -> set[str]:
        marks: set[str] = set()
        for file in (self._config.folder / FOLDER).glob("*.txt"):
            with suppress(OSError):
                marks.update(file.read_text("ascii", errors="replace").split())
        return marks

    @cached_property
    def _done_in_main(self) -> dict[str, set[str]]:
        """The keys of each source's parts. The entries that they gave come to this branch with a merge."""
        main_folder = main_folder_of(self._config)
        done = {}
        if main_folder:
            with suppress(StoreError), closing(scratch_ledger(copy_from=main_folder)) as ledger:
                for input_name in ledger.get("inputs", []):
                    for source in ledger.present_sources(input_name):
                        done[source] = set(ledger.keys_of(source).split()) - ledger.waiting_keys(source)
        return done


def is_beside_memories(config: Config, source: str) -> bool:
    """Whether a source is a file in the memories' checkout or, until there is one, in the config's folder."""
    if not is_file(source):
        return False
    file = Path(os.path.realpath(original_file(config, source)))
    checkout = checkout_of(os.path.realpath(config.folder))
    if checkout is None:
        return file.is_relative_to(os.path.realpath(config.base))
    return checkout == checkout_of(str(file))


def note_without_entry(config: Config, ledger: Ledger, parts: Iterable[PendingPart]) -> None:
    """Note distilled parts that no entry lists, for the next record. Other clones have only this checkout's files."""
    marks = [_mark(part) for part in parts if is_beside_memories(config, part.source)]
    if marks:
        ledger.put(_WAITING, [*ledger.get(_WAITING, []), *marks][-_MAX_WAITING:])


def has_unrecorded(ledger: Ledger) -> bool:
    return bool(ledger.get(_WAITING))


def stage_record(ledger: Ledger, repository: Repository | None, changes: Changes) -> str:
    """Stage a file with the waiting hashes, and return its path. It takes in the last one if git has not seen that."""
    marks = set(ledger.get(_WAITING, []))
    last = ledger.get(_LAST_FILE)
    tracked = repository.tracked() if repository else set()
    if last and last not in tracked and (changes.folder / last).is_file():
        marks.update((changes.folder / last).read_text("ascii", errors="ignore").split())
        changes.put(last, None)
    data = "".join(f"{mark}\n" for mark in sorted(marks)).encode()
    path = f"{FOLDER}/{revision_of(data)}.txt"
    changes.put(path, data)
    return path


def note_recorded(ledger: Ledger, path: str) -> None:
    with ledger.transaction():
        ledger.put(_WAITING, [])
        ledger.put(_LAST_FILE, path)


def _mark(part: PendingPart) -> str:
    return fingerprint(ascii((part.scope, part.digest)).replace(" ", r"\x20"))
