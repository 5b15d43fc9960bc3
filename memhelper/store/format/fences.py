"""Divides an entry into header and body, also when a fence is missing or git has left conflict markers."""

import re
from typing import NamedTuple

from memhelper.model.links import without_code
from memhelper.store.format.frontmatter import DASHES, OPENING, Frontmatter, find_frontmatter
from memhelper.store.format.header import GUARDED, USUAL, Header, HeaderProblem, field_name, mentions, read_header

_KEY = r"[\w-]++(?: [\w-]++)?[ \t]*+:(?!//)"
_KEY_LINES = rf"(?P<header>{_KEY}.*+\n?(?:(?:{_KEY}|[ \t]++\S|- ).*+\n?)*+)"
_UNCLOSED = rf"{OPENING}\n*+{_KEY_LINES}(?:--?[ \t]*+\n)?"
_UNOPENED = rf"\A\n*+(?:--?[ \t]*+\n)?{_KEY_LINES}{DASHES}[ \t]*+(?:\n|\Z)"
_PROSE_PARAGRAPH = rf"\n[ \t]*+\n(?:#.*+\n)*+(?!{_KEY})[^\s#]"
_LIKE_A_FENCE = r"(?m)^[ \t]*+(?:[-+=~_*]{2,}+|[–—])"
_GUARDED_LINE = r"""(?im)^[ \t]*+["']?(?P<name>scope|trust)["']?[ \t]*+[:=].*"""
_SEARCHED_CHARACTERS = 4000  # how far a misplaced header is looked for

_CONFLICT_START = "<<<<<<<"
_MARKER = r"([<|=>])\1{6,}+(?: .*)?"
# A conflict runs from <<< (our side) over an optional ||| (the base) and === (their side) to >>>.
_NEXT_MARKERS = {">": "<", "<": "|=", "|": "=", "=": ">"}


class _Sides(NamedTuple):
    """A whole text, once with each side of its git conflicts."""

    ours: str
    theirs: str


def split(text: str) -> tuple[Header, str]:
    """The header and the body of an entry's text."""
    sides = _conflict_sides(text)
    if sides:
        return _split_conflicted(text, sides)
    if text.startswith(("---\u2028", "---\u2029", "---\x85")):
        line_end = text[3]
        header, body = split(text.replace(line_end, "\n"))
        header.problem = HeaderProblem(f"its lines end in U+{ord(line_end):04X}, and not in a line feed", line=1)
        return header, body
    return _split_one_side(text)


def conflict_line(text: str) -> int | None:
    """The number of the line on which git's first conflict marker stands."""
    if not _conflict_sides(text):
        return None
    return text.count("\n", 0, text.index(_CONFLICT_START)) + 1


def _split_one_side(text: str) -> tuple[Header, str]:
    found = find_frontmatter(text)
    if found:
        header = read_header(found.header)
        if not header.problem:
            if not found.body.startswith("\n") and find_frontmatter(found.body):  # a template was inserted above it
                _note_misplaced_fields(header, found.body, "a second header follows the first")
            return header, found.body
        if _is_broken_header(text, found, header):
            return header, found.body
    elif ":" not in text and "=" not in text:
        return Header(), text
    return _split_unfenced(text)


def _is_broken_header(text: str, found: Frontmatter, header: Header) -> bool:
    """Whether invalid YAML between two fences was meant as a header, and is not prose between two rules."""
    has_usual_fields = any(name in USUAL for name in header.fields)
    if not (header.unclear or has_usual_fields or re.match(_KEY, found.header)):
        return False
    # A rule further down is not the fence that an unclosed header lacks.
    return not (_key_lines(_UNCLOSED, text) and re.search(_PROSE_PARAGRAPH, found.header))


def _split_unfenced(text: str) -> tuple[Header, str]:
    """Read a header that lacks one of its fences, if there is one."""
    for pattern, missing_fence in ((_UNCLOSED, "closing"), (_UNOPENED, "opening")):
        found = _key_lines(pattern, text)
        if not found:
            continue
        header = read_header(found["header"])
        body = text[found.end() :]
        header.problem = HeaderProblem(f"the header has no {missing_fence} --- line", line=1)
        if missing_fence == "closing":  # the header may go on in what was taken for the body
            header.unclear += [name for name in GUARDED if mentions(body, name)]
        return header, body
    header = Header()
    _note_misplaced_fields(header, text, "the header must come first, between two --- lines")
    return header, text


def _key_lines(pattern: str, text: str) -> re.Match[str] | None:
    """Match a header that lacks a fence, if it has a key that headers usually have."""
    found = re.match(pattern, text)
    if found and _has_usual_keys(found["header"]):
        return found
    return None


def _has_usual_keys(lines: str) -> bool:
    keys = re.findall(r"(?m)^[\w -]++(?=:)", lines[:_SEARCHED_CHARACTERS])
    return any(field_name(key) in USUAL for key in keys)


def _note_misplaced_fields(header: Header, text: str, reason: str) -> None:
    """Mark a scope or trust as unclear if it is set in lines that were meant as a header, but stand elsewhere."""
    start = text[:_SEARCHED_CHARACTERS]
    lower = start.lower()
    if "scope" not in lower and "trust" not in lower:
        return
    prose = start
    if "```" in start or "~~~" in start:
        prose = without_code(start.replace("<!--", ""))
    for number, paragraph in enumerate(re.split(r"\n[ \t]*+\n", prose.strip())):
        for line in re.finditer(_GUARDED_LINE, paragraph):
            name = line["name"]
            if re.search(_LIKE_A_FENCE, paragraph):
                # "Scope: the backend" is prose, unless it stands among the keys of a header.
                is_field = name.islower() or _has_usual_keys(paragraph.replace(line[0], ""))
            else:
                is_field = name.islower() and (number == 0 or bool(re.match(OPENING, start)))
            if is_field:
                header.unclear.append(name.lower())
                header.problem = HeaderProblem(reason)


def _conflict_sides(text: str) -> _Sides | None:
    """The two sides of a text's git conflicts. None if there is none, or just an example in a code block."""
    if _CONFLICT_START not in text:
        return None
    ours = []
    theirs = []
    last_marker = ">"
    has_conflict = False
    for line in text.split("\n"):
        if re.fullmatch(_MARKER, line) and line[0] in _NEXT_MARKERS[last_marker]:
            last_marker = line[0]
            if last_marker == ">":
                has_conflict = True
            continue
        if last_marker in "><":
            ours.append(line)
        if last_marker in ">=":
            theirs.append(line)
    if not has_conflict or not re.search(r"(?m)^<{7}", without_code(text)):
        return None
    return _Sides("\n".join(ours), "\n".join(theirs))


def _split_conflicted(text: str, sides: _Sides) -> tuple[Header, str]:
    """Note the fields on which the sides of a git conflict disagree, and keep both bodies."""
    ours, our_body = _split_one_side(sides.ours)
    theirs, their_body = _split_one_side(sides.theirs)
    differing = [name for name in ours.fields | theirs.fields if ours.fields.get(name) != theirs.fields.get(name)]
    shown = "both bodies are shown, under the first side's header" if differing else "both sides are shown"
    header = Header(
        fields=theirs.fields | ours.fields,
        problem=HeaderProblem(f"git conflict markers; {shown}", line=conflict_line(text), is_conflict=True),
        unclear=ours.unclear + theirs.unclear + differing,
    )
    if our_body == their_body:
        return header, our_body
    found = find_frontmatter(text)
    if found and found.body_start <= text.index(_CONFLICT_START):
        return header, found.body
    if ours.fields or theirs.fields:
        return header, f"{our_body}\n{their_body}"
    return header, text
