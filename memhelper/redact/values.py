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


UUID = r"(?i:[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12})"
_JUDGED_LENGTH = 200
_STAND_IN = r"""(?x)
    \$[({].* | \$[A-Z_][A-Z\d_]*(?:/.*)? | \$[a-z_][A-Za-z_]*(?:[-.:\[].*)?  # variables
    | %[\w(]\S*% | (?:\w+=)?%\(?\w*\)?[sdvq]                                # %VARIABLE% and printf's formats
    | [\#%]?\{(?![A-Z\d]+\}\w{8}).* | .*\$\{\w+\}?.*                        # templates, but no {SSHA}hash
    | <.*> | <[A-Za-z_%?-]+=? | \[[A-Za-z_ -]*\]? | @\w+@ | __\w+__         # blanks to fill in
    | (?i:(?:your|insert|enter|replace|put)[a-z_ -]*(?:here|key|token|password|secret|me))
    | [A-Z\d_]+_(?:PASSWORD|PASS|SECRET|TOKEN|KEY) | PASSWORD | Passwor[dt]:? | TOKEN | SECRET
    | [:@!*&][a-z_]+ | [$%]\d                                               # parameters, YAML tags and aliases
    | --[a-z][a-z\d-]* | [a-z_]+(?::\w+)?(?:\|[a-z_]+(?::\w+)?)+            # options and validators
    | .*\[REDACTED:.* | .*(?:\.\.\.|…|\*\*\*).* | [\W_]* | (?i:(?:\w+[-_])*x{3,}[-x]*)  # masked already
    | \d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]*)? | \d\d?[./]\d\d?[./]\d{2,4}        # dates
    | [v^~]?\d{1,3}(?:\.\d{1,3}){1,3}(?:-[a-z.\d]+)? | \d{1,3}              # versions and small numbers
    | [a-z]+://.* | arn:.* | (?:env|file|unix|vault|op|ssm):.*              # where the secret is kept
    | (?:~|\.{0,2})/[a-z._-]+(?:/[\w.-]*)* | [A-Z]:\\.*                     # paths
    | [\w/.-]+\.(?:pem|key|crt|json|txt|ya?ml|env|p12|md|html)              # files
"""
_KEYWORDS = frozenset(
    """true false null none nil undefined yes no on off str string secretstr bytes int integer bool boolean any text
    varchar char number object array optional required empty blank unset unknown hidden masked redacted removed same
    see ask tbd todo n/a value data result input await new lambda function enabled disabled auto always never prompt
    encrypted hashed expired changed unchanged missing invalid incorrect generated random deprecated
    not the a an is are in of to for and or with at be must use your my it if from as by
    der die das ein eine ist im und oder mit für bei siehe nicht""".split()
)
_MESSAGE = r"(?i:\b(?:pass\w+|secret|key|token|must|should|is|be|api|your|please|not|see|ask|same|required)\b)"
# Words with digits in them.
_TERM = r"""(?x)
    \d{1,4}[-+]?[A-Za-z-]+ | [\d.,/:%+-]+                        # 12-character, 120/120
    | \d{4}-[A-Z]\d+ | [A-Z]+-\d+                                # 2026-Q3, PROJ-123
    | [A-Za-z-]+-\d\d?(?:\.\d+)*(?:-[A-Za-z-]+)?                 # Apache-2.0
    | [A-Z]+(?:_[A-Z]+\d?|_\d)+                                  # STAGE_2
    | [a-z]+(?:[-_/][a-z]+)*[-_/]v?\d\d?                         # shop_v2
    | [\w.-]+@[a-z.-]+\.[a-z]{2,}                                # ann@example.org
    | (?i:(?:[a-z]+[-_])*                                        # sha256, argon2id, oauth2-proxy
        (?:sha|md|base|b(?=64)|utf|aes|argon|pbkdf|oauth|rsa|ed|[hre]s|x|ipv|u?int|wpa|fido|log|k)-?\d+(?:id|s|j)?
        (?:[-_][a-z]+\d*)*)
"""
_CODE = r"""(?x)
    [&*!$@]?(?:[A-Za-z_][\w$]*(?:\??\.|::|->))*                  # a call, a subscript or a generic type
        (?:[a-z_]+\d*[a-z_]*|[A-Za-z_]+)!?[(\[<{](?:[\w"'()\[\]{.*$:&-].*)?
    | [&$@*+]?[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+)+[!)\]}]*   # an attribute
    | [a-z_]\w*(?:\.[a-z_]\w*)*\.\w*(?i:pass|secret|token|key)\w*  # one with digits, if it names a secret
    | &[A-Z]\w*\{ | [\[(].* | (?:!!?|\*\*?|&)[A-Za-z_]+\**       # a literal, or an operator and its operand
    | Test[A-Z][a-z]\w*(?:/\S*)? | test_\w+                      # a test's name, as after "PASS:"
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


def is_coined(value: str) -> bool:
    """Whether it is spelled as only passwords are: with a digit for a vowel, or with both a digit and a symbol."""
    if not re.fullmatch(r"[A-Za-z\d][\w!#$%&*@^+;~?.-]{6,40}", value) or look_of(value) < Look.MIXED:
        return False
    if (
        re.search(r"^\d+\.\d|#\d+$|@v?\d\d?(?:\.|$)|%[\dA-F]{2}|^[a-z._]+@[a-z\d.-]+$", value)
        and not value[0].isupper()
    ):
        return False  # a version, repo#12, package@2.1, an escape in a URL, user@host
    has_symbol = re.search(r"[!#$%&*@^]", value) and re.search(r"\d", value) and len(re.findall("[A-Za-z]", value)) >= 3
    has_digit_for_vowel = re.search(r"[b-df-hj-np-tv-zB-DF-HJ-NP-TV-Z][0134]{1,2}[a-z].", value)
    is_joined_words = not value.islower() or re.search(r"[a-z]{2}-[a-z]+[0134][a-z]{2}", value)
    return bool(has_symbol or (has_digit_for_vowel and is_joined_words and not _is_random(value)))


def is_passphrase(words: str) -> bool:
    """Whether several words form no sentence."""
    return _KEYWORDS.isdisjoint(words.split())


def _look_of_phrase(phrase: str) -> Look:
    """Tell a passphrase, which is a value, from a label or a message about a password."""
    if re.search(_MESSAGE, phrase) or re.match(r"[A-Z][a-z]+ [a-z]+\b", phrase):
        return Look.NOTHING
    return Look.WORD


def _is_unspeakable(value: str) -> bool:
    """Whether it is a run of capitals and digits with too few vowels for a word, as in Base32."""
    return bool(re.fullmatch(r"[A-Z\d]{16,}", value)) and len(re.findall("[AEIOU]", value)) <= len(value) / 4


def _is_random(value: str) -> bool:
    """Long, and changing between digits, small letters and capitals more often than names do."""
    if len(value) < 12 or not value.isascii():
        return False
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", value)
    if len(runs) < 6:
        return bool(re.fullmatch(r"[a-f\d]{24,}", value)) or _is_unspeakable(value)
    in_words = sum(len(run) for run in runs if len(run) >= 3 and re.fullmatch(r"(?i)[a-z]*[aeiou][a-z]*", run))
    changes = len(re.findall(r"(?=[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z])", value))
    return changes >= max(4, len(value) / 6) and in_words < len(value) * 0.7
