"""Decides which turns of conversations a hook may tell unasked. `grab` finds all of them."""

from memhelper.config import Config
from memhelper.model import clock, dates
from memhelper.model.source_id import is_conversation
from memhelper.model.source_passage import SourcePassage
from memhelper.recall.question import Question

_SHORTEST = 16  # bytes; "yes, do that" means something else each time
_PIECES = 2  # of one message; what goes on for longer is a pasted plan or log
_DAYS_BESIDE_A_MODEL = 3  # by then the model has taken what lasts


def may_be_told(passage: SourcePassage, question: Question, config: Config) -> bool:
    """A conversation knows its own turns. Of other captured ones, it gets what the user typed."""
    if question.conversation is None or not passage.speaker:
        return True
    if is_conversation(passage.source, question.conversation):
        return False
    if not any(each.capture for each in config.input_files):
        return True
    if passage.speaker == "assistant" or passage.number >= _PIECES:
        return False
    if min(len(passage.text.encode()), len(question.query.encode())) < _SHORTEST:
        return False
    is_old = clock.has_elapsed(_DAYS_BESIDE_A_MODEL * clock.DAY, since=dates.seconds(passage.time) or 0)
    return not (config.ai and is_old)
