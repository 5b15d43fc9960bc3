"""Weighs the three signals. The more the name and the syntax say, the less the value has to look like a secret."""

import re
from enum import Enum, auto

from memhelper.redact.names import Strength, is_login, is_pin, strength_of
from memhelper.redact.values import Look, is_code, is_like_password, look_of


class Bond(Enum):
    """How surely the syntax makes the text after a name its value."""

    LITERAL = auto()  # in quotes, in a field, in a variable of the environment
    LOOSE = auto()  # assigned, but perhaps a variable or the start of a sentence
    NEARBY = auto()  # next to the name in prose


_LEAST_LOOK = {
    Strength.PASSWORD: {Bond.LITERAL: Look.WORD, Bond.LOOSE: Look.MIXED, Bond.NEARBY: Look.MIXED},
    Strength.SECRET: {Bond.LITERAL: Look.WORD, Bond.LOOSE: Look.MIXED, Bond.NEARBY: Look.MIXED},
    Strength.VAGUE: {Bond.LITERAL: Look.MIXED, Bond.LOOSE: Look.MIXED, Bond.NEARBY: Look.RANDOM},
    Strength.FAINT: {Bond.LITERAL: Look.RANDOM, Bond.LOOSE: Look.RANDOM, Bond.NEARBY: Look.RANDOM},
}
_SHORTEST_KEY = 6
_SHORTEST_KEY_IN_PROSE = 12  # "private key: PKCS#8" describes a key
_UUID = r"(?i)[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12}"


def secret_type(name: str, bond: Bond, value: str) -> str | None:
    """Returns "password" or "secret", or None when the value is harmless."""
    strength = strength_of(name)
    if strength == Strength.NONE:
        return None
    if re.fullmatch(r"\d{4,12}", value):
        is_code_number = strength == Strength.PASSWORD or is_pin(name)
        return "password" if is_code_number and bond != Bond.NEARBY else None
    if look_of(value) < _LEAST_LOOK[strength][bond]:
        return None
    if strength == Strength.PASSWORD:
        return "password"
    if len(value) < (_SHORTEST_KEY_IN_PROSE if " " in name else _SHORTEST_KEY):
        return None
    is_id = re.fullmatch(_UUID, value) and (bond == Bond.NEARBY or name.lower() == "key")
    return None if is_id else "secret"


def unbound_secret_type(name: str, value: str) -> str | None:
    """The same for a value that merely stands on the name's line, and so has to be unmistakable."""
    strength = strength_of(name)
    if strength < Strength.VAGUE or strength_of(value) or is_code(value) or re.search(r"[/:=]", value):
        return None
    look = look_of(value)
    if strength >= Strength.SECRET and look == Look.RANDOM and not re.fullmatch(rf"{_UUID}|[a-f\d]{{40}}", value):
        return "secret"
    if is_login(name) and look >= Look.MIXED and is_like_password(value):
        return "password"
    return None


def marker(type: str) -> str:
    return f"[REDACTED:{type}]"
