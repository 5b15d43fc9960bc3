"""Does the slow part of judging anchors in the worker, and keeps the results for readers."""

from contextlib import suppress
from pathlib import Path

from memhelper.code.doubt import kept
from memhelper.code.doubt.changes import (
    CHANGED,
    earlier_code,
    is_up_to_date,
    origin_of,
    read_live,
    root_of,
    work_out,
)
from memhelper.code.doubt.excerpts import anchored_excerpt
from memhelper.code.freshness import CHECKER, FRESH, compare
from memhelper.code.graph.database import database_file
from memhelper.config import Config
from memhelper.disk.history import head_of
from memhelper.disk.projects import live_roots
from memhelper.model.entry import Anchor, Entry
from memhelper.store import modes


def keep_excerpt(config: Config, entry: Entry, anchor: Anchor) -> None:
    """Keep a copy of an anchor's code, if the live file still has it."""
    file = kept.excerpt_file(config, anchor)
    if file.exists() or CHECKER.check(live_roots(config, entry.scope), anchor) != FRESH:
        return
    root = root_of(config, entry, anchor)
    source = read_live(root, anchor.path)
    if source and compare(source, anchor) == FRESH:  # it may have been edited a moment ago
        excerpt = anchored_excerpt(source, anchor, config.redact)
        if excerpt:
            kept.save(file, excerpt, modes.limit_of(root, anchor.path))


class Groundwork:
    """One pass over the anchors."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._graph_time = 0
        with suppress(OSError):
            self._graph_time = database_file(config).stat().st_mtime_ns
        self._heads: dict[Path, str | None] = {}
        self._wanted: set[Path] = set()

    def prepare(self, entry: Entry, anchor: Anchor) -> Anchor:
        """Keep a fresh anchor's code, or a changed one's trace. Return the anchor as the entry should have it now."""
        self._wanted.add(kept.excerpt_file(self._config, anchor))
        state = CHECKER.check(live_roots(self._config, entry.scope), anchor).state
        if state == "fresh":
            keep_excerpt(self._config, entry, anchor)
        elif state in CHANGED:
            trace = self._keep_trace(entry, anchor)
            # A doubt stays with the old anchor until it is settled.
            if trace.moved_to and trace.origin is None:
                self._wanted.add(kept.excerpt_file(self._config, trace.moved_to))
                keep_excerpt(self._config, entry, trace.moved_to)
                return trace.moved_to
        return anchor

    def drop_the_rest(self) -> None:
        """Delete what was kept for any anchor that this pass has not seen."""
        kept.drop_all_but(self._config, self._wanted)

    def _keep_trace(self, entry: Entry, anchor: Anchor) -> kept.Trace:
        config = self._config
        root = root_of(config, entry, anchor)
        if root not in self._heads:
            self._heads[root] = head_of(root)
        head = self._heads[root]
        source = read_live(root, anchor.path)
        file = kept.trace_file(config, root, entry, anchor)
        self._wanted.add(file)
        old = kept.load(file, kept.Trace)
        if old and is_up_to_date(old, root, anchor, source) and not self._may_know_more(old, head):
            return old
        before = (old and old.before) or earlier_code(config, entry, root, anchor)
        change = work_out(config, entry, anchor, root, source, before)
        text_hashes = {anchor.path: source.text_hash if source else None}
        if change.moved_to and change.moved_to.path != anchor.path:
            new_file = read_live(root, change.moved_to.path)
            text_hashes[change.moved_to.path] = new_file.text_hash if new_file else ""
        origin = origin_of(config, entry, change) if change.suspect else None
        trace = kept.Trace(text_hashes, head, self._graph_time, before, change.after, change.moved_to, origin)
        kept.save(file, trace, modes.limit_of(root, anchor.path))
        return trace

    def _may_know_more(self, trace: kept.Trace, head: str | None) -> bool:
        """Whether new code may show where a lost anchor went, or new commits may explain a doubt."""
        if trace.after is None and trace.graph_time != self._graph_time:
            return True
        return trace.head != head and (trace.origin is not None or trace.before is None)
