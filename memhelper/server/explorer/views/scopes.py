"""The scopes that the picker offers, and what one of them holds."""

from collections import Counter
from typing import Annotated, Any

from msgspec import Meta, Struct
from rapidfuzz import fuzz, process

from memhelper.console import Console
from memhelper.server.access import Access
from memhelper.server.explorer.views.shared import ScopeArguments

_GLOBAL_LABEL = "Global store"
_MAX_OFFERED = 50
_MAX_SIMILAR = 3
_LEAST_SIMILARITY = 70  # of 100


class PickerArguments(Struct, forbid_unknown_fields=True):
    query: Annotated[str, Meta(max_length=1000)] = ""


def scopes(memory: Console, asked: PickerArguments, access: Access, default_scope: str | None) -> dict[str, Any]:
    """List the first of the caller's scopes whose names have the query in them. The page starts in the very first."""
    sizes = _reached_sizes(memory, access, default_scope)
    typed = asked.query.strip().casefold()
    matching = [scope for scope in sizes if typed in _label(scope).casefold()]
    if typed:
        matching.sort(key=lambda scope: (_label(scope) != asked.query, len(_label(scope))))
    offered = matching[:_MAX_OFFERED] or _similar(asked.query, sizes)
    return {
        "token": access.name,
        "scopes": [{"scope": scope, "entries": sizes[scope]} for scope in offered],
        "matching": len(matching),
        "entries": sum(sizes.values()),
    }


def contents(memory: Console, asked: ScopeArguments, access: Access, default_scope: str | None) -> dict[str, Any]:
    """Count a scope's entries for the filters. If the store knows no such scope, name those that may be meant."""
    kinds: Counter[str] = Counter()
    trusts: Counter[str] = Counter()
    for kind, trust, entries in memory.tallies(asked.scope):
        trusts[trust] += entries
        if kind:
            kinds[kind] += entries
    answer = {"entries": trusts.total(), "kinds": sorted(kinds.items()), "trusts": trusts, "isKnown": True}
    if trusts:
        return answer
    sizes = _reached_sizes(memory, access, default_scope)
    if asked.scope in sizes or memory.has_departed(asked.scope):
        return answer
    return answer | {"isKnown": False, "similar": _similar(_label(asked.scope), sizes)}


def checksum(memory: Console, asked: ScopeArguments, access: Access) -> str:
    return str(memory.checksum(asked.scope))


def _reached_sizes(memory: Console, access: Access, default_scope: str | None) -> dict[str | None, int]:
    """Give the size of each scope that the caller reaches, and that has anything in it or is named in the config."""
    sizes = memory.scope_sizes()
    configured = [each.scope for each in memory.config.input_files + memory.config.projects]
    others = sorted({*sizes, *memory.passage_counts(), *configured}, key=str)
    known = [default_scope, None, *access.named_scopes(), *others]
    return {scope: sizes.get(scope, 0) for scope in known if access.reaches(scope)}


def _similar(typed: str, sizes: dict[str | None, int]) -> list[str | None]:
    labels = {scope: _label(scope) for scope in sizes}
    nearest = process.extract(
        typed, labels, scorer=fuzz.ratio, processor=str.casefold, limit=_MAX_SIMILAR, score_cutoff=_LEAST_SIMILARITY
    )
    return [scope for _, _, scope in nearest]


def _label(scope: str | None) -> str:
    return scope or _GLOBAL_LABEL
