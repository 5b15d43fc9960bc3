"""Finds and loads frontmatter through python-frontmatter, for entries, sources and imports alike."""

import re
from functools import lru_cache
from typing import NamedTuple

from frontmatter.default_handlers import YAMLHandler

from memhelper import plain_yaml

DASHES = r"(?:-{3,}+|-{0,2}+[–—][-–—]*+)"  # macOS turns typed hyphens into dashes
_BLANK_LINE = r"[ \t\xa0\ufeff\u200b]*+(?:<!--[^\n]{0,500}?-->[ \t]*+)?\n"  # or a linter's or a licence's comment
_BEFORE_FENCE = rf"\A(?:{_BLANK_LINE})*+[\ufeff\u200b]*+"
_OPENING_FENCE = rf"{DASHES}(?:ya?ml)?[ \t\xa0]*+\n"
_CLOSING_FENCE = rf"(?:{DASHES}|\.\.\.)[ \t\xa0]*+(?:\n|\Z)"
OPENING = rf"{_BEFORE_FENCE}(?P<indent>[ \t]*+){_OPENING_FENCE}"


class Frontmatter(NamedTuple):
    """A text divided at its fences."""

    header: str  # the lines between the fences
    body: str  # all that follows the closing fence, with its leading blanks
    header_start: int  # where those two start in the text
    body_start: int


def find_frontmatter(text: str) -> Frontmatter | None:
    """Divide a text that has \\n line ends. None if it does not start with two fences."""
    opening = re.match(OPENING, text)
    if not opening:
        return None
    try:
        # `frontmatter.parse` would strip the body, and an indented code block with it.
        header, body = _handler(opening["indent"]).split(text)
    except ValueError:  # there is no closing fence
        return None
    return Frontmatter(header, body, opening.end(), len(text) - len(body))


def load_frontmatter(header: str) -> plain_yaml.YamlDocument:
    """Load the lines between the fences. Raises YamlError if they are not well-formed."""
    document: plain_yaml.YamlDocument = _handler("").load(header, Loader=plain_yaml.Loader)
    return document


@lru_cache(maxsize=8)
def _handler(indent: str) -> YAMLHandler:
    """A handler that knows fences as people type them. The closing one may be indented like the opening one."""
    fences = rf"{_BEFORE_FENCE}{indent}{_OPENING_FENCE}|^(?:{indent}| )?{_CLOSING_FENCE}"
    return YAMLHandler(fm_boundary=re.compile(fences, re.MULTILINE))
