"""What an import has read, free of secrets, and what was wrong with the rest."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from memhelper.config import Config
from memhelper.model import source_id
from memhelper.model.entry import fingerprint
from memhelper.model.exchange import EntryRecord, HistoryRecord, Label, Note
from memhelper.model.links import loose_key
from memhelper.redact import redact, redact_and_note
from memhelper.store.block import strip_blocks
from memhelper.text import normalize, one_line

MAX_NOTE_CHARACTERS = 1_000_000
SLUG_BYTES = 66  # leaves room for what tells it from a namesake


@dataclass
class ImportBatch:
    """Collects what the readers of one import find."""

    config: Config
    scope: str | None
    notes: list[Note] = field(default_factory=list)
    records: list[EntryRecord | HistoryRecord] = field(default_factory=list)
    origin: str = ""  # of the records: the exported folder and scope
    whole: list[str] = field(default_factory=list)  # sources read without a fault: what they lack was taken out
    ignored: list[str] = field(default_factory=list)  # files that git ignores
    problems: list[str] = field(default_factory=list)
    redacted: set[str] = field(default_factory=set)
    _places: Counter[str] = field(default_factory=Counter)
    _slugs: set[str] = field(default_factory=set)

    def without_secrets(self, text: str) -> str:
        return redact_and_note(text, self.config.redact, self.redacted)

    def clean(self, text: str) -> str:
        return self.without_secrets(strip_blocks(normalize(text).replace("\0", "")))

    def label(self, source: str, place: str, slug: str, description: str) -> Label:
        """Give a note a key and a slug that no other note of this import has, and that a rerun gives again."""
        place = f"{source}\0{place}"
        self._places[place] += 1
        key = fingerprint(f"{place}\0{self._places[place]}")
        slug = slug.encode()[:SLUG_BYTES].decode(errors="ignore").rstrip("-.")
        if loose_key(slug) in self._slugs:
            slug = f"{slug}-{key[:6]}"
        self._slugs.add(loose_key(slug))
        return Label(key, slug, one_line(description, 1000))

    def add(self, note: Note, where: str) -> None:
        if len(note.body) > MAX_NOTE_CHARACTERS:
            self.problem(where, f"it is longer than {MAX_NOTE_CHARACTERS:,} characters. Split it.")
        elif note.body.strip():
            self.notes.append(note)

    def problem(self, where: object, problem: str) -> None:
        self.problems.append(one_line(redact(f"{where}: {problem}"), 1000))

    def source_of(self, file: Path) -> str:
        """Return the file's source id, on which two clones, or two machines of one user, agree if possible."""
        config = self.config
        roots = {config.base: ".", **{root: _relative(root, config.base) for root in config.project_roots(self.scope)}}
        for root, name in {**roots, Path.home(): roots.get(Path.home(), "~")}.items():
            if file.is_relative_to(root.resolve()):
                return source_id.of_import(normalize((name / file.relative_to(root.resolve())).as_posix()))
        return source_id.of_import(normalize(file.as_posix()))


def _relative(root: Path, base: Path) -> str:
    shared = next((folder for folder in (base, *base.parents) if root.is_relative_to(folder)), None)
    if shared is None:  # another drive
        return root.as_posix()
    return "../" * (len(base.parts) - len(shared.parts)) + root.relative_to(shared).as_posix()
