"""Finds where the header ends and the body starts, also when a fence is missing or git has left conflict markers."""

import re

from memhelper.model.links import without_code
from memhelper.store.format.header import GUARDED, USUAL, Header, HeaderProblem, field_name, mentions, read_header

_DASHES = r"(?:-{3,}+|-{0,2}+[–—][-–—]*+)"  # macOS turns typed hyphens into dashes
_BLANK_LINE = r"[ \t\xa0\ufeff\u200b]*+(?:<!--[^\n]{0,500}?-->[ \t]*+)?\n"  # or a linter's or a licence's comment
_OPENING = rf"\A(?:{_BLANK_LINE})*+[\ufeff\u200b]*+(?P<indent>[ \t]*+){_DASHES}(?:ya?ml)?[ \t\xa0]*+\n"
_CLOSING = rf"(?:(?P=indent)| )?(?:{_DASHES}|\.\.\.)[ \t\xa0]*+(?:\n|\Z)"
FENCED = re.compile(rf"{_OPENING}(?P<header>(?:.*+\n)*?){_CLOSING}")

_KEY = r"[\w-]++(?: [\w-]++)?[ \t]*+:(?!//)"
_KEY_LINES = rf"(?P<header>{_KEY}.*+\n?(?:(?:{_KEY}|[ \t]++\S|- ).*+\n?)*+)"
_UNCLOSED = rf"{_OPENING}\n*+{_KEY_LINES}(?:--?[ \t]*+\n)?"
_UNOPENED = rf"\A\n*+(?:--?[ \t]*+\n)?{_KEY_LINES}{_DASHES}[ \t]*+(?:\n|\Z)"
_PROSE_PARAGRAPH = rf"\n[ \t]*+\n(?:#.*+\n)*+(?!{_KEY})[^\s#]"
_LIKE_A_FENCE = r"(?m)^[ \t]*+(?:[-+=~_*]{2,}+|[–—])"
_GUARDED_LINE = r"""(?im)^[ \t]*+["']?(scope|trust)["']?[ \t]*+[:=].*"""
_MARKER = r"([<|=>])\1{6,}+(?: .*)?"
_START = 4000  # characters in which a header that has slipped is looked for


def split(text: str) -> tuple[Header, str]:
    """The header and the body of an entry's text."""
    if "<<<<<<<" in text and (sides := _sides(text)):
        return _split_conflicted(text, *sides)
    if text.startswith(("---\u2028", "---\u2029", "---\x85")):
        header, body = split(text.replace(text[3], "\n"))
        header.problem = HeaderProblem(f"its lines end in U+{ord(text[3]):04X}, and not in a line feed", line=1)
        return header, body
    return _split(text)


def conflict_line(text: str) -> int | None:
    """The number of the line on which git's first conflict marker stands."""
    return text.count("\n", 0, text.index("<<<<<<<")) + 1 if "<<<<<<<" in text and _sides(text) else None


def _split(text: str) -> tuple[Header, str]:
    if fenced := FENCED.match(text):
        header, body = read_header(fenced["header"]), text[fenced.end() :]
        if not header.problem:
            if FENCED.match(body) and not body.startswith("\n"):  # a template was inserted above the old header
                _note_strays(header, body, "a second header follows the first")
            return header, body
        is_header = header.unclear or any(name in USUAL for name in header.fields) or re.match(_KEY, fenced["header"])
        # A rule further down is not the fence that an unclosed header lacks.
        if is_header and not (_keys_at(_UNCLOSED, text) and re.search(_PROSE_PARAGRAPH, fenced["header"])):
            return header, body
    elif ":" not in text and "=" not in text:
        return Header(), text
    for pattern, missing in ((_UNCLOSED, "closing"), (_UNOPENED, "opening")):
        if found := _keys_at(pattern, text):
            header, body = read_header(found["header"]), text[found.end() :]
            header.problem = HeaderProblem(f"the header has no {missing} --- line", line=1)
            header.unclear += [name for name in GUARDED if missing == "closing" and mentions(body, name)]
            return header, body
    _note_strays(header := Header(), text, "the header must come first, between two --- lines")
    return header, text


def _keys_at(pattern: str, text: str) -> re.Match[str] | None:
    found = re.match(pattern, text)
    return found if found and _has_usual_keys(found["header"]) else None


def _has_usual_keys(lines: str) -> bool:
    return any(field_name(key) in USUAL for key in re.findall(r"(?m)^[\w -]++(?=:)", lines[:_START]))


def _note_strays(header: Header, text: str, problem: str) -> None:
    """Notice a scope or trust in lines that were meant as a header, but do not stand where one does."""
    start = text[:_START]
    if "scope" not in (lower := start.lower()) and "trust" not in lower:
        return
    prose = without_code(start.replace("<!--", "")) if "```" in start or "~~~" in start else start
    for number, paragraph in enumerate(re.split(r"\n[ \t]*+\n", prose.strip())):
        for line in re.finditer(_GUARDED_LINE, paragraph):
            if re.search(_LIKE_A_FENCE, paragraph):
                # "Scope: the backend" is prose, unless it stands among the keys of a header.
                is_stray = line[1].islower() or _has_usual_keys(paragraph.replace(line[0], ""))
            else:
                is_stray = line[1].islower() and (number == 0 or bool(re.match(_OPENING, start)))
            if is_stray:
                header.unclear.append(line[1].lower())
                header.problem = HeaderProblem(problem)


def _sides(text: str) -> tuple[str, str] | None:
    """The text with each side of its git conflicts. None if there is none, or just an example in a code block."""
    ours, theirs, state, conflicts, is_marker = list[str](), list[str](), ">", 0, re.compile(_MARKER).fullmatch
    for line in text.split("\n"):
        mark = found[1] if (found := is_marker(line)) else ""
        if mark and state + mark in ("><", "<|", "<=", "|=", "=>"):
            state, conflicts = mark, conflicts + (mark == ">")
            continue
        if state in "><":
            ours.append(line)
        if state in ">=":
            theirs.append(line)
    if not conflicts or not re.search(r"(?m)^<{7}", without_code(text)):
        return None
    return "\n".join(ours), "\n".join(theirs)


def _split_conflicted(text: str, our_text: str, their_text: str) -> tuple[Header, str]:
    """Note the fields on which the sides of a git conflict disagree, and keep both bodies."""
    (ours, our_body), (theirs, their_body) = _split(our_text), _split(their_text)
    differing = [name for name in ours.fields | theirs.fields if ours.fields.get(name) != theirs.fields.get(name)]
    shown = "both bodies are shown, under the first side's header" if differing else "both sides are shown"
    problem = HeaderProblem(f"git conflict markers; {shown}", line=conflict_line(text), is_conflict=True)
    header = Header(theirs.fields | ours.fields, problem, ours.unclear + theirs.unclear + differing)
    if our_body == their_body:
        return header, our_body
    fenced = FENCED.match(text)
    if fenced and fenced.end() <= text.index("<<<<<<<"):
        return header, text[fenced.end() :]
    return header, f"{our_body}\n{their_body}" if ours.fields or theirs.fields else text
