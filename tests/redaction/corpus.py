"""Model-labelled lines with and without secrets, and how redaction fares on them."""

import random
import string
from pathlib import Path

from memhelper.redact import redact

PASSWORDS = ("Xk9vT2mQz7Lp", "Summer.Rain42", "hunter22", "bl4ck-C0ffee!", "w7$Rq#2zN")
_ALPHABETS = ("0123456789abcdef", string.ascii_letters + string.digits, string.ascii_letters + string.digits + "_-")


def lines(file):
    text = (Path(__file__).parent / file).read_text(encoding="utf-8")
    return [line.replace("⏎", "\n") for line in text.splitlines() if not line.startswith("## ")]


def variants(line):
    chance = random.Random(line)
    keys = ["".join(chance.choices(alphabet, k=32)) for alphabet in _ALPHABETS]
    return {line.replace("{P}", password).replace("{K}", key) for password in PASSWORDS for key in keys}


def is_caught(marked):
    """Whether no four characters in a row are left of the secret."""
    before, secret, after = marked.replace("»", "«").split("«")
    left = redact(before + secret + after)
    pieces = (secret[start : start + 4] for start in range(len(secret) - 3))
    return not any(piece in left and piece not in before + after + "[REDACTED:password secret" for piece in pieces)


def missed(secret_lines):
    """A line counts as caught only if it is caught with every password and key."""
    found = (next((each for each in sorted(variants(line)) if not is_caught(each)), None) for line in secret_lines)
    return [each for each in found if each]


def altered(harmless_lines):
    return [line for line in harmless_lines if redact(line) != line]
