"""What a name says about its value: `DB_PASSWORD` holds a secret, `token` may, and `password_file` does not."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

_REACH = 80  # how far a name goes on around its secret word


class Strength(IntEnum):
    """How strongly a name promises a secret."""

    NONE = 0
    FAINT = 1  # SHOP_KEY, cookie
    VAGUE = 2  # token, credentials, password_stripe
    SECRET = 3  # api_key, client_secret
    PASSWORD = 4


class Name(NamedTuple):
    """A name where it stands in a text."""

    text: str  # as written, with the dashes of a flag
    before: str  # the line up to the name
    end: int

    @property
    def with_qualifier(self) -> str:
        """Return the name with the word before it, where that belongs to it, as in "API key"."""
        word = self.text.lower().strip("_")
        qualifier = re.search(r"[^\W\d]+ $", self.before[-20:])
        if not qualifier or word not in ("key", "token", "secret", "passe", "pass"):
            return self.text
        both = qualifier[0] + self.text
        if word == "pass" and strength_of(both) == Strength.VAGUE:
            return self.text
        if word == "secret" and qualifier[0].strip().lower() not in _GRANTING:
            return self.text
        return both


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These also count at the end of a longer word, as in PGPASSWORD.
_PASSWORD_WORDS = (
    *("password", "passwd", "passphrase", "passcode", "pwd", "passwort", "kennwort", "contraseña", "senha"),
    *("wachtwoord", "lösenord", "hasło", "пароль", "密码", "密碼", "パスワード", "비밀번호"),
    *("salasana", "şifre", "parola", "heslo", "jelszó", "passord", "adgangskode", "khẩu", "口令", "المرور"),
)
_STRENGTH_OF_WORD = {
    **dict.fromkeys(("pass", "passe", "pw", "pswd", "psk", "mdp", "token", "secret"), Strength.VAGUE),
    **dict.fromkeys(("credential", "credentials", "creds", "auth", "authorization", "密钥"), Strength.VAGUE),
    **dict.fromkeys(("passwords", "pepper", "clave", "токен", "令牌"), Strength.VAGUE),
    **dict.fromkeys(("key", "keys", "tokens", "secrets", "schlüssel", "salt", "secure", "pat"), Strength.FAINT),
    **dict.fromkeys(("cookie", "sessionid", "sessid", "hmac", "bearer", "pin", "totp", "otp"), Strength.FAINT),
}
_COMPOUND = re.compile(r"(.{2,}?)(key|token|secret|pass|pw|auth|sessionid|sessid)")
# Before "key" or "token", these make it a credential.
_GRANTING = _words(
    """api access secret private account signing encryption master auth app client refresh bearer bot admin
    shared preshared subscription consumer deploy webhook session jwt oauth service personal"""
)
# Before "key", "token" or "pass", these make it something else.
_HARMLESS = _words(
    """public pub publishable primary foreign sort partition cache idempotency row object routing lookup unique host
    gpg site next page continuation cancellation eos bos pad unk max min num design boarding first second by com sur
    render mon tur hot"""
)
# Before "pass", these make it a password.
_ACCOUNTS = _words("db database mysql user admin root smtp mail ftp ssh proxy login auth bind store key become wifi")
# Before "code", these make it one that lets a person in.
_ADMITTING = _words("access recovery backup door gate alarm unlock verification activation security")
# Before "password", these make it a switch or a label.
_SWITCHES = _words(
    """is has use allow enable disable require show hide forgot ask prompt skip invalid wrong empty no update change
    reset"""
)
# At the start of a name, these make it the key of a text in a user interface.
_TEXTS = _words("label error form page menu title message msg hint")
# After the secret word, these say that the value is about the secret.
_ABOUT = _words(
    """file files path dir url uri endpoint name id ids arn ref type kind length len size count limit min max ttl
    timeout lifetime expiry expires expiration age days at date time policy pattern regex format algorithm alg
    method mode provider backend encoder hasher header field label hint prompt placeholder message error env var
    command cmd prefix version enabled required user username email host server domain issuer audience scope
    fingerprint manager store class usage rotation changed updated stdin bucket region title description text
    help strategy source location request trace commit hash digest checksum"""
)
# After the secret word, these change nothing.
_NEUTRAL = _words("prod production live dev development test staging local value base plain new old confirmation")

# Every name with some strength holds one of these.
_HINTS = (*(word for word in (*_PASSWORD_WORDS, *_STRENGTH_OF_WORD) if word != "pat"), "_pat")
_HINTS += tuple(f"{word}{gap}code" for word in sorted(_ADMITTING) for gap in " _")
# These name no secret, but one is often given beside them.
_LOGIN_WORDS = _words(
    "login logon sign account user admin root connect identified wifi ssh vpn ldap smtp snmp community crypt cipher dsn"
)


def has_hint(text: str) -> bool:
    """A quick test, which most text fails, of whether a name in it could have some strength."""
    lower = text.lower()
    return any(hint in lower for hint in _HINTS)


def has_login_word(text: str) -> bool:
    lower = text.lower()
    return any(word in lower for word in _LOGIN_WORDS)


def names_in(text: str) -> Iterator[Name]:
    """The identifiers, flags and words that may name a secret."""
    # The dotted capital I is the one letter whose lower case is longer, which would shift every position.
    lower = text.replace("İ", "I").lower()
    done = 0
    for hint in re.finditer("|".join(_HINTS), lower):
        if hint.start() < done:
            continue
        line = text[max(hint.start() - _REACH, 0) : hint.start()].rpartition("\n")[2]
        head = re.split(r"[^\w.-]", line)[-1]
        rest = text[hint.end() : hint.end() + _REACH]
        tail = re.split(r"[^A-Za-z\d_.-]|\.(?!\w)", rest, maxsplit=1)[0]
        done = hint.end() + len(tail)
        name = Name(text[hint.start() - len(head) : done], line.removesuffix(head), done)
        is_in_marker = name.before.endswith("[REDACTED:")
        is_in_arn = re.search(r"\barn:\S*$", name.before)
        if not is_in_marker and not is_in_arn and strength_of(name.with_qualifier):
            yield name


@lru_cache(maxsize=4096)
def strength_of(name: str) -> Strength:
    """Judges a name in any style: snake_case, camelCase, dotted or with spaces. Its last secret word decides."""
    words = _split(name[-200:])
    for place in reversed(range(len(words))):
        strength = _strength_of_word(words[place], words[:place], name.isupper())
        if strength is None:
            continue
        after = set(words[place + 1 :])
        if after & _ABOUT:
            return Strength.NONE
        if after - _NEUTRAL or words[0] in _TEXTS:
            return min(strength, Strength.VAGUE)
        return strength
    return Strength.NONE


def _strength_of_word(word: str, before: list[str], is_constant: bool) -> Strength | None:
    """None for an ordinary word."""
    previous = before[-1] if before else ""
    if word.endswith(_PASSWORD_WORDS) or (word == "passe" and previous == "de"):
        return Strength.VAGUE if _SWITCHES.intersection(before) else Strength.PASSWORD
    if word == "code" and previous in _ADMITTING:
        return Strength.VAGUE
    if word not in _STRENGTH_OF_WORD:
        return None
    if previous in _HARMLESS or before[-2:] == ["public", "key"]:
        return Strength.NONE
    if word in ("key", "token", "schlüssel") and previous in _GRANTING:
        return Strength.SECRET
    if word in ("keys", "tokens", "secrets") and previous in _GRANTING:
        return Strength.VAGUE
    if word == "key" and previous in ("license", "licence", "product", "activation", "recovery", "wifi"):
        return Strength.VAGUE
    if word in ("pw", "psk") or (word == "secret" and previous):
        return Strength.SECRET
    if word == "pass" and previous and (is_constant or previous.endswith(tuple(_ACCOUNTS))):
        return Strength.SECRET
    return _STRENGTH_OF_WORD[word]


def is_login(name: str) -> bool:
    """Whether the name is that of something which a person makes up and types."""
    if strength_of(name) == Strength.PASSWORD:
        return True
    return _split(name)[-1] in ("password", "pw", "pass", "mdp", "clave", "creds", "credentials")


def is_pin(name: str) -> bool:
    """Whether the name is that of a secret which is all digits."""
    return not {"pin", "otp", "code"}.isdisjoint(_split(name)[-2:])


def describes(text: str) -> bool:
    """Whether the text ends in a word such as "id" or "host", after which no secret is expected."""
    words = _split(text)
    return bool(words) and words[-1] in _ABOUT


def is_echo(name: str, value: str) -> bool:
    """Whether the value only spells out the name, as a constant or a translated label does."""
    if re.search(r"\d", value):
        return False
    words = _split(value)
    is_label = value.istitle() or (" " in value and not value.islower())
    if is_label and any(word.endswith(_PASSWORD_WORDS) for word in words):
        return True
    return len(words) > 1 and words == _split(name)


def _split(name: str) -> list[str]:
    """The name's words in lower case, with compounds such as "apikey" taken apart."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    words: list[str] = []
    for word in re.findall(r"[^\W\d_]+", spaced.lower()):
        compound = _COMPOUND.fullmatch(word)
        if compound:
            words.extend(compound.groups())
        else:
            words.append(word)
    return words
