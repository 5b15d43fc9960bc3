"""Turns bytes into text, and holds the small helpers that word and measure text."""

import codecs
import math
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from memhelper.filenames import from_os

# What chardet may answer. Left to choose among all that it knows, it takes short Western texts for the code pages of
# DOS, the old Mac OS or the Baltic, and plain ASCII for UTF-7.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "cp866", "koi8-r"),
    *("iso8859-1", "iso8859-2", "iso8859-5", "iso8859-7", "koi8-u"),
    *("cp932", "cp949", "gb18030", "big5", "euc-jp"),
)
_BIG_ENDIAN_MARKS = {"utf-16": codecs.BOM_UTF16_BE, "utf-32": codecs.BOM_UTF32_BE}
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_MANY_ACCENTS = r"[^\w\s\x00-\x7f\u034f]{100}"
_JOINER = "\u034f"


class SavedText(NamedTuple):
    """A file's bytes, their encoding, and their text with its line ends and accents as they were saved."""

    data: bytes
    encoding: str
    text: str

    @property
    def is_wide(self) -> bool:
        """Whether the encoding is UTF-16 or UTF-32."""
        return self.encoding.startswith(("utf-16", "utf-32"))

    @property
    def is_western(self) -> bool:
        """Whether Windows-1252 gives the same text. Code pages share letters, so chardet may have named another."""
        return self.text.encode("cp1252", "replace") == self.data

    @property
    def is_garbled(self) -> bool:
        """Whether zero bytes made a file pass for UTF-16 that is not, as when PowerShell has appended to UTF-8."""
        if not self.encoding.endswith(("-le", "-be")):  # it has a byte-order mark, or another encoding
            return False
        if b"\0" not in self.data[:2]:
            return True
        # Where UTF-16 has a space or a line end, a zero byte stands beside it. In UTF-8, those bytes have none.
        blanks_in_bytes = self.data.count(b" ") + self.data.count(b"\n")
        blanks_in_text = self.text.count(" ") + self.text.count("\n")
        is_utf8 = self.data.decode("utf-8", "ignore").encode() == self.data
        return is_utf8 and not self.data.isascii() and blanks_in_bytes >= 2 * blanks_in_text

    @property
    def may_be_misread(self) -> bool:
        """Whether some letters may be wrong, because the file is damaged, mixes encodings or has a rarer code page."""
        if self.text.isascii():
            return False
        if self.encoding.startswith("utf"):
            return "\ufffd" in self.text and self.encode(self.text) != self.data
        has_utf8_letters = not self.data.decode("utf-8", "ignore").isascii()
        return has_utf8_letters or not self.is_western

    def normalized(self) -> str:
        """The text in composed Unicode form, with \\n line ends and no byte-order mark."""
        # A crash leaves zero bytes at the end of a file, and DOS tools an end mark.
        return normalize(self.text.lstrip("\ufeff").rstrip("\0\x1a"))

    def encode(self, text: str) -> bytes:
        """Another text in this file's encoding. Raises UnicodeEncodeError if that has no place for a character."""
        if self.data.isascii() and not self.is_wide:  # it is UTF-8 as much as anything else
            return text.encode("utf-8")
        if self.is_western:
            return text.encode("cp1252")
        mark = _BIG_ENDIAN_MARKS.get(self.encoding)
        if mark and self.data.startswith(mark):
            return mark + text.encode(f"{self.encoding}-be")
        return text.encode(self.encoding, "surrogateescape")


def decode_as_saved(data: bytes, errors: str = "replace") -> SavedText:
    """Turn bytes of unknown encoding into text. No other function does."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False)
    # chardet names no encoding for what it takes for binary data, which includes a note that starts with "BMW".
    encoding = found["encoding"] or "utf-8"
    return SavedText(data, encoding, data.decode(encoding, errors))


def decode(data: bytes) -> str:
    """The text of some bytes in composed Unicode form, with \\n line ends and no byte-order mark."""
    return decode_as_saved(data).normalized()


def normalize(text: str) -> str:
    """The text in composed Unicode form with \\n line ends, safe to encode as UTF-8."""
    if "\r" in text:
        text = re.sub(r"(?<!\r)\r++\n", "\n", text).replace("\r", "\n")
    if text.isascii():
        return text
    text = from_os(text).encode("utf-8", "replace").decode("utf-8")
    if len(text) > 1000 and not unicodedata.is_normalized("NFC", text):
        # Sorting a pile of accents takes quadratic time. Unicode's remedy is a joiner now and then.
        text = re.sub(_MANY_ACCENTS, _with_joiner, text)
    return unicodedata.normalize("NFC", text)


def _with_joiner(run: re.Match[str]) -> str:
    if unicodedata.combining(run[0][-1]):
        return run[0] + _JOINER
    return run[0]


def printable(text: str) -> str:
    """The text with control and direction characters spelled out, so that it cannot steer a terminal."""
    return re.sub(_UNPRINTABLE, lambda found: ascii(found.group())[1:-1], text)


def one_line(text: str, limit: int = 200) -> str:
    """The text as one printable line of at most `limit` characters."""
    line = printable(" ".join(text.split()))
    if len(line) <= limit:
        return line
    return line[: limit - 1].rstrip() + "…"


def count_tokens(text: str) -> int:
    """An estimate that needs no tokenizer: four ASCII characters or one other character to a token."""
    ascii_characters = len(text.encode("ascii", "ignore"))
    other_characters = len(text) - ascii_characters
    return math.ceil(ascii_characters / 4) + other_characters


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun, such as "1 file" or "2 files"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number} {plural or noun + 's'}"


def did_you_mean(word: str, known: Sequence[str]) -> str:
    """A sentence that suggests the nearest known word, or lists them all."""
    from difflib import get_close_matches  # a prompt hook does not need it

    nearest = get_close_matches(word.lower(), known, n=1)
    if nearest:
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(known)}."
