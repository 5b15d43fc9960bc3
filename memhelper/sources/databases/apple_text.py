"""Reads `attributedBody`, in which Apple's Messages keeps a text when it leaves the column `text` empty.

It is an NSAttributedString in NeXT's typedstream format, whose first string is the whole text.
"""

import re

_STRING = re.compile(rb"(?s)\A\x04\x0bstreamtyped.{0,200}?NSString.{0,8}?\x84\x01\+")
_LENGTH_BYTES = {0x81: 2, 0x82: 4}  # after these marks; any other byte is the length itself


def archived_text(data: bytes) -> bytes | None:
    """Return the text in UTF-8, or None if the bytes are no such archive."""
    found = _STRING.match(data)
    if not found or found.end() == len(data):
        return None
    length = data[found.end()]
    start = found.end() + 1
    width = _LENGTH_BYTES.get(length)
    if width:
        length = int.from_bytes(data[start : start + width], "little")
        start += width
    return data[start : start + length]
