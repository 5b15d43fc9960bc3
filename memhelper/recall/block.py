"""Writes facts as the block that goes into a prompt, within a budget. `inject` and the hooks both use it.

Each fact is first offered the least that is worth showing: a short body whole, or a long one's best passage.
Its further passages then compete for the room with the facts that rank below it.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memhelper.index.analysis.passages import USUAL_SIZE
from memhelper.index.retriever import Passage
from memhelper.index.source_passages import Place
from memhelper.recall.budget import take_fitting
from memhelper.recall.excerpts import Measure, cut, joined, passages_of
from memhelper.recall.facts import Fact, Groups, owner_label
from memhelper.recall.profile import is_limit_fact
from memhelper.store.block import CLOSE, INTRODUCTION, OPEN, defuse
from memhelper.text import count_tokens, counted, one_line, printable

_BYTES_PER_TOKEN = 3.5  # slugs and dates take more tokens than prose
_FRAME = f"{OPEN}\n{INTRODUCTION}\n{CLOSE}"
_EXCERPT = "excerpt; 'show' has the rest"
_LEAST_BODY = 40  # bytes
_MAX_NAMED = 5
_MAX_NAMES_SIZE = 200  # bytes
_NAMES_SHARE = 0.1  # of the room, at the most, goes to names while facts compete for it
_PROFILE_SIZE = 2000  # bytes; only hard limits may take more
_PROFILE_SHARE = 0.5  # of the room, likewise, while other facts want some
# A text as long as a passage is shown only from this share of the best score on. A shorter one needs less.
_WEAK_PASSAGE = 0.55


class Block(NamedTuple):
    text: str
    facts: list[Fact]  # those that it shows
    pieces: Sequence[str] = ()  # what it says of each of them; they follow each other in the text


@dataclass
class _Item:
    """A fact, and how much of it the block shows."""

    fact: Fact
    passages: Sequence[Passage]  # empty for a short body
    passage_count: int = 1  # that are shown
    text: str = ""  # empty while the fact has no place
    is_cut: bool = False


class _Offer(NamedTuple):
    """A group of facts, or the next passage of a fact, which asks for room."""

    worth: float
    items: list[_Item]
    passage_count: int  # that they would then show


def fit_block(
    groups: Groups,
    essential: int,
    tokens: int | None,
    max_bytes: int,
    question: str = "",
    places: Mapping[str, Place] | None = None,
    profile: Sequence[list[Fact]] = (),
) -> Block:
    """Write a block within both limits. It is empty when there is nothing to say, or no room even for that.

    The first `essential` groups are cut short if they would not all fit, near the words of the question.
    `places` says where passages of sources stand, by their slugs. The groups of `profile` come before all.
    """
    room: float = max_bytes
    size: Measure = _bytes
    if tokens is not None:
        room = min(max_bytes, tokens * _BYTES_PER_TOKEN)
        size = _bytes_or_tokens
    room -= size(_FRAME)
    if room <= 0:
        return Block("", [])

    first = [[_Item(fact, passages_of(fact, int(room))) for fact in group] for group in profile]
    item_groups = [[_Item(fact, passages_of(fact, int(room))) for fact in group] for group in groups]
    _place_profile(first, room, size, question, is_alone=not groups)
    _place_essential(item_groups[:essential], room - _size_of(first, size), size, question)
    offers = _offers(item_groups, essential, is_asked=bool(question.strip()))
    item_groups = first + item_groups
    essential += len(first)
    _place_others(offers, room - _size_of(item_groups, size), size)
    last_line = _name_left_out(item_groups, essential, room, size)
    shown = [item for group in item_groups for item in group if item.text]
    if not shown and not last_line:
        return Block("", [])
    shown = _in_reading_order(shown, places or {})
    pieces = [item.text for item in shown]
    text = f"{OPEN}\n{INTRODUCTION}\n{''.join(pieces)}{last_line}{CLOSE}"
    return Block(text, [item.fact for item in shown], pieces)


def _in_reading_order(items: list[_Item], places: Mapping[str, Place]) -> list[_Item]:
    """Gather the passages of each conversation, file or table where its best one stands, in their own order."""
    first_ranks: dict[str, int] = {}
    keys: dict[int, tuple[float, ...]] = {}
    for rank, item in enumerate(items):
        place = places.get(item.fact["slug"])
        if place is None:
            keys[rank] = (rank,)
        else:
            keys[rank] = (first_ranks.setdefault(place.origin, rank), *place[1:])
    return [items[rank] for rank in sorted(keys, key=lambda rank: keys[rank])]


def _place_profile(groups: list[list[_Item]], room: float, size: Measure, question: str, is_alone: bool) -> None:
    """Hard limits may have all the room. The rest of the profile comes whole, as far as its share goes."""
    limits = [group for group in groups if is_limit_fact(group[0].fact)]
    others = [group for group in groups if not is_limit_fact(group[0].fact)]
    # Cutting them all to one size could take the allergen out of each.
    _place_others([_Offer(1, group, 1) for group in limits], room, size)
    too_long = [group for group in limits if not group[0].text]
    _place_essential(too_long, room - _size_of(limits, size), size, question)
    share = 1 - _NAMES_SHARE if is_alone else _PROFILE_SHARE
    free = min(share * room, _PROFILE_SIZE) - _size_of(limits, size)
    _place_others([_Offer(1, group, 1) for group in others], free, size)


def _place_others(offers: list[_Offer], room: float, size: Measure) -> None:
    """Take each offer that still fits."""
    for offer in offers:
        if offer.passage_count > 1 and not _shows_all_before(offer):
            continue
        texts = [_fact_text(item.fact, _body(item, offer.passage_count)) for item in offer.items]
        needed = sum(map(size, texts)) - sum(size(item.text) for item in offer.items)
        if needed <= room:
            room -= needed
            for item, text in zip(offer.items, texts, strict=True):
                item.text = text
                item.passage_count = offer.passage_count


def _name_left_out(groups: list[list[_Item]], essential: int, room: float, size: Measure) -> str:
    """Return the line about the facts that got no place. The last groups give theirs up if it needs the room."""
    dispensable = [group for group in groups[essential:] if group[0].text]
    while True:
        left_out = [item.fact for group in groups for item in group if not item.text]
        free = room - _size_of(groups, size)
        line = _left_out_line(left_out, max(free, _NAMES_SHARE * room), size)
        if size(line) <= free:
            return line
        if not dispensable:
            return ""
        for item in dispensable.pop():
            item.text = ""


def _size_of(groups: list[list[_Item]], size: Measure) -> float:
    return sum(size(item.text) for group in groups for item in group if item.text)


def _place_essential(groups: list[list[_Item]], room: float, size: Measure, question: str) -> None:
    """Give these groups a place. If need be, the longest bodies are cut to one size, and then groups are dropped."""

    def text_within(item: _Item, most: int) -> str:
        return _fact_text(item.fact, cut(_body(item, 1), most, size, question))

    def size_within(items: list[_Item], most: int) -> float:
        return sum(size(text_within(item, most)) for item in items)

    items = [item for group in groups for item in group]
    most = int(room)
    if size_within(items, most) > room:
        fitting = take_fitting(groups, room, lambda group: size_within(group, _LEAST_BODY))
        items = [item for group in fitting for item in group]
        sizes = range(_LEAST_BODY + 1, most)
        for_facts = room - min(_NAMES_SHARE * room, _MAX_NAMES_SIZE)
        most = _LEAST_BODY + bisect_right(sizes, for_facts, key=lambda each: size_within(items, each))
    for item in items:
        item.text = text_within(item, most)
        item.is_cut = size(_body(item, 1)) > most


def _offers(groups: list[list[_Item]], essential: int, is_asked: bool) -> list[_Offer]:
    """Return what asks for room once the essential groups have their places, the worthiest first."""
    offers = []
    # Pinned facts may come first, and their scores say nothing, so worth is measured by the last essential group.
    best = 1.0
    worth = 1.0
    for place, group in enumerate(groups):
        first = group[0]
        if place < essential:
            best = first.fact["score"] or 1.0
        else:
            worth = min(worth, first.fact["score"] / best)  # the caller's order of the groups stays
            if not is_asked or worth >= _least_worth(group):
                offers.append(_Offer(worth, group, 1))
        for item in group:
            offers += _further_passages(item, worth)
    return sorted(offers, key=lambda offer: -offer.worth)


def _least_worth(group: list[_Item]) -> float:
    """Return how near the best match a group has to be, to be worth its length. A conflict is always worth it."""
    fact = group[0].fact
    if len(group) > 1 or fact["via"] not in (None, "link"):
        return 0
    return _WEAK_PASSAGE * min(len(fact["body"]) / USUAL_SIZE, 1)


def _further_passages(item: _Item, fact_worth: float) -> list[_Offer]:
    if item.fact["via"] == "link":
        return []
    offers = []
    for count, passage in enumerate(item.passages[1:], 2):
        worth = fact_worth * passage.score / item.passages[0].score
        if item.fact["via"] == "file":  # nothing says that the rest of the text is wanted
            offers.append(_Offer(0, [item], count))
        elif worth >= _WEAK_PASSAGE:
            offers.append(_Offer(worth, [item], count))
    return offers


def _shows_all_before(offer: _Offer) -> bool:
    (item,) = offer.items
    return bool(item.text) and not item.is_cut and item.passage_count == offer.passage_count - 1


def _body(item: _Item, count: int) -> str:
    if not item.passages:
        return item.fact["body"]
    return joined(item.fact["body"], item.passages[:count])


def _fact_text(fact: Fact, body: str) -> str:
    """Write a fact with this much of its body. The text starts with a blank line."""
    day = fact["held"]["since"] if "held" in fact else fact["updated"]
    labels = [day[:10], fact["kind"], owner_label(fact)]
    if fact["trust"] == "promoted":
        labels.append("promoted")
    description = fact["description"]
    if body.strip() != fact["body"].strip():
        labels.append(_EXCERPT)
        description = cut(description, max(len(body), _LEAST_BODY), len)
    lines = [one_line(f"## {fact['slug']} ({', '.join(filter(None, labels))})", 500)]
    state = fact["state"]
    if state:
        value = f"{state['value']} {state['unit'] or ''}".rstrip()
        when = "Earlier" if "held" in fact and fact["held"]["until"] else "Current"
        lines.append(f"{when} {state['attribute']} of {state['subject']}: {value}. The latest change:")
    elif fact["via"] == "source" and description:  # who said it, or where it stands
        body = f"{description}: {body}"
    elif not body.lstrip("# ").casefold().startswith(description.rstrip("….").casefold()):
        lines.append(description)
    lines.append(body)
    lines += [f"Warning: {warning}" for warning in fact["warnings"]]
    text = defuse(printable("\n".join(filter(None, lines))))
    return f"\n{text}\n"


def _left_out_line(facts: list[Fact], room: float, size: Measure) -> str:
    """Name as many of the first facts as the room allows, and count the others."""
    if not facts:
        return ""
    slugs = [fact["slug"] for fact in facts if fact["via"] != "source"][:_MAX_NAMED]
    for count in range(len(slugs), 0, -1):
        names = ", ".join(slugs[:count])
        if count < len(facts):
            names += f" and {len(facts) - count} more"
        line = defuse(printable(f"\nLeft out: {names}.\n"))
        if size(line) <= min(room, _MAX_NAMES_SIZE):
            return line
    return f"\n{counted(len(facts), 'more entry', 'more entries')} left out.\n"


def _bytes(text: str) -> float:
    return len(text.encode())


def _bytes_or_tokens(text: str) -> float:
    """Measure in bytes, but count text that is not ASCII by its tokens, of which it has more."""
    if text.isascii():
        return len(text)
    return max(_bytes(text), count_tokens(text) * _BYTES_PER_TOKEN)
