"""What a value looks like: a placeholder, a word, something that a person made up, or something random."""

import re
from enum import IntEnum
from typing import NamedTuple


class Secret(NamedTuple):
    type: str
    start: int
    end: int


class Look(IntEnum):
    """How much a value looks like a secret."""

    NOTHING = 0  # ${PASSWORD}, <your key>, null, 2026-08-06
    WORD = 1  # swordfish, same-origin, Apache-2.0
    MIXED = 2  # hunter2, Summer.Rain42
    RANDOM = 3  # 8b0e7153bf7c3706d85c


_JUDGED_LENGTH = 200
_STAND_IN = r"""(?x)
    \$[({].* | \$[A-Z_][A-Z\d_]*(?:/.*)? | \$[a-z_][A-Za-z_]*(?:[-.:\[].*)?  # variables
    | %[\w(]\S*% | (?:\w+=)?%\(?\w*\)?[sdvq] | [\#%]?\{.*
    | <.*> | <[A-Za-z_%?-]+=? | \[[A-Za-z_ -]*\]? | @\w+@ | __\w+__
    | [:@!*&][a-z_]+ | \$\d                                           # SQL parameters, YAML tags and aliases
    | .*\$\{\w+\}?.* | --[a-z][a-z\d-]* | [a-z_]+(?::\w+)?(?:\|[a-z_]+(?::\w+)?)+  # templates, options, validators
    | .*\[REDACTED:.* | .*(?:\.\.\.|…|\*\*\*).* | [\W_]* | (?i:(?:\w+[-_])*x{3,}[-x]*)
    | (?i:(?:your|insert|enter|replace|put)[a-z_ -]*(?:here|key|token|password|secret|me))
    | [A-Z\d_]+_(?:PASSWORD|PASS|SECRET|TOKEN|KEY) | PASSWORD | Passwor[dt]:? | TOKEN | SECRET
    | \d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]*)? | \d\d?[./]\d\d?[./]\d{2,4}    # dates
    | [v^~]?\d{1,3}(?:\.\d{1,3}){1,3}(?:-[a-z.\d]+)? | \d{1,3}         # versions and small numbers
    | [a-z]+://.* | arn:.* | (?:env|file|unix|vault|op|ssm):.*              # where the secret is kept
    | (?:~|\.{0,2})/[a-z._-]+(?:/[\w.-]*)* | [A-Z]:\\.* | [\w/.-]+\.(?:pem|key|crt|json|txt|ya?ml|env|p12|md|html)
"""
_KEYWORDS = frozenset(
    """true false null none nil undefined yes no on off str string secretstr bytes int integer bool boolean any text
    varchar char number object array optional required empty blank unset unknown hidden masked redacted removed same
    see ask tbd todo n/a value data result input await new lambda function enabled disabled auto always never prompt
    encrypted hashed expired changed unchanged missing invalid incorrect generated random deprecated
    not the a an is are in of to for and or with at be must use your my it if from as by
    der die das ein eine ist im und oder mit für bei siehe nicht""".split()
)
_MESSAGE = r"(?i:\b(?:pass\w+|secret|key|token|must|should|is|be|your|please|not|see|ask|same|required)\b)"
# Words with digits in them: SHA-256, 12-character, Apache-2.0, PROJ-123, 2026-Q3, oauth2.
_TERM = r"""(?x)
    \d{1,4}[-+]?[A-Za-z-]+ | [\d.,/:%+-]+ | \d{4}-[A-Z]\d+ | [A-Z]+-\d+ | [A-Za-z-]+-\d\d?(?:\.\d+)*(?:-[A-Za-z-]+)?
    | [A-Z]+(?:_[A-Z]+\d?|_\d)+ | [a-z]+(?:[-_/][a-z]+)*[-_/]v?\d\d? | [\w.-]+@[a-z.-]+\.[a-z]{2,}
    | (?i:(?:[a-z]+[-_])*(?:sha|md|base|utf|aes|argon|pbkdf|oauth|rsa|ed|[hre]s|x|ipv|u?int|wpa|fido|k)-?\d+(?:id|s)?
        (?:[-_][a-z]+\d*)*)
"""
_CODE = r"""(?x)
    [&*!$@]?(?:[A-Za-z_][\w$]*(?:\??\.|::|->))*(?:[a-z_]+\d*[a-z_]*|[A-Za-z_]+)!?[(\[<{](?:[\w"'()\[\]{.*$:&-].*)?
    | [&$@*+]?[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+)+[!)\]}]*           # an attribute
    | [a-z_]\w*(?:\.[a-z_]\w*)*\.\w*(?i:pass|secret|token|key)\w*
    | &[A-Z]\w*\{ | [\[(].* | (?:!!?|\*\*?|&)[A-Za-z_]+\**
"""


def look_of(value: str) -> Look:
    value = value[:_JUDGED_LENGTH]
    if value.lower() in _KEYWORDS or re.fullmatch(_STAND_IN, value):
        return Look.NOTHING
    if " " in value:
        return _look_of_phrase(value)
    if _is_random(value):
        return Look.RANDOM
    if len(value) >= 6 and re.search(r"\d|[@#$%^&*+=~]|[!?]\w", value) and not re.fullmatch(_TERM, value):
        return Look.MIXED
    return Look.WORD


def is_code(value: str) -> bool:
    """Whether a value that stands in no quotes is a call, an attribute or the like."""
    value = value[:_JUDGED_LENGTH]
    is_dotted_key = "(" not in value and len(value) > 30 and look_of(value) == Look.RANDOM
    return bool(re.fullmatch(_CODE, value)) and not is_dotted_key


def is_like_password(value: str) -> bool:
    """Whether it meets the usual rule for passwords: both cases, a digit, and a symbol or another digit."""
    return all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]", r"\d.*\d|\d.*[!@#$%&*?]|[!@#$%&*?].*\d"))


def is_passphrase(words: str) -> bool:
    """Whether several words form no sentence."""
    return _KEYWORDS.isdisjoint(words.split())


def _look_of_phrase(phrase: str) -> Look:
    """A passphrase is a value. A label or a message about a password is none."""
    if re.search(_MESSAGE, phrase) or re.match(r"[A-Z][a-z]+ [a-z]+\b", phrase):
        return Look.NOTHING
    return Look.WORD


def _is_random(value: str) -> bool:
    """Long, and changing between digits, small letters and capitals more often than names do."""
    if len(value) < 12 or not value.isascii():
        return False
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", value)
    if len(runs) < 6:
        return bool(re.fullmatch(r"[a-f\d]{24,}", value))
    in_words = sum(len(run) for run in runs if len(run) >= 3 and re.fullmatch(r"(?i)[a-z]*[aeiou][a-z]*", run))
    changes = len(re.findall(r"(?=[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z])", value))
    return changes >= max(4, len(value) / 6) and in_words < len(value) * 0.7
