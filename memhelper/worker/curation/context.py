"""Puts the turns that came before a batch's new ones in their places, so that the model knows what "Yes" answers."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs

from memhelper.index.source_passages import Purged
from memhelper.model.source_passage import SourcePassage
from memhelper.worker.ingest.earlier_turns import EarlierTurns
from memhelper.worker.write.ledger import OMISSION, Ledger, PartName, PendingPart, is_turn_key
from memhelper.worker.write.tombstones import Tombstones
from memhelper.worker.write.workspace import Workspace

CONTEXT_TURNS = 4
_MOST_BYTES = 1200  # before one run of new turns
_LEAST_BYTES = 300


class _Gap(NamedTuple):
    """The turns before a new one that are not in its batch."""

    names: list[PartName]  # the nearest first
    is_whole: bool  # before these comes a turn of the batch


def with_context(
    parts: Sequence[PendingPart], room: int, earlier: EarlierTurns, workspace: Workspace, tombstones: Tombstones
) -> list[PendingPart]:
    """Return the parts with their context, which takes about `room` bytes at most."""
    gaps = _gaps(parts, workspace.ledger)
    if not gaps or not room:
        return list(parts)
    turns = earlier.read([name for gap in gaps.values() for name in gap.names])
    turns = _without_removed(turns, parts[0].scope, workspace, tombstones)
    room_of_each = min(_MOST_BYTES, max(_LEAST_BYTES, room // len(gaps)))
    shown: list[PendingPart] = []
    for part in parts:
        if part in gaps:
            gap = gaps[part]
            context = _nearest(gap.names, turns, room_of_each)
            is_unbroken = gap.is_whole and len(context) == len(gap.names)
            if shown and shown[-1].conversation == part.conversation and not is_unbroken:
                shown.append(structs.replace(part, key="", text=OMISSION, speaker="", is_context=True))
            shown += [structs.replace(turn, conversation=part.conversation, is_context=True) for turn in context]
        shown.append(part)
    return shown


def _gaps(parts: Sequence[PendingPart], ledger: Ledger) -> dict[PendingPart, _Gap]:
    in_batch = {_in_any_export(PartName(part.source, part.key)) for part in parts}
    gaps = {}
    for part in parts:
        if not part.conversation:
            continue
        names: list[PartName] = []
        name = ledger.turn_before(PartName(part.source, part.key))
        while name and _in_any_export(name) not in in_batch and len(names) < CONTEXT_TURNS:
            names.append(name)
            name = ledger.turn_before(name)
        if names:
            gaps[part] = _Gap(names, is_whole=name is not None and _in_any_export(name) in in_batch)
    return gaps


def _in_any_export(name: PartName) -> PartName:
    if is_turn_key(name.key):
        return PartName("", name.key)
    return name


def _without_removed(
    turns: dict[PartName, PendingPart], scope: str | None, workspace: Workspace, tombstones: Tombstones
) -> dict[PartName, PendingPart]:
    """Leave out the turns with words that were forgotten or purged, by the rules that hide such passages."""
    kept = {}
    with workspace.locked():
        purged = Purged(tombstones.purge_hashes(scope))
        removed = workspace.catalog.passages.removed_words(scope)
        for name, turn in turns.items():
            passage = SourcePassage(turn.source, scope, turn.key, 0, turn.headings, turn.speaker, turn.said, turn.time)
            if not purged.covers([passage]) and not removed.occur_in(passage):
                kept[name] = turn
    return kept


def _nearest(names: list[PartName], turns: dict[PartName, PendingPart], room: int) -> list[PendingPart]:
    """Go back from the nearest turn until one is missing or the room is full. Return those in their order."""
    context: list[PendingPart] = []
    for name in names:
        if name not in turns:
            break
        turn = turns[name]
        size = len(turn.said.encode())
        if size > room:
            if not context or room >= _LEAST_BYTES:
                context.append(_end_of(turn, room))
            break
        context.append(turn)
        room -= size
    return context[::-1]


def _end_of(turn: PendingPart, room: int) -> PendingPart:
    """Keep the end of a long turn, where its question stands."""
    end = turn.said.encode()[-room:].decode(errors="ignore")
    return turn.saying(f"{OMISSION} {end}")
