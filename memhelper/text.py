"""Bytes as people's editors save them, turned into text."""

import codecs
import re
import unicodedata

from memhelper.filenames import from_os

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_SAMPLE_BYTES = 4096
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_UNLIKE_WESTERN = (
    rb"[\x80-\xff]{4}|[\x80-\x9f][\x80-\xff][\x80-\x9f]|[\x81\x8d\x8f\x90\x9d]"
    rb"|[A-Za-z][\x80-\x83\x86-\x8a\x8e\x9f\xa7\xb3\xb9\xbf][a-z]"  # a symbol inside a word
    rb"|[a-z]\xb9|[\xa3\xaf][a-z]{3}|(?s:\A(?=.*[\xf0\xfd\xfe]).*[\xe7\xfc])"  # Polish, and Turkish
)
_MANY_MARKS = r"[^\w\s\x00-\x7f\u034f]{100}"
_STRAY_BYTES = "memhelper-windows-1252"


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_windows_text)


def encoding_of(data: bytes) -> str:
    """The encoding by byte-order mark, else UTF-16 by its zero bytes, else UTF-8 if plausible, else Windows-1252."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE_BYTES]
    if b"\0" in sample and not sample.startswith(b"---"):  # PowerShell appends UTF-16 to a file that is none
        even, odd = sample[::2].count(0), sample[1::2].count(0)
        if max(even, odd) > len(sample) / 8 and min(even, odd) < max(even, odd) / 8:
            return "utf-16-be" if even > odd else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        # Windows text almost never forms a valid multi-byte sequence, so this tells it from damaged UTF-8.
        if re.search(rb"[A-Za-z]\xc3[\x80-\xbf][a-z]{2}", data):
            return "utf-8"
        text = data.decode("utf-8", "replace")
        broken = text.count("\ufffd")
        return "utf-8" if len(text) - len(text.encode("ascii", "ignore")) - broken >= broken else "cp1252"
    return "utf-8"


def decode(data: bytes) -> str:
    """Text in composed Unicode form, with \\n line ends and no byte-order mark."""
    # A crash leaves zero bytes at the end of a file, and DOS tools an end mark.
    return normalize(decode_as_is(data).lstrip("\ufeff").rstrip("\0\x1a"))


def decode_as_is(data: bytes) -> str:
    """Stray bytes in UTF-8 are taken for Windows-1252, which is what another program will have appended."""
    encoding = encoding_of(data)
    return data.decode(encoding, _STRAY_BYTES if encoding == "utf-8" else "replace")


def is_guesswork(data: bytes) -> bool:
    """Whether a file that is no Unicode looks unlike Western text, as those in other code pages do."""
    return encoding_of(data) == "cp1252" and re.search(_UNLIKE_WESTERN, data) is not None


def normalize(text: str) -> str:
    """Composed Unicode with \\n line ends, safe to encode as UTF-8."""
    if "\r" in text:
        text = re.sub(r"(?<!\r)\r++\n", "\n", text).replace("\r", "\n")
    if text.isascii():
        return text
    text = from_os(text).encode("utf-8", "replace").decode("utf-8")
    if len(text) > 1000 and not unicodedata.is_normalized("NFC", text):
        # Sorting a pile of accents takes quadratic time. Unicode's remedy is a joiner now and then.
        text = re.sub(_MANY_MARKS, lambda run: run[0] + "\u034f" * bool(unicodedata.combining(run[0][-1])), text)
    return unicodedata.normalize("NFC", text)


def printable(text: str) -> str:
    """Text with control and direction characters spelled out, so that it cannot steer a terminal."""
    return re.sub(_UNPRINTABLE, lambda found: ascii(found.group())[1:-1], text)


def one_line(text: str, limit: int = 200) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def count_tokens(text: str) -> int:
    """An estimate that needs no tokenizer: four ASCII characters or one other character to a token."""
    plain = len(text.encode("ascii", "ignore"))
    return -(-plain // 4) + len(text) - plain


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def did_you_mean(word: str, known: "list[str] | tuple[str, ...]") -> str:
    """A sentence that suggests the nearest known word, or lists them all."""
    from difflib import get_close_matches

    nearest = get_close_matches(word.lower(), known, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(known)}."
