"""Console is Memhelper as this package's own commands, hooks, servers and explorer use it.

It is not exported, so its methods may change in any release. A hook starts a new process for each prompt, and so each
method imports what only it needs.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import replace

from memhelper.api import Memhelper, PathLike, current_folder, question, view
from memhelper.config import Config
from memhelper.errors import MemhelperError, UsageError, WorkerRunningError
from memhelper.index.backend import open_reader
from memhelper.index.catalog import Catalog, Tally
from memhelper.index.reader import IndexHealth, read_latest
from memhelper.model.entry import Entry
from memhelper.model.policy import is_current
from memhelper.model.stage import Stage
from memhelper.recall.facts import Fact, Groups, fact_of
from memhelper.recall.question import Preset

if TYPE_CHECKING:
    from memhelper.client.decisions import Outcome
    from memhelper.client.estimate import Estimate
    from memhelper.code.diffs.git import Diff
    from memhelper.exchange.export import Export
    from memhelper.guard.check import CheckResult
    from memhelper.guard.edit_check import EditVerdict
    from memhelper.model.decision import Decision
    from memhelper.model.operations import Sync
    from memhelper.recall.attention import Listed
    from memhelper.recall.browsing import Filters, Row
    from memhelper.recall.cards import Card, Sort
    from memhelper.recall.chronicle import ChangePage, ChangeSort
    from memhelper.recall.context import Brief
    from memhelper.recall.listing import ReviewQueue, StateHistory
    from memhelper.recall.pages import Render
    from memhelper.recall.preview import Preview
    from memhelper.recall.show import HistoryItem, ShownEntry
    from memhelper.store.inbox import Receipt

Scope = str | None
ShowProgress = Callable[[Stage], None]

_LOCK_WAIT_SECONDS = 0.3


class Console(Memhelper):
    """A store opened from a config that is already loaded, with the reads and requests that only a person gets."""

    def __init__(self, config: Config, working_folder: str | None = None) -> None:
        """`working_folder` says which worktree is meant. Without it, that is the process's current folder."""
        if working_folder is None:
            self._open(config, current_folder)
        else:
            self._open(config, partial(str, working_folder))

    @property
    def config(self) -> Config:
        return self._config

    # Reading

    def grab_explained(
        self,
        query: str,
        limit: int = 10,
        *,
        scope: Scope = None,
        files: Iterable[PathLike] = (),
        kind: str | None = None,
        tags: Iterable[str] = (),
        max_tokens: int | None = None,
        history: bool = False,
        include_global: bool = False,
        preset: Preset = "knowledge",
        as_of: str | None = None,
    ) -> list[Fact]:
        """Like `grab`, and each fact also says what share of its score each signal gave."""
        wanted = view(scope, kind, tags, history)
        asked = question(query, limit, wanted, files, include_global, preset, explain=True, as_of=as_of)
        return self._grab(asked, max_tokens)

    def grab_groups(
        self,
        query: str,
        limit: int = 10,
        *,
        scope: Scope = None,
        kind: str | None = None,
        tags: Iterable[str] = (),
        history: bool = False,
        **options: Any,
    ) -> Groups:
        """What `grab` finds, before it is fitted to a budget. `options` are the other arguments of `grab`."""
        return self._recall(question(query, limit, view(scope, kind, tags, history), **options))

    def find(self, slug: str, scope: Scope) -> Entry | None:
        """The entry that a slug or alias names, whether or not agents may see it."""
        return self._reader.read(lambda catalog: catalog.find(scope, slug))

    def get(self, slug: str, scope: Scope) -> Entry:
        """Like `find`, but raises NotFoundError with a hint."""
        from memhelper.recall.show import find

        return self._reader.read(lambda catalog: find(catalog, slug, scope))

    def file_of(self, slug: str, scope: Scope) -> Path:
        """Where an entry's file is. Raises NotFoundError."""
        return self._config.folder / self.get(slug, scope).path

    def history(self, slug: str, scope: Scope) -> list[HistoryItem]:
        """What the archive knows of an entry, even of one that is gone."""
        from memhelper.recall.show import history

        return self._reader.read(lambda catalog: history(catalog, scope, slug))

    def show_page(self, slug: str, scope: Scope, render: Render) -> dict[str, Any]:
        """An entry as `show` gives it, with its backlinks and its rendered body."""
        from memhelper.recall.pages import entry_page

        return self._reader.read(lambda catalog: entry_page(catalog, slug, scope, render))

    def departed_page(self, slug: str, scope: Scope, render: Render, is_person: bool) -> dict[str, Any] | None:
        """Like `show_page`, for the entry that went to the archive under this slug. None if there is none."""
        from memhelper.recall.pages import departed_page

        return self._reader.read(lambda catalog: departed_page(catalog, slug, scope, render, is_person))

    def browse(self, query: str, limit: int, scope: Scope, filters: Filters, is_person: bool) -> list[Row]:
        """The newest entries or the best matches, with those that agents do not get. It can also list the archive."""
        from memhelper.recall.browsing import browse
        from memhelper.recall.departed import browse_departed

        asked = question(query, limit, view(scope, filters.kind, filters.tags), explain=True)
        if filters.standing == "archived":
            return self._reader.read(lambda catalog: browse_departed(catalog, asked, filters, is_person))
        return browse(self._reader, asked, filters)

    def has_departed(self, scope: Scope) -> bool:
        """Whether the archive has an entry that has left the scope."""
        from memhelper.recall.departed import has_departed

        return self._reader.read(lambda catalog: has_departed(catalog, scope))

    def tallies(self, scope: Scope) -> list[Tally]:
        return self._reader.read(lambda catalog: catalog.tallies(scope))

    def checksum(self, scope: Scope) -> int:
        """A number that changes with what the scope holds."""
        return self._reader.checksum(scope)

    def list_entries(
        self,
        scope: Scope,
        *,
        kind: str | None,
        tags: Iterable[str],
        status: str | None,
        trust: str | None,
        stale: bool,
        limit: int | None,
    ) -> list[ShownEntry]:
        """The entries that pass every filter, newest first."""
        from memhelper.recall.listing import entries

        wanted = view(scope, kind, tags)
        return self._reader.read(lambda catalog: list(islice(entries(catalog, wanted, status, trust, stale), limit)))

    def needing_attention(self, need: str, scope: Scope) -> list[Listed]:
        """The current entries that are suspect, in conflict or open."""
        from memhelper.recall.attention import needing_attention

        return self._reader.read(lambda catalog: needing_attention(catalog, need, scope))

    def code_overview(self, path: str, scope: Scope, *, across: bool = False) -> dict[str, Any]:
        """What the graph knows of a file, with the entries anchored to it, or of a folder.

        With `across`, it names files in the projects of other scopes, which only a person may learn.
        """
        from memhelper.code.graph.overview import overview_of

        overview = overview_of(self._config, scope, path, across)

        def anchored(catalog: Catalog) -> list[Fact]:
            entries = catalog.look_up(scope, "anchor", overview["path"])
            return [fact_of(catalog, entry) for entry in entries if is_current(catalog, entry)]

        if "path" in overview:
            overview["memories"] = self._reader.read(anchored)
        return overview

    def states(self, scope: Scope, subject: str | None, attribute: str | None) -> list[StateHistory]:
        from memhelper.recall.listing import states

        return self._reader.read(lambda catalog: states(catalog, scope, subject, attribute))

    def conflicts(self, scope: Scope) -> list[list[ShownEntry]]:
        from memhelper.recall.listing import conflicts

        return self._reader.read(lambda catalog: conflicts(catalog, scope))

    def review_queue(self, scope: Scope) -> ReviewQueue:
        from memhelper.recall.listing import review_queue

        return self._reader.read(lambda catalog: review_queue(catalog, scope))

    def card(self, sort: Sort, slugs: Sequence[str], scope: Scope) -> Card:
        """What a person needs for deciding about one item of the queue, and what they may decide."""
        from memhelper.recall.cards import card

        return self._reader.read(lambda catalog: card(catalog, sort, slugs, scope))

    def scope_sizes(self) -> dict[Scope, int]:
        return self._reader.read(lambda catalog: catalog.scope_sizes())

    def passage_counts(self) -> dict[Scope, int]:
        return self._reader.read(lambda catalog: catalog.passages.counts())

    def candidate_counts(self) -> dict[Scope, int]:
        return self._reader.read(lambda catalog: catalog.candidate_counts())

    def status(self) -> dict[str, Any]:
        from memhelper.client.status import status
        from memhelper.guard.disarmed import disarmed_now

        return status(self._reader) | {"rules_off": self._reader.read(disarmed_now)}

    def export(self, scope: Scope) -> Export:
        """A whole scope as the folder has it now, even where the index lags."""
        from memhelper.exchange.export import export

        return read_latest(self._reader, lambda catalog: export(catalog, scope))

    # What a hook tells an agent unasked

    def brief(self, scope: Scope) -> Brief:
        """The memories for the start of a conversation."""
        from memhelper.recall.context import brief

        return brief(self._reader, scope)

    def context_for_prompt(self, prompt: str, scope: Scope, conversation: str = "") -> Groups:
        """The few memories that a prompt is about, apart from its conversation's own turns. Small talk gets none."""
        from memhelper.recall.context import for_prompt

        return for_prompt(self._reader, scope, prompt, conversation)

    def context_for_edit(
        self, files: Sequence[str], added: str, whole: str, scope: Scope, conversation: str = ""
    ) -> Groups:
        """The memories that the added code meets, that are anchored near these files, or that name one of them."""
        from memhelper.recall.context import for_edit

        return for_edit(self._reader, scope, files, added, whole, conversation)

    # What an agent would be told and why, and how the memory came to be

    def preview_inject(self, context: str, scope: Scope, max_tokens: int | None, **options: Any) -> Preview:
        """The block that `inject` gives, with its reasons. `options` are the other arguments of `inject`."""
        from memhelper.recall import inject, preview

        return preview.of_inject(self._reader, question(context, inject.LIMIT, view(scope), **options), max_tokens)

    def preview_prompt_hook(self, prompt: str, scope: Scope, is_codex: bool) -> Preview:
        from memhelper.recall import preview

        return preview.of_prompt_hook(self._reader, scope, prompt, is_codex)

    def preview_start_hook(self, scope: Scope, is_codex: bool) -> Preview:
        from memhelper.recall import preview

        return preview.of_start_hook(self._reader, scope, is_codex)

    def chronicle(
        self, scope: Scope, sort: ChangeSort | None, before: tuple[float, str, str, str], limit: int, is_person: bool
    ) -> ChangePage:
        """One page of what a scope has learned, corrected and forgotten before a mark, the latest first."""
        from memhelper.index.archived import Mark
        from memhelper.recall.chronicle import page

        return self._reader.read(lambda catalog: page(catalog, scope, sort, Mark(*before), limit, is_person))

    # Checking changes to code

    def check_edit(self, files: Sequence[str], make_diff: Callable[[], str], scope: Scope) -> EditVerdict:
        """Judge an agent's edit of these files before it is made."""
        from memhelper.guard.edit_check import check_edit

        return check_edit(self._config, self._reader, scope, files, make_diff)

    def check_scopes(
        self, scopes: Sequence[Scope], paths: Mapping[Scope, list[str]], diffs: Mapping[Scope, list[Diff]]
    ) -> dict[Scope, CheckResult]:
        """Check a change that may reach into the projects of several scopes."""
        from memhelper.guard.across_scopes import check_scopes

        return check_scopes(self._config, self._reader, scopes, paths, diffs)

    # A person's requests, and the worker

    def command(self, op: str | list[dict[str, Any]], scope: Scope, **fields: Any) -> Receipt:
        """Ask for a change as a person, and wait until it is applied or rejected."""
        from memhelper.client.submit import command

        return command(self._config, op, scope, fields)

    def decide(self, decision: Decision, scope: Scope) -> Outcome:
        """Apply a choice from a card, if what the card showed is still there."""
        from memhelper.client.decisions import Outcome, decide

        if decision.action == "share":
            return Outcome(self.share(decision.slug, scope, decision.revision))
        if decision.action == "keep_personal":
            self.keep_personal(decision.slug)
            return Outcome(None)
        return decide(self._config, self._reader, decision, scope)

    def estimate(self, *, warns_without_index: bool = True) -> Estimate:
        """What the next tick would send to the model."""
        from memhelper.client.estimate import estimate

        with closing(open_reader(self._config, warns=warns_without_index)) as reader:
            return estimate(self._config, reader)

    def migrate(self, to: Literal["postgresql", "sqlite"], progress: ShowProgress) -> Mapping[str, Any]:
        """Move the store between the folder's SQLite files and the config's database."""
        from memhelper.worker.migration import migrate

        return migrate(self._config, to, progress)

    def sync(self, options: Sync, progress: ShowProgress) -> Mapping[str, Any]:
        """Do a tick in this process, or have the worker that holds the lock do it. Returns the tick's report."""
        from memhelper.client.submit import ask_for_tick
        from memhelper.worker.runtime.loop import Worker

        # The caller prints the report's problems, so they are not logged to its terminal as well.
        quiet = replace(self._config, log=replace(self._config.log, fallback="nowhere"))
        if self._config.has_folder:
            with suppress(WorkerRunningError):
                return Worker(quiet).once(options, progress, patience=_LOCK_WAIT_SECONDS)
        receipt = ask_for_tick(self._config, options, progress)
        if "report" not in receipt:
            raise MemhelperError(f"The worker did not tick. {receipt['reason']}")
        return receipt["report"]

    def run_worker(self, stop: threading.Event, *, once: bool = False, wait_for_lock: bool = False) -> None:
        """Be the worker until `stop` is set, or for one tick."""
        from memhelper.worker.runtime.loop import Worker

        self._config.check_has_folder()
        worker = Worker(self._config, stop)
        if once:
            worker.once()
            return
        self._runs_worker = True
        try:
            worker.forever(wait_for_lock=wait_for_lock)
        finally:
            self._runs_worker = False

    def stores(self) -> list[Console]:
        """The stores behind this memory, each of which has a worker of its own."""
        return [self]

    # Personal memories, which only `together.console.Together` has

    def share(self, slug: str, scope: Scope = None, revision: str | None = None) -> Receipt:
        """Move a personal entry to the team's folder. With a revision, only if the entry is still at that one."""
        raise UsageError(
            "There is no personal memory here to share. Run this in a repository in which you have run "
            "'memhelper setup CLIENT --learn'."
        )

    def unshared(self, scope: Scope) -> list[ShownEntry]:
        """The personal entries of this repository that wait for the choice between `share` and `keep_personal`."""
        return []

    def keep_personal(self, slug: str) -> None:
        """Take a personal entry off that list."""

    # What `doctor` looks at

    def index_health(self) -> IndexHealth:
        """How well the stored index matches the folder."""
        return self._reader.health()

    def check_ledger(self) -> None:
        """Raise MemhelperError if the ledger is elsewhere, or from a later release. The worker mends other faults."""
        from memhelper.store.database_mark import require_matching
        from memhelper.worker.write.sql_ledger import check_ledger_version

        require_matching(self._config)
        check_ledger_version(self._config)

    def test_model(self) -> int:
        """Make one small call to the model, and return the tokens that it took."""
        from memhelper.llm.model import ModelRequest
        from memhelper.llm.providers import open_model
        from memhelper.worker.curation.actions import SCHEMA

        request = ModelRequest("distill", 'Answer {"actions": []}.', "This only tests the connection.", SCHEMA)
        with closing(open_model(self._config)) as model:
            return model.ask(request).tokens
