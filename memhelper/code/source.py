"""Holds one version of one file, and computes its hash, its symbols and theirs."""

from __future__ import annotations

import re
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING

from memhelper.code.syntax.languages import MAX_PARSED_CHARACTERS, can_parse, language_of, parse
from memhelper.errors import MissingExtraError
from memhelper.text import decode, decode_as_saved

if TYPE_CHECKING:
    from collections.abc import Sequence

    from tree_sitter import Node

    from memhelper.code.syntax.statements import Statement
    from memhelper.code.syntax.symbols import Symbol


class CodeFile:
    """A file's content, parsed only when asked. What needs the syntax raises MissingExtraError without the extra."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self._data = data
        self._symbol_hashes: dict[str, str] = {}
        self._constants: dict[str, list[str]] = {}
        self.binary = b"\0" in data[:8000] and not _is_wide_text(path, data)
        self.text = "" if self.binary else decode(data)
        self.text_hash = _digest(data if self.binary else self.text.rstrip("\n").encode())
        self.language: str | None = None
        if not self.binary and len(self.text) <= MAX_PARSED_CHARACTERS:
            self.language = language_of(path)

    @cached_property
    def earlier_readings(self) -> list[CodeFile]:
        """The file as format version 1 may have hashed it, which took what is not UTF-8 for Windows-1252."""
        if self.binary or self._data.decode("utf-8", "ignore").encode() == self._data:
            return []
        all_windows = self._data.decode("cp1252", "replace")
        partly_windows = re.sub("[\udc80-\udcff]", _as_windows_letter, self._data.decode("utf-8", "surrogateescape"))
        return [CodeFile(self.path, text.encode()) for text in (all_windows, partly_windows)]

    @cached_property
    def root(self) -> Node:
        assert self.language
        return parse(self.language, self.text)

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        from memhelper.code.syntax.symbols import find_symbols

        if not self.language:
            return {}
        return find_symbols(self.language, self.root)

    @property
    def broken(self) -> bool:
        return self.language is not None and self.root.has_error

    def parses(self, name: str) -> bool:
        """Whether what is read of a symbol, or its absence, can be trusted.

        The grammars of the other languages have gaps, so there an error elsewhere in the file is not held against it.
        """
        if self.language == "python" or name not in self.symbols:
            return not self.broken
        return not any(node.has_error for node in self.symbols[name].nodes)

    def named(self, name: str) -> list[str]:
        """List the symbol of that name, else the members that are called so."""
        if name in self.symbols:
            return [name]
        return [known for known in self.symbols if known.endswith("." + name)]

    def owners(self) -> dict[int, str]:
        """Map each line that has a symbol to the innermost one."""
        return {line: name for name, symbol in self.symbols.items() for span in symbol.spans for line in span}

    def symbol_hash(self, name: str) -> str:
        if name not in self._symbol_hashes:
            self._symbol_hashes[name] = self._hash(self.symbols[name].export_words + self.symbols[name].nodes)
        return self._symbol_hashes[name]

    def constants_of(self, name: str) -> list[str]:
        """List the file's constants that a symbol reads."""
        from memhelper.code.syntax.uses import constants_read

        if name not in self._constants:
            self._constants[name] = constants_read(self.symbols, name)
        return self._constants[name]

    def constants_hash(self, name: str) -> str | None:
        nodes = [node for constant in self.constants_of(name) for node in self.symbols[constant].nodes]
        return self._hash(nodes) if nodes else None

    def statements(self, name: str | None) -> list[Statement]:
        """List the statements of a symbol after those of its constants, or those of the whole file."""
        from memhelper.code.syntax.statements import statements_of

        nodes = [self.root]
        if name is not None:
            nodes = [node for each in (*self.constants_of(name), name) for node in self.symbols[each].nodes]
        return statements_of(self.language or "", nodes)

    def logic_hash(self, name: str | None) -> str | None:
        """Return a hash of what a symbol or the file does, or None if that cannot be read."""
        if not self.language or not can_parse(self.language) or (name is not None and name not in self.symbols):
            return None
        lines = ["\0".join([str(statement.parent), *statement.shape]) for statement in self.statements(name)]
        return _digest("\n".join(lines).encode())

    @cached_property
    def code_hash(self) -> str:
        return self._hash([self.root])

    def file_hash(self) -> str:
        """`TEXT-CODE`, or `TEXT` where there is no parser. The first part shows 'unchanged' with no parser."""
        if not self.language:
            return self.text_hash
        try:
            return f"{self.text_hash}-{self.code_hash}"
        except MissingExtraError:
            return self.text_hash

    def _hash(self, nodes: Sequence[Node]) -> str:
        from memhelper.code.syntax.tokens import tokens_of

        tokens = [token for token in tokens_of(self.language or "", nodes) if token]
        return _digest("\0".join(tokens).encode())


def _is_wide_text(path: str, data: bytes) -> bool:
    """Whether the file is source code in UTF-16 or UTF-32. Other files do not count, as much binary data looks so."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")):
        return True
    return language_of(path) is not None and decode_as_saved(data[:4096]).is_wide


def _as_windows_letter(stray_byte: re.Match[str]) -> str:
    return stray_byte[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace")


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]
