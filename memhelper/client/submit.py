"""The asking side of the inbox: checks and redacts a request, leaves it, and waits for its receipt."""

import os
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from datetime import date
from typing import Any, Literal

import msgspec

from memhelper.config import Config, explain
from memhelper.errors import MemhelperError, UsageError, WorkerRunningError
from memhelper.model import dates
from memhelper.model.entry import Anchor
from memhelper.model.operations import FOR_AGENTS, FOR_PEOPLE, AnyOperation
from memhelper.redact import find_secrets, redact
from memhelper.store import inbox
from memhelper.store.inbox import Receipt, Request
from memhelper.store.layout import checked_scope
from memhelper.store.lock import is_worker_running
from memhelper.text import did_you_mean, normalize, one_line

WAIT_SECONDS = 5.0
MAX_OPERATIONS = 1000
_LISTS = ("tags", "aliases", "files", "rules", "supersedes", "paths", "detach")
_MAX_TEXT = 1_000_000  # refused before any time is spent on redacting it
_MAX_NESTING = 6

Operations = str | Sequence[Mapping[str, Any]]


def propose(config: Config, op: Operations, scope: str | None, fields: dict[str, Any]) -> Receipt:
    """An agent's request. It waits briefly, and only if a worker is there to answer."""
    receipt = _leave(config, "agent", op, scope, fields)
    if receipt["status"] != "queued":
        return receipt
    if is_worker_running(config.folder) is False:
        why = "No worker is running. The request is safe in the inbox until memhelper-worker or 'memhelper sync' runs."
        return inbox.read_receipt(config.folder, receipt["id"]) or receipt | {"reason": why}
    why = "The worker has not answered yet. The request is safe in the inbox and will be applied once."
    return _wait(config, receipt["id"], WAIT_SECONDS) or receipt | {"reason": why}


def command(config: Config, op: Operations, scope: str | None, fields: dict[str, Any]) -> Receipt:
    """A person's request. It waits for the answer, and does the worker's job while no worker runs."""
    return see_through(config, _leave(config, "person", op, scope, fields), is_sync=op == "sync")


def see_through(config: Config, receipt: Receipt, is_sync: bool = False) -> Receipt:
    """The answer to a request that is in the inbox."""
    from memhelper.worker.runtime.loop import Worker

    while receipt["status"] == "queued":
        with suppress(WorkerRunningError):
            problems = (Worker(config).once(patience=0) if is_sync else Worker(config).serve_inbox())["problems"]
            return inbox.read_receipt(config.folder, receipt["id"]) or receipt | {"reason": " ".join(problems)}
        receipt = _wait(config, receipt["id"], 1.0) or receipt
    return receipt


def _leave(
    config: Config, by: Literal["agent", "person"], op: Operations, scope: str | None, fields: dict[str, Any]
) -> Receipt:
    request_id, redacted = inbox.new_id(config.folder), set[str]()
    try:
        scope, fields = checked_scope(scope), dict(fields)
        holder = _clean(fields.pop("holder", None), config, redacted)
        if not isinstance(holder, str | None):
            raise UsageError("holder must be a name.")
        operations = tuple(_operation(config, by, scope, raw, redacted) for raw in _listed(op, fields))
        if len(operations) > 1 and any(each.name in ("sync", "purge") for each in operations):
            raise UsageError("sync and purge must come alone.")
        request = Request(inbox.VERSION, by, dates.utc_stamp(), operations, scope, holder, tuple(sorted(redacted)))
        inbox.leave(config.folder, request_id, request)
    except MemhelperError as error:
        return inbox.receipt(request_id, "rejected", redact(str(error)))
    return inbox.receipt(request_id, "queued") | {"redacted": sorted(redacted)}


def _listed(op: Operations, fields: dict[str, Any]) -> Sequence[Mapping[str, Any]]:
    if isinstance(op, str):
        return [fields | {"op": op}]
    listed = list(op) if isinstance(op, list | tuple) else []
    if not 0 < len(listed) <= MAX_OPERATIONS or not all(isinstance(each, Mapping) for each in listed):
        raise UsageError(f'op must be the name of an operation, or a list of 1 to {MAX_OPERATIONS} like {{"op": …}}.')
    if fields:
        raise UsageError(f"With a list of operations, '{next(iter(fields))}' belongs inside one of them.")
    return listed


def _operation(config: Config, by: str, scope: str | None, raw: Mapping[str, Any], redacted: set[str]) -> AnyOperation:
    fields = {name: _as_list(name, value) for name, value in raw.items() if value is not None}
    known = FOR_PEOPLE if by == "person" else FOR_AGENTS
    if (name := str(fields.pop("op", ""))) not in known:
        raise UsageError(f"There is no operation '{name[:40]}' for this caller. {did_you_mean(name, list(known))}")
    allowed = [field for field in known[name].__struct_fields__ if field != "pinned" or by == "person"]
    if "anchors" in allowed:
        allowed = [*(field for field in allowed if field != "anchors"), "files", "diff"]
    if unknown := [str(field) for field in fields if field not in allowed]:
        raise UsageError(f"{name} has no field '{unknown[0][:40]}'. {did_you_mean(unknown[0], allowed)}")
    files, diff = fields.pop("files", None), fields.pop("diff", None)
    fields = _clean(fields, config, redacted)
    if name == "confirm" and not files and diff is None:
        files = _anchored_to(config, scope, str(fields.get("slug")))
    if files is not None or diff is not None:
        fields["anchors"] = msgspec.to_builtins(_take_anchors(config, scope, files or [], diff))
    try:
        operation: AnyOperation = msgspec.convert(fields | {"op": name}, AnyOperation)
    except msgspec.ValidationError as error:
        raise UsageError(f"{name}: {explain(error).replace('the key', 'the field')}.") from None
    return operation


def _as_list(name: object, value: Any) -> Any:
    """Callers often pass one item where a list is meant."""
    if name == "links" and isinstance(value, Mapping):
        return {kind: _as_list("tags", targets) for kind, targets in value.items()}
    if name not in _LISTS:
        return value
    items = value if isinstance(value, list | tuple | set) else [value]
    return [{k: _as_list(k, v) for k, v in item.items()} if isinstance(item, Mapping) else item for item in items]


def _clean(value: Any, config: Config, redacted: set[str], depth: int = 0) -> Any:
    if depth > _MAX_NESTING:
        raise UsageError(f"A field is nested deeper than {_MAX_NESTING} levels. Give text, or a list of texts.")
    if isinstance(value, str):
        if len(value) > _MAX_TEXT:
            raise UsageError(f"The text '{one_line(value[:99], 30)}' has over {_MAX_TEXT:,} characters. Shorten it.")
        text = normalize(value).replace("\0", "")
        redacted.update(secret.type for secret in find_secrets(text, config.redact))
        return redact(text, config.redact)
    if isinstance(value, Mapping):
        return {key: _clean(item, config, redacted, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_clean(item, config, redacted, depth + 1) for item in value]
    return value.isoformat() if isinstance(value, date) else value


def _anchored_to(config: Config, scope: str | None, slug: str) -> list[str] | None:
    from memhelper.code.anchors import spec_of
    from memhelper.index.backend import open_reader

    with closing(open_reader(config)) as reader:
        entry = reader.read(lambda catalog: catalog.find(scope, slug))
    return [spec_of(anchor) for anchor in entry.anchors] if entry and entry.anchors else None


def _take_anchors(config: Config, scope: str | None, files: list[Any], diff: object) -> list[Anchor]:
    """Hashes are taken now, of the code that the caller has seen, however long the request then waits."""
    from memhelper.code.anchors import anchors_in_diff, take_anchor
    from memhelper.disk.projects import live_roots

    if not all(isinstance(file, str | os.PathLike) for file in files) or not isinstance(diff, str | None):
        raise UsageError("files must be a list like ['src/pay.py::charge'], and diff the text of a git diff.")
    roots = live_roots(config, scope)
    named = [take_anchor(roots, os.fspath(file)) for file in files]
    return list(dict.fromkeys([*named, *(anchors_in_diff(roots, diff, config.working_folder()) if diff else ())]))


def _wait(config: Config, request_id: str, seconds: float) -> Receipt | None:
    start = time.monotonic()
    while not (receipt := inbox.read_receipt(config.folder, request_id)) and time.monotonic() - start < seconds:
        time.sleep(min(0.05, 0.002 + (time.monotonic() - start) / 10))
    return receipt
