"""Decides the value of each field of the merged header. Fields go by their `field_name`."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from memhelper.exchange.merging.version import Version
from memhelper.model import dates
from memhelper.model.data import decode_data, encode_data, is_data, is_same_value
from memhelper.store.format.header import LINK_TYPES, as_list, typed_links
from memhelper.store.format.parse import CREATED, UPDATED, yes_or_no
from memhelper.store.format.private import may_be_private

_NAME_LISTS = ("tags", "aliases", "sources", "digests", "formerslugs", *LINK_TYPES)
_RECORD_LISTS = ("evidence", "rules", "conflictingtexts")
_FINGERPRINTS = ("written", "extracted")
_LABELS = ("description", "summary", "title", "name", "kind", "type")


class Fields(NamedTuple):
    """The merged fields, as each side would have them. The two differ where people disagree."""

    ours: dict[str, Any]
    theirs: dict[str, Any]
    dropped: dict[str, Any]  # the labels that gave way to the leader's


def merge_fields(base: Version, ours: Version, theirs: Version, leader: Version | None) -> Fields:
    merged = Fields({}, {}, {})
    for name in ours.fields | theirs.fields | base.fields:
        old = base.fields.get(name)
        our_value = ours.fields.get(name)
        their_value = theirs.fields.get(name)
        if their_value in (old, our_value):
            value = our_value
        elif our_value == old:
            value = their_value
        elif name in _LABELS and leader:
            value = leader.fields.get(name)
            merged.dropped[name] = their_value if value == our_value else our_value
        elif name == "validuntil" and ours.is_by_model and theirs.is_by_model:
            value = _by_time(max, our_value, their_value)
        else:
            value = _combined(name, old, our_value, their_value)
        if value is _DISAGREEMENT:
            merged.ours[name] = our_value
            merged.theirs[name] = their_value
        else:
            merged.ours[name] = merged.theirs[name] = value
    return merged


_DISAGREEMENT = object()


def _combined(name: str, old: Any, ours: Any, theirs: Any) -> Any:
    """Return the value of a field that both sides have changed."""
    if name in CREATED:
        return _by_time(min, ours, theirs)
    if name in (*UPDATED, "observed"):
        return _by_time(max, ours, theirs)
    if name == "profile":  # a model only ever sets the mark, so the side that refuses it is a person's
        return next((value for value in (ours, theirs) if yes_or_no(str(value).lower()) is False), ours or theirs)
    if name in _FINGERPRINTS:
        return ours or theirs
    if name == "datajson":
        return _merged_data(old or "", ours or "", theirs or "")
    if name == "links":
        return _merged_links(typed_links(old), typed_links(ours), typed_links(theirs))
    if name == "anchors":
        return _merged_anchors(_items(old), _items(ours), _items(theirs))
    if name in _NAME_LISTS:
        return _merged_items(_names(name, old), _names(name, ours), _names(name, theirs))
    are_lists = isinstance(ours, list) and isinstance(theirs, list)
    if name in _RECORD_LISTS or (are_lists and name not in ("scope", "trust")):
        return _merged_items(_items(old), _items(ours), _items(theirs))
    return _DISAGREEMENT


def _by_time(choose: Callable[..., Any], ours: Any, theirs: Any) -> Any:
    """Choose between two times. If one side has removed the field, the other's stays."""
    if not ours or not theirs:
        return ours or theirs
    try:
        return choose((ours, theirs), key=lambda text: dates.read_time(str(text)))
    except ValueError:
        return _DISAGREEMENT


def _merged_items(old: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any]:
    """Keep what either side has added, and drop what either has removed."""
    kept = [item for item in ours if item in theirs or item not in old]
    return kept + [item for item in theirs if item not in ours and item not in old]


def _merged_data(*texts: Any) -> Any:
    """Merge the base's, our and their data key by key. A key that both sides have changed is a disagreement."""
    if not all(is_data(text) for text in texts if text):
        return _DISAGREEMENT
    old, ours, theirs = map(decode_data, texts)
    merged = {}
    for key in ours | theirs:
        # A list of the value, or an empty one, tells a key that was removed from one that is null.
        was, our, their = ([side[key]] if key in side else [] for side in (old, ours, theirs))
        if is_same_value(our, was):
            our = their
        elif not is_same_value(their, was) and not is_same_value(their, our):
            return _DISAGREEMENT
        if our:
            merged[key] = our[0]
    return encode_data(merged)


def _merged_links(old: dict[str, Any], ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
    merged = {}
    for link_type in ours | theirs:
        targets = _merged_items(old.get(link_type, []), ours.get(link_type, []), theirs.get(link_type, []))
        if targets:
            merged[link_type] = targets
    return merged


def _merged_anchors(old: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any]:
    """Keep one anchor for each place. If both sides confirmed it on other code, the merged code is checked anyway."""
    by_place: dict[str, Any] = {}
    for anchor in _merged_items(old, ours, theirs):
        place = anchor
        if isinstance(anchor, dict):
            place = "::".join(str(anchor[key]) for key in ("path", "symbol") if anchor.get(key))
        by_place.setdefault(str(place), anchor)
    return list(by_place.values())


def _items(value: Any) -> list[Any]:
    if not value:
        return []
    return as_list(value)


def _names(name: str, value: Any) -> list[Any]:
    """Return the items of a list that may be typed as one text."""
    if not isinstance(value, str) or may_be_private(value) or "[[" in value:
        return _items(value)
    if name == "tags" and "," not in value:
        return value.split()
    return [item for item in re.split(r"\s*,\s*", value.strip()) if item]
