"""What distillation does differently in the personal store, whose scopes are one user's repositories.

A preference goes to the global scope, where a later conversation in any project can correct it. What the team's own
store says already is not learned again.
"""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import islice

from msgspec import structs

from memhelper.config import DEFAULT_NAMES, Config, load_config
from memhelper.disk.projects import every_project
from memhelper.errors import MemhelperError
from memhelper.index.backend import open_reader
from memhelper.index.catalog import Catalog
from memhelper.model import policy
from memhelper.model.entry import Entry, united
from memhelper.model.wording import statements
from memhelper.worker.curation.actions import Action
from memhelper.worker.curation.fact_writer import FactWriter
from memhelper.worker.curation.related import related_entries
from memhelper.worker.write.changes import Refusal
from memhelper.worker.write.ledger import PendingPart

_LATEST_PREFERENCES = 30  # a correction seldom has the words of what it corrects
_NEAREST = 5
_NO_KIND = (None, "fact")  # what a model writes when it does not think about the kind


class PersonalFactWriter(FactWriter):
    """Applies each action of a reply in the project's scope or in the global one."""

    def _apply(self, action: Action) -> None:
        project = self._scope
        try:
            if action.action == "retire":
                self._retire_wherever_it_is(action)
            else:
                self._write_where_it_holds(action)
        finally:
            self._editor.scope = project

    def _retire_wherever_it_is(self, action: Action) -> None:
        if not self._editor.named(action.slug):
            self._editor.scope = None
        super()._apply(action)

    def _write_where_it_holds(self, action: Action) -> None:
        project = self._scope
        local = self._editor.targets_of(action)
        names = [action.slug, *action.replaces] if action.action == "update" else action.replaces
        corrects_preference = any(self._changes.named(None, name) for name in names)
        if corrects_preference and not local.all and action.kind in _NO_KIND:
            action = structs.replace(action, kind=policy.PREFERENCE)

        is_about_code = bool(action.files or action.assertion or self._anchors(action, local.all))
        project_names = [root.name for root in self._changes.config.project_roots(project)]
        is_local_update = local.base is not None and not corrects_preference
        if is_local_update or not policy.holds_everywhere(action.kind, action.text, is_about_code, project_names):
            if not local.all and action.content and _team_says(self._changes.config, project, action.content):
                raise Refusal("the team's memory says this already")
            super()._apply(action)
            return

        self._editor.scope = None
        super()._apply(action)
        self._editor.scope = project
        for entry in local.others:  # what held for this project alone until now
            with suppress(Refusal), self._changes.undone_on_refusal():
                super()._apply(Action("retire", entry.slug, quote=action.quote))


def standing_preferences(catalog: Catalog, parts: Sequence[PendingPart]) -> list[Entry]:
    """Return the preferences that a project's parts may correct: those that they speak of, then the latest."""
    scope = parts[0].scope
    if scope is None or None not in policy.scopes_fed_by(scope, catalog.config.is_personal):
        return []
    related = related_entries(catalog, [structs.replace(part, scope=None) for part in parts])
    latest = (entry for entry in catalog.newest(None, policy.PREFERENCE) if policy.still_holds(catalog, entry))
    preferences = [entry for entry in related if entry.kind == policy.PREFERENCE]
    return united(preferences, islice(latest, _LATEST_PREFERENCES))[: catalog.config.existing_memory_limit]


def known_to_the_team(config: Config, parts: Sequence[PendingPart]) -> list[Entry]:
    """Return the entries that the parts may repeat, from the team's store at the top of their repository."""

    def related(scope: str | None, catalog: Catalog) -> list[Entry]:
        entries = related_entries(catalog, [structs.replace(part, scope=scope) for part in parts])
        return [entry for entry in entries if policy.is_visible(entry)]

    return _ask_the_team(config, parts[0].scope, related)[: config.existing_memory_limit]


def _team_says(config: Config, scope: str | None, text: str) -> bool:
    """Whether the team has each sentence of a text, as it has of an entry that was shared."""

    def nearest(team_scope: str | None, catalog: Catalog) -> list[Entry]:
        return [entry for entry in catalog.related(team_scope, text, _NEAREST) if policy.is_current(catalog, entry)]

    return any(statements(text) <= statements(entry.body) for entry in _ask_the_team(config, scope, nearest))


def _ask_the_team(config: Config, scope: str | None, ask: Callable[[str | None, Catalog], list[Entry]]) -> list[Entry]:
    """Gather entries from those of the team's scopes that are about the repository."""
    if not config.is_personal or scope is None:
        return []
    entries = []
    for root in config.project_roots(scope):
        with suppress(MemhelperError):  # it has no config, or a broken one, which must not stop me from learning
            team = load_config(root / DEFAULT_NAMES[0], config.log)
            scopes = [project.scope for project in every_project(team) if project.root.is_relative_to(root)]
            with closing(open_reader(team, warns=False)) as reader:
                for team_scope in united(scopes, [None]):
                    entries += reader.read(partial(ask, team_scope))
    return entries
