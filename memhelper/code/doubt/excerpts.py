"""Takes the code that an anchor names out of its file, in a form that is safe to keep, to show and to compare."""

import re
from collections.abc import Collection
from contextlib import suppress
from hashlib import sha256

from msgspec import Struct, structs

from memhelper.code.keys import has_keys, key_text
from memhelper.code.lines import locate, range_named
from memhelper.code.paths import AnchorError
from memhelper.code.source import CodeFile
from memhelper.code.syntax.languages import can_parse
from memhelper.code.syntax.statements import Statement, statements_of
from memhelper.code.syntax.uses import symbols_used
from memhelper.model.entry import Anchor
from memhelper.redact import redact
from memhelper.redact.private import private_spans

_MAX_CHARACTERS = 300_000
_MAX_HELPERS = 30
_PLAIN_TOKEN = re.compile(r"\w+(?:\.\d+)*|[^\w\s,\"']")


class Excerpt(Struct, frozen=True):
    """One version of a file or a symbol, with the constants that the symbol reads. It holds no secret."""

    text: str
    statements: list[Statement]
    helpers: dict[str, list[Statement]] = {}  # the functions of the same file that it calls
    neighbours: list[str] = []  # the names of all the symbols in its file

    def renamed(self, old: str | None, new: str | None) -> "Excerpt":
        """Return the statements as they would be if the symbol had had another name."""
        if old is None or new is None or old == new:
            return self
        spelling = {old.rpartition(".")[2]: new.rpartition(".")[2]}
        statements = [
            structs.replace(statement, tokens=[spelling.get(token, token) for token in statement.tokens])
            for statement in self.statements
        ]
        return structs.replace(self, statements=statements)


def anchored_excerpt(source: CodeFile, anchor: Anchor, also: Collection[str] = ()) -> Excerpt | None:
    """Return what an anchor names in one version of its file, or None if that is gone or cannot be read."""
    if range_named(anchor.symbol):
        located = locate(source, anchor)
        if located is None:
            return None
        # The whole file is redacted, since a secret may begin above the range.
        public = redact(_without_private_spans(source.text), also)
        text = located.lines.text_in(source.text)
        public_lines = set(public.split("\n"))
        return plain_excerpt("\n".join(_unless_hidden(line, public_lines) for line in text.split("\n")), also)
    if anchor.symbol and has_keys(source.path):
        with suppress(AnchorError):
            if not any(private_spans(source.text)):  # a span may be marked in comments, which a value does not keep
                return plain_excerpt(key_text(source, anchor.symbol), also)
        return None
    return excerpt_of(source, anchor.symbol, also)


def _unless_hidden(line: str, public_lines: set[str]) -> str:
    """Put a short hash in place of a line that redaction altered, so that a change to it still shows."""
    if line in public_lines:
        return line
    return f"[hidden line {sha256(line.encode()).hexdigest()[:4]}]"


def excerpt_of(source: CodeFile, symbol: str | None, also: Collection[str] = ()) -> Excerpt | None:
    """Return a file or one of its symbols, or None if that cannot be read. `also` is the config's `redact`."""
    if source.binary:
        return None
    if symbol is None:
        return _whole_file(source, also)
    if not source.language or not can_parse(source.language) or symbol not in source.symbols:
        return None
    names = [*source.constants_of(symbol), symbol]
    numbers = sorted({number for name in names for span in source.symbols[name].spans for number in span})
    lines = source.text.split("\n")
    public_lines = _without_private_spans(source.text).split("\n")
    text = "\n".join(lines[number - 1] for number in numbers if number <= len(lines))
    shown = redact("\n".join(public_lines[number - 1] for number in numbers if number <= len(lines)), also)
    statements = _without_secrets(source.statements(symbol), text, shown)
    return Excerpt(shown, statements, _helpers(source, symbol, also), list(source.symbols))


def plain_excerpt(text: str, also: Collection[str] = ()) -> Excerpt | None:
    """Return a text that has no parser. Each line is a statement, nested by its indentation."""
    if len(text) > _MAX_CHARACTERS:
        return None
    statements: list[Statement] = []
    open_lines: dict[int, int] = {}  # the position of the latest line at each indentation
    for line in filter(str.strip, text.split("\n")):
        indentation = len(line) - len(line.lstrip())
        open_lines = {depth: position for depth, position in open_lines.items() if depth < indentation}
        parent = max(open_lines.values(), default=None)
        statements.append(Statement(_PLAIN_TOKEN.findall(line), parent, role="item"))
        open_lines[indentation] = len(statements) - 1
    shown = redact(text, also)
    return Excerpt(shown, _without_secrets(statements, text, shown))


def _whole_file(source: CodeFile, also: Collection[str]) -> Excerpt | None:
    if not source.language or not can_parse(source.language) or len(source.text) > _MAX_CHARACTERS:
        return plain_excerpt(source.text, also)
    shown = redact(source.text, also)
    return Excerpt(shown, _without_secrets(source.statements(None), source.text, shown))


def _helpers(source: CodeFile, symbol: str, also: Collection[str]) -> dict[str, list[Statement]]:
    assert source.language
    if any(private_spans(source.text)):
        return {}
    called = [name for name in symbols_used(source.symbols, symbol) if source.symbols[name].kind == "function"]
    helpers = {}
    for name in called[:_MAX_HELPERS]:
        nodes = source.symbols[name].nodes
        text = "\n".join((node.text or b"").decode(errors="replace") for node in nodes)
        helpers[name] = _without_secrets(statements_of(source.language, nodes), text, redact(text, also))
    return helpers


def _without_private_spans(text: str) -> str:
    """Blank each private span, which may start outside a symbol, and leave every line at its number."""
    for span in reversed(list(private_spans(text))):
        line_ends = "\n" * text.count("\n", span.start, span.end)
        text = f"{text[: span.start]}[private]{line_ends}{text[span.end :]}"
    return text


def _without_secrets(statements: list[Statement], text: str, shown: str) -> list[Statement]:
    """Put a hash in place of each token that holds a word which redaction took out, so that a change still shows."""
    if shown == text:
        return statements
    hidden = set(re.findall(r"\w+", text)) - set(re.findall(r"\w+", shown))
    for statement in statements:
        for position, token in enumerate(statement.tokens):
            if not hidden.isdisjoint(re.findall(r"\w+", token)):
                statement.tokens[position] = f'"redacted{sha256(token.encode()).hexdigest()[:4]}'
    return statements
