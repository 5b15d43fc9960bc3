"""Says in a person's words why a block has each of its parts, and why it lacks the other matches.

It decides nothing. It watches the choice that `inject` or a hook makes, and describes that.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

from memhelper.index.analysis.query import both_ends
from memhelper.index.analysis.words import split_words
from memhelper.index.catalog import Catalog
from memhelper.model import policy, source_id
from memhelper.model.entry import Entry
from memhelper.model.quotes import supporting
from memhelper.recall.matches import anchored_hits, matches_of
from memhelper.recall.passage_standing import PassageFilter
from memhelper.recall.profile import is_limit
from memhelper.recall.question import Choice, Hit, Question
from memhelper.recall.topic import MAX_CHARACTERS, Topic, Word
from memhelper.text import one_line

Role = Literal["limit", "person", "preference", "standing", "match", "file", "link", "passage", "earlier", "conflict"]
Key = tuple[str | None, str, str]  # a text's scope, slug and revision

_MAX_WORDS = 6  # that a sentence names
_MAX_REJECTED = 8
_HIDDEN_AMONG = 3  # an entry that agents may not see is worth a mention if it is among this many best matches
_ORIGIN_CHARACTERS = 400
_TELLING_SHARE = 0.2  # of a score, from which a signal is named
_STANDING_KINDS = {
    "handoff": "It is the latest handoff.",
    "todo": "It is an open todo.",
    policy.PREFERENCE: "It is one of your latest preferences, which follow you into every project.",
}


class Origin(TypedDict):
    """The words of a source from which a fact was learned."""

    source: str
    text: str
    passage: str | None  # the slug of the passage, where the source has passages


class Reason(NamedTuple):
    """Why a text was chosen."""

    role: Role
    sentence: str
    origin: Origin | None = None


class Rejected(NamedTuple):
    """A text that matches, and why it was not chosen."""

    entry: Entry
    is_passage: bool
    sentence: str


class Reasons:
    """A `Witness` that keeps the reasons of the last choice that it was told of."""

    def __init__(self, is_hook: bool) -> None:
        self._is_hook = is_hook
        self.chosen: dict[Key, Reason] = {}
        self.hidden: list[Rejected] = []  # no agent gets these for any prompt
        self.rejected: list[Rejected] = []
        self.is_unanswered = False  # the prompt has words, and nothing was chosen for them
        self.silence = "The prompt is empty."  # why that is so

    def __call__(self, catalog: Catalog, question: Question, choice: Choice) -> None:
        account = _Account(catalog, question, choice, self._is_hook)
        self.chosen = {}
        for hit in choice.given:
            if _key(hit) not in self.chosen:
                self.chosen[_key(hit)] = account.why_chosen(hit)
        dropped = [hit for hit in choice.found if _key(hit) not in self.chosen and hit.via != "link"]
        self.hidden = account.hidden_matches()
        self.rejected = [
            Rejected(hit.entry, hit.via == "source", account.why_dropped(hit)) for hit in dropped[:_MAX_REJECTED]
        ]
        self.is_unanswered = question.has_words and not choice.relevant
        self.silence = account.why_silent()


class _Account:
    """Describes one choice, inside its snapshot."""

    def __init__(self, catalog: Catalog, question: Question, choice: Choice, is_hook: bool) -> None:
        self._catalog = catalog
        self._question = question
        self._choice = choice
        self._is_hook = is_hook
        self._text = both_ends(question.query, MAX_CHARACTERS)
        self._typed = set(split_words(self._text))
        found = list(choice.found)
        self._anchored = set(map(_key, anchored_hits(catalog, question, found)))
        self._relevant = set(map(_key, choice.relevant))
        self._shared: dict[Key, list[Word]] = {}
        self._exact: dict[Key, list[Word]] = {}
        for match in matches_of(catalog, question, [hit for hit in found if hit.row_id is not None], {}):
            shared = [word for word in match.topic.words if any(row.count(word) for row in match.rows)]
            self._shared[_key(match.hit)] = shared
            self._exact[_key(match.hit)] = [word for word in shared if any(row.has_exactly(word) for row in match.rows)]

    def why_chosen(self, hit: Hit) -> Reason:
        role, sentence = self._role(hit)
        if hit.span and hit.span.is_archived:
            role = "earlier"
            sentence += " This is the text that held at that time."
        return Reason(role, sentence, self._origin(hit.entry))

    def _role(self, hit: Hit) -> tuple[Role, str]:
        is_pinned_profile = self._question.profile and hit.entry.pinned and hit.entry.profile
        if hit in self._choice.profile or is_pinned_profile:
            return _role_in_profile(hit.entry)
        if hit in self._choice.standing:
            if hit.entry.pinned:
                return "standing", "It is pinned, so it is given whatever the prompt says."
            return "standing", _STANDING_KINDS.get(hit.entry.kind or "", "It is among the latest lessons.")
        if _key(hit) in self._anchored:
            return "file", "It is about a file that was named, or about one next to that in the code."
        if not self._question.has_words:
            return "match", "There is no prompt, and it is among the newest entries."
        if hit.via == "source":
            return "passage", self._how_passage_matches(hit)
        if hit.via == "link":
            return "link", self._how_linked(hit)
        return "match", self._how_entry_matches(hit)

    def _how_passage_matches(self, hit: Hit) -> str:
        return self._likeness(hit) or "It stands next to a passage that matches."

    def _how_entry_matches(self, hit: Hit) -> str:
        likeness = self._likeness(hit) or "Its date or its wording fits the prompt."
        if hit.span is None and hit.row_id not in (None, self._catalog.id_of(hit.entry)):
            return f"{likeness} The match was an older entry, whose place it has taken."
        return likeness

    def _how_linked(self, hit: Hit) -> str:
        if hit.span is None:
            if hit.row_id not in (None, self._catalog.id_of(hit.entry)):
                return "It has taken the place of an older entry that matches."
            neighbours = {each.entry.path for each in self._catalog.neighbours(hit.entry)}
            for other in self._choice.found:
                if other.via is None and other.entry.path in neighbours:
                    return f"It is linked with {other.entry.slug}, which matches."
        if "source" in (hit.signals or {}):
            return "It comes from the same source as something that matches."
        return "Links lead to it from an entry that matches."

    def _likeness(self, hit: Hit) -> str:
        """Say what the hit has in common with the prompt. That may be nothing."""
        sentences = []
        exact = self._exact.get(_key(hit), [])
        guessed = [word for word in self._shared.get(_key(hit), []) if word not in exact]
        signals = hit.signals or {}
        if exact:
            sentences.append(f"It matches {self._listed(exact, 'and')}.")
        if guessed:
            sentences.append(f"It has something spelled like {self._listed(guessed, 'and')}.")
        if "title" in signals:
            sentences.append("The prompt has its whole title.")
        if signals.get("meaning", 0) >= _TELLING_SHARE:
            sentences.append("Its meaning is close to the prompt's.")
        if signals.get("date", 0) >= _TELLING_SHARE:
            sentences.append("It is from the time that the prompt names.")
        return " ".join(sentences)

    def why_dropped(self, hit: Hit) -> str:
        if _key(hit) in self._relevant:
            if any(given.entry.path in hit.quoted_by for given in self._choice.given):
                return "A fact that was learned from it says the same."
            return "It fits, but the hook gives only the best few."
        words = self._shared.get(_key(hit), [])
        if words and all(word.is_everyday for word in words):
            return f"It matches only everyday words: {self._listed(words, 'and')}."
        if self._is_hook:
            verdict = "That is not enough to stand out, which the hook asks for."
        elif self._relevant - self._anchored:
            best = max(each.score for each in self._choice.found)
            verdict = f"That is a weak match, with {hit.score / best:.0%} of the best score."
        else:
            verdict = "That much could be chance."
        return f"{self._likeness(hit) or 'It only stands near a match.'} {verdict}"

    def hidden_matches(self) -> list[Rejected]:
        """Return the best matches that no agent gets. A person who misses one of them wonders most of all."""
        if not self._question.has_words or self._question.as_of is not None:
            return []
        hidden = []
        for view in self._question.views:
            for entry in self._catalog.related(view.scope, self._text, _HIDDEN_AMONG):
                sentence = self._why_hidden(entry)
                if sentence:
                    hidden.append(Rejected(entry, False, sentence))
        return hidden

    def _why_hidden(self, entry: Entry) -> str | None:
        if policy.is_candidate(entry):
            return "It is a candidate. Agents get it only once a person has approved it."
        if policy.is_expired(entry):
            return f"It has expired: it was valid until {entry.valid_until}."
        successors = self._catalog.successors(entry)
        if successors:
            return f"It is superseded by {successors[0].slug}."
        return None

    def why_silent(self) -> str:
        """Say why the prompt's words brought nothing, for the case that they did not."""
        catalog = self._catalog
        scopes = [view.scope for view in self._question.views]
        if not any(next(catalog.newest(scope), None) or catalog.passages.has_any(scope) for scope in scopes):
            return "This scope has no memories yet."
        if not self._question.has_words:
            return "Nothing here is given without a prompt."
        if self._question.as_of is not None and not self._choice.found:
            return "Nothing that held at that time shares a word with the prompt."
        topics = [self._topic(scope, of_sources=False) for scope in scopes]
        topics += [self._topic(scope, of_sources=True) for scope in scopes if catalog.passages.has_any(scope)]
        if topics[0].is_remark or (self._is_hook and topics[0].is_talk):
            return "The prompt is small talk: it has only common words, and asks nothing."
        known = {word.statistics.word for topic in topics for word in topic.words if word.statistics.terms}
        telling = [word for word in topics[0].words if not word.is_everyday]  # the index has no stop words
        whole = [word for word in telling if word.statistics.word in self._question.query]  # a long prompt is cut
        unknown = [word for word in whole if word.statistics.word not in known]
        lacking = f" No memory that agents get has {self._listed(unknown, 'or')}." if unknown else ""
        if not self._choice.found:
            return f"Nothing matches the prompt.{lacking}"
        if self._is_hook:
            return f"Some memories share words with the prompt, but none stands out, so the hook is silent.{lacking}"
        return f"Some memories share words with the prompt, but none seems to be about it.{lacking}"

    def _topic(self, scope: str | None, of_sources: bool) -> Topic:
        return Topic(self._text, self._catalog.retriever.word_statistics(scope, self._text, of_sources), {})

    def _listed(self, words: Sequence[Word], conjunction: str) -> str:
        """Name the rarest of these words, in the prompt's order. Parts of words count only without whole ones."""
        whole = [word for word in words if word.statistics.word in self._typed] or words
        rarest = sorted(whole, key=lambda word: word.frequency)[:_MAX_WORDS]
        names = [f"“{one_line(word.statistics.word, 40)}”" for word in whole if word in rarest]
        if len(whole) > len(names):
            names.append(f"{len(whole) - len(names)} more")
        if len(names) == 1:
            return names[0]
        return f"{', '.join(names[:-1])} {conjunction} {names[-1]}"

    def _origin(self, entry: Entry) -> Origin | None:
        """Return the passage that a fact was learned from, or else its quote. A word-for-word copy needs neither."""
        quotes = list(supporting(entry.evidence))
        if not quotes or entry.copied_body_hash:
            return None
        rows = []
        if self._catalog.config.has_any_passages:
            rows = self._catalog.passages.of_parts(entry.scope, entry.digests)
        for passage, facts, _ in PassageFilter(self._catalog, entry.scope).shown(rows).values():
            if passage.source == quotes[-1].source and entry in facts:
                said = ": ".join(filter(None, (passage.speaker, passage.text)))
                # A long passage would be cut before the words that count.
                text = said if len(said) <= _ORIGIN_CHARACTERS else quotes[-1].quote
                return Origin(source=source_id.described(passage.source), text=text, passage=passage.slug)
        return Origin(source=source_id.described(quotes[-1].source), text=quotes[-1].quote, passage=None)


def _role_in_profile(entry: Entry) -> tuple[Role, str]:
    if is_limit(entry):
        return "limit", "It is a hard limit in the profile, and those come before everything else."
    if entry.kind == policy.PREFERENCE:
        return "preference", "It is a preference in the profile."
    return "person", "It is in the profile, which says who the person is."


def _key(hit: Hit) -> Key:
    return hit.entry.scope, hit.entry.slug, hit.entry.revision
