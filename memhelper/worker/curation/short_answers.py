"""Finds the question to a short answer such as "Yes", which shows nothing by itself."""

from collections.abc import Sequence
from typing import NamedTuple

from memhelper.index.analysis.words import terms
from memhelper.model import quotes
from memhelper.model.entry import Evidence
from memhelper.model.wording import sentences
from memhelper.worker.curation.actions import Action
from memhelper.worker.curation.proposed_fact import Located, ProposedFact, locate
from memhelper.worker.write.ledger import OMISSION, PendingPart


class _Question(NamedTuple):
    """A sentence before an answer. Of two, the greater is likelier to be what it answers."""

    shared_terms: int  # with the fact, and not with the answer
    is_asked: bool
    place: int
    located: Located


def tie_to_source(action: Action, shown: Sequence[PendingPart]) -> ProposedFact | None:
    """Find the action's quote in a part that is no context, and with a short answer the question before it."""
    found = locate(action.quote, [part for part in shown if not part.is_context])
    if found is None:
        return None
    if not found.part.conversation or len(action.quote) >= quotes.SHORT_ANSWER_CHARACTERS:
        return ProposedFact(action, found.part, found.evidence)

    # A batch may have the same answer to several questions. Where nothing tells them apart, the last one counts.
    best = ProposedFact(action, found.part, found.evidence)
    best_rank = (False, -1)
    for place, part in enumerate(shown):
        answer = locate(action.quote, [part]) if part.conversation and not part.is_context else None
        if answer is None:
            continue
        question = _question_to(answer, shown[:place], action)
        rank = (_opens_turn(answer), question.shared_terms if question else 0)
        if rank >= best_rank:
            best_rank = rank
            best = _fact(action, answer, question)
    return best


def _fact(action: Action, answer: Located, question: _Question | None) -> ProposedFact:
    """Keep the question as evidence only if it tells at least as much of the fact as the answer does."""
    fact = ProposedFact(action, answer.part, answer.evidence)
    if question is None or question.shared_terms < len(fact.quoted_terms):
        return fact
    return ProposedFact(action, answer.part, _with_speaker(answer), question.located)


def _question_to(answer: Located, before: Sequence[PendingPart], action: Action) -> _Question | None:
    wanted = set(terms(f"{action.slug} {action.text}")) - set(terms(answer.part.text))
    questions: list[_Question] = []
    for turn in _turns_answered(answer.part, before):
        for line in turn.said.removeprefix(f"{OMISSION} ").splitlines():
            for sentence in sentences(line):
                quote = " ".join(sentence.split())[: quotes.MAX_QUOTE_CHARACTERS]
                if quotes.spellings(quote):
                    shared = len(wanted.intersection(terms(quote)))
                    is_asked = quotes.is_question(quote)
                    located = Located(turn, Evidence(turn.source, quote))
                    questions.append(_Question(shared, is_asked, len(questions), located))
    return max(questions, default=None)


def _turns_answered(answer: PendingPart, before: Sequence[PendingPart]) -> list[PendingPart]:
    """Return what others said last, in its order."""
    turns: list[PendingPart] = []
    for turn in reversed(before):
        is_own = turn.speaker == answer.speaker
        if turn.conversation != answer.conversation or turn.text == OMISSION or (is_own and turns):
            break
        if not is_own or not answer.speaker:
            turns.append(turn)
    return turns[::-1]


def _opens_turn(answer: Located) -> bool:
    return answer.part.said.startswith(answer.evidence.quote) or answer.part.text.startswith(answer.evidence.quote)


def _with_speaker(answer: Located) -> Evidence:
    """Say who answered. That also keeps the answer apart from the same word in the middle of other turns."""
    part = answer.part
    if part.speaker and part.said.startswith(answer.evidence.quote):
        return Evidence(part.source, f"{part.speaker}: {answer.evidence.quote}")
    return answer.evidence
