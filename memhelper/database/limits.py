"""How long a name may be in PostgreSQL, where a key of an index has at most 2,704 bytes. SQLite has no such limit."""

MAX_SCOPE_BYTES = 1000
MAX_SOURCE_BYTES = 1500


def why_too_long(scope: str | None, source: str = "") -> str | None:
    """Say why PostgreSQL cannot store something under this scope and source id, or return None if it can."""
    if stored_bytes(scope or "") > MAX_SCOPE_BYTES:
        return f"With 'database', a scope may have at most {MAX_SCOPE_BYTES:,} bytes. Use a shorter one, such as an id."
    if stored_bytes(source) > MAX_SOURCE_BYTES:
        return f"With 'database', a source's path or key may have at most {MAX_SOURCE_BYTES:,} bytes. Shorten it."
    return None


def stored_bytes(text: str) -> int:
    """Return how much of a key the text takes."""
    escaped = text.count("\0") + text.count("\x01")  # as `adapters.py` stores them
    return len(text.encode(errors="replace")) + escaped
