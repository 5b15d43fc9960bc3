"""Works out which statements differ between two versions of some code, once renames and moves are undone."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from difflib import SequenceMatcher

from memhelper.code.doubt.excerpts import Excerpt
from memhelper.code.doubt.words import words_of
from memhelper.code.syntax.languages import words
from memhelper.code.syntax.statements import Statement

Tokens = tuple[str, ...]

_RENAMED = "$"
_GLUE = words("( ) [ ] { } (, . ?. : ; = := => ${ ` `` const let var this self await async def function $")
_NAMED_VALUES = words("True False None true false null nil undefined")
_REPORTING = words("raise throw panic print log logger logging console warnings")
_SIMILAR = 0.5  # the share of tokens by which a statement counts as a new version of another


class Edit:
    """The difference between two excerpts. Statements are given by their positions."""

    def __init__(self, before: Excerpt, after: Excerpt, said: Collection[str] = ()) -> None:
        """`said` holds the words of the memory. A parameter that it speaks of cannot be renamed unnoticed."""
        self.before = before.statements
        self.after = after.statements
        # Code that was moved into a function of its own is still there.
        known = set(map(bare_name, before.helpers))
        self.extracted = [each for name, body in after.helpers.items() if bare_name(name) not in known for each in body]
        old_names = _free_names(self.before, said)
        new_names = _free_names([*self.after, *self.extracted], said)
        renamed = old_names ^ new_names
        self._old = [_comparable(statement, renamed, said) for statement in self.before]
        self._new = [_comparable(statement, renamed, said) for statement in self.after]
        self._extracted = [_comparable(statement, renamed, said) for statement in self.extracted]
        removed = _unmatched(self.before, self._old, self.after, self._new, self._extracted)
        self.removed = [position for position in removed if not self._is_imported_now(position)]
        self.added = _unmatched(self.after, self._new, self.before, self._old, [])
        self._replacements = [self._new[position] for position in self.added] + self._extracted
        old_tokens = _counted(self._old[position] for position in self.removed)
        new_tokens = _counted(self._replacements)
        self._lost = old_tokens - new_tokens
        self._gained = new_tokens - old_tokens

    def is_substantial(self, position: int) -> bool:
        """Whether a removed statement is gone, lost a name or an operator, or has other values now."""
        old = self._old[position]
        variables = self.before[position].variables
        if any(token in self._lost for at, token in enumerate(old) if at not in variables and token not in _GLUE):
            return True
        new = self._new_version(position)
        if _similarity(old, new) < _SIMILAR:
            return True
        return any(is_value(token) and token in self._gained for token in Counter(new) - Counter(old))

    def is_restructured(self, position: int) -> bool:
        """Whether a removed statement was only split up, or declares its variables in another way."""
        old = [token for token in self._old[position] if token not in _GLUE]
        new = [token for token in self._new_version(position) if token not in _GLUE]
        if _without_declaration(self._old[position]) == _without_declaration(self._new_version(position)):
            return True
        is_split = _RENAMED in self._new_version(position) and set(new) < set(old)
        return is_split and not any(token in self._lost for token in old)

    def _new_version(self, position: int) -> Tokens:
        return max(self._replacements, key=lambda tokens: _similarity(self._old[position], tokens), default=())

    def _is_imported_now(self, position: int) -> bool:
        """Whether a statement belongs to a constant that is still read, but is no longer defined in this file."""
        while (parent := self.before[position].parent) is not None:
            position = parent
        name = assigned_name(self.before[position])
        if name is None or any(assigned_name(statement) == name for statement in self.after):
            return False
        return any(name in statement.tokens for statement in self.after)

    def share_kept(self) -> float:
        """Return the share of the tokens of both versions that the other version has too."""
        old = _counted(self._old)
        new = _counted(self._new)
        for glue in _GLUE:
            del old[glue]
            del new[glue]
        return 2 * (old & new).total() / max(old.total() + new.total(), 1)


def has_same_logic(before: Excerpt, after: Excerpt) -> bool:
    """Whether two versions differ at most in layout, docstrings, type annotations and the names of locals."""
    old = [(statement.parent, statement.shape) for statement in before.statements]
    new = [(statement.parent, statement.shape) for statement in after.statements]
    return old == new


def bare_name(name: str) -> str:
    """Return a symbol's own name without the marks that make it private."""
    return name.rpartition(".")[2].lstrip("_#")


def assigned_name(statement: Statement) -> str | None:
    """Return the name that a statement such as `const LIMIT = 3` gives a value to."""
    head = statement.tokens[:6]
    if statement.role == "signature" or "=" not in head[1:]:
        return None
    return head[head.index("=", 1) - 1]


def is_value(token: str) -> bool:
    return token.startswith(('"', "`", 'b"')) or token[0].isdigit() or token in _NAMED_VALUES


def _free_names(statements: Sequence[Statement], said: Collection[str]) -> set[str]:
    """Return the names that can be changed at will: those of locals, and of parameters that go unmentioned."""
    names: set[str] = set()
    for statement in statements:
        names.update(statement.tokens[position] for position in statement.variables)
        if statement.role == "parameter":
            name = next((token for token in statement.tokens if token.lstrip("$").isidentifier()), "")
            if not words_of(name) or not words_of(name).issubset(said):
                names.add(name)
    return names


def _comparable(statement: Statement, renamed: Collection[str], said: Collection[str]) -> Tokens:
    """Return a statement's tokens without what can change at will. Of a message, only the memory's words count."""
    has_message = not _REPORTING.isdisjoint(token.lower() for token in statement.tokens[:3])
    tokens = []
    for position, token in enumerate(statement.tokens):
        is_member = position > 0 and statement.tokens[position - 1] in (".", "?.")
        if token in renamed and not is_member:
            tokens.append(_RENAMED)
        elif has_message and token.startswith(('"', "`")) and " " in token:
            tokens.append('"' + " ".join(sorted(words_of(token).intersection(said))))
        else:
            tokens.append(token.lstrip("_#") or token)
    return tuple(tokens)


def _unmatched(
    statements: Sequence[Statement],
    tokens: Sequence[Tokens],
    others: Sequence[Statement],
    other_tokens: Sequence[Tokens],
    elsewhere: Sequence[Tokens],
) -> list[int]:
    """Return the statements that the other version lacks. Of equal ones, those under the same parent pair up first."""
    spare = Counter([*other_tokens, *elsewhere])
    in_place = Counter(_with_parent(others, other_tokens, position) for position in range(len(others)))
    displaced = []
    for position, own in enumerate(tokens):
        place = _with_parent(statements, tokens, position)
        if in_place[place] > 0:
            in_place[place] -= 1
            spare[own] -= 1
        elif own:
            displaced.append(position)
    unmatched = []
    for position in displaced:
        if spare[tokens[position]] > 0:
            spare[tokens[position]] -= 1
        else:
            unmatched.append(position)
    return unmatched


def _with_parent(statements: Sequence[Statement], tokens: Sequence[Tokens], position: int) -> tuple[Tokens, Tokens]:
    parent = statements[position].parent
    if parent is None:
        return (), tokens[position]
    return tokens[parent], tokens[position]


def _without_declaration(tokens: Tokens) -> list[str]:
    return [token.replace(":=", "=") for token in tokens if token not in ("const", "let", "var")]


def _counted(statements: Iterable[Tokens]) -> Counter[str]:
    return Counter(token for tokens in statements for token in tokens)


def _similarity(first: Tokens, second: Tokens) -> float:
    return SequenceMatcher(None, first, second, autojunk=False).quick_ratio()
