"""Keeps the texts by which rows are found short, because a key in PostgreSQL may have only about 2,700 bytes.

No key of the index has more than two texts that people choose, so each may have `MAX_KEY_BYTES`.
"""

from hashlib import blake2b

from memhelper.database.limits import stored_bytes

MAX_KEY_BYTES = 1000
_START = 225  # characters, which take at most 900 bytes


def fits(text: str) -> bool:
    """Tell whether the text can be a key as it is."""
    return len(text) <= _START or stored_bytes(text) <= MAX_KEY_BYTES


def bounded(text: str) -> str:
    """Return the key for a text: the text itself, or for a long one its start and a hash of the whole."""
    if fits(text):
        return text
    return text[:_START] + blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()


def key_prefix(prefix: str) -> str:
    """Return how the key of each text starts that starts with this prefix. Other keys may start so too."""
    return prefix[:_START]
