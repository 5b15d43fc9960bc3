"""Says, for each anchor of an entry whose code has changed, what changed and whether that raises a doubt."""

from pathlib import Path
from typing import NamedTuple

from memhelper.code.anchors import present_spec
from memhelper.code.doubt import kept
from memhelper.code.doubt.excerpts import Excerpt, anchored_excerpt
from memhelper.code.doubt.past import Origin, find_earlier, first_commit_with, is_committed
from memhelper.code.doubt.verdict import doubt_about
from memhelper.code.freshness import CHECKER, compare
from memhelper.code.paths import AnchorError, place, read_source
from memhelper.code.source import CodeFile
from memhelper.config import Config
from memhelper.disk.projects import live_roots
from memhelper.model.entry import Anchor, Entry
from memhelper.redact import redact

CHANGED = ("stale", "orphaned")


class Change(NamedTuple):
    """What became of the code of one anchor."""

    anchor: Anchor
    root: Path
    before: Excerpt | None  # None: neither git nor the worker has it
    after: Excerpt | None  # None: it is gone, or cannot be read as text
    moved_to: Anchor | None
    doubt: str | None  # why the change may have made the entry wrong
    origin: Origin | None = None  # if the worker has looked it up already; ask `origin_of`

    @property
    def suspect(self) -> bool:
        return self.doubt is not None


def changes_of(config: Config, entry: Entry) -> list[Change]:
    """Return a change for each of the entry's anchors that is stale or orphaned in the live files."""
    roots = live_roots(config, entry.scope)
    changed = [anchor for anchor in entry.anchors if CHECKER.check(roots, anchor).state in CHANGED]
    return [live_change(config, entry, anchor) for anchor in changed]


def present_specs(config: Config, entry: Entry) -> list[str]:
    """Name what the entry's anchors stand for today, wherever that has moved. Raises AnchorError for lost lines."""
    moved = {change.anchor: change.moved_to for change in changes_of(config, entry)}
    roots = live_roots(config, entry.scope)
    return [present_spec(roots, moved.get(anchor) or anchor) for anchor in entry.anchors]


def live_change(config: Config, entry: Entry, anchor: Anchor) -> Change:
    """Return the change of an anchor that is stale or orphaned in the live files."""
    root = root_of(config, entry, anchor)
    return _change(config, entry, anchor, root, read_live(root, anchor.path))


def live_doubt(config: Config, entry: Entry, anchor: Anchor) -> Change | None:
    """Return the change of a stale or orphaned anchor if it raises a doubt. It searches git only if it has to."""
    root = root_of(config, entry, anchor)
    source = read_live(root, anchor.path)
    if not kept.has_trace(config, root, entry, anchor) and _keeps_its_logic(source, anchor):
        return None
    change = _change(config, entry, anchor, root, source)
    return change if change.suspect else None


def change_in(config: Config, entry: Entry, anchor: Anchor, source: CodeFile | None) -> Change | None:
    """Return an anchor's change in one version of its file, if it has one. None stands for a file that is gone."""
    if compare(source, anchor).state not in CHANGED:
        return None
    return _change(config, entry, anchor, root_of(config, entry, anchor), source)


def origin_of(config: Config, entry: Entry, change: Change) -> Origin:
    """Return the commit since which the entry has been in doubt or, if it is not, since which its code differs."""
    if change.origin:
        return change.origin
    anchor = change.anchor

    def has_change(source: CodeFile | None) -> bool:
        state = compare(source, anchor).state
        if state != "stale" or not change.suspect:
            return state in CHANGED
        if change.after is None or change.moved_to:
            return False  # the doubt came with the removal
        version = anchored_excerpt(source, anchor, config.redact) if source else None
        return not (change.before and version) or doubt_about(entry.text, change.before, version) is not None

    commit = first_commit_with(change.root, anchor, has_change, entry.updated)
    if commit:
        commit = commit._replace(subject=redact(commit.subject, config.redact))
    return Origin(commit, is_committed(change.root, change.moved_to or anchor, change.after, config.redact))


def root_of(config: Config, entry: Entry, anchor: Anchor) -> Path:
    roots = live_roots(config, entry.scope)
    try:
        return place(roots, anchor.path)[0]
    except AnchorError:
        return roots[0]


def read_live(root: Path, path: str) -> CodeFile | None:
    try:
        return read_source(root, path)
    except AnchorError:
        return None


def _change(config: Config, entry: Entry, anchor: Anchor, root: Path, source: CodeFile | None) -> Change:
    """Take what the worker has worked out as far as it still holds, and work out the rest."""
    trace = kept.load_trace(config, root, entry, anchor)
    if trace and is_up_to_date(trace, root, anchor, source):
        change = Change(anchor, root, trace.before, trace.after, trace.moved_to, None)
        if trace.origin and trace.origin.is_committed:  # else it may have been committed since
            change = change._replace(origin=trace.origin)
        return _judged(entry, change, source)
    before = trace.before if trace else earlier_code(config, entry, root, anchor)
    return work_out(config, entry, anchor, root, source, before)


def is_up_to_date(trace: kept.Trace, root: Path, anchor: Anchor, source: CodeFile | None) -> bool:
    """Whether the files are as they were when the trace was made."""
    for path, text_hash in trace.text_hashes.items():
        now = source if path == anchor.path else read_live(root, path)
        if text_hash != (now.text_hash if now else None):
            return False
    return True


def earlier_code(config: Config, entry: Entry, root: Path, anchor: Anchor) -> Excerpt | None:
    """Return the code that the anchor was taken from, as the worker kept it or as git has it."""
    excerpt = kept.load_excerpt(config, anchor)
    return excerpt or find_earlier(root, anchor, config.redact, entry.updated)


def work_out(
    config: Config, entry: Entry, anchor: Anchor, root: Path, source: CodeFile | None, before: Excerpt | None
) -> Change:
    """Compare the earlier code with what is in its place, or wherever it has moved to."""
    after = anchored_excerpt(source, anchor, config.redact) if source else None
    change = Change(anchor, root, before, after, None, None)
    if anchor.hash and compare(source, anchor).state == "orphaned":
        from memhelper.code.moves import Search  # it imports the graph

        search = Search(config, entry.scope, live_roots(config, entry.scope), anchor, entry.updated)
        moved = search.find(root, source, before)
        if moved:
            change = change._replace(after=moved.excerpt, moved_to=moved.anchor)
    return _judged(entry, change, source)


def _judged(entry: Entry, change: Change, source: CodeFile | None) -> Change:
    return change._replace(doubt=_doubt(entry, change, source))


def _doubt(entry: Entry, change: Change, source: CodeFile | None) -> str | None:
    anchor = change.anchor
    now = change.moved_to or anchor
    if change.moved_to and (now.hash, now.constants) == (anchor.hash, anchor.constants):
        return None
    if change.before and change.after:
        return doubt_about(entry.text, change.before.renamed(anchor.symbol, now.symbol), change.after)
    if source is None or compare(source, anchor).state == "orphaned":
        return "it is gone"
    if _keeps_its_logic(source, anchor):
        return None
    return "the earlier version is not there to compare it with"


def _keeps_its_logic(source: CodeFile | None, anchor: Anchor) -> bool:
    return bool(source and anchor.logic and source.logic_hash(anchor.symbol) == anchor.logic)
