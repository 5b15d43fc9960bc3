"""The two ends of a search: the question with the weights that rank its answers, and the hit."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from memhelper.index.catalog import Catalog, View
from memhelper.index.retriever import Passage, QuestionVector, TermCounts
from memhelper.model.entry import Entry
from memhelper.model.timeline import Span

Preset = Literal["knowledge", "recent", "connected"]
Via = Literal["link", "file", "source"]


class Weights(NamedTuple):
    """How much each signal counts. docs/ranking.md says what they are, and docs/benchmarks.md what each is worth."""

    seeds: int = 10  # this many of the best matches support other entries
    passage_seeds: int = 10  # likewise, among the passages of sources
    # Shares of a match's score.
    guess: float = 0.6
    passage: float = 0.5
    meaning: float = 1.25
    link: float = 0.35
    second_link: float = 0.15
    max_link: float = 0.8
    source: float = 0.5
    before: float = 0.35  # to the passage of a source that stands before it
    after: float = 0.35
    quoted: float = 0.5  # is left to a passage whose fact is in the answer, and says the most of it
    agreement: float = 0.3  # of the lower score, where a fact and its passage both match
    # The most that a score is raised by.
    phrase: float = 0.1
    title: float = 0.5
    date: float = 1
    degree: float = 0.1
    recency: float = 0.05
    promoted: float = 0.15
    helped: float = 0.1
    # The most that a score is lowered by.
    unused: float = 0.05
    # Pruning.
    pool: int = 30
    nearest: int = 1000
    max_words: int = 32


PRESETS: dict[Preset, Weights] = {
    "knowledge": Weights(),
    "recent": Weights(recency=2, pool=1000),
    "connected": Weights(link=0.7, second_link=0.3, degree=2, pool=1000),
}


class Question(Struct, frozen=True):
    """What a reader asks for."""

    query: str
    view: View
    limit: int = 10
    files: tuple[str, ...] = ()
    include_global: bool = False
    preset: Preset | Weights = "knowledge"
    explain: bool = False
    as_of: float | None = None  # the moment that is asked about, in seconds since 1970
    profile: bool = False  # only for `inject`
    # The conversation that asks. A hook gives its client's id or "", and `inject` the hash that its added turns have.
    conversation: str | None = None
    elsewhere: TermCounts | None = None  # of another store that is asked too, so that the two stores' scores compare
    # `pipeline.prepare` fills these in before the snapshot is taken, because they are slow to work out.
    vector: QuestionVector | None = None
    related_files: Mapping[str | None, list[str]] = {}  # in each scope: the files, then their neighbours in the code

    @property
    def has_words(self) -> bool:
        return bool(self.query.strip())

    @property
    def weights(self) -> Weights:
        if isinstance(self.preset, Weights):
            return self.preset
        return PRESETS[self.preset]

    @property
    def views(self) -> list[View]:
        """One view for each scope that is searched."""
        view = self.view
        if not self.include_global or view.scope is None:
            return [view]
        return [structs.replace(view, beside=(None,)), structs.replace(view, scope=None, beside=(view.scope,))]


class Hit(NamedTuple):
    """An entry that answers a question."""

    entry: Entry
    score: float
    via: Via | None = None
    signals: dict[str, float] | None = None  # each signal's share of the score, when asked to explain
    row_id: int | None = None  # of the row that its words or meaning matched, which may be one that it superseded
    nearness: float = 0  # how far its cosine is above or below that of a match by meaning alone; 0 if unknown
    passages: tuple[Passage, ...] = ()  # those of a long entry that match, the best first
    # Only with `via="source"`, where the entry is a passage of a source, and not in the catalog.
    is_turn: bool = False  # a turn or a row, and no piece of a document
    quoted_by: tuple[str, ...] = ()  # the paths of the entries that rest on it
    warnings: tuple[str, ...] = ()
    # Only in an answer about the past.
    span: Span | None = None  # the time in which the text held
    changes: tuple[Entry, ...] = ()  # the assertions that the value was made of then
    is_archived_row: bool = False  # the row that matched is an earlier version's


class Choice(NamedTuple):
    """The steps by which the hits for a block were chosen."""

    given: Sequence[Hit]  # in the end
    found: Sequence[Hit] = ()  # by the search
    relevant: Sequence[Hit] = ()  # those of them that passed the judgement
    standing: Sequence[Hit] = ()  # given whatever the question is
    profile: Sequence[Hit] = ()


# It is told of a choice inside the snapshot, and told anew if that is run again.
Witness = Callable[[Catalog, Question, Choice], None]
