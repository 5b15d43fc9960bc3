"""Reads Org files line by line, so that their text stays as it was typed. No include is ever followed."""

import re
from collections.abc import Iterator

from memhelper.sources.formats.outline import MARKUP, tidied
from memhelper.sources.model import Part
from memhelper.sources.parts import Heading, PartMaker

_HEADLINE = re.compile(r"(\*++)[ \t]++(.*)")
_COMMENTED = re.compile(r"(?:[A-Z]++ )?COMMENT(?: |$)")
_CONTENTS_TAG = re.compile(r"(?i):toc(?:_\w++)?:")
_BLOCK_START = re.compile(r"(?i)#\+begin_(src|example|comment|export)\b")
_KEYWORD = re.compile(r"#\+(\w[\w-]*+)(?:\[[^\]]*+\])?:\s*+(.*)")
_PROSE_KEYWORDS = ("subtitle", "description", "caption")
# The properties that Org and its packages keep. Those that a person made up, such as :PHONE:, hold facts.
_OWN_PROPERTIES = (
    r"id|custom_id|created|modified|[cm]time|category|visibility|ordered|noblocking|style|logging|last_repeat|effort"
    r"|cookie_data|columns|dir|unnumbered|alt_title|toc|header-args[\w:+-]*?|\w+_all"
    r"|(?:archive|attach|export|roam|org|html|beamer|noter|drill|anki|fc)[_-][\w-]++"
)
_NO_PROSE = re.compile(
    rf"(?i)#(?: .*)?|:[\w-]++:|:(?:{_OWN_PROPERTIES})\+?:\s.*"  # a comment, a drawer's start or end, a property
    r"""|clock: \[.*|- state "[^"]*+"\s++from .*\]|#\+end:"""
)


def read_org(text: str, maker: PartMaker) -> Iterator[Part]:
    lines = maker.clean(text).split("\n")
    return maker.sections(tidied(_without_contents(_without_commented_trees(_read(lines)))))


def _read(lines: list[str]) -> Iterator[Heading | str]:
    last_places = {line.strip().lower(): place for place, line in enumerate(lines) if "#+" in line}
    block_end = ""  # the line that closes the open block
    is_shown = True
    has_title = False
    for place, line in enumerate(lines):
        bare = line.strip()
        if not block_end:
            start = _BLOCK_START.match(bare)
            # A block that is never closed is none.
            if start and last_places.get(f"#+end_{start[1].lower()}", 0) > place:
                block_end = f"#+end_{start[1].lower()}"
                is_shown = start[1].lower() in ("src", "example")
        if block_end:
            if is_shown:
                yield line
            if bare.lower() == block_end:
                block_end = ""
            continue

        headline = _HEADLINE.fullmatch(line)
        keyword = _KEYWORD.fullmatch(bare)
        if headline:
            yield Heading(len(headline[1]) + 1, " ".join(headline[2].split()))
        elif keyword and keyword[1].lower() == "title" and not has_title:
            has_title = True
            yield Heading(1, keyword[2])
            yield MARKUP  # a title alone is no memory
        elif keyword and keyword[1].lower() in ("title", *_PROSE_KEYWORDS):
            yield keyword[2]
        elif not keyword and not _NO_PROSE.fullmatch(bare):
            # Markup is left out without a mark, since a headline is a note even if it only has a drawer.
            yield line


def _without_commented_trees(lines: Iterator[Heading | str]) -> Iterator[Heading | str]:
    """Leave out each headline that is commented out, with all below it."""
    hidden_level = 0
    for line in lines:
        if isinstance(line, Heading) and (not hidden_level or line.level <= hidden_level):
            hidden_level = line.level if _COMMENTED.match(line.text) else 0
        if not hidden_level:
            yield line


def _without_contents(lines: Iterator[Heading | str]) -> Iterator[Heading | str]:
    """Leave out a generated table of contents. The headlines below its own are no part of it."""
    is_in_contents = False
    for line in lines:
        if isinstance(line, Heading):
            is_in_contents = bool(_CONTENTS_TAG.search(line.text))
            yield Heading(line.level, "" if is_in_contents else line.text)
        elif not is_in_contents:
            yield line
