"""Decides which turns a conversation may be told unasked. `grab` finds all of them."""

from memhelper.config import Config
from memhelper.model import clock, dates
from memhelper.model.source_id import is_added, is_conversation
from memhelper.model.source_passage import SLUG_PREFIX, SourcePassage, conversation_hash
from memhelper.recall.question import Hit, Question

_SHORTEST = 16  # bytes; "yes, do that" means something else each time
_PIECES = 2  # of one message; what goes on for longer is a pasted plan or log
_MAX_TURNS = 2  # for one prompt or edit; an earlier order is easily taken for a new one
_DAYS_BESIDE_A_MODEL = 3  # by then the model has taken what lasts


def may_be_told(passage: SourcePassage, question: Question, config: Config) -> bool:
    """A conversation knows its own turns. Of other captured ones, it gets what the user typed."""
    if question.conversation is None or not passage.speaker:
        return True
    if is_added(passage.source) and passage.conversation == conversation_hash(passage.source, question.conversation):
        return False
    if is_conversation(passage.source, question.conversation):
        return False
    if not _captures(config):
        return True
    if passage.speaker == "assistant" or passage.number >= _PIECES:
        return False
    if min(len(passage.text.encode()), len(question.query.encode())) < _SHORTEST:
        return False
    is_old = clock.has_elapsed(_DAYS_BESIDE_A_MODEL * clock.DAY, since=dates.seconds(passage.time) or 0)
    return not (config.ai and is_old)


def is_earlier_prompt(hit: Hit, config: Config) -> bool:
    """Whether the hit is something that the user typed in a captured conversation."""
    return hit.entry.slug.startswith(SLUG_PREFIX) and hit.entry.description == "user" and _captures(config)


def with_few_prompts(hits: list[Hit], config: Config) -> list[Hit]:
    """Keep the first few of the user's earlier prompts, and all other hits."""
    surplus = [hit for hit in hits if is_earlier_prompt(hit, config)][_MAX_TURNS:]
    return [hit for hit in hits if hit not in surplus]


def _captures(config: Config) -> bool:
    return any(each.capture for each in config.input_files)
