"""What a name says about its value: `DB_PASSWORD` holds a secret, `token` may, and `password_file` does not."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache


class Strength(IntEnum):
    """How strongly a name promises a secret."""

    NONE = 0
    FAINT = 1  # SHOP_KEY, cookie
    VAGUE = 2  # token, credentials, password_stripe
    SECRET = 3  # api_key, client_secret
    PASSWORD = 4


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These also count at the end of a longer word, as in PGPASSWORD.
_PASSWORD_WORDS = (
    *("password", "passwd", "passphrase", "passcode", "pwd", "passwort", "kennwort", "contraseña", "senha"),
    *("wachtwoord", "lösenord", "hasło", "пароль", "密码", "密碼", "パスワード", "비밀번호"),
)
_STRENGTH_OF_WORD = {
    **dict.fromkeys(("pass", "passe", "pw", "pswd", "psk", "token", "secret"), Strength.VAGUE),
    **dict.fromkeys(("credential", "credentials", "creds", "auth", "authorization", "密钥"), Strength.VAGUE),
    "passwords": Strength.VAGUE,
    **dict.fromkeys(("key", "keys", "tokens", "secrets", "schlüssel", "salt", "pepper", "pat"), Strength.FAINT),
    **dict.fromkeys(("cookie", "sessionid", "sessid", "hmac", "bearer", "pin", "totp"), Strength.FAINT),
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
# Before "password", these make it a switch or a label.
_SWITCHES = _words("is has use allow enable disable require show hide forgot ask prompt skip invalid wrong empty no")
# After the secret word, these say that the value is about the secret.
_ABOUT = _words(
    """file files path dir url uri endpoint name id ids arn ref type kind length len size count limit min max ttl
    timeout lifetime expiry expires expiration age days at date time policy pattern regex format algorithm alg
    method mode provider backend encoder hasher header field label hint prompt placeholder message error env var
    command cmd prefix version enabled required user username email host server domain issuer audience scope
    fingerprint manager store class usage rotation changed updated stdin"""
)
# After the secret word, these change nothing.
_NEUTRAL = _words("prod production live dev development test staging local value base plain new old confirmation")

# Every name with some strength holds one of these.
_HINTS = (*(word for word in (*_PASSWORD_WORDS, *_STRENGTH_OF_WORD) if word != "pat"), "_pat")


def has_hint(text: str) -> bool:
    """A quick test, which most text fails, of whether a name in it could have some strength."""
    lower = text.lower()
    return any(hint in lower for hint in _HINTS)


def hints_in(text: str) -> Iterator[re.Match[str]]:
    # The dotted capital I is the one letter whose lower case is longer, which would shift every position.
    return re.finditer("|".join(_HINTS), text.replace("İ", "I").lower())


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
        if after - _NEUTRAL:
            return min(strength, Strength.VAGUE)
        return strength
    return Strength.NONE


def _strength_of_word(word: str, before: list[str], is_constant: bool) -> Strength | None:
    """None for an ordinary word."""
    previous = before[-1] if before else ""
    if word.endswith(_PASSWORD_WORDS) or (word == "passe" and previous == "de"):
        return Strength.VAGUE if _SWITCHES.intersection(before) else Strength.PASSWORD
    if word not in _STRENGTH_OF_WORD:
        return None
    if previous in _HARMLESS:
        return Strength.NONE
    if word in ("key", "token", "schlüssel") and previous in _GRANTING:
        return Strength.SECRET
    if word == "key" and previous in ("license", "licence", "product", "activation", "recovery", "wifi"):
        return Strength.VAGUE
    if word == "pw" or (word == "secret" and previous):
        return Strength.SECRET
    if word == "pass" and previous and (is_constant or previous in _ACCOUNTS):
        return Strength.SECRET
    return _STRENGTH_OF_WORD[word]


def is_login(name: str) -> bool:
    """Whether the name is that of something which a person makes up and types."""
    return strength_of(name) == Strength.PASSWORD or name.lower() in ("pw", "creds", "credentials")


def is_pin(name: str) -> bool:
    return "pin" in _split(name)[-2:]


def _split(name: str) -> list[str]:
    """The name's words in lower case, with compounds such as "apikey" taken apart."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    words: list[str] = []
    for word in re.findall(r"[^\W\d_]+", spaced.lower()):
        compound = _COMPOUND.fullmatch(word)
        words += compound.groups() if compound else [word]
    return words
