"""Merges two versions of an entry's file, given the version that both started from."""

from typing import Any, NamedTuple

import yaml

from memhelper import plain_yaml
from memhelper.disk.line_merge import with_markers
from memhelper.errors import StoreError
from memhelper.exchange.merging.bodies import Body, merge_bodies
from memhelper.exchange.merging.fields import merge_fields
from memhelper.exchange.merging.headers import merged_header
from memhelper.exchange.merging.version import Version, read_version
from memhelper.model import policy
from memhelper.model.entry import fingerprint
from memhelper.store.format.header import as_list
from memhelper.store.format.render import flow, plain
from memhelper.store.format.splice import rewrite


class Merged(NamedTuple):
    data: bytes
    has_markers: bool


def merge_entry(base_data: bytes, our_data: bytes, their_data: bytes) -> Merged | None:
    """Return the merged file, or None for files that are better left to git's ordinary merge."""
    base = read_version(base_data)
    ours = read_version(our_data)
    theirs = read_version(their_data)
    if base is None or ours is None or theirs is None:
        return None
    judge = _side_that_set_trust(base, ours, theirs)
    if judge:
        other = theirs if judge is ours else ours
        if not policy.may_merge_under_trust(judge.entry, other.entry, base.entry):
            return Merged(with_markers(our_data, their_data), has_markers=True)

    body = merge_bodies(base, ours, theirs)
    fields = merge_fields(base, ours, theirs, body.leader)
    notes = _notes(body, fields.dropped)
    views = []
    for text, values in ((body.ours, fields.ours), (body.theirs, fields.theirs)):
        values = values | _fields_of_body(body, text, values, [ours, theirs])
        if judge and not base.data:
            values["trust"] = judge.fields.get("trust")
        try:
            views.append(_written(ours, merged_header(base, ours, theirs, values, notes), values, text))
        except (StoreError, yaml.YAMLError, plain_yaml.YamlError):
            return None
    our_view, their_view = views
    if our_view == their_view:
        return Merged(our_view, has_markers=False)
    return Merged(with_markers(our_view, their_view), has_markers=True)


def _side_that_set_trust(base: Version, ours: Version, theirs: Version) -> Version | None:
    """Return the side that changed the trust or, of two new files, the more trusted. None if the two agree."""
    if ours.entry.trust == theirs.entry.trust:
        return None
    if not base.data:
        return max(ours, theirs, key=lambda side: policy.rank_of_trust(side.entry))
    if ours.entry.trust == base.entry.trust:
        return theirs
    return ours


def _fields_of_body(body: Body, text: str, values: dict[str, Any], sides: list[Version]) -> dict[str, Any]:
    """Return the fields that follow from the merged body."""
    fields: dict[str, Any] = {}
    if all(side.is_by_model for side in sides):
        fields["written"] = fingerprint(text)
    if all(side.is_copy for side in sides):
        fields["extracted"] = fingerprint(text)
    if body.rival:
        earlier = as_list(values.get("conflictingtexts") or [])
        fields["conflictingtexts"] = [*(each for each in earlier if each != plain(body.rival)), plain(body.rival)]
    return fields


def _notes(body: Body, dropped: dict[str, Any]) -> list[str]:
    """Return the comments that keep the words which gave way."""
    given_way = {name: value for name, value in dropped.items() if value}
    if body.rival:
        given_way.pop("description", None)
    if body.other_wording:
        given_way["text"] = body.other_wording
    return [f"Another branch had the {name} {flow(value)}" for name, value in given_way.items()]


def _written(ours: Version, header: str, fields: dict[str, Any], body: str) -> bytes:
    """Return our file with the new header and body. Raises StoreError unless it reads back as it was meant."""
    data = rewrite(ours.data, header, body)
    result = read_version(data)
    if result is None or result.body != body or _filled(result.fields) != _filled(fields):
        raise StoreError("The merged file would not read back.")
    return data


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
