"""The scopes that the picker offers."""

from typing import Any

from memhelper.console import Console
from memhelper.server.access import Access


def scopes(memory: Console, access: Access, default_scope: str | None) -> dict[str, Any]:
    """List the scopes that the caller reaches. The page starts in the first."""
    sizes = memory.scope_sizes()
    filled = {*sizes, *memory.passage_counts()}
    known = dict.fromkeys([default_scope, None, *access.named_scopes(), *sorted(filled, key=str)])
    reached = [{"scope": scope, "entries": sizes.get(scope, 0)} for scope in known if access.reaches(scope)]
    return {"token": access.name, "scopes": reached}
