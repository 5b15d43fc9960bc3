"""Finds what is no prose in Markdown: comments, badges, imports, and what tools write into a note for themselves."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from memhelper.sources.blobs import PLACEHOLDER
from memhelper.sources.formats.outline import MARKUP

_INLINE_CODE = r"(?<![`\\])(?P<ticks>`{1,3}+)(?!`)(?:[^\n]|\n(?!\n)){1,1000}?(?<!`)(?P=ticks)(?!`)"
_COMMENTS = (
    r"<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->",
    r"\{/\*(?:[^{*]++|\{(?!/\*)|\*(?!/\}))*+\*/\}",  # MDX
    r"(?<!\S)%%(?:[^%\n]|%(?!%))++%%(?!\w)",  # Obsidian, within a line
    r"^%%\s(?:[^%]++|%(?!%))*+%%",
)
_TARGET = r"(?:\([^()\n]{1,600}+\)|\[[^\[\]\n]{0,100}+\])"
_ALT = r"!\[[^\[\]\n]{0,200}+\]"
_BADGE_URL = r"""(?=https?://[^\s()"]{0,300}?(?:shields\.io|badge|travis-ci|\.svg\?))[^\s()"]{1,600}+"""
_BADGE_TAG = rf"""<img\s[^<>]{{0,300}}?src="{_BADGE_URL}"[^<>]{{0,300}}+>"""
_BADGES = (
    rf"\[{_ALT}(?:\({_BADGE_URL}[^()\n]{{0,99}}+\)|\[[^\[\]\n]{{0,100}}+\])\]{_TARGET}",
    rf"{_ALT}\({_BADGE_URL}[^()\n]{{0,99}}+\)",
    rf"<a\s[^<>]{{1,600}}+>\s*+{_BADGE_TAG}\s*+</a>|{_BADGE_TAG}",
)
_IMPORT = r"""import (?:[\w*, ]{0,200}+(?:\{[^{}]{0,2000}+\} from )?)["'][^"'\n]{1,300}+["'];?[ \t]*+(?:\n|\Z)"""
_LOGSEQ_PROPERTIES = (
    r"collapsed|heading|background-color|created-at|updated-at|public|icon|filters|ls-type|template-including-parent"
    r"|(?:logseq\.|card-|query-|hl-)[\w.-]++|id(?=:: [0-9a-f-]{36})"
)
_WHOLE_LINES = (
    rf"(?:(?<![^\n]\n)(?:{_IMPORT}){{1,100}}+(?=\n|\Z|export ))",  # MDX, where they are a paragraph of their own
    r"(?<![^\n]\n)export (?:const \w++ = |default |function \w++\().*+(?:\n.++)*+",
    rf"[ \t]*+(?:- )?(?:{_LOGSEQ_PROPERTIES}):: .*+",
    rf"\[[^\[\]\n]{{1,100}}+\]: <?{re.escape(PLACEHOLDER)}.*+",  # the definition of an embedded picture
    r"[ \t]*+:LOGBOOK:\n(?:[ \t]*+(?:CLOCK:|\* State ).*+\n)*+[ \t]*+:END:",
    r"[ \t]*+(?:\{:[^{}\n]{1,200}+\}|\[TOC\]|\[\[_?(?i:toc)_?\]\]|\([\w.:-]{1,100}+\)=)[ \t]*+$",  # attributes, labels
)
_MARKUP = re.compile(
    rf"(?m)(?P<code>{_INLINE_CODE})|{'|'.join((*_COMMENTS, *_BADGES))}|^(?:{'|'.join(_WHOLE_LINES)})",
)
# Code blocks that a tool replaces with what it generates.
_GENERATED_BLOCK = re.compile(r"\{(?:toctree|contents|include|literalinclude|index)\}|dataview(?:js)?$|compressed-json")
_LAYOUT = re.compile(rf"(?i)</?(?:div|p|br|hr|img|center|picture|source|span)\b[^<>]{{0,600}}+>|!\[\]{_TARGET}")


def is_generated_block(info: str) -> bool:
    """Whether a fence with this info string holds instructions to a tool, such as a table of contents."""
    return bool(_GENERATED_BLOCK.match(info.strip()))


def is_only_layout(text: str) -> bool:
    """Whether a text has tags or pictures, but no word."""
    rest, count = _LAYOUT.subn("", text)
    return count > 0 and not re.search(r"\w", rest) and not re.search(r"""alt=["']\w+ \w+ \w""", text)


def with_markup_marked(text: str, code_blocks: Sequence[range] = ()) -> str:
    """Put a mark in place of each line of markup. `code_blocks` are the places in the text to leave alone, in order."""
    pieces = []
    done = 0
    place = 0
    while found := _MARKUP.search(text, place):
        before = bisect_right(code_blocks, found.start(), key=lambda block: block.start)
        if before and found.start() in code_blocks[before - 1]:
            place = code_blocks[before - 1].stop
            continue
        place = found.end()
        if not found["code"]:
            pieces += [text[done : found.start()], re.sub(r".+", MARKUP, found[0])]
            done = place
    return "".join(pieces) + text[done:]
