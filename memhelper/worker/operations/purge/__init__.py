"""Applies `purge`, which destroys one entry. It stays inside its scope."""

from memhelper.index.analysis.likeness import likeness
from memhelper.model import operations as ops
from memhelper.model.entry import united
from memhelper.model.policy import scopes_fed_by
from memhelper.store import archive
from memhelper.store.layout import ARCHIVE
from memhelper.worker.operations.context import Context
from memhelper.worker.operations.purge.lineage import Lineage, paths_matching
from memhelper.worker.operations.purge.references import References
from memhelper.worker.operations.purge.working_state import clear_working_state
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.erasure import Erasure
from memhelper.worker.write.tombstones import purge_hashes

_SIMILAR_FROM = 0.6
_MAX_NAMED = 10


def purge(context: Context, op: ops.Purge) -> None:
    """Erase an entry with all its versions, under every name that it had, and our own references to it."""
    changes = context.changes
    lineage = Lineage(changes, context.scope, op.slug)
    if not (lineage.entry or lineage.records or lineage.vanished):
        # The receipt is kept for a day, so it must not repeat a slug that has been purged.
        where = context.scope_name
        raise Refusal(f"There is no entry or archived version with that slug in {where}. Find its slug with grab.")
    if lineage.entry:
        changes.remove(lineage.entry, None)
    changes.explained += [entry.path for entry in lineage.vanished]
    _remove_archived(changes, lineage)
    hashes = tuple(united(*(purge_hashes(version) for version in lineage.versions)))
    if hashes:
        for scope in _scopes_of_sources(changes, context.scope):
            changes.record(scope, archive.PURGED, "purged", "", hashes=hashes)
    erasure = _erasure(changes, lineage)
    context.notes += References(changes, lineage, erasure).clear()
    clear_working_state(changes, lineage, erasure)
    changes.erasure = erasure
    context.notes += _what_remains(changes, lineage, erasure)
    context.notes.append("If the folder is in git, its history still has the text. So do its sources.")


def _scopes_of_sources(changes: Changes, scope: str | None) -> list[str | None]:
    """Return the scopes whose sources may have an entry's words. A personal preference was said in some project."""
    config = changes.config
    known = united(changes.catalog.passages.counts(), (project.scope for project in config.projects))
    return united([scope], (other for other in known if scope in scopes_fed_by(other, config.is_personal)))


def _remove_archived(changes: Changes, lineage: Lineage) -> None:
    """Empty the archive folders that hold its records of all that no other record needs."""
    folders = {archive.slug_archive(lineage.scope, slug) for slug in lineage.slugs}
    folders |= {record.path.rpartition("/")[0] for record in lineage.records}
    needed = {path for record in lineage.others for path in (record.path, record.version_path)}
    removed = []
    for folder in sorted(folders):
        removed += [path for path in paths_matching(changes.folder, folder, "*") if path not in needed]
    for path in removed:
        changes.put(path, None)
    for revision in {path.split(".")[-2] for path in removed if path.endswith(".md")}:
        remove_unredacted(changes, revision)


def remove_unredacted(changes: Changes, revision: str) -> None:
    """Remove a version's unredacted copy, unless a file with the same bytes still needs it, in whichever scope."""
    unredacted = archive.unredacted_path(revision)
    if not revision.isalnum() or not (changes.folder / unredacted).exists():
        return
    sharing = paths_matching(changes.folder, ARCHIVE, f"**/*.{revision}.md")
    if all(path in changes.files for path in sharing):
        changes.put(unredacted, None)


def _erasure(changes: Changes, lineage: Lineage) -> Erasure:
    """Collect what the writer must cut out of the index and the ledger."""
    texts = set()
    for version in lineage.versions:
        texts.add(version.body)
        # The quote of a word-for-word copy is only its opening, which other texts may share.
        if not version.copied_body_hash:
            texts.update(evidence.quote for evidence in version.evidence)
    collapsed = {" ".join(text.split()) for text in texts} - {""}
    paths = {version.path for version in lineage.versions if not changes.latest(version)}
    paths |= {path for path, change in changes.files.items() if change.data is None}
    return Erasure(
        scope=lineage.scope,
        texts=tuple(sorted(collapsed, key=len, reverse=True)),
        digests=tuple({digest for version in lineage.versions for digest in version.digests}),
        paths=tuple(sorted(paths)),
        vanished={},
        sources=tuple(united(*(version.sources for version in lineage.versions))),
    )


def _what_remains(changes: Changes, lineage: Lineage, erasure: Erasure) -> list[str]:
    """Tell the person where else to look, since other entries are not ours to destroy."""
    mentioning = []
    for indexed in list(changes.catalog.newest(lineage.scope)):
        entry = changes.latest(indexed)
        if entry is None:
            continue
        text = "\n".join((entry.text, *(evidence.quote for evidence in entry.evidence)))
        linked_names = (name for link in entry.links for name in link.names)
        if erasure.cut_from(text) != text or any(map(lineage.is_named, linked_names)):
            mentioning.append(entry.path)
    similar = {
        record.event.slug
        for record in lineage.others
        if record.version and any(likeness(record.version, own) >= _SIMILAR_FROM for own in lineage.versions)
    }
    gone = sorted(slug for slug in similar if not changes.named(lineage.scope, slug))
    notes = []
    if mentioning:
        notes.append(f"These files still have its text or link to it: {_some(sorted(mentioning))}.")
    if gone:
        notes.append(f"The archive has similar text under {_some(gone)}. Purge that too if it was the same entry.")
    return notes


def _some(names: list[str]) -> str:
    shown = ", ".join(names[:_MAX_NAMED])
    if len(names) <= _MAX_NAMED:
        return shown
    return f"{shown} and {len(names) - _MAX_NAMED} more"
