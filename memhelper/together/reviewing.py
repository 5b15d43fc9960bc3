"""Takes a review's cards from the store that has their entries, and sends the decisions back there."""

from collections.abc import Sequence

from msgspec.structs import replace

from memhelper.client.decisions import Outcome
from memhelper.model.decision import Decision
from memhelper.recall.cards import Card, Sort
from memhelper.together.places import Place, bare, likeliest_place, marked


def card(places: list[Place], sort: Sort, slugs: Sequence[str]) -> Card:
    place = likeliest_place(places, slugs[0])
    made = place.memory.card(sort, [bare(slug) for slug in slugs], place.scope)
    for side in (*made.sides, *made.replaced, *made.disputed):
        side.shown["entry"] = marked(places, place, side.shown["entry"])
    choices = [choice._replace(decision=_leading_to(place, choice.decision)) for choice in made.choices]
    return made._replace(choices=choices)


def decide(places: list[Place], decision: Decision) -> Outcome:
    place = places[0]
    if decision.slug != bare(decision.slug):
        place = likeliest_place(places, decision.slug, decision.revision)
    outcome = place.memory.decide(replace(decision, slug=bare(decision.slug)), place.scope)
    if outcome.undo:
        return outcome._replace(undo=_leading_to(place, outcome.undo))
    return outcome


def _leading_to(place: Place, decision: Decision) -> Decision:
    """Name the place even where the slug would do. By the time of the decision, another may have that slug."""
    return replace(decision, slug=place.prefix + decision.slug)
