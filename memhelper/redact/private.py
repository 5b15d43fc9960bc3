"""Finds the spans that a person has marked with `<private>` tags."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memhelper.redact.values import Secret

# Go and Rails escape angle brackets in the JSON that they store.
_TAG = r"(?i)(?:<|\\u003c)(?P<closes>/?)private(?P<words>\s[^<>]{0,200}?)?(?<!/)(?:>|\\u003e)"
_TYPE_ARGUMENTS = ("<Private>", r"\u003cPrivate\u003e")
_FENCE = r"(?m)^[ \t>]*+(?:[-*+] |\d+[.)] )?(?P<fence>`{3,}+(?!.*`)|~{3,}+)(?P<info>.*)$"
_CODE_SPAN = r"(?<![`\\])(`{1,3})(?!`)(?P<code>(?:[^\n]|\n(?![ \t]*\n)){1,1000}?)(?<!`)\1(?!`)"


class _Code(NamedTuple):
    """The text of a code span or a fenced block, without its delimiters."""

    start: int
    end: int


class _Opening(NamedTuple):
    tag: re.Match[str]
    code: _Code | None
    is_certain: bool  # it can be nothing but the start of a private span


def private_spans(text: str) -> Iterator[Secret]:
    """The spans in order, none inside another.

    A pair of tags counts wherever it stands. A tag that is never closed hides the rest of the code that it stands in,
    or else the rest of the text, unless it is part of a type such as `Post<Private>`.
    """
    return _outermost(_all_spans(text, with_unclosed=True))


def with_long_spans_emptied(text: str) -> str:
    """The text with nothing left between two tags that stand on different lines.

    Records are cleaned one by one, so this must come first: a record in the middle of a span has no tag of its own.
    """
    pieces = []
    done = 0
    for span in _outermost(_all_spans(text, with_unclosed=False)):
        if "\n" in text[span.start : span.end]:
            pieces += [text[done : span.start], "<private></private>"]
            done = span.end
    return "".join(pieces) + text[done:]


def _outermost(spans: Iterable[Secret]) -> Iterator[Secret]:
    done = 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.end > done:
            yield span._replace(start=max(span.start, done))
            done = span.end


def _all_spans(text: str, with_unclosed: bool) -> Iterator[Secret]:
    tags = list(re.finditer(_TAG, text))
    blocks = list(_code_in(text)) if tags else []
    openings: list[_Opening] = []
    certain = 0
    for tag in tags:
        code = _code_around(tag, blocks)
        if code and text[tag.start() - 1] == "`" and code == tag.span():
            continue  # a mention of the tag
        if not tag["closes"]:
            openings.append(_Opening(tag, code, is_certain=not code and not _is_other_syntax(tag, code)))
            certain += openings[-1].is_certain
            continue
        # A type or an example inside a span does not use up the span's closing tag.
        while certain and not openings[-1].is_certain and not (code and openings[-1].code == code):
            openings.pop()
        if openings:
            opening = openings.pop()
            certain -= opening.is_certain
            yield Secret("private", opening.tag.start(), tag.end())
    for tag, code, _ in openings:
        if with_unclosed and not _is_other_syntax(tag, code):
            yield Secret("private", tag.start(), code.end if code else len(text))


def _is_other_syntax(tag: re.Match[str], code: _Code | None) -> bool:
    """Whether it reads as a type's argument, or in code as a placeholder such as `ssh -i <private key>`."""
    before = tag.string[max(0, tag.start() - 80) : tag.start()]
    if tag.string[tag.end() : tag.end() + 1].isalnum():
        return False
    if not code:
        return tag[0] in _TYPE_ARGUMENTS and bool(re.search(r"(?a)\b[A-Z]\w*\Z", before))
    words = (tag["words"] or "").strip()
    return bool(re.search(r"(?a)(?:\w|::)\Z", before)) or (bool(words) and "=" not in words)


def _code_around(tag: re.Match[str], blocks: list[_Code]) -> _Code | None:
    following = bisect_right(blocks, tag.start(), key=lambda code: code.start)
    if following and tag.end() <= blocks[following - 1].end:
        return blocks[following - 1]
    return None


def _code_in(text: str) -> Iterator[_Code]:
    """Find the code in a text. A fence that is never closed makes none, so it cannot switch off the tags below it."""
    prose_start = 0
    opening: re.Match[str] | None = None
    for line in re.finditer(_FENCE, text):
        if opening is None:
            opening = line
        elif line["fence"].startswith(opening["fence"]) and not line["info"].strip():
            yield from _code_spans(text, prose_start, opening.start())
            yield _Code(opening.end(), line.start() - 1)
            prose_start = line.end()
            opening = None
    yield from _code_spans(text, prose_start, len(text))


def _code_spans(text: str, start: int, end: int) -> Iterator[_Code]:
    """Two stray backticks also make a code span. One that runs over a line's end is not trusted to be meant."""
    for span in re.compile(_CODE_SPAN).finditer(text, start, end):
        if "\n" not in span["code"]:
            yield _Code(*span.span("code"))
