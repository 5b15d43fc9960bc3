"""Secrets that their name gives away: finds each name in a text, and the value that some syntax binds to it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memhelper.redact.names import Strength, hints_in, strength_of
from memhelper.redact.policy import Bond, secret_type, unbound_secret_type
from memhelper.redact.values import Look, Secret, is_code, is_passphrase, look_of

_CONTEXT = 80  # how far a name reaches around its secret word
_LONG_VALUE = 200  # names inside a longer value are passed over, which keeps the time linear


class _Name(NamedTuple):
    text: str  # as written, with the dashes of a flag
    before: str  # the line up to the name
    end: int

    @property
    def with_qualifier(self) -> str:
        """With the word before it where that belongs to the name, as in "API key"."""
        qualifier = re.search(r"[^\W\d]+ $", self.before[-20:])
        if qualifier and self.text.lower() in ("key", "token", "passe", "pass"):
            both = qualifier[0] + self.text
            if self.text.lower() != "pass" or strength_of(both) == Strength.NONE:
                return both
        return self.text


class _Value(NamedTuple):
    text: str
    start: int
    is_quoted: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


_CLOSE = r"""(?:\\?["'`])?(?:\]|\*\*)?"""  # what ends a name that is quoted, a subscript or bold
_ASIDE = r"(?: \d| \([^()\n]{1,40}\)| (?:for|of|to|on|für|zum|zur|vom|von|de|du|del)(?: [\w.@'-]{1,40}){1,5}?)?"
_TYPE = r"(?::[ ]?[\w.&\[\]|?' ]{1,30}?(?= = )|\[\d*\]|(?: As)? [Ss]tring(?= = ))?"
_SIGN = r"[ \t]{0,40}(?P<sign>[:?]=|\|\|=|=>|=(?!=)|<-|[:：](?![:?]))(?:\*\*(?= ))?[ \t]{0,40}"
_VERB = (
    r" (?:(?:(?:is|was|has been) )?(?:changed|set|reset|rotated) to"
    r"|is|was|ist|war|lautet|est|es|to|auf|(?:will|should) be)"
    r"(?: (?:now|still|just|currently|jetzt|nun))?:? |\s?(?:是|为|は)\s?"
)
_OPENS_QUOTE = r"""(?=[bruN@]?["'])"""
# What may stand between a name and its value. The first syntax that matches counts.
_SYNTAXES = {
    "pair": r"""(?i:\\?["']?,?\s{0,40}\\?["']?(?:parameter|default)?(?:value|content)\\?["']? ?[:=] ?"""
    r"""|"(?: \w{1,30}="[^"<>]{0,80}"){0,4}>\s{0,40}<value>"""
    r"|</(?:key|name)>\s{0,40}<(?:string|value)>)",
    "element": r"""(?: [\w:]{1,30}="[^"<>]{0,80}"){0,4}["']?>(?:<!\[CDATA\[|\s{0,40})(?=[^<>]{1,400}(?:</|\]\]>))""",
    "default": r":[-=](?=[^\s}]{1,200}\})",
    "fallback": rf"""{_CLOSE}\)? (?:\|\||\?\?|\?:|or|===?|!==?) {_OPENS_QUOTE}""",
    "next_line": rf"{_CLOSE}{_ASIDE}:(?:\*\*)? ?\r?\n\s{{0,40}}(?:- |```\w*\n)?(?=\S{{1,400}}(?<!:)[ \t\r]*(?:\n|$))",
    "block": r"""" \{[^{}]{0,200}?\bdefault {1,20}= """,  # a Terraform variable
    "assignment": rf"{_CLOSE}{_ASIDE}{_TYPE}{_SIGN}(?:[|>][-+]?\r?\n[ \t]{{1,40}})?",
    "argument": rf"""["'], ?{_OPENS_QUOTE}""",
    "call": rf"\({_OPENS_QUOTE}",
    "sentence": rf"{_CLOSE}{_ASIDE}(?:{_VERB})",
    "space": rf"{_CLOSE}(?:{_ASIDE}(?<!['\"]) {{1,40}}(?:[|–—→-]|->))?[ \t]{{1,40}}",
}
_BINDING = re.compile("|".join(f"(?P<{syntax}>{pattern})" for syntax, pattern in _SYNTAXES.items()))
_QUOTED = re.compile(
    r"""(?:[bruN@]?(?P<quote>\"\"\"|\\"|["'`])|[“„‘])"""
    r"""(?P<text>(?:(?!(?P=quote))(?:\\.|[^\n“”’\\])){0,4000}+)(?(quote)(?P=quote)|[“”’])"""
)
_BARE = re.compile(
    r"""(?x) ["'`]? (?P<text>(?:
        [^\s"'`\\&;,\]<{，。] | \{(?!%)
        | [&;,]++(?=[^\s"'\\])(?![\w ]{1,30}=|\w{1,30}:)   # unless the next setting starts here
        | ["'`](?=\w) | \](?![(\]]) | <(?!/|br) | \\(?![nrt"\s])
    )++)"""
)
# Around a literal: SecretStr("…"), []byte("…"), ${DB_PASSWORD:-…} and a header's scheme.
_WRAPPER = re.compile(rf"(?:new )?[\w.:\[\]]{{1,40}}\({_OPENS_QUOTE}")
_DEFAULT = re.compile(r"""["']?\$\{[\w.]{1,80}:[-=]?(?![?+])(?P<text>[^\s}]{1,200})\}""")
_BRACED = re.compile(r"\{(?P<text>[^\s{}]{1,200})\}(?=;|$)")
_PASSPHRASE = re.compile(r"(?m)[a-z]{2,20}(?: [a-z]{2,20}){3,11}(?=\r?$)")
_STANDING_ALONE = re.compile(r"""(?<![^\s"'`])[^\s"'`,;()<>\[\]{}]{8,}(?<![.:])(?=[.,;]?(?:[\s"'`]|$))""")
_LINE_END = re.compile(r"[ \t]{0,40}(?:[\r\n#]|$)")
# What people say of a password, as opposed to what it is.
_STATE = (
    r"(?i)\w+(?:ed|ing|able|less|lich|ig)|(?:in|un)?(?:valid|correct|secure|safe|sicher)|wrong|right|weak"
    r"|strong|long|short|secret|private|reset|gone|lost|old|fine|good|okay|blank|different|stolen|broken|forgotten"
    r"|simple|easy|complex|unique|random|here|there|falsch|richtig|schwach|geheim|leer|weg|abgelaufen|ge\w+(?:t|en)"
)


def named_values(text: str) -> Iterator[Secret]:
    done = 0
    for name in _names(text):
        if name.end <= done:
            continue
        binding = _BINDING.match(text, name.end)
        value = _value_at(text, binding.end(), name, binding.lastgroup or "") if binding else None
        bond = _bond(text, name, binding, value) if binding and value else None
        if value and bond and (type := secret_type(name.with_qualifier, bond, value.text)):
            yield Secret(type, value.start, value.end)
            done = value.end
        elif value and len(value.text) > _LONG_VALUE:
            done = value.end
        else:
            yield from _unbound_values(text, name)


def _unbound_values(text: str, name: _Name) -> Iterator[Secret]:
    """Where no known syntax binds a value, one that is plainly a secret still counts on the name's line."""
    start = name.end - len(name.text) - len(name.before)
    line = text[start : name.end] + text[name.end : name.end + _CONTEXT].partition("\n")[0]
    for word in _STANDING_ALONE.finditer(text, start, start + len(line) + 1):
        is_cut = word.end() > start + len(line)
        is_subject = text.endswith((" for ", " on ", " in ", " of ", " at "), 0, word.start())  # "for Office365"
        if not is_cut and not is_subject and (type := unbound_secret_type(name.with_qualifier, word[0])):
            yield Secret(type, start=word.start(), end=word.end())


def _names(text: str) -> Iterator[_Name]:
    """The identifiers, flags and words that may name a secret."""
    done = 0
    for hint in hints_in(text):
        if hint.start() < done:
            continue
        line = text[max(hint.start() - _CONTEXT, 0) : hint.start()].rpartition("\n")[2]
        head = re.split(r"[^\w.-]", line)[-1]
        tail = re.split(r"[^A-Za-z\d_.-]|\.(?!\w)", text[hint.end() : hint.end() + _CONTEXT], maxsplit=1)[0]
        done = hint.end() + len(tail)
        name = _Name(text[hint.start() - len(head) : done], line.removesuffix(head), done)
        if not name.before.endswith("[REDACTED:") and strength_of(name.with_qualifier):
            yield name


def _value_at(text: str, place: int, name: _Name, syntax: str) -> _Value | None:
    if found := _DEFAULT.match(text, place):
        return _Value(found["text"], found.start("text"), is_quoted=True)
    if (found := _BRACED.match(text, place)) and look_of(found["text"]) >= Look.MIXED:
        return _Value(found["text"], found.start("text"), is_quoted=True)
    if wrapper := _WRAPPER.match(text, place):
        found = _QUOTED.match(text, wrapper.end())
        is_literal = found and look_of(found["text"]) >= Look.MIXED and not strength_of(found["text"])
        return _Value(found["text"], found.start("text"), is_quoted=True) if found and is_literal else None
    if found := _QUOTED.match(text, place):
        return _Value(found["text"], found.start("text"), is_quoted=True)
    if syntax == "assignment" and (found := _PASSPHRASE.match(text, place)) and is_passphrase(found[0]):
        return _Value(found[0], place, is_quoted=False)
    if not (found := _BARE.match(text, place)):
        return None
    bare = found["text"]
    if name.before.endswith("?"):  # a URL's query
        bare = bare.partition("&")[0]
    if not _is_exported(text, name):
        bare = bare.rstrip(".:)]}").removesuffix("**")
    return _Value(bare, found.start("text"), is_quoted=False)


def _bond(text: str, name: _Name, binding: re.Match[str], value: _Value) -> Bond | None:
    """How surely the value is the name's, or None where it cannot be."""
    syntax = binding.lastgroup
    if syntax == "assignment":
        return _bond_of_assignment(text, name, binding, value)
    if syntax in ("pair", "default", "block"):
        return Bond.LITERAL
    if syntax == "element":
        return Bond.LITERAL if re.search(r"<[^/<>]*$", name.before) and text[value.end] in "<]" else Bond.LOOSE
    if not value.is_quoted and is_code(value.text):
        return None
    if syntax in ("next_line", "space") and not value.is_quoted and _is_setting(value.text):
        return None
    if syntax == "argument":  # define('DB_PASSWORD', '…'), but no list of names
        is_setting = name.text.isupper() and not value.text.isupper() and text.startswith(")", value.end + 1)
        if strength_of(value.text) and look_of(value.text) < Look.RANDOM and not is_setting:
            return None
        return Bond.LITERAL if is_setting else Bond.NEARBY
    if syntax == "call":
        return Bond.LITERAL if re.search(r"(?:^|\.)(?:set|with)", name.text) else Bond.NEARBY
    if syntax == "sentence":
        return _bond_in_sentence(text, name, value)
    if syntax == "space":
        return _bond_after_space(text, name, value)
    return Bond.LOOSE


def _bond_of_assignment(text: str, name: _Name, binding: re.Match[str], value: _Value) -> Bond | None:
    if value.is_quoted:
        if re.match(r" ?\+ ?[\w.]+", value.text):  # between two joined strings
            return None
        is_code_span = text[value.start - 1] == "`" and strength_of(value.text)
        return Bond.LOOSE if is_code_span else Bond.LITERAL
    if _is_exported(text, name):
        is_call = is_code(value.text) and re.search(r"[\])(\[]$|^(?:self|os|settings|config)\.", value.text)
        return None if is_call else Bond.LITERAL
    if is_code(value.text):
        return None
    if binding[0] == "=" and (name.text.startswith("-") or name.before.endswith(("?", "&", ";"))):
        return Bond.LITERAL
    if _is_variable(value.text, binding["sign"]):
        return None
    # A plain word is a value in a settings file, where it ends the line.
    if not _LINE_END.match(text, value.end) or len(value.text) < 4:
        return Bond.LOOSE
    if strength_of(name.with_qualifier) == Strength.PASSWORD:
        is_identifier = binding["sign"] != ":" and binding[0] != "=" and "_" in value.text
        return Bond.LOOSE if is_identifier else Bond.LITERAL
    is_plain = value.text.isalpha() and value.text.islower() and not re.fullmatch(_STATE, value.text)
    return Bond.LITERAL if is_plain and binding[0] != " = " else Bond.LOOSE


def _bond_in_sentence(text: str, name: _Name, value: _Value) -> Bond | None:
    if strength_of(name.text) != Strength.PASSWORD:
        return Bond.LOOSE if value.text.isdigit() or look_of(value.text) == Look.RANDOM else Bond.NEARBY
    if value.is_quoted:
        return Bond.LOOSE if text[value.start - 1] == "`" else Bond.LITERAL
    ends_sentence = text[value.end : value.end + 1] in ".\r\n"
    is_own = re.search(r"(?i)\b(?:my|our|mein|unser|wi-?fi) (?:\w+[ -])?$", name.before)
    if is_own and ends_sentence and not re.fullmatch(_STATE, value.text.rstrip("!?")):
        return Bond.LITERAL
    return Bond.LOOSE if ends_sentence else Bond.NEARBY


def _bond_after_space(text: str, name: _Name, value: _Value) -> Bond | None:
    """A flag, a directive such as `requirepass …`, or prose."""
    if value.text.startswith("-") or text.startswith(":", value.end):
        return None
    if name.text.startswith("--") and name.end + 1 >= value.start - value.is_quoted:
        is_last = re.match(r" -| \\|[ \r]*(?:\n|$)", text[value.end : value.end + 4])
        return Bond.LITERAL if (value.is_quoted or is_last) and not value.text.isupper() else Bond.LOOSE
    if strength_of(name.with_qualifier) == Strength.FAINT and not name.text.isupper():
        return None  # "key 3F2A9C…" is how people name a public key
    is_directive = not name.before.strip() and _LINE_END.match(text, value.end + value.is_quoted)
    return Bond.LOOSE if is_directive else Bond.NEARBY


def _is_exported(text: str, name: _Name) -> bool:
    """Whether this is NAME=value as in a shell, where the value is never code."""
    return name.text.isupper() and bool(re.match(r"=\S", text[name.end : name.end + 2]))


def _is_setting(value: str) -> bool:
    """Whether the text is the next setting or statement, and so not this name's value."""
    return bool(re.match(r"""[\w.-]+[=(][^=]""", value))


def _is_variable(value: str, sign: str) -> bool:
    """Whether the value is itself the name of a secret, as in `password = new_password`."""
    name = r"(?:\w*_|[A-Za-z]*(?=[A-Z]))?(?i:passw(?:or)?d|pwd|pass|secret|token|key|credentials?)\d?"
    return bool(re.fullmatch(name, value[:_CONTEXT])) and (sign != ":" or not value.islower())
