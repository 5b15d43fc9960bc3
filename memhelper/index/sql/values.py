"""Converts between Python's values and those that the tables hold."""

from collections.abc import Iterable

import msgspec

from memhelper.model.entry import Entry

pack = msgspec.msgpack.encode
unpack = msgspec.msgpack.Decoder(Entry).decode


def as_json(values: Iterable[object]) -> str:
    """Spell a list for `json_each(?)`, by which one parameter carries any number of values."""
    return msgspec.json.encode(list(values)).decode()
