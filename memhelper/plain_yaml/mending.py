"""Turns typos that have only one meaning into valid YAML. Every line keeps its number, and a sound one its text."""

import re
from collections.abc import Callable

from memhelper.plain_yaml.loader import YamlError, load

_BLANKS = " \t\xa0\u2002\u2003\u2009\u202f\u3000"
_INVISIBLE = "\u200b\u2060\ufeff"
_LINE = (
    rf"(?P<lead> *+(?P<item>-[{_BLANKS}]++)?)"
    rf"(?:(?P<key>[^\W\d][\w-]*+(?: [\w-]++){{0,3}}+)[{_BLANKS}]*+[:：](?(item)(?=[{_BLANKS}]|$)|(?![/\\:]{{2}})))?"
    rf"(?P<gap>[{_BLANKS}]*+)(?P<value>.*)"
)
_NO_VALUE = r"(?:[&!]\S+ *)?(?:#.*)?"  # at most an anchor or a tag, and a comment
_ALIAS = r"(?:^|[\[,:] *+)\*([\w-]+)"
_BLOCK_START = r"[:-] +[|>][-+\d]*+ *+(?:#.*)?$"
_CURLY_QUOTED = r"(?:^|(?<=[\[,])) *+[“„‘‚]([^“”„‘]*?)[”“’‘](?= *+(?:$|[,\]]| #))"
_FLOW_ITEM = r""" *+("(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'|(?:\{[^{}]*+\}|[^,])++)"""
_VALUE_WITH_BRACES = r"(?<=: )([^\s,'\"{}]*+\$?\{\w+\}[^\s,{}]*+)"
_WINDOWS_PATH = r'"((?:[A-Za-z]:|[.~]|\.\.|[\w.-]++(?=\\\w\w))(?:\\[^\\"]++)++\\?)"'
_ESCAPED_LETTER = r"\\(?:x[A-Fa-f][0-9A-Fa-f]|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})"  # \x64 and \x86 are folders


def mend(
    text: str,
    *,
    prose: tuple[str, ...] = (),
    leave: Callable[[str], object] | None = None,
    paths: Callable[[str], bool] | None = None,
) -> str:
    """Mend a YAML text line by line.

    `prose` names the keys whose value is all of the line. Nothing is guessed in a line that `leave` picks. Under a key
    that `paths` picks, a backslash in what looks like a Windows path is no escape.
    """
    lines = [_with_even_indent(line) for line in text.split("\n")]
    anchors = set(re.findall(r"&([\w-]+)", text))
    end = 0
    while end < len(lines):
        start = end
        end += 1
        line = re.match(_LINE, lines[start])
        if not line or not (line["key"] or line["item"]):
            continue
        key = line["key"] or ""
        value = line["value"].rstrip(_BLANKS)
        is_prose = key.lower() in prose
        if _has_value(value, is_prose):
            end = _end_of_value(lines, end, _column_of(line))
            further_lines = lines[start + 1 : end]
            uses_alias = not anchors.isdisjoint(re.findall(_ALIAS, value))
            if not uses_alias and not further_lines:
                may_guess = is_prose or not (leave and leave(line[0]))
                may_be_path = bool(paths and paths(key))
                value = _mended_value(value, is_prose=is_prose, may_be_path=may_be_path, may_guess=may_guess)
            elif not uses_alias and is_prose and _is_wrapped_prose(value, further_lines):
                value, *further_lines = _quoted("\n".join([value, *further_lines])).split("\n")
                lines[start + 1 : end] = further_lines
        lines[start] = _rebuilt(line, value)
    return "\n".join(lines)


def _with_even_indent(line: str) -> str:
    """The line indented with plain spaces, in place of tabs and other blanks."""
    content = line.lstrip(_BLANKS + _INVISIBLE)
    indent = line[: len(line) - len(content)]
    visible = "".join(character for character in indent if character not in _INVISIBLE)
    return re.sub(r"[^\t]", " ", visible).expandtabs(4) + content


def _has_value(value: str, is_prose: bool) -> bool:
    """Whether the person meant a value, which `!urgent` and a description of `#1 rule` are, though not to YAML."""
    if re.match(r"![^!]", value) or (is_prose and re.match(r"#\w", value)):
        return True
    return not re.fullmatch(_NO_VALUE, value)


def _column_of(line: re.Match[str]) -> int:
    """The column of a line's key, or else of its dash."""
    if line["key"]:
        return len(line["lead"])
    return line.start("item")


def _end_of_value(lines: list[str], start: int, column: int) -> int:
    """The number of the line after those that carry on a value, not counting comments that trail it."""
    is_block = re.search(_BLOCK_START, lines[start - 1])
    end = start
    for number in range(start, len(lines)):
        content = lines[number].lstrip(" ")
        if not content or (content.startswith("#") and not is_block):
            continue
        if len(lines[number]) - len(content) <= column:
            break
        end = number + 1
    return end


def _rebuilt(line: re.Match[str], value: str) -> str:
    """The line with the given value, a plain colon and plain spaces."""
    start = re.sub(f"[{_BLANKS}]", " ", line["lead"])
    if line["key"]:
        start += line["key"] + ":"
    if set(line["gap"]) == {" "}:
        start += line["gap"]
    elif line["key"] and value:
        start += " "
    return start + value


def _mended_value(value: str, *, is_prose: bool, may_be_path: bool, may_guess: bool) -> str:
    """Mend a value that stands on one line, and keep its comment."""
    if not is_prose and not value.isascii() and not re.search("['\"]", value):
        value = re.sub(_CURLY_QUOTED, lambda found: _quoted(found[1]), value)
    if may_be_path and "\\" in value and value[0] in '"[':
        value = re.sub(_WINDOWS_PATH, _with_literal_backslashes, value)
    bare = re.split(r"(?<=\s)#(?:\s|$)", value)[0].rstrip()
    comment = value[len(bare) :]
    if is_prose:
        if re.search(r"(?:^| )#\S", bare) and value[0] not in "'\"|>":  # YAML would cut "bug #12" short
            return _quoted(value)
        if value[0] == "{" or (value[0] == "[" and bare.count("]") == bare.count("[")):
            return _quoted(bare) + comment
    is_misread = re.match(r"\[\[[^\[\]'\"]+\]\]$|![^!]", bare)  # as a list in a list, or as a type
    if may_guess and (is_misread or not _is_valid(value)):
        return _as_meant(bare) + comment
    return value


def _with_literal_backslashes(path: re.Match[str]) -> str:
    """Single quotes in place of double ones, unless a program has escaped a letter, as PyYAML does in "J\\xF6rg"."""
    has_drive = path[1][1] == ":"
    if not has_drive and re.search(_ESCAPED_LETTER, path[1]) and _is_valid(path[0]):
        return path[0]
    return _quoted(path[1])


def _as_meant(value: str) -> str:
    """Quote an invalid value, or its items. A quote or bracket that never closes is left to be reported."""
    if value.startswith(("'", '"')):
        return _requoted(value)
    if value.count("[") != value.count("]") or value.count("{") != value.count("}"):
        return value if value.startswith(("[", "{")) else _quoted(value)
    if value.startswith("[") and value.endswith("]") and not re.match(r"\[\[[^\[]|\[[^\[]*\].", value):
        items = [_quoted_once(item.strip()) for item in re.findall(_FLOW_ITEM, value[1:-1])]
        return "[" + ", ".join(items) + "]"
    if value.startswith("{") and value.endswith("}") and ": " in value:
        return re.sub(_VALUE_WITH_BRACES, lambda found: _quoted(found[1]), value)
    return _quoted(value)


def _requoted(value: str) -> str:
    """Mend a value that starts with a quote and has more of them inside."""
    quote = value[0]
    if value.count(quote) == 1:
        return value
    has_several_quotations = re.match(r'"[^"]*[^ "]" .*".', value)  # as in: "one" or "two"
    if value.endswith(quote) and not has_several_quotations:
        return _quoted(value[1:-1])
    return _quoted(value)


def _is_wrapped_prose(first_line: str, further_lines: list[str]) -> bool:
    """Whether the lines are one sentence with a colon in it, which YAML would reject."""
    if first_line[0] in "'\"|>[{":
        return False
    if any(re.match(r" *+(?:[\w-]++:(?: |$)|- |#)", line) for line in further_lines):
        return False
    return any(": " in line for line in (first_line, *further_lines))


def _is_valid(value: str) -> bool:
    try:
        load(f"key: {value}")
    except YamlError:
        return False
    return True


def _quoted_once(text: str) -> str:
    if text.startswith(("'", '"')):
        return text
    return _quoted(text)


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
