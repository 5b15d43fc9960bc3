"""Judges whether an edit probably made a memory wrong, by finding the statements that the memory is about."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from memhelper.code.doubt.edits import Edit, assigned_name, has_same_logic, is_value
from memhelper.code.doubt.excerpts import Excerpt
from memhelper.code.doubt.words import spelled_words, words_of
from memhelper.code.syntax.languages import words
from memhelper.code.syntax.statements import Statement

# A statement's relevance is 1 for the one that shares most with the memory.
_CENTRAL = 0.75  # from here on, any edit is a doubt
_RELEVANT = 0.5  # from here on, a substantial edit is
_FROM_ENCLOSING = 0.5  # what the words of an enclosing statement count for
_FROM_DEPENDENT = 0.7  # a condition or a constant has this share of the relevance of what depends on it
_ONE_WORD = 1  # the score of a statement that shares a single word with the memory
_SHORT = 12  # statements
_SHORTEST_FORM = 4  # letters

_KEYWORDS = words("else elif const let var new def function async await try class import typeof instanceof self cls")
_EXITS = ("return", "continue", "break")


def doubt_about(memory: str, before: Excerpt, after: Excerpt) -> str | None:
    """Say why the edit may have made the memory wrong, or return None if it probably did not."""
    if has_same_logic(before, after):
        return None
    said = spelled_words(memory)
    topic = _Topic(frozenset(said) | _related_forms(said, before.statements), before.statements)
    edit = Edit(before, after, said)
    lost = _lost_words(topic, edit).intersection(said)
    if lost:
        named = ", ".join(f"'{said[word]}'" for word in sorted(lost)[:3])
        return f"it no longer has {named}"
    for position in edit.removed:
        relevance = topic.relevance[position]
        if relevance < _RELEVANT or edit.is_restructured(position):
            continue
        if relevance >= _CENTRAL or edit.is_substantial(position):
            return "the lines that this is about were edited"
    if _extends_a_list(topic, edit):
        return "a list that this describes has a new item"
    if _adds_an_exception(topic, edit):
        return "the lines that this is about no longer always run"
    return None


class _Topic:
    """Says how much each statement has to do with a memory."""

    def __init__(self, said: frozenset[str], statements: Sequence[Statement]) -> None:
        self.said = said
        self._statements = statements
        self.shared = [self.shared_with(statement) for statement in statements]
        self._uses = Counter(word for shared in self.shared for word in shared)
        scores = [self.score(statements, position) for position in range(len(statements))]
        self.best = max(scores, default=0)
        if self.best:
            self.relevance = self._spread([score / self.best for score in scores])
        else:  # nothing shows which part the memory is about, so it may be any
            self.relevance = [_CENTRAL] * len(statements)
        if self.best <= _ONE_WORD and len(statements) <= _SHORT:  # one shared word does not rule out the other lines
            self.relevance = [max(relevance, _RELEVANT) for relevance in self.relevance]

    def shared_with(self, statement: Statement) -> frozenset[str]:
        """Return the memory's words in a statement. A function's name says nothing about which part is meant."""
        if statement.role == "signature" and statement.parent is None:
            return frozenset()
        return self.said & _words_in(statement.tokens)

    def shared_within(self, statements: Sequence[Statement], position: int) -> frozenset[str]:
        """Return the memory's words in an item and, if it is a case of a switch, in that case's statements."""
        shared = self.shared_with(statements[position])
        if statements[position].tokens[:1] == ["case"]:
            shared = shared.union(*(self.shared_with(each) for each in statements if each.parent == position))
        return shared

    def score(self, statements: Sequence[Statement], position: int) -> float:
        own = self.shared_with(statements[position])
        around = {word for outer in _enclosing(statements, position) for word in self.shared_with(statements[outer])}
        return self._weight(own) + _FROM_ENCLOSING * self._weight(frozenset(around) - own)

    def _weight(self, shared: frozenset[str]) -> float:
        """A word counts for less the more statements have it."""
        return sum(float(max(self._uses[word], 1) ** -0.5) for word in sorted(shared))

    def _spread(self, own: list[float]) -> list[float]:
        """Pass relevance on to the statement that encloses another, and to the constants that it reads."""
        relevance = list(own)
        constants = _constants(self._statements)
        for position, statement in enumerate(self._statements):
            supports = [constants[token] for token in statement.tokens if token in constants]
            if statement.parent is not None and self._statements[statement.parent].role != "signature":
                supports.append(statement.parent)
            for support in supports:
                relevance[support] = max(relevance[support], _FROM_DEPENDENT * own[position])
        return relevance


def _related_forms(said: Collection[str], statements: Sequence[Statement]) -> set[str]:
    """Return the code's words that are longer or shorter forms of the memory's, as `auth` is of "authorized"."""
    written = _words_in([token for statement in statements for token in statement.tokens])
    unmatched = [word for word in said if word not in written and word.isalpha()]
    forms = set()
    for word in written:
        for other in unmatched:
            if min(len(word), len(other)) >= _SHORTEST_FORM and (word.startswith(other) or other.startswith(word)):
                forms.add(word)
    return forms


def _lost_words(topic: _Topic, edit: Edit) -> frozenset[str]:
    """Return the memory's words that the code had, other than as names of locals, and has no more."""
    had: set[str] = set()
    for position in edit.removed:
        statement = edit.before[position]
        if statement.role != "signature":
            had |= _words_in([token for at, token in enumerate(statement.tokens) if at not in statement.variables])
    has = _words_in([token for statement in (*edit.after, *edit.extracted) for token in statement.tokens])
    return (topic.said & had) - has


def _extends_a_list(topic: _Topic, edit: Edit) -> bool:
    """Whether an item was added among items of which the memory names most."""
    parents = {edit.after[position].parent for position in edit.added if edit.after[position].role == "item"}
    for parent in parents:
        items = [at for at, each in enumerate(edit.after) if each.parent == parent and each.role == "item"]
        kept = [position for position in items if position not in edit.added]
        named = {topic.shared_within(edit.after, position) for position in kept} - {frozenset()}
        if len(named) >= 2 and len(named) > len(kept) / 2:
            return True
    return False


def _adds_an_exception(topic: _Topic, edit: Edit) -> bool:
    """Whether a new condition holds a central statement, or leaves the code before one and shares its words."""
    central = [edit.before[at].shape for at, relevance in enumerate(topic.relevance) if relevance >= _CENTRAL]
    conditions = {position for position in edit.added if edit.after[position].tokens[0] == "if"}
    if any(edit.before[position].tokens[0] == "if" for position in edit.removed):
        return False  # an old condition in new words cannot be told from a new one
    for position, statement in enumerate(edit.after):
        if statement.parent not in conditions or not statement.tokens:
            continue
        if position not in edit.added and statement.shape in central:
            return True
        if statement.tokens[0] in _EXITS and any(later.shape in central for later in edit.after[position + 1 :]):
            return True
    return False


def _constants(statements: Sequence[Statement]) -> dict[str, int]:
    """Map each name that is given a literal value to the statement that does so."""
    constants = {}
    for position, statement in enumerate(statements):
        name = assigned_name(statement)
        if name is None:
            continue
        value = statement.tokens[statement.tokens.index("=") + 1 :]
        if statement.parent is None or all(is_value(token) or not words_of(token) for token in value):
            constants[name] = position
    return constants


def _enclosing(statements: Sequence[Statement], position: int) -> Iterator[int]:
    parent = statements[position].parent
    while parent is not None:
        yield parent
        parent = statements[parent].parent


def _words_in(tokens: Sequence[str]) -> frozenset[str]:
    return frozenset(word for token in tokens if token not in _KEYWORDS for word in words_of(token))
