"""Weighs the three signals. The more the name and the syntax say, the less the value has to look like a secret."""

import re
from enum import Enum, auto

from memhelper.redact.names import Strength, is_echo, is_pin, strength_of
from memhelper.redact.values import UUID, Look, is_coined, look_of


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


def secret_type(name: str, bond: Bond, value: str) -> str | None:
    """Returns "password" or "secret", or None when the value is harmless."""
    strength = strength_of(name)
    if strength == Strength.NONE or is_echo(name, value):
        return None
    if re.fullmatch(r"\d{4,12}#?", value):
        is_code_number = strength == Strength.PASSWORD or is_pin(name)
        return "password" if is_code_number and bond != Bond.NEARBY else None
    if look_of(value) < _LEAST_LOOK[strength][bond] and not is_coined(value):
        return None
    if strength == Strength.PASSWORD:
        return "password"
    if len(value) < (_SHORTEST_KEY_IN_PROSE if " " in name else _SHORTEST_KEY):
        return None
    is_id = re.fullmatch(UUID, value) and (bond == Bond.NEARBY or name.lower() == "key")
    return None if is_id else "secret"


def marker(type: str) -> str:
    return f"[REDACTED:{type}]"
