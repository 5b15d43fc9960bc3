"""What distillation does differently in the personal store, whose scopes are one user's repositories.

A preference goes to the global scope, where a later conversation in any project can correct it. What the team's own
store says already is not learned again.
"""

from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial

from msgspec import structs

from memhelper.config import DEFAULT_NAMES, Config, load_config
from memhelper.disk.projects import every_project
from memhelper.errors import MemhelperError
from memhelper.index.backend import open_reader
from memhelper.index.catalog import Catalog
from memhelper.model import policy
from memhelper.model.entry import Entry
from memhelper.model.wording import statements
from memhelper.worker.curation.actions import Action
from memhelper.worker.curation.fact_writer import FactWriter
from memhelper.worker.write.changes import Refusal

_MAX_OF_THE_TEAM = 20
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
            super()._apply(action)
            return

        self._editor.scope = None
        super()._apply(action)
        self._editor.scope = project
        for entry in local.others:  # what held for this project alone until now
            with suppress(Refusal), self._changes.undone_on_refusal():
                super()._apply(Action("retire", entry.slug, quote=action.quote))


def known_to_the_team(config: Config, scope: str | None, text: str) -> list[Entry]:
    """Return the entries that a text may repeat, from the store at the top of the scope's repository."""
    if not config.is_personal or scope is None:
        return []
    entries = []
    for root in config.project_roots(scope):
        with suppress(MemhelperError):  # it has no config, or a broken one, which must not stop me from learning
            team = load_config(root / DEFAULT_NAMES[0], config.log)
            scopes = [project.scope for project in every_project(team) if project.root.is_relative_to(root)]
            with closing(open_reader(team, warns=False)) as reader:
                for team_scope in dict.fromkeys([*scopes, None]):
                    entries += reader.read(partial(_current_and_related, team_scope, text))
    return entries


def without_the_teams(config: Config, scope: str | None, actions: Sequence[object]) -> list[object]:
    """Leave out the actions that would only add what the team has word for word, as it has what was shared."""
    kept = []
    for action in actions:
        text = _added_text(action)
        known = known_to_the_team(config, scope, text) if text else []
        if not any(statements(text) <= statements(entry.body) for entry in known):
            kept.append(action)
    return kept


def _added_text(action: object) -> str:
    """Return the text of an item of a reply that adds an entry to the project and changes no other."""
    if not isinstance(action, dict) or action.get("action") != "add" or action.get("replaces"):
        return ""
    if action.get("kind") == policy.PREFERENCE:
        return ""
    return str(action.get("content") or "")


def _current_and_related(scope: str | None, text: str, catalog: Catalog) -> list[Entry]:
    return [entry for entry in catalog.related(scope, text, _MAX_OF_THE_TEAM) if policy.is_current(catalog, entry)]
