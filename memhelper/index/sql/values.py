"""Converts between Python's values and those that the tables hold."""

import msgspec

from memhelper.model.entry import Entry

pack = msgspec.msgpack.encode
unpack = msgspec.msgpack.Decoder(Entry).decode
