"""Gives values the same meaning in PostgreSQL as in SQLite.

Each whole number or truth value is a bigint. PostgreSQL's text cannot hold NUL, so that character is stored as U+0001
twice, and U+0001 itself as U+0001 U+0002. This keeps different texts apart, and in the same order.
"""

import re
from struct import pack
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader
from psycopg.pq import Format
from psycopg.types.array import ListBinaryDumper
from psycopg.types.numeric import Int8BinaryDumper

from memhelper.database.connection import Numbers, Texts

_TEXT = psycopg.postgres.types["text"]
_BIGINT = psycopg.postgres.types["int8"]
_ESCAPED = re.compile("\x01([\x01\x02])")


def adapters() -> AdaptersMap:
    """Return the adapters for one connection. Those of the application's own connections stay as they are."""
    own = AdaptersMap(psycopg.adapters)
    own.register_dumper(int, Int8BinaryDumper)
    own.register_dumper(bool, _TruthDumper)
    own.register_dumper(str, _TextDumper)
    own.register_dumper(list, ListBinaryDumper)  # which sends its items as the dumpers above do
    own.register_dumper(Numbers, _NumbersDumper)
    own.register_dumper(Texts, _TextsDumper)
    own.register_loader(_TEXT.oid, _TextLoader)
    return own


def _encoded(text: str) -> bytes:
    return text.replace("\x01", "\x01\x02").replace("\0", "\x01\x01").encode()


def _array_header(length: int, element_type: int) -> bytes:
    """Start an array in PostgreSQL's binary format: one dimension, no nulls, counted from 1."""
    return pack("!iiIii", 1, 0, element_type, length, 1)


class _TruthDumper(Dumper):
    format = Format.BINARY
    oid = _BIGINT.oid

    def dump(self, value: bool) -> Buffer:
        return pack("!q", value)


class _TextDumper(Dumper):
    format = Format.BINARY
    oid = _TEXT.oid

    def dump(self, text: str) -> Buffer:
        return _encoded(text)


class _NumbersDumper(Dumper):
    format = Format.BINARY
    oid = _BIGINT.array_oid

    def dump(self, numbers: Any) -> Buffer:
        elements = [pack("!iq", 8, number) for number in numbers.values]
        return _array_header(len(elements), _BIGINT.oid) + b"".join(elements)


class _TextsDumper(Dumper):
    format = Format.BINARY
    oid = _TEXT.array_oid

    def dump(self, texts: Any) -> Buffer:
        elements = [pack("!i", len(data)) + data for data in map(_encoded, texts.values)]
        return _array_header(len(elements), _TEXT.oid) + b"".join(elements)


class _TextLoader(Loader):
    format = Format.BINARY

    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        if "\x01" in text:
            return _ESCAPED.sub(lambda found: chr(ord(found[1]) - 1), text)
        return text
