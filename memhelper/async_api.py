"""AsyncMemhelper, which is Memhelper for asyncio. Even importing and opening the store happen in other threads."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Self, TypeVar

if TYPE_CHECKING:
    from datetime import date

    from memhelper.api import Memhelper, PathLike
    from memhelper.client.add import AddReceipt
    from memhelper.client.erase import EraseReceipt
    from memhelper.guard.check import CheckResult
    from memhelper.model.entry import Trust
    from memhelper.recall.facts import Fact
    from memhelper.recall.question import Preset
    from memhelper.recall.show import Shown
    from memhelper.store.inbox import Receipt
    from memhelper.worker.runtime.report import TickReport

T = TypeVar("T")

_QUICK_THREADS = 32
_WAITING_THREADS = 256  # these mostly sleep, and each is only started when it is needed


class AsyncMemhelper:
    """The methods of Memhelper, awaited. The store is opened by `async with`, or else by the first call."""

    def __init__(
        self, config_path: PathLike | Mapping[str, Any] | None = None, log_path: PathLike | None = None
    ) -> None:
        self._make: Callable[[type[Memhelper]], Memhelper] = lambda kind: kind(config_path, log_path)
        self._memory: Memhelper | None = None
        self._opening = threading.Lock()
        # Calls that wait for the worker or a model have threads of their own, so that no read queues behind them.
        self._quick = ThreadPoolExecutor(_QUICK_THREADS, "memhelper")
        self._waiting = ThreadPoolExecutor(_WAITING_THREADS, "memhelper-waiting")

    @staticmethod
    def connect(url: str, token: str | None = None) -> AsyncMemhelper:
        """The memory behind `memhelper serve` at this address. Nothing is sent until the first call."""
        memory = AsyncMemhelper()
        memory._make = lambda kind: kind.connect(url, token)
        return memory

    async def __aenter__(self) -> Self:
        await self._run(self._quick, lambda memory: None)
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Stop the worker of `start_worker`, and close the files. Whatever still waits is left to the next worker."""
        await asyncio.get_running_loop().run_in_executor(self._quick, self._close)

    async def start_worker(self) -> None:
        """Run the worker in a thread of this process, whenever no other has the lock, until `close`."""
        await self._run(self._quick, lambda memory: memory.start_worker())

    async def add(
        self, messages: Any, *, scope: str | None = None, conversation: str | None = None, wait: bool = False
    ) -> AddReceipt:
        """Keep the turns of a conversation, for the worker to learn from. With `wait`, return once it has done so."""
        threads = self._waiting if wait else self._quick
        return await self._run(
            threads, lambda memory: memory.add(messages, scope=scope, conversation=conversation, wait=wait)
        )

    async def grab(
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
        return await self._run(
            self._quick,
            lambda memory: memory.grab(
                query,
                limit,
                scope=scope,
                files=files,
                kind=kind,
                tags=tags,
                max_tokens=max_tokens,
                history=history,
                include_global=include_global,
                preset=preset,
                as_of=as_of,
            ),
        )

    async def inject(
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
        """A Markdown block for a prompt: pinned entries, then those relevant to the context. Empty without any."""
        return await self._run(
            self._quick,
            lambda memory: memory.inject(
                context,
                scope=scope,
                files=files,
                include_global=include_global,
                max_tokens=max_tokens,
                as_of=as_of,
                profile=profile,
                conversation=conversation,
            ),
        )

    async def show(self, slug: str, *, scope: str | None = None, depth: int = 1) -> Shown:
        """An entry with its evidence, history and neighbourhood. Raises NotFoundError."""
        return await self._run(self._quick, lambda memory: memory.show(slug, scope=scope, depth=depth))

    async def entries(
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
        return await self._run(
            self._quick,
            lambda memory: memory.entries(
                scope=scope, kind=kind, tags=tags, status=status, trust=trust, suspect=suspect, limit=limit, after=after
            ),
        )

    async def scopes(self) -> list[str]:
        """The scopes that have an entry, a passage or an added turn, in order. The global store is not among them."""
        return await self._run(self._quick, lambda memory: memory.scopes())

    async def check(
        self, paths: Iterable[PathLike] = (), *, diff: str | None = None, scope: str | None = None
    ) -> CheckResult:
        """What a change to these paths touches, and whether a diff breaks a decision."""
        return await self._run(self._waiting, lambda memory: memory.check(paths, diff=diff, scope=scope))

    async def propose(
        self, op: str | Sequence[Mapping[str, Any]], *, scope: str | None = None, **fields: Any
    ) -> Receipt:
        """Ask the worker for one operation, or for a list of `{"op": …}` that apply together or not at all."""
        return await self._run(self._waiting, lambda memory: memory.propose(op, scope=scope, **fields))

    async def erase(self, scope: str) -> EraseReceipt:
        """Destroy all that the folder has of a scope, with or without a running worker. This cannot be undone."""
        return await self._run(self._waiting, lambda memory: memory.erase(scope))

    async def work(self) -> TickReport:
        """Do one whole tick. Raises WorkerRunningError while another worker holds the lock."""
        return await self._run(self._waiting, lambda memory: memory.work())

    async def _run(self, threads: ThreadPoolExecutor, call: Callable[[Memhelper], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(threads, lambda: call(self._opened()))

    def _opened(self) -> Memhelper:
        from memhelper.api import Memhelper

        with self._opening:
            if self._memory is None:
                self._memory = self._make(Memhelper)
            return self._memory

    def _close(self) -> None:
        with self._opening:
            memory = self._memory
            self._memory = None
        if memory:
            memory.close()
