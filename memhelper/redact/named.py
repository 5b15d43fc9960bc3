"""Secrets that their name gives away: judges how surely the text after each name is its value."""

import re
from collections.abc import Iterator

from memhelper.redact.names import Name, Strength, names_in, strength_of
from memhelper.redact.policy import Bond, secret_type
from memhelper.redact.syntax import Binding, BoundValue, binding_of, is_exported
from memhelper.redact.values import Look, Secret, is_code, look_of

_LONG_VALUE = 200  # names inside a longer value are passed over, which keeps the time linear
_LINE_END = re.compile(r"[ \t]{0,40}(?:[\r\n#]|$)")
# What people say of a password, as opposed to what it is.
_STATE = (
    r"(?i)\w+(?:ed|ing|able|less|lich|ig)|(?:in|un)?(?:valid|correct|secure|safe|sicher)|wrong|right|weak"
    r"|strong|long|short|secret|private|reset|gone|lost|old|fine|good|okay|blank|different|stolen|broken|forgotten"
    r"|simple|easy|complex|unique|random|here|there|falsch|richtig|schwach|geheim|leer|weg|abgelaufen|ge\w+(?:t|en)"
)


def named_values(text: str) -> Iterator[Secret]:
    done = 0
    for name in names_in(text):
        if name.end <= done:
            continue
        binding = binding_of(name, text)
        if not binding:
            continue
        value = binding.value
        bond = _bond(text, name, binding)
        type = bond and secret_type(name.with_qualifier, bond, value.text)
        if type:
            yield Secret(type, value.start, value.end)
        if type or len(value.text) > _LONG_VALUE:
            done = value.end


def _bond(text: str, name: Name, binding: Binding) -> Bond | None:
    """How surely the value is the name's, or None where it cannot be."""
    value = binding.value
    match binding.syntax:
        case "assignment" if value.is_quoted:
            return _bond_of_string(text, value)
        case "assignment":
            return _bond_of_bare_value(text, name, binding)
        case "pair" | "default" | "block":
            return Bond.LITERAL
        case "element" if re.search(r"<[^/<>]*$", name.before) and text[value.end] in "<]":
            return Bond.LITERAL
        case "element":
            return Bond.LOOSE
        case _ if not value.is_quoted and is_code(value.text):
            return None
        case "next_line" | "space" if not value.is_quoted and _is_setting(value.text):
            return None
        case "argument":
            return _bond_of_argument(text, name, value)
        case "call" if re.search(r"(?:^|\.)(?:set|with)", name.text):
            return Bond.LITERAL
        case "call":
            return Bond.NEARBY
        case "sentence":
            return _bond_in_sentence(text, name, value)
        case "space":
            return _bond_after_space(text, name, value)
    return Bond.LOOSE


def _bond_of_string(text: str, value: BoundValue) -> Bond | None:
    if re.match(r" ?\+ ?[\w.]+", value.text):
        return None  # the code between two joined strings
    if text[value.start - 1] == "`" and strength_of(value.text):
        return Bond.LOOSE  # a code span that names a setting
    return Bond.LITERAL


def _bond_of_bare_value(text: str, name: Name, binding: Binding) -> Bond | None:
    """An assigned value without quotes, which in source code would be a variable."""
    value = binding.value
    if is_exported(name, text):
        is_call = is_code(value.text) and re.search(r"[\])(\[]$|^(?:self|os|settings|config)\.", value.text)
        return None if is_call else Bond.LITERAL
    if is_code(value.text):
        return None
    is_parameter = name.text.startswith("-") or name.before.endswith(("?", "&", ";"))
    if is_parameter and binding.link == "=":
        return Bond.LITERAL
    if _is_variable(value.text, binding.sign):
        return None
    if _LINE_END.match(text, value.end) and _is_word_of_settings_file(name, binding):
        return Bond.LITERAL
    return Bond.LOOSE


def _is_word_of_settings_file(name: Name, binding: Binding) -> bool:
    """Whether a plain word that ends its line is the value itself, as it is in YAML or INI."""
    word = binding.value.text
    if len(word) < 4:
        return False
    if strength_of(name.with_qualifier) == Strength.PASSWORD:
        is_identifier = binding.sign != ":" and binding.link != "=" and "_" in word
        return not is_identifier
    return word.isalpha() and word.islower() and not re.fullmatch(_STATE, word) and binding.link != " = "


def _bond_of_argument(text: str, name: Name, value: BoundValue) -> Bond | None:
    """Tells define('DB_PASSWORD', '…') from a list of names."""
    if name.text.isupper() and not value.text.isupper() and text.startswith(")", value.end + 1):
        return Bond.LITERAL
    if strength_of(value.text) and look_of(value.text) < Look.RANDOM:
        return None
    return Bond.NEARBY


def _bond_in_sentence(text: str, name: Name, value: BoundValue) -> Bond:
    if strength_of(name.with_qualifier) != Strength.PASSWORD:
        is_plain_to_see = value.text.rstrip("#").isdigit() or look_of(value.text) == Look.RANDOM
        return Bond.LOOSE if is_plain_to_see else Bond.NEARBY
    if value.is_quoted:
        return _bond_of_quotation(text, value)
    if text[value.end : value.end + 1] not in ".\r\n":
        return Bond.NEARBY
    is_own = re.search(r"(?i)\b(?:my|our|mein|unser|wi-?fi) (?:\w+[ -])?$", name.before)
    if is_own and not re.fullmatch(_STATE, value.text.rstrip("!?")):
        return Bond.LITERAL
    return Bond.LOOSE


def _bond_of_quotation(text: str, value: BoundValue) -> Bond:
    """In prose, quotes hold the password itself. A code span may as well hold the name of a field or a program."""
    is_code_span = text[value.start - 1] == "`"
    if is_code_span and (strength_of(value.text) or not value.text.isalnum()):
        return Bond.LOOSE
    return Bond.LITERAL


def _bond_after_space(text: str, name: Name, value: BoundValue) -> Bond | None:
    """A flag, a directive such as `requirepass …`, or prose."""
    if value.text.startswith("-") or text.startswith(":", value.end):
        return None
    quote = 1 if value.is_quoted else 0
    is_adjacent = value.start - quote <= name.end + 1
    if name.text.startswith("--") and is_adjacent:
        is_last = re.match(r" -| \\|[ \r]*(?:\n|$)", text[value.end : value.end + 4])
        if (value.is_quoted or is_last) and not value.text.isupper():
            return Bond.LITERAL
        return Bond.LOOSE
    strength = strength_of(name.with_qualifier)
    ends_line = _LINE_END.match(text, value.end + quote)
    if strength == Strength.FAINT and not name.text.isupper() and not value.text.isdigit():
        return None  # "key 3F2A9C…" is how people name a public key
    is_directive = ends_line and not name.before.strip()
    is_offered = re.search(r"(?i)\b(?:with|and|using) (?:the )?$", name.before)  # "log in with the password …"
    ends_clause = not re.match(r" \w", text[value.end + quote : value.end + quote + 2])
    if value.is_quoted and is_adjacent and ends_clause and strength >= Strength.SECRET and (is_directive or is_offered):
        return _bond_of_quotation(text, value)
    if is_directive or (ends_line and value.text.isdigit()):
        return Bond.LOOSE
    return Bond.NEARBY


def _is_setting(value: str) -> bool:
    """Whether the text is the next setting or statement, and so not this name's value."""
    return bool(re.match(r"""[\w.-]+[=(][^=]""", value))


def _is_variable(value: str, sign: str | None) -> bool:
    """Whether the value is itself the name of a secret, as in `password = new_password`."""
    name = r"(?:\w*_|[A-Za-z]*(?=[A-Z]))?(?i:passw(?:or)?d|pwd|pass|secret|token|key|credentials?)\d?"
    return bool(re.fullmatch(name, value[:_LONG_VALUE])) and (sign != ":" or not value.islower())
