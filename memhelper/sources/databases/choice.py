"""Which tables a pass reads. A filter that misses its table never lets in what it was meant to keep out."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from memhelper.config import InputDatabase
from memhelper.sources.databases import names
from memhelper.sources.databases.listing import Descendant
from memhelper.text import did_you_mean

_ALIKE = 0.75


@dataclass(slots=True)
class TableChoice:
    """Sorts a database's tables into those that are read, withheld and skipped, and checks the filters."""

    database: InputDatabase
    found: list[str]
    descendants: dict[str, Descendant]
    tables: list[str] = field(default_factory=list)
    withheld: list[str] = field(default_factory=list)  # by their names
    skipped: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    holds_all: bool = False

    def __post_init__(self) -> None:
        for name in self.found:
            if self._is_withheld(name):
                self.withheld.append(name)
                continue
            reason = self._reason_to_skip(name)
            if reason:
                self.skipped[reason] += 1
            else:
                self.tables.append(name)
        for pattern in self.database.include_tables:
            if self._is_missing(pattern):
                hint = "The database has none."
                if self.found:
                    hint = did_you_mean(pattern, self.found)
                self.problems.append(f"include_tables names '{pattern}', which is no table. {hint}")
        self._check_where()
        self._check_exclusions()

    def conditions(self, table: str) -> Iterator[str]:
        """Yield the SQL conditions for a table's rows.

        They are the user's own, and one against rows of child tables that are excluded, withheld or read by themselves.
        """
        for typed, sql in self.database.where.items():
            if sql and typed.lower() == table.lower():
                yield sql
        apart = [
            str(child.oid)
            for name, child in self.descendants.items()
            if table in child.ancestors and (name in self.tables or name in self.withheld or self._is_excluded(name))
        ]
        if apart:
            yield f"tableoid NOT IN ({', '.join(apart)})"

    def is_dropped(self, table: str) -> bool:
        """Whether a table is surely gone. MySQL also hides those for which the user has no grant."""
        is_awaited = names.matches(table, tuple(filter(self._is_missing, self.database.include_tables)))
        return table not in self.found and not is_awaited and self.database.driver != "mysql"

    def _is_withheld(self, name: str) -> bool:
        child = self.descendants.get(name)
        if self._is_excluded(name) or (child and child.is_partition):
            return False
        return names.withholds(self.database, name)

    def _reason_to_skip(self, name: str) -> str | None:
        database = self.database
        child = self.descendants.get(name)
        if self._is_excluded(name):
            return "excluded table"
        if not names.selects(database, name):
            if database.include_tables:
                return "excluded table"
            return "housekeeping table"
        if child and child.is_partition:
            has_reader = any(each in self.found and names.selects(database, each) for each in child.ancestors)
            if has_reader or not database.include_tables:
                return "partition"
        return None

    def _is_excluded(self, name: str) -> bool:
        child = self.descendants.get(name)
        tables = [name]
        if child and child.is_partition:
            tables += child.ancestors
        return any(names.is_named(table, self.database.exclude_tables) for table in tables)

    def _is_missing(self, pattern: str) -> bool:
        return not any(names.matches(name, (pattern,)) for name in self.found)

    def _check_where(self) -> None:
        known = {name.lower() for name in self.found if name in self.tables or self._is_excluded(name)}
        for typed in self.database.where:
            if typed.lower() not in known:
                self.holds_all = True
                hint = "Remove it."
                if self.tables:
                    hint = did_you_mean(typed, self.tables)
                self.problems.append(
                    f"where names '{typed}', which is no table of this input, so nothing is read. {hint}"
                )

    def _check_exclusions(self) -> None:
        for pattern in self.database.exclude_tables:
            if not any(names.is_named(name, (pattern,)) for name in (*self.found, *self.descendants)):
                held = [name for name in self.tables if _resembles(pattern, name)]
                self.tables = [name for name in self.tables if name not in held]
                problem = f"exclude_tables names '{pattern}', which is no table. Correct or remove it."
                if held:
                    problem += f" Until then, these are not read: {', '.join(held)}."
                self.problems.append(problem)


def _resembles(pattern: str, table: str) -> bool:
    """Whether the pattern may be a typo for the table's name or, with a wildcard, for its start or end."""
    typed = _bare(pattern)
    name = _bare(table)
    if not typed:
        return False
    meant = [name]
    if "*" in pattern:
        meant += [name[: len(typed)], name[-len(typed) :]]
    return typed in name or any(SequenceMatcher(None, typed, each).ratio() >= _ALIKE for each in meant)


def _bare(name: str) -> str:
    """Reduce a name to its lower-case letters and digits, without its schema."""
    return re.sub(r"[\W_]", "", name.rpartition(".")[2].lower())
