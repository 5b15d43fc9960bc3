"""One pass over the tables of a connected database."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from memhelper.config import InputDatabase
from memhelper.model.source_id import table_of, table_prefix
from memhelper.sources.databases import names
from memhelper.sources.databases.choice import TableChoice
from memhelper.sources.databases.connection import Connection
from memhelper.sources.databases.cursor import Cursor
from memhelper.sources.databases.layout import Layout, find_layout
from memhelper.sources.databases.listing import descendants, other_schemas, table_names
from memhelper.sources.databases.rows import REMEMBERED_IDS, TableRows
from memhelper.sources.databases.tables import GUESSED_COLUMNS, Table, describe
from memhelper.sources.databases.watermarks import highest_watermark, since_watermark
from memhelper.sources.model import Reread, Scan, Source, SourceError
from memhelper.sources.parts import PartMaker
from memhelper.text import counted, one_line, printable


@dataclass(slots=True)
class TableScan:
    """Makes sources of the rows of every chosen table, and notes in `after` where the next pass can start."""

    name: str  # of the input
    connection: Connection
    database: InputDatabase
    maker: PartMaker
    prefix: str  # of ids, up to the table
    settings: str  # a digest of what shapes a row's content
    is_taken: Callable[[str], bool]  # whether an earlier input has this key and table
    scan: Scan
    before: Cursor
    after: Cursor
    withheld_ids: set[str] = field(default_factory=set)
    _choice: TableChoice = field(init=False)
    _read: set[str] = field(init=False, default_factory=set)

    def sources(self) -> Iterator[Source]:
        described = []
        for name in self._chosen_tables():
            try:
                with self.connection.step():
                    table = describe(self.connection, self.database, name)
                    described.append(table)
                    yield from self._table_sources(table)
                self._read.add(name)
            except SourceError as error:
                self.after.files = None  # so that the next pass tries again
                cause = self.maker.clean(str(error)).rstrip(".")
                if not cause.endswith("?"):
                    cause += "."
                self._report(f"{name}: {cause}")
        if described:
            self._report_unknown_columns(described)
        self._count_withheld(described)

    def reread(self, ids: Collection[str], trusts_last_pass: bool) -> Reread:
        """These rows as they are now, in place of a pass. Those of a table that cannot be read are left out."""
        result = Reread()
        for name in self._chosen_tables():
            wanted = {source_id for source_id in ids if source_id.startswith(self._prefix_of(name))}
            if not wanted:
                continue
            with suppress(SourceError):  # which the next pass reports
                with self.connection.step():
                    table = describe(self.connection, self.database, name)
                # Such a table has nothing to look up by, and each pass sees every row.
                if trusts_last_pass and not table.key and not table.updated:
                    result.trusted |= wanted
                    continue
                with self.connection.step():
                    rows = self._rows(table, find_layout(self.connection, self.database, table))
                found = rows.find(self.connection, list(self._choice.conditions(name)), wanted)
                missing = wanted - {source.id for source in found}
                result.present += found
                result.gone += missing
                result.deleted |= missing - rows.withheld_ids
        for source_id in ids:
            name = table_of(source_id)
            if name not in self._choice.found:
                result.gone.append(source_id)
                if self._choice.is_dropped(name):
                    result.deleted.add(source_id)
        return result

    def covers(self, table: str) -> bool:
        """After the pass: whether it would have seen the table's rows."""
        return table in self._read or self._choice.is_dropped(table)

    def _chosen_tables(self) -> Iterator[str]:
        connection = self.connection
        database = self.database
        choice = TableChoice(database, table_names(connection, database), descendants(connection, database))
        self._choice = choice
        self.scan.skipped.update(choice.skipped)
        for problem in choice.problems:
            self._report(problem)
        if not choice.tables:
            self._report_other_schemas()
        if choice.holds_all:
            self.scan.complete = False
            return
        for name in choice.tables:
            if self.is_taken(name):
                advice = "so it is not read again. Give this input a 'key' of its own."
                self._report(f"{name}: an earlier input has the same key and table, {advice}")
            else:
                yield name

    def _report_other_schemas(self) -> None:
        patterns = ", ".join(f"'{schema}.*'" for schema in other_schemas(self.connection))
        if patterns:
            self._report(f"no table is read, but other schemas have some. Name them in include_tables: [{patterns}].")

    def _table_sources(self, table: Table) -> Iterator[Source]:
        layout = find_layout(self.connection, self.database, table)
        if not table.content and not layout.binaries:
            self.scan.skipped["table without text"] += 1
            return
        self._report_layout(table, layout)
        conditions = list(self._choice.conditions(table.name))
        watermark = None
        since = self.before.marks.get(table.name)
        if table.updated:
            watermark = highest_watermark(self.connection, table, table.updated)
            if since:
                conditions.append(since_watermark(self.connection, table, table.updated, since))
                self.scan.complete = False
        rows = self._rows(table, layout)
        yield from rows.sources(self.connection, conditions)
        if watermark:
            self.after.marks[table.name] = watermark
        withheld_before = 0
        deleted_before = 0
        if since:  # this pass has not seen the older rows
            withheld_before = self.before.withheld.get(table.name, 0)
            deleted_before = self.before.deleted.get(table.name, 0)
            self.scan.deleted += rows.deleted_ids
        self._report_rows(table, rows, withheld_before)
        self._count_deleted(table, max(rows.deleted, deleted_before))

    def _rows(self, table: Table, layout: Layout) -> TableRows:
        return TableRows(table, layout, self.database, self.maker, self._prefix_of(table.name), self.settings)

    def _prefix_of(self, table: str) -> str:
        return table_prefix(self.prefix, table)

    def _count_withheld(self, tables: list[Table]) -> None:
        """Name the withheld tables and columns for `status`, since they may hold what the user wants read."""
        columns = [f"{table.name}.{column}" for table in tables for column in table.withheld]
        for kind, withheld, setting in (
            ("table", self._choice.withheld, "include_tables"),
            ("column", columns, "content_columns"),
        ):
            if withheld:
                listed = one_line(", ".join(withheld), 500)
                reason = f"{kind} withheld by name ({listed}; to read one, name it in {setting})"
                self.scan.skipped[printable(reason)] = len(withheld)

    def _count_deleted(self, table: Table, count: int) -> None:
        if count:
            self.after.deleted[table.name] = count
            self.scan.skipped["marked as deleted"] += count

    def _report_layout(self, table: Table, layout: Layout) -> None:
        summary = layout.summary()
        if summary:
            self.scan.notes.append(printable(f"{table.name}: {summary}"))
        for problem in layout.problems:
            self._report(f"{table.name}: {self.maker.clean(problem)}")

    def _report_rows(self, table: Table, rows: TableRows, withheld_before: int) -> None:
        self.withheld_ids |= rows.withheld_ids
        self.scan.complete &= rows.withheld <= REMEMBERED_IDS
        withheld = max(rows.withheld, withheld_before)
        if withheld:
            self.after.withheld[table.name] = withheld
            self._report(
                f"{table.name}: {counted(withheld, 'row')} withheld for want of a scope in "
                f"'{self.database.scope_column}'. Fill it in, or set 'scope' on the input (null means global)."
            )
        if rows.repeated:
            self._report(
                f"{table.name}: {counted(rows.repeated, 'row')} with the key of another. "
                "Set primary_key to columns that tell rows apart."
            )

    def _report_unknown_columns(self, tables: list[Table]) -> None:
        database = self.database
        known = [set(map(str.lower, table.columns)) for table in tables]
        wanted = [("primary_key", database.primary_key)]
        wanted += [("content_columns", (column,)) for column in database.content_columns]
        for setting in ("scope_column", "time_column", "updated_column", *GUESSED_COLUMNS):
            column = getattr(database, setting)
            if column and not (setting in (*GUESSED_COLUMNS, "time_column") and names.is_off(column)):
                wanted.append((setting, (column,)))
        for setting, columns in wanted:
            if not any(each.issuperset(map(str.lower, columns)) for each in known):
                self._report(f"{setting} names '{', '.join(columns)}', which no table has. Correct it in input_dbs.")

    def _report(self, problem: str) -> None:
        self.scan.problems.append(printable(f"{self.name}: {problem}"))
