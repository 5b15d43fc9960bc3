"""Lays out a review's card for the page: its entries, what differs between them, and its choices."""

from typing import Any

import msgspec

from memhelper.code.anchors import spec_of
from memhelper.config import Config
from memhelper.model.decision import Decision
from memhelper.model.entry import Entry, Rule, united
from memhelper.recall.cards import Card, CodeChange, Side
from memhelper.server.access import Access
from memhelper.server.explorer.commands import command_line
from memhelper.server.explorer.comparison import Row, compare

_CODE_CONTEXT = 3  # lines. One of prose is a whole paragraph


def as_json(card: Card, config: Config, access: Access, scope: str | None) -> dict[str, Any]:
    # A limited token that may anchor entries must not read whole files by this way.
    sees_code = access.may_review or access.limits is None
    offered = [choice.decision for choice in card.choices if not choice.refusal]
    return {
        "sides": [_side(side, sees_code) for side in card.sides],
        "replaced": [_side(old, False) | _differences(old.entry, card.sides[0].entry) for old in card.replaced],
        "disputed": [_side(other, False) for other in card.disputed],
        "effects": card.effects,
        "refusals": united(choice.refusal for choice in card.choices if choice.refusal),
        "choices": [
            {"decision": msgspec.to_builtins(decision), "command": _command(decision, config, access, scope)}
            for decision in offered
        ],
    }


def _side(side: Side, sees_code: bool) -> dict[str, Any]:
    entry = side.entry
    return {
        "entry": side.shown["entry"],
        "origin": side.origin,
        "said": entry.observed or entry.updated,
        "has_private": entry.has_private,
        "fields": _fields(entry),
        "evidence": side.shown["evidence"],
        "anchors": [spec_of(anchor) for anchor in entry.anchors],
        "code": [_code(change, sees_code) for change in side.code],
    }


def _fields(entry: Entry) -> dict[str, str]:
    """Word what an entry says or demands besides its text, under the names that the page shows."""
    fields = {
        "Kind": entry.kind,
        "Status": entry.status,
        "Tags": ", ".join(entry.tags),
        "Aliases": ", ".join(entry.aliases),
        "Valid until": entry.valid_until,
        "Pinned": "in every prompt" if entry.pinned else None,
        "Profile": "always shown" if entry.profile else None,
        "Rules": "\n".join(map(_rule_in_words, entry.rules)),
        "Anchors": "\n".join(map(spec_of, entry.anchors)),
        "Data": entry.data_json,
    }
    return {name: value for name, value in fields.items() if value}


def _rule_in_words(rule: Rule) -> str:
    demand = f"forbid '{rule.forbid}'" if rule.forbid else f"require '{rule.require}'"
    return f"{demand} in {', '.join(rule.paths) or 'every file'}"


def _differences(old: Entry, new: Entry) -> dict[str, Any]:
    old_fields = {"Title": old.description} | _fields(old)
    new_fields = {"Title": new.description} | _fields(new)
    changed = {
        name: compare(old_fields.get(name, ""), new_fields.get(name, ""))
        for name in united(old_fields, new_fields)
        if old_fields.get(name) != new_fields.get(name)
    }
    return {"rows": compare(old.body, new.body), "changed_fields": changed}


def _code(change: CodeChange, sees_code: bool) -> dict[str, Any]:
    rows: list[Row] = []
    suggestions = []
    if sees_code:
        suggestions = change["suggestions"]
        if change["before"] is not None:
            rows = compare(change["before"], change["after"] or "", _CODE_CONTEXT)
    return {"anchor": change["anchor"], "now": change["now"], "suggestions": suggestions, "rows": rows}


def _command(decision: Decision, config: Config, access: Access, scope: str | None) -> str | None:
    """Spell the command that does the same, for a page that only reads. The person fills in the capitals."""
    slug = decision.slug
    match decision.action:
        case "keep":
            return command_line(config, access, "resolve", [slug, str(decision.other)], scope)
        case "keep_both":
            return command_line(config, access, "resolve", [slug, str(decision.other)], scope, ["--both"])
        case "reanchor":
            return command_line(config, access, "confirm", [slug], scope, ["--file=PATH::SYMBOL"])
        case "approve" | "promote" | "demote" | "reject" | "confirm" | "forget":
            return command_line(config, access, decision.action, [slug], scope)
    return None
