"""Takes pictures and other encoded data out of a source's text. They cost model calls and say nothing.

Each pattern consumes what it has looked at, or looks only a bounded way ahead, so the time stays linear.
"""

import re

PLACEHOLDER = "[encoded data]"

_SHORTEST_TEXT = 100
_SHORTEST_BASE64 = 256  # characters; hashes and ids are shorter
_SHORTEST_HEX = 512
_LONGEST_URL = 4000  # a longer one carries a file or a drawing
_SHORTEST_SVG = 1000  # a shorter one may be an example
_HASH_WIDTHS = (64, 96, 128)  # hex lines of these widths are a list of hashes

_LETTER = r"(?:[A-Za-z0-9+/_-]++|\\/)"  # of base64. PHP escapes the slash in JSON.
_WRAP = r"""(?:[\s>"',]|\\[nr]|\\\n| \+(?=\s)){1,40}+"""  # between two lines, also in a quote or a string
_CHUNK = rf"(?=[A-Za-z0-9+/_\\-]{{60}}){_LETTER}++={{0,2}}+"
_RUN = rf"(?<![A-Za-z0-9+/_-])(?P<run>{_CHUNK}(?:{_WRAP}{_CHUNK})*+)"
_LAST_LINE = rf"""(?P<last>{_WRAP}(?P<rest>[A-Za-z0-9+/_-]{{1,59}}+={{0,2}}+)(?=$|["')<]|\\[nr]))?"""
_ENCODED = re.compile(rf"(?m){_RUN}{_LAST_LINE}")
_URL_OR_ENCODED = re.compile(rf"""(?m)(?P<url>://[^\s"'<>()|]++)|{_RUN}{_LAST_LINE}""")

# Redaction may have taken a stretch of the data for a key.
_PAYLOAD = r"(?:[A-Za-z0-9+/=%_-]++|\\/|\[REDACTED:[\w-]++\])"
_DATA_URI = re.compile(
    rf"data:(?:[\w.+-]{{1,40}}\\?/[\w.+-]{{1,80}})?(?:;[\w=.-]{{1,80}}){{0,4}}"
    rf"(?:(?<=;base64),(?=\S{{40}}){_PAYLOAD}++(?:(?:\s|\\[nr]){{1,40}}+(?=[\w+/]{{60}}|[\w+/=]++[\"')]){_PAYLOAD}++)*+"
    r"""|,%3[Cc][^\s"()]{100,}+)"""
)
_SVG = re.compile(r"(?s)<svg[\s>](?:[^<]++|<(?!/?svg[\s>]))*+</svg>")
_SVG_WORDS = re.compile(r"<(?:text|tspan|title|desc)\b[^<>]*+>([^<>]++)")

_HEX = "[0-9A-Fa-f]"
_BYTE = f"(?:0x)?{_HEX}{_HEX}"
_DUMPS = tuple(
    re.compile(pattern)
    for pattern in (
        # What xxd, hexdump and od print: an offset, and then groups of digits.
        rf"(?m)^(?:[ \t]*+(?:0x)?0{_HEX}{{3,15}}+:?(?:[ \t]{{1,3}}+{_HEX}{{2,4}}+\b){{8}}.{{0,80}}+\n){{16,}}+",
        # Bytes in a row: 89 50 4e, 89:50:4e or 0x89, 0x50. Without a letter among the first, they are figures.
        rf"(?<![\w:])(?=[\d\s,:]{{0,40}}+[A-Fa-fx])(?:{_BYTE}[\s,:]{{1,12}}+){{256,}}+(?:{_BYTE}\b)?",
        rf"(?:\\x{_HEX}{_HEX}(?:[^\\\n]|\\[^x\n]){{0,24}}?(?=\\x)){{200,}}+\\x{_HEX}{_HEX}",  # as Python prints bytes
        r"(?m)^(?:(?:M[ -`]{60}|z[!-~]{65})\n){8,}+",  # uuencode, and git's binary patches
        r"""(?<=["'])[Mm] ?-?[\d.][\d\s,.eMmLlHhVvCcSsQqTtAaZz-]{200,}+(?=\\?["'])""",  # the path of a drawing
        r"(?<=[\[{ ])(?<!, )(?=-?\d\.\d{4})(?:-?\d\.\d++(?:e-?\d++)?(?:, ?)?){128,}+",  # an embedding
    )
)
_AROUND_A_PICTURE = re.compile(rf"(?:!\[\w{{0,20}}\]\(|<img src=|```\w*+)?\W{{0,3}}?{re.escape(PLACEHOLDER)}")


def without_blobs(text: str) -> str:
    """Return the text with a placeholder for each blob. Redact first, since half a secret has no known shape."""
    if len(text) < _SHORTEST_TEXT:
        return text
    if "data:" in text:
        text = _DATA_URI.sub(PLACEHOLDER, text)
    if "</svg>" in text:
        text = _SVG.sub(_words_of_drawing, text)
    for dump in _DUMPS:
        text = dump.sub(_placeholder_for_dump, text)
    text = _URL_OR_ENCODED.sub(_outside_urls, text)
    if is_only_blobs(text):
        return ""
    return text


def is_only_blobs(text: str) -> bool:
    """Whether blobs were taken out of the text, and no word is left."""
    return PLACEHOLDER in text and not re.search(r"\w", _AROUND_A_PICTURE.sub("", text))


def _words_of_drawing(svg: re.Match[str]) -> str:
    if len(svg[0]) < _SHORTEST_SVG:
        return svg[0]
    labels = " ".join(_SVG_WORDS.findall(svg[0])).split()
    return " ".join((PLACEHOLDER, *labels))


def _placeholder_for_dump(dump: re.Match[str]) -> str:
    space_after = dump[0][len(dump[0].rstrip()) :]
    return PLACEHOLDER + space_after


def _outside_urls(found: re.Match[str]) -> str:
    if not found["url"]:
        return _placeholder_if_encoded(found)
    if len(found["url"]) > _LONGEST_URL:
        return _ENCODED.sub(_placeholder_if_encoded, found["url"])
    return found["url"]


def _placeholder_if_encoded(found: re.Match[str]) -> str:
    """Judge a run of long words, which may be one blob that was wrapped, or separate words of any kind."""
    if len(found["run"]) < _SHORTEST_BASE64:
        return found[0]
    lines = re.split(_WRAP, found["run"].replace("\\/", "/"))
    if len(lines) > 1 and not _is_wrapped(lines):
        return re.sub(rf"{_LETTER}++={{0,2}}", _placeholder_for_word, found[0])
    if not _is_encoded("".join(lines)):
        return found[0]
    is_cut_short = len(lines) > 1 and len(lines[-1]) == len(lines[-2]) and not lines[-1].endswith("=")
    if is_cut_short and found["rest"] and not re.fullmatch(r"[A-Z]?[a-z]+|[A-Z]+|[_-]+", found["rest"]):
        return PLACEHOLDER
    return PLACEHOLDER + (found["last"] or "")


def _placeholder_for_word(word: re.Match[str]) -> str:
    if _is_encoded(word[0]):
        return PLACEHOLDER
    return word[0]


def _is_wrapped(lines: list[str]) -> bool:
    """Whether the lines are one text that was cut at a fixed width, and no list of hashes."""
    widths = {len(line) for line in lines[1:-1]} or {len(lines[0])}
    if len(widths) > 1 or len(lines[-1]) > max(widths) or any(line.endswith("=") for line in lines[:-1]):
        return False
    if all(re.match(r"sha\d+-", line) for line in lines):
        return False
    return not (len(lines[0]) in _HASH_WIDTHS and re.fullmatch(f"{_HEX}+", lines[0]))


def _is_encoded(word: str) -> bool:
    """Whether a word is hex or base64, and not a path, a name, a number or a gene."""
    if re.fullmatch(rf"(?:0?x)?{_HEX}+", word):
        return len(word) >= _SHORTEST_HEX and bool(re.search(r"\d", word)) and not word.isdigit()
    if len(word) < _SHORTEST_BASE64 or not re.search("[a-z]", word) or not re.search(r"[\d+/]", word):
        return False
    if "AAAAAAAA" in word or "////////" in word:  # bytes that are all zeros or all ones
        return True
    sample = word[:4000]
    capitals = len(re.findall("[A-Z]", sample))
    separators = len(re.findall("[/_-]", sample))
    return capitals > len(sample) / 4 and separators < len(sample) / 10
