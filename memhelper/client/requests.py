"""Turns a caller's arguments into a request that is checked and redacted, and has the hashes of its code."""

import os
from collections.abc import Mapping, Sequence
from contextlib import closing
from datetime import date
from difflib import get_close_matches
from typing import Any, Literal

import msgspec

from memhelper.client.data import DataReader
from memhelper.client.worker_settings import redacting_like, worker_settings
from memhelper.config import Config, explain
from memhelper.errors import DatabaseAwayError, UsageError
from memhelper.model import dates, policy
from memhelper.model.entry import Anchor
from memhelper.model.operations import FOR_AGENTS, FOR_PEOPLE, AnyOperation
from memhelper.redact import redact_and_note
from memhelper.store.inbox import VERSION, Request
from memhelper.store.layout import checked_scope
from memhelper.text import did_you_mean, normalize, one_line

MAX_OPERATIONS = 1000
_LIST_FIELDS = ("tags", "aliases", "files", "rules", "supersedes", "paths", "detach")
_MAX_TEXT = 1_000_000  # refused before any time is spent on redacting it
_MAX_NESTING = 6

Operations = str | Sequence[Mapping[str, Any]]  # the name of one operation, or several with their fields
Caller = Literal["agent", "person"]


def build_request(config: Config, by: Caller, op: Operations, scope: str | None, fields: dict[str, Any]) -> Request:
    """Raises UsageError for a bad argument, and DatabaseAwayError."""
    try:
        redacting = redacting_like(worker_settings(config), config)
        return _RequestBuilder(redacting, by, checked_scope(scope)).build(op, fields)
    except DatabaseAwayError as error:
        raise DatabaseAwayError(f"{error} The request was not stored.") from None


class _RequestBuilder:
    """Turns a caller's arguments into one request, with no secret in it. Raises UsageError for a bad argument."""

    def __init__(self, config: Config, by: Caller, scope: str | None) -> None:
        self._config = config
        self._by = by
        self._scope = scope
        self._secret_types: set[str] = set()

    def build(self, op: Operations, fields: dict[str, Any]) -> Request:
        fields = dict(fields)
        holder = self._clean(fields.pop("holder", None))
        if not isinstance(holder, str | None):
            raise UsageError("holder must be a name.")
        operations = tuple(self._operation(arguments) for arguments in _arguments_of_each(op, fields))
        if len(operations) > 1 and any(operation.name in ("sync", "purge", "erase") for operation in operations):
            raise UsageError("sync, purge and erase must come alone.")
        return Request(
            version=VERSION,
            by=self._by,
            at=dates.utc_stamp(),
            operations=operations,
            scope=self._scope,
            holder=holder,
            redacted=tuple(sorted(self._secret_types)),
        )

    def _operation(self, arguments: Mapping[str, Any]) -> AnyOperation:
        fields = {name: _with_lists(name, value) for name, value in arguments.items() if value is not None}
        name = str(fields.pop("op", ""))
        self._check_names(name, fields)
        files = fields.pop("files", None)
        diff = fields.pop("diff", None)
        data = fields.pop("data", None)
        fields = self._clean(fields)
        if data is not None:
            fields["data"] = self._data_text(data)
        if name == "confirm" and not files and diff is None:
            files = self._anchored_files(str(fields.get("slug")))
        if files is not None or diff is not None:
            fields["anchors"] = msgspec.to_builtins(self._take_anchors(files or [], diff))
        try:
            operation: AnyOperation = msgspec.convert(fields | {"op": name}, AnyOperation)
        except msgspec.ValidationError as error:
            problem = explain(error).replace("the key", "the field")
            raise UsageError(f"{name}: {problem}. {usage_of(name, self._by)}") from None
        return operation

    def _check_names(self, name: str, fields: Mapping[str, Any]) -> None:
        """Refuse an operation or a field that does not exist for this caller."""
        known = FOR_PEOPLE if self._by == "person" else FOR_AGENTS
        if name not in known:
            raise UsageError(f"There is no operation '{name[:40]}' for this caller. {did_you_mean(name, list(known))}")
        allowed = _fields_of(name, self._by)
        for field in map(str, fields):
            if field not in allowed:
                raise UsageError(f"{name} has no field '{field[:40]}'. {_hint(field, name, self._by)}")

    def _clean(self, value: Any, depth: int = 0) -> Any:
        """Return a value as plain JSON data, with each text in it normalized and redacted."""
        if depth > _MAX_NESTING:
            raise UsageError(f"A field is nested deeper than {_MAX_NESTING} levels. Give text, or a list of texts.")
        if isinstance(value, str):
            return self._clean_text(value)
        if isinstance(value, Mapping):
            return {key: self._clean(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._clean(item, depth + 1) for item in value]
        if isinstance(value, date):
            return value.isoformat()
        return value

    def _clean_text(self, text: str) -> str:
        if len(text) > _MAX_TEXT:
            raise UsageError(f"The text '{one_line(text[:99], 30)}' has over {_MAX_TEXT:,} characters. Shorten it.")
        return self._redacted(normalize(text).replace("\0", ""))

    def _data_text(self, data: object) -> str:
        reader = DataReader(self._redacted)
        text = reader.read(data)
        if reader.has_secret_field:
            self._secret_types.add("secret")
        return text

    def _redacted(self, text: str) -> str:
        return redact_and_note(text, self._config.redact, self._secret_types)

    def _anchored_files(self, slug: str) -> list[str] | None:
        """Return what an entry is anchored to now, as a caller would name it."""
        from memhelper.code.doubt.changes import present_specs  # the code parsers are slow to import
        from memhelper.index.backend import open_reader

        with closing(open_reader(self._config)) as reader:
            entry = reader.read(lambda catalog: catalog.find(self._scope, slug))
        if not entry or not entry.anchors:
            return None
        return present_specs(self._config, entry)

    def _take_anchors(self, files: list[Any], diff: object) -> list[Anchor]:
        """Hash the code now, as the caller has seen it, however long the request then waits."""
        from memhelper.code.anchors import anchors_in_diff, take_anchor  # the code parsers are slow to import
        from memhelper.disk.projects import live_roots

        if not all(isinstance(file, str | os.PathLike) for file in files) or not isinstance(diff, str | None):
            raise UsageError("files must be a list like ['src/pay.py::charge'], and diff the text of a git diff.")
        roots = live_roots(self._config, self._scope)
        anchors = [take_anchor(roots, os.fspath(file)) for file in files]
        if diff:
            anchors += anchors_in_diff(roots, diff, self._config.working_folder())
        return list(dict.fromkeys(anchors))


def _fields_of(name: str, by: Caller) -> list[str]:
    """Return an operation's fields as a caller spells them."""
    who = policy.Requester(is_agent=by == "agent", holder=None)
    fields = policy.fields_open_to(who, FOR_PEOPLE[name])
    if "anchors" in fields:
        fields.remove("anchors")
        fields += ["files", "diff"]
    return fields


def usage_of(name: str, by: Caller) -> str:
    """Say which fields an operation needs, and which others it takes."""
    required = [field.name for field in msgspec.structs.fields(FOR_PEOPLE[name]) if field.required]
    optional = [field for field in _fields_of(name, by) if field not in required]
    parts = []
    if required:
        parts.append(f"needs {', '.join(required)}")
    if optional:
        parts.append(f"may have {', '.join(optional)}")
    return f"{name} {', and '.join(parts)}."


def _hint(field: str, name: str, by: Caller) -> str:
    """Name the right fields, led by the one that a wrong field resembles."""
    usage = usage_of(name, by)
    nearest = get_close_matches(field.lower(), _fields_of(name, by), n=1)
    if nearest:
        return f"Did you mean '{nearest[0]}'? {usage}"
    return usage


def _arguments_of_each(op: Operations, fields: dict[str, Any]) -> Sequence[Mapping[str, Any]]:
    """Return one mapping for each operation, with its name under "op"."""
    if isinstance(op, str):
        return [fields | {"op": op}]
    is_list = isinstance(op, list | tuple) and 0 < len(op) <= MAX_OPERATIONS
    if not is_list or not all(isinstance(each, Mapping) for each in op):
        raise UsageError(f'op must be the name of an operation, or a list of 1 to {MAX_OPERATIONS} like {{"op": …}}.')
    if fields:
        raise UsageError(f"With a list of operations, '{next(iter(fields))}' belongs inside one of them.")
    return op


def _with_lists(name: object, value: Any) -> Any:
    """Return a field's value with a list wherever one is meant, as callers often pass a single item."""
    if name == "links" and isinstance(value, Mapping):
        return {kind: _as_list(targets) for kind, targets in value.items()}
    if name not in _LIST_FIELDS:
        return value
    items = []
    for item in _as_list(value):
        if isinstance(item, Mapping):  # a rule has lists of its own
            items.append({key: _with_lists(key, inner) for key, inner in item.items()})
        else:
            items.append(item)
    return items


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list | tuple | set):
        return list(value)
    return [value]
