"""Memhelper, the one public class. What a plain `grab` does not need is imported where it is used."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from datetime import date
from typing import TYPE_CHECKING, Any, Self, get_args

from msgspec.structs import replace

from memhelper.config import Config, config_of
from memhelper.disk.worktrees import config_for
from memhelper.errors import ConfigError, UsageError
from memhelper.index.backend import open_reader
from memhelper.index.catalog import View
from memhelper.log import open_log
from memhelper.model import clock, dates
from memhelper.model.entry import Trust
from memhelper.recall import inject as block
from memhelper.recall.facts import Fact, Groups
from memhelper.recall.pipeline import as_list, find_in_time, recall
from memhelper.recall.question import Preset, Question
from memhelper.store.layout import checked_scope
from memhelper.text import did_you_mean, normalize, one_line

if TYPE_CHECKING:
    from memhelper.client.add import Adder, AddReceipt
    from memhelper.client.erase import EraseReceipt
    from memhelper.guard.check import CheckResult
    from memhelper.recall.show import Shown
    from memhelper.store.inbox import Receipt
    from memhelper.worker.runtime.loop import Worker
    from memhelper.worker.runtime.report import TickReport

MAX_QUERY_CHARACTERS = 1_000_000
MAX_LIMIT = 100_000
MAX_DEPTH = 5

PathLike = str | os.PathLike[str]


class Memhelper:
    """A memory store. Safe across threads, and sees the worker's changes without being reopened."""

    def __init__(
        self, config_path: PathLike | Mapping[str, Any] | None = None, log_path: PathLike | None = None
    ) -> None:
        """Open the store of a config file, or of a mapping with its keys, whose paths start at the current folder."""
        folder = current_folder()
        if not isinstance(config_path, Mapping):
            config = config_for(config_path, folder, open_log(log_path), as_named=True)
        elif folder is None:
            raise ConfigError("The current folder was deleted, so the config's paths have no start. Change to another.")
        else:
            config = config_of(config_path, folder, open_log(log_path))
        self._open(config, current_folder)

    def _open(self, config: Config, working_folder: Callable[[], str | None]) -> None:
        self._config = replace(config, working_folder=working_folder)
        self._reader = open_reader(self._config)
        self._worker: Worker | None = None
        self._working = threading.Lock()
        self._opening = threading.Lock()  # guards the three below
        self._adder: Adder | None = None
        self._worker_thread: threading.Thread | None = None
        self._runs_worker = False  # in a thread that is not `_worker_thread`, as a server's console does
        self._stop_worker = threading.Event()

    @staticmethod
    def connect(url: str, token: str | None = None) -> "Memhelper":
        """The memory behind `memhelper serve` at this address. Nothing is sent until the first call."""
        from memhelper.remote import RemoteMemhelper

        return RemoteMemhelper(url, token)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the worker of `start_worker`, and close the files. Whatever still waits is left to the next worker."""
        with self._opening:
            self._stop_worker.set()
            if self._worker_thread:
                self._worker_thread.join()
            self._worker_thread = None
            if self._adder:
                self._adder.close()
        self._reader.close()
        self._config.pools.close()

    def start_worker(self) -> None:
        """Run the worker in a thread of this process, whenever no other has the lock, until `close`."""
        from memhelper.worker.runtime.loop import Worker

        self._config.check_has_folder()
        with self._opening:
            if self._worker_thread and self._worker_thread.is_alive():
                return
            self._stop_worker = threading.Event()
            worker = Worker(self._config, self._stop_worker)
            self._worker_thread = threading.Thread(
                target=worker.forever, kwargs={"wait_for_lock": True}, name="memhelper-worker", daemon=True
            )
            self._worker_thread.start()

    def add(
        self, messages: Any, *, scope: str | None = None, conversation: str | None = None, wait: bool = False
    ) -> "AddReceipt":
        """Keep the turns of a conversation, for the worker to learn from. With `wait`, return once it has done so."""
        from memhelper.client.add import wait_for_facts

        receipt = self._open_adder().add(messages, checked_scope(scope), conversation)
        if wait:
            return wait_for_facts(self._config, self._reader, receipt)
        return receipt

    def _open_adder(self) -> "Adder":
        from memhelper.client.add import Adder

        with self._opening:
            if self._adder is None:
                self._adder = Adder(self._config)
            return self._adder

    def grab(
        self,
        query: str,
        limit: int = 10,
        *,
        scope: str | None = None,
        files: Iterable[PathLike] = (),
        kind: str | None = None,
        tags: Iterable[str] = (),
        max_tokens: int | None = None,
        history: bool = False,
        include_global: bool = False,
        preset: Preset = "knowledge",
        as_of: date | str | None = None,
    ) -> list[Fact]:
        """The `limit` best entries for the query, then up to `limit` more that are one link away."""
        asked = question(query, limit, view(scope, kind, tags, history), files, include_global, preset, as_of=as_of)
        return self._grab(asked, max_tokens)

    def _grab(self, asked: Question, max_tokens: int | None) -> list[Fact]:
        if max_tokens is not None:
            _check_number("max_tokens", max_tokens)
        return as_list(self._recall(asked), max_tokens)

    def _recall(self, asked: Question) -> Groups:
        return recall(self._reader, asked, find_in_time)

    def inject(
        self,
        context: str = "",
        *,
        scope: str | None = None,
        files: Iterable[PathLike] = (),
        include_global: bool = False,
        max_tokens: int | None = None,
        as_of: date | str | None = None,
        profile: bool = False,
        conversation: str | None = None,
    ) -> str:
        """A Markdown block for a prompt: pinned entries, then those relevant to the context. Empty without any.

        The turns that were added to `conversation` are left out, for a prompt that has them already.
        """
        if not isinstance(context, str):
            raise UsageError(f"context must be text, not {type(context).__name__}. Pass the words of the message.")
        asked = question(context, block.LIMIT, view(scope), files, include_global, as_of=as_of, profile=profile)
        if conversation is not None:
            from memhelper.client.messages import hash_of_name

            asked = replace(asked, conversation=hash_of_name(conversation, "conversation"))
        if max_tokens is not None:
            _check_number("max_tokens", max_tokens)
        return block.as_block(self._choose(asked), asked, self._config.injection_max_bytes, max_tokens).text

    def _choose(self, asked: Question) -> block.Chosen:
        return block.choose(self._reader, asked)

    def show(self, slug: str, *, scope: str | None = None, depth: int = 1) -> "Shown":
        """An entry with its evidence, history and neighbourhood. Raises NotFoundError."""
        from memhelper.recall.show import show

        _check_number("depth", depth, MAX_DEPTH)
        slug = _text("slug", slug)
        scope = checked_scope(scope)
        return self._reader.read(lambda catalog: show(catalog, slug, scope, depth))

    def entries(
        self,
        *,
        scope: str | None = None,
        kind: str | None = None,
        tags: Iterable[str] = (),
        status: str | None = None,
        trust: Trust | None = None,
        suspect: bool = False,
        limit: int = 100,
        after: str | None = None,
    ) -> list[Fact]:
        """One page of a scope's current entries, in the order of their slugs. `after` is the last slug before it."""
        from memhelper.recall.listing import page

        _check_number("limit", limit, MAX_LIMIT)
        if trust is not None and trust not in get_args(Trust):
            raise UsageError(f"There is no trust '{trust}'. {did_you_mean(str(trust), get_args(Trust))}")
        wanted = view(scope, kind, tags)
        status = _text("status", status).lower().replace("-", "_").replace(" ", "_") if status else None
        last_slug = "" if after is None else _text("after", after)
        return self._reader.read(lambda catalog: page(catalog, wanted, status, trust, suspect, limit, last_slug))

    def scopes(self) -> list[str]:
        """The scopes that have an entry, a passage or an added turn, in order. The global store is not among them."""
        from memhelper.sources.added.backend import open_turn_store

        indexed = self._reader.read(lambda catalog: catalog.scopes())
        with closing(open_turn_store(self._config)) as turns:
            return sorted(indexed | turns.scopes())

    def check(
        self, paths: Iterable[PathLike] = (), *, diff: str | None = None, scope: str | None = None
    ) -> "CheckResult":
        """What a change to these paths touches, and whether a diff breaks a decision."""
        from memhelper.guard.check import check

        return check(self._config, self._reader, as_strings("paths", paths), diff, checked_scope(scope))

    def propose(self, op: str | Sequence[Mapping[str, Any]], *, scope: str | None = None, **fields: Any) -> "Receipt":
        """Ask the worker for one operation, or for a list of `{"op": …}` that apply together or not at all."""
        from memhelper.client.submit import propose

        has_own_worker = self._runs_worker or self._worker_thread is not None
        return propose(self._config, op, scope, fields, has_own_worker)

    def erase(self, scope: str) -> "EraseReceipt":
        """Destroy all that the folder has of a scope, with or without a running worker. This cannot be undone."""
        from memhelper.client.erase import erase

        return erase(self._config, scope)

    def work(self) -> "TickReport":
        """Do one whole tick. Raises WorkerRunningError while another worker holds the lock."""
        from memhelper.worker.runtime.loop import Worker

        with self._working:
            if self._worker is None:
                self._worker = Worker(self._config)
            return self._worker.once()


def current_folder() -> str | None:
    """The process's current folder, or None if it was deleted. It is looked up for each call, as it may change."""
    try:
        return os.getcwd()
    except FileNotFoundError:
        return None


def view(scope: str | None, kind: str | None = None, tags: Iterable[str] = (), history: bool = False) -> View:
    """Check the arguments that say which entries a read looks at."""
    lowered = tuple(normalize(tag).lower().lstrip("#") for tag in as_strings("tags", tags))
    kind = _text("kind", kind).lower() if kind else None
    return View(checked_scope(scope), kind, lowered, bool(history))


def question(
    query: str,
    limit: int,
    asked_of: View,
    files: Iterable[PathLike] = (),
    include_global: bool = False,
    preset: Preset = "knowledge",
    explain: bool = False,
    as_of: date | str | None = None,
    profile: bool = False,
) -> Question:
    """Check the arguments of a search."""
    _check_number("limit", limit, MAX_LIMIT)
    if isinstance(query, str) and len(query) > MAX_QUERY_CHARACTERS:
        raise UsageError(f"The query is longer than {MAX_QUERY_CHARACTERS:,} characters. Pass the part that matters.")
    if preset not in get_args(Preset):
        raise UsageError(f"There is no preset '{preset}'. {did_you_mean(str(preset), get_args(Preset))}")
    if as_of is not None and asked_of.history:
        raise UsageError("as_of asks for one time, and history for all times. Leave one of them out.")
    return Question(
        _text("query", query),
        asked_of,
        limit,
        as_strings("files", files),
        include_global,
        preset,
        explain,
        as_of=_moment(as_of),
        profile=bool(profile),
    )


def _moment(as_of: object) -> float | None:
    """Return the seconds since 1970. A day without a time stands for its end."""
    if as_of is None:
        return None
    if not isinstance(as_of, date | str):
        raise UsageError(f"as_of must be a date, a datetime or its ISO text, not {type(as_of).__name__}.")
    text = as_of if isinstance(as_of, str) else as_of.isoformat()
    try:
        moment = dates.read_time(text)
    except ValueError as error:
        raise UsageError(f"as_of '{one_line(text, 40)}' {error}. Write it as YYYY-MM-DD.") from None
    if ":" not in text and moment.timestamp() % clock.DAY == 0:
        return moment.timestamp() + clock.DAY - 0.001
    return moment.timestamp()


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise UsageError(f"{name} must be text, not {type(value).__name__}.")
    return normalize(value)


def as_strings(name: str, values: Iterable[PathLike] | None) -> tuple[str, ...]:
    """Take a list of strings or paths, a single one, or None."""
    if isinstance(values, str | os.PathLike):
        values = [values]
    try:
        return tuple(os.fspath(value) for value in values or ())
    except TypeError:
        raise UsageError(f"{name} must be a list of strings.") from None


def _check_number(name: str, value: object, most: int | None = None) -> None:
    if isinstance(value, int) and value >= 0 and (most is None or value <= most):
        return
    allowed = "from 0 up" if most is None else f"from 0 to {most:,}"
    raise UsageError(f"{name} must be a whole number {allowed}, not {value!r}.")
