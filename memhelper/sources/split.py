"""Long text split at natural boundaries that its content picks, so that an edit moves only those near it."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from zlib import crc32

_CONTEXT_BYTES = 24
_BOUNDARIES = tuple(
    re.compile(pattern.encode())
    for pattern in (
        r"(?ms)^ {0,3}```.*?(?:^ {0,3}```|\Z)|(?P<gap>\n(?:[ \t]*\n)++)",  # paragraphs outside code fences
        r"(?P<gap>\n)",
        r"(?P<gap>[.!?][\"')]?[ \t]|。|！|？)",
        r"(?P<gap>[ \t]++)",
        r"(?P<gap>[,;/&|]|，|、)",
    )
)
# In a document, code stays whole and with the paragraph above it: in Markdown, AsciiDoc, Org and reStructuredText.
_AWAY_FROM_CODE = re.compile(
    rb"(?ms)^ {0,3}(`{3,}+|~{3,}+).*?(?:^ {0,3}\1|\Z)"
    rb"|^(-{4}|\.{4}) *+\n(?!\n).*?(?:^\2 *+$|\Z)"
    rb"|^[ \t]*+(?i:#\+begin_.*?(?:^[ \t]*+#\+end_|\Z))"
    rb"|(?P<gap>\n(?:[ \t]*\n)++)(?![ \t]|```|~~~|(?:\.\w[^\n]*+\n)?(?:-{4}|\.{4}) *+\n|#\+|\.\. |>>> |: )"
)


def split(text: str, limit: int, is_document: bool = False) -> list[str]:
    """Pieces of at most `limit` bytes that hold all of the text but the white space between them."""
    data = text.encode()
    boundaries = (_AWAY_FROM_CODE, *_BOUNDARIES) if is_document else _BOUNDARIES
    pieces = [text] if len(data) <= limit else (piece.decode() for piece in _pieces(data, limit, boundaries))
    return [trimmed for piece in pieces if (trimmed := _trim(piece))]


def _trim(piece: str) -> str:
    """Remove the blank lines around a text. The first line keeps its indent, which matters in code."""
    indent = len(piece) - len(piece.lstrip())
    return piece[piece.rfind("\n", 0, indent) + 1 :].rstrip()


def _pieces(data: bytes, limit: int, boundaries: tuple[re.Pattern[bytes], ...]) -> Iterator[bytes]:
    if len(data) <= limit:
        yield data
    elif not boundaries:
        yield from _even_pieces(data, limit)
    else:
        for start, end in pairwise(_cuts(data, limit, boundaries[0])):
            yield from _pieces(data[start:end], limit, boundaries[1:])


def _cuts(data: bytes, limit: int, boundary: re.Pattern[bytes]) -> list[int]:
    """Try boundaries in the order of a hash of the text around each, and take those that divide a long piece."""
    shortest = limit // 6
    places = (found.end() for found in boundary.finditer(data) if found["gap"])
    ranks = (crc32(data[max(place - _CONTEXT_BYTES, 0) : place + _CONTEXT_BYTES]) << 32 | place for place in places)
    cuts = [0, len(data)]
    for rank in sorted(ranks):
        place = rank & 0xFFFFFFFF  # packed into one number, since a large file has millions
        after = min(bisect(cuts, place), len(cuts) - 1)
        start = cuts[after - 1]
        end = cuts[after]
        if end - start > limit and min(place - start, end - place) >= shortest:
            cuts.insert(after, place)
    return cuts


def _even_pieces(data: bytes, limit: int) -> Iterator[bytes]:
    start = 0
    while start < len(data):
        end = start + limit
        while end < len(data) and data[end] & 0xC0 == 0x80:  # inside a character
            end -= 1
        yield data[start:end]
        start = end
