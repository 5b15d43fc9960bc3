"""Secrets that no known syntax binds to a name: an argument of some program or function, or a word in a sentence.

Such a value has to be unmistakable, and its line has to speak of secrets or of logging in.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memhelper.redact.names import Strength, describes, has_hint, has_login_word, is_login, names_in, strength_of
from memhelper.redact.values import UUID, Look, Secret, is_code, is_coined, is_like_password, look_of

_REACH = 100  # how far from the value its line is read
# Something that stands alone, as a word, a string or an element's text, and holds a digit.
_CANDIDATE = re.compile(
    r"""(?<![^\s"'`>])(?=[^\s\d]{0,40}\d)[^\s"'`,()<>\[\]{}\\]{7,200}(?<![.:;])(?=[.,;]?(?:[\s"'`\\]|</|$))"""
)
_NO_SECRET = r"[/:]|=(?!=*$)|\.[a-z]{2,5}$|^AAAA"  # a path, a setting, a host, a file or a public SSH key

# What stands before a value.
_OTHER_NAME = r"""(?:["']:|=>?) ?["']$"""  # "city": "…"
_SUBJECT = r" (?:for|on|in|of|at|from|by) $"  # "the password for Office365"
_STRING = r"""["'][^"']+["'], ?["']$"""  # ("home", "…")
_USER = r"""["'](?:admin|root|[^"'\s]+@[^"'\s]+)["'], ?["']$"""  # ("ann@example.org", "…")
_INTRODUCTION = r"""(?:[:,>]|\b(?:is|it's|pass|pw)) $|[(, ]["']$|>$"""  # "…, it's …", fill("…")
_ANSWER = r"\s*(?:\w+: )?[`*]*"  # nothing, or who speaks

# What stands after a value. In "Bootstrap53 styles" there is a noun, so the value is a product's name.
_CLAUSE_END = r"""(?i)\s*(?:$|[^\w\s=]|(?:and|as|is|but|for|to|on|in|if|or|so|when|with|now|please|btw)\b)"""


class _Context(NamedTuple):
    before: str  # on the value's line
    after: str
    above: str  # the line before, if the value stands alone like an answer to it

    @property
    def text(self) -> str:
        return f"{self.above}\n{self.before} {self.after}"


def unbound_values(text: str) -> Iterator[Secret]:
    for found in _CANDIDATE.finditer(text):
        value = found[0]
        if re.search(_NO_SECRET, value) or look_of(value) < Look.MIXED or is_code(value):
            continue
        context = _context_of(found, text)
        if _belongs_elsewhere(context.before):
            continue
        names = [name.with_qualifier for name in names_in(context.text)]
        if _is_key(value, names):
            yield Secret("secret", found.start(), found.end())
        elif _is_password(value, names, context):
            yield Secret("password", found.start(), found.end())


def _context_of(found: re.Match[str], text: str) -> _Context:
    above, _, before = text[max(found.start() - _REACH, 0) : found.start()].rpartition("\n")
    after = text[found.end() : found.end() + _REACH].partition("\n")[0]
    above = above.rstrip().rpartition("\n")[2]
    is_asked = above.endswith(("?", ":")) or above.startswith("#")
    is_answer = is_asked and re.fullmatch(_ANSWER, before) and not after.strip(" .`*\r")
    return _Context(before, after, above if is_answer else "")


def _belongs_elsewhere(before: str) -> bool:
    """Whether the words before a value say that it is something else, as in "session id …"."""
    if re.search(_OTHER_NAME, before) or re.search(_SUBJECT, before):
        return True
    is_argument = re.search(r"""[(,] ?["']$""", before)
    return describes(before) and not is_argument


def _is_password(value: str, names: list[str], context: _Context) -> bool:
    """The more the value looks like a password, the less its line has to say."""
    speaks_of_login = bool(names) or has_login_word(context.text)
    if is_coined(value):
        return speaks_of_login or has_hint(context.text)
    if strength_of(value) or not re.match(_CLAUSE_END, context.after):
        return False
    speaks_of_password = any(map(is_login, names))
    if is_like_password(value):
        follows_string = bool(re.search(_STRING, context.before))
        return speaks_of_password or (speaks_of_login and follows_string)
    if not re.fullmatch(r"[A-Za-z]{4,}\d{1,4}", value):
        return False
    if re.search(_USER, context.before):
        return speaks_of_login
    if context.above:
        return speaks_of_password
    follows_name = any(is_login(name.with_qualifier) for name in names_in(context.before))
    is_introduced = re.search(_INTRODUCTION, context.before) and not re.search(_STRING, context.before)
    return follows_name and bool(is_introduced)


def _is_key(value: str, names: list[str]) -> bool:
    """Ids and commit hashes are random too, so hexadecimal digits need a stronger name than others."""
    if look_of(value) < Look.RANDOM or strength_of(value) or re.fullmatch(rf"{UUID}|[a-f\d]{{40}}", value):
        return False
    strength = max(map(strength_of, names), default=Strength.NONE)
    if value.islower() or value.isupper():
        return strength >= Strength.SECRET
    return strength >= Strength.VAGUE
