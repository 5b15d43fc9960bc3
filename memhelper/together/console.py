"""Together is a Console that reads the team's store and the user's own, and writes to the one that is meant."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from msgspec.structs import replace

from memhelper.api import PathLike, as_strings
from memhelper.config import Config, Project
from memhelper.console import Console, Scope, ShowProgress
from memhelper.disk.projects import every_project, live_roots, locate
from memhelper.errors import NotFoundError, UsageError
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry, is_board
from memhelper.model.source_passage import SLUG_PREFIX
from memhelper.personal.scopes import repository_at, scope_of
from memhelper.recall.context import Brief
from memhelper.recall.facts import Groups
from memhelper.recall.inject import Chosen
from memhelper.recall.question import Question
from memhelper.text import one_line
from memhelper.together import merging
from memhelper.together.places import (
    EVERYWHERE,
    PERSONAL,
    Place,
    Store,
    all_marked,
    bare,
    likeliest_place,
    marked,
    name_in,
)

if TYPE_CHECKING:
    from memhelper.client.decisions import Outcome
    from memhelper.client.estimate import Estimate
    from memhelper.guard.check import CheckResult
    from memhelper.guard.edit_check import EditVerdict
    from memhelper.index.retriever import TermCounts
    from memhelper.model.decision import Decision
    from memhelper.model.operations import Sync
    from memhelper.recall.attention import Listed
    from memhelper.recall.cards import Card, Sort
    from memhelper.recall.listing import ReviewQueue, StateHistory
    from memhelper.recall.show import HistoryItem, Shown, ShownEntry
    from memhelper.store.inbox import Receipt
    from memhelper.together.routing import Router

_VERDICTS = ("ok", "advise", "block")

T = TypeVar("T")


class Together(Console):
    """The memory of one folder. What is not overridden here is about the team's store, or else the personal one."""

    def __init__(
        self, team: Config | None, personal: Config, folder: str, default_scope: Scope = None, new_is_mine: bool = False
    ) -> None:
        self._folder = folder
        self._repository = repository_at(folder)
        self.my_scope = scope_of(personal, folder)
        self.is_learning = any(project.scope == self.my_scope for project in personal.projects)
        self._new_is_mine = new_is_mine or self.is_learning
        self.team = Store(team, folder) if team else None
        self._mine = Store(self._with_this_project(personal), folder)
        # A worker must see only the listed projects, since those are the ones whose conversations it may read.
        self.personal = Console(personal, folder)
        super().__init__(team or personal, folder)

        self._project = Place(self._mine, self.my_scope, PERSONAL)
        self._everywhere = Place(self._mine, None, EVERYWHERE)
        # The team's scopes that are about this repository, and which my memories of it join.
        self._home_scopes: set[Scope] = {None}
        if team:
            self._home_scopes.update(self._scopes_of_projects(team))
        if (self._new_is_mine or not team) and not is_board(default_scope):
            self._home_scopes.add(default_scope)

    def _scopes_of_projects(self, team: Config) -> list[Scope]:
        """The scopes of the team's projects that lie in this repository, or that hold this folder."""
        projects = [each for each in every_project(team) if repository_at(each.root).key == self._repository.key]
        here = locate(team, Path(self._folder))
        if here:
            projects.append(here)
        return [project.scope for project in projects]

    def _with_this_project(self, personal: Config) -> Config:
        """Let anchors work in a repository in which I do not learn, or which has moved."""
        root = self._repository.root
        is_placed = any(each.exists() for each in personal.project_roots(self.my_scope))
        if is_placed or self._repository.git_folder is None:
            return personal
        others = [project for project in personal.projects if project.scope != self.my_scope]
        return replace(personal, projects=(*others, Project(str(root), self.my_scope)))

    def _places(self, scope: Scope) -> list[Place]:
        """Return the places that a call in this scope reaches. My memories join only those of this repository."""
        mine = [self._project, self._everywhere]
        if scope == self.my_scope or (scope in self._home_scopes and not self.team):
            return mine
        if self.team:
            ours = [Place(self.team, scope)]
            return ours + mine if scope in self._home_scopes else ours
        if is_board(scope):
            return [Place(self._mine, scope)]
        raise UsageError(
            f"There is no scope '{one_line(str(scope), 100)}' here: without a config, a folder has only your personal "
            "memories of it. Leave the scope out."
        )

    # Searching

    def _recall(self, asked: Question) -> Groups:
        ours, mine = self._ask_both(asked, Console._recall)
        if mine is None:
            return ours or []
        mine = self._marked_groups(mine, asked.view.scope)
        if not asked.has_words and not asked.files:
            return merging.by_time(ours or [], mine)[: asked.limit]
        return merging.within_limit(merging.by_score(ours or [], mine), asked.limit)

    def _choose(self, asked: Question) -> Chosen:
        ours, mine = self._ask_both(asked, Console._choose)
        ours = ours or Chosen([], 0, {})
        if mine is None:
            return ours
        my_groups = self._marked_groups(mine.groups, asked.view.scope)
        standing = merging.said_once(ours.groups[: ours.standing] + my_groups[: mine.standing])
        merge = merging.by_score if asked.has_words or asked.files else merging.by_time
        matches = merge(ours.groups[ours.standing :], my_groups[mine.standing :])
        profile = merging.said_once(ours.profile + self._marked_groups(mine.profile, asked.view.scope))
        return Chosen(merging.said_once(standing + matches), len(standing), ours.places | mine.places, profile)

    def _ask_both(self, asked: Question, ask: Callable[[Console, Question], T]) -> tuple[T | None, T | None]:
        """Put a question to each store that it reaches. A word is as rare as it is in the two together."""
        first, *others = self._places(asked.view.scope)
        if not first.is_personal and not others:
            return ask(first.memory, asked), None
        mine = replace(asked, view=replace(asked.view, scope=self.my_scope), include_global=True)
        if first.is_personal:
            return None, ask(self._mine, mine)
        mine = replace(mine, files=tuple(self._for_my_project(asked.files, first.scope)))
        ours = replace(asked, elsewhere=_term_counts(self._mine, mine))
        mine = replace(mine, elsewhere=_term_counts(first.memory, asked))
        return ask(first.memory, ours), ask(self._mine, mine)

    def _for_my_project(self, specs: Iterable[str], scope: Scope) -> list[str]:
        """Spell paths for my project, which is the whole repository, while the team's may be one of its folders."""
        roots = live_roots(self.team.config, scope) if self.team else []
        spelled = []
        for spec in specs:
            path, _, _ = spec.partition("::")
            root = next((root for root in roots if os.path.lexists(root / path)), "")
            spelled.append(os.path.join(root, spec))
        return spelled

    # One entry

    def show(self, slug: str, *, scope: Scope = None, depth: int = 1) -> Shown:
        places = self._places(scope)
        place = likeliest_place(places, slug)
        try:
            shown = place.memory.show(bare(slug), scope=place.scope, depth=depth)
        except NotFoundError:
            if not bare(slug).startswith(SLUG_PREFIX) or self._project not in places[1:]:
                raise
            place = self._project  # a passage is in no list of entries
            shown = self._mine.show(bare(slug), scope=self.my_scope, depth=depth)
        if place.is_personal and shown["entry"]["via"] != "source":  # or it would be looked for in the team's folder
            shown["entry"]["path"] = str(self._mine.config.folder / shown["entry"]["path"])
        shown["entry"] = marked(places, place, shown["entry"])
        return shown

    def find(self, slug: str, scope: Scope) -> Entry | None:
        place = likeliest_place(self._places(scope), slug)
        return place.memory.find(bare(slug), place.scope)

    def get(self, slug: str, scope: Scope) -> Entry:
        place = likeliest_place(self._places(scope), slug)
        return place.memory.get(bare(slug), place.scope)

    def file_of(self, slug: str, scope: Scope) -> Path:
        place = likeliest_place(self._places(scope), slug)
        return place.memory.file_of(bare(slug), place.scope)

    def history(self, slug: str, scope: Scope) -> list[HistoryItem]:
        place = likeliest_place(self._places(scope), slug)
        return place.memory.history(bare(slug), place.scope)

    # Lists

    def list_entries(self, scope: Scope, *, limit: int | None, **filters: Any) -> list[ShownEntry]:
        entries = self._gathered(scope, lambda place: place.memory.list_entries(place.scope, limit=limit, **filters))
        return sorted(entries, key=lambda entry: -(seconds(entry["updated"]) or 0))[:limit]

    def needing_attention(self, need: str, scope: Scope) -> list[Listed]:
        entries = self._gathered(scope, lambda place: place.memory.needing_attention(need, place.scope))
        return sorted(entries, key=lambda entry: entry["slug"])

    def states(self, scope: Scope, subject: str | None, attribute: str | None) -> list[StateHistory]:
        return [each for place in self._places(scope) for each in place.memory.states(place.scope, subject, attribute)]

    def conflicts(self, scope: Scope) -> list[list[ShownEntry]]:
        places = self._places(scope)
        return [pair for place in places for pair in all_marked(places, place, place.memory.conflicts(place.scope))]

    def review_queue(self, scope: Scope) -> ReviewQueue:
        places = self._places(scope)
        joined: dict[str, list[Any]] = {}
        for place in places:
            queue = cast(dict[str, list[Any]], place.memory.review_queue(place.scope))
            for name, items in queue.items():
                joined.setdefault(name, []).extend(all_marked(places, place, items))
        return cast("ReviewQueue", joined)

    def card(self, sort: Sort, slugs: Sequence[str], scope: Scope) -> Card:
        from memhelper.together.reviewing import card

        return card(self._places(scope), sort, slugs)

    def scope_sizes(self) -> dict[Scope, int]:
        return self.team.scope_sizes() if self.team else {}

    def passage_counts(self) -> dict[Scope, int]:
        return self.team.passage_counts() if self.team else {}

    def candidate_counts(self) -> dict[Scope, int]:
        return self.team.candidate_counts() if self.team else {}

    def _gathered(self, scope: Scope, read: Callable[[Place], list[T]]) -> list[T]:
        places = self._places(scope)
        return [item for place in places for item in all_marked(places, place, read(place))]

    def _marked_groups(self, groups: Groups, scope: Scope) -> Groups:
        """Mark the facts of a read that has looked at both of my places."""
        places = self._places(scope)
        by_scope = {place.scope: place for place in places if place.is_personal}
        return [[marked(places, by_scope[fact["scope"]], fact) for fact in group] for group in groups]

    def status(self) -> dict[str, Any]:
        personal = self.personal.status() | {"scope": self.my_scope, "learning": self.is_learning}
        return super().status() | {"personal": personal}

    # What a hook tells an agent unasked

    def brief(self, scope: Scope) -> Brief:
        ours, mine = self._read_both(scope, lambda place: place.memory.brief(place.scope))
        ours = ours or Brief([], 0)
        if mine is None:
            return ours
        my_groups = self._marked_groups(mine.groups, scope)
        first = merging.said_once(ours.groups[: ours.essential] + my_groups[: mine.essential])
        rest = merging.in_turns(ours.groups[ours.essential :], my_groups[mine.essential :])
        return Brief(merging.said_once(first + rest), len(first))

    def context_for_prompt(self, prompt: str, scope: Scope, conversation: str = "") -> Groups:
        both = self._read_both(scope, lambda at: at.memory.context_for_prompt(prompt, at.scope, conversation))
        return self._in_turns(scope, *both)

    def context_for_edit(
        self, files: Sequence[str], added: str, whole: str, scope: Scope, conversation: str = ""
    ) -> Groups:
        both = self._read_both(
            scope, lambda at: at.memory.context_for_edit(files, added, whole, at.scope, conversation)
        )
        return self._in_turns(scope, *both)

    def _read_both(self, scope: Scope, read: Callable[[Place], T]) -> tuple[T | None, T | None]:
        """Read the team's place and that of my project, as far as a call in this scope reaches them."""
        places = self._places(scope)
        ours = None if places[0].is_personal else read(places[0])
        mine = read(self._project) if self._project in places else None
        return ours, mine

    def _in_turns(self, scope: Scope, ours: Groups | None, mine: Groups | None) -> Groups:
        return merging.in_turns(ours or [], self._marked_groups(mine or [], scope))

    # Checking changes to code

    def check(self, paths: Iterable[PathLike] = (), *, diff: str | None = None, scope: Scope = None) -> CheckResult:
        places = self._places(scope)
        paths = as_strings("paths", paths)
        first = places[0]
        result = first.memory.check(paths, diff=diff, scope=first.scope)
        result["memories"] = all_marked(places, first, result["memories"])
        if self._project not in places[1:] or not self._mine.scope_sizes().get(self.my_scope):
            return result
        mine = self._mine.check(self._for_my_project(paths, scope), diff=diff, scope=self.my_scope)
        my_groups = self._marked_groups([[fact] for fact in mine["memories"]], scope)
        groups = merging.by_score([[fact] for fact in result["memories"]], my_groups)
        result["memories"] = [fact for (fact,) in groups]
        for violation in mine["violations"]:
            result["violations"].append(violation | {"slug": name_in(places, self._project, violation["slug"])})
            result["verdict"] = max(result["verdict"], mine["verdict"], key=_VERDICTS.index)
        return result

    def check_edit(self, files: Sequence[str], make_diff: Callable[[], str], scope: Scope) -> EditVerdict:
        ours, mine = self._read_both(scope, lambda place: place.memory.check_edit(files, make_diff, place.scope))
        if mine is None or (ours and ours.blocks):
            assert ours
            return ours
        mine = mine._replace(decisions=self._marked_groups(mine.decisions, scope))
        if ours is None or mine.blocks:
            return mine
        return ours._replace(lines=ours.lines + mine.lines, decisions=ours.decisions + mine.decisions)

    def code_overview(self, path: str, scope: Scope, *, across: bool = False) -> dict[str, Any]:
        place = self._places(scope)[0]
        return place.memory.code_overview(path, place.scope, across=across and not place.is_personal)

    # Requests

    def propose(self, op: str | Sequence[Mapping[str, Any]], *, scope: Scope = None, **fields: Any) -> Receipt:
        """What an agent adds is mine if I learn here or have said so. A change goes to the store that has the entry."""

        def send(place: Place, op: Any, fields: dict[str, Any]) -> Receipt:
            return place.memory.propose(op, scope=place.scope, **fields)

        return self._router(scope, new_is_mine=self._new_is_mine).submit(op, fields, send)

    def command(self, op: str | list[dict[str, Any]], scope: Scope, **fields: Any) -> Receipt:
        """What a person adds by a command is the team's, unless they name their own scope."""

        def send(place: Place, op: Any, fields: dict[str, Any]) -> Receipt:
            return place.memory.command(op, place.scope, **fields)

        return self._router(scope, new_is_mine=False).submit(op, fields, send)

    def decide(self, decision: Decision, scope: Scope) -> Outcome:
        from memhelper.together.reviewing import decide

        if decision.action in ("share", "keep_personal"):
            return super().decide(decision, scope)
        return decide(self._places(scope), decision)

    def _router(self, scope: Scope, new_is_mine: bool) -> Router:
        from memhelper.together.routing import Router

        return Router(self._places(scope), new_is_mine, self._folder, partial(self._for_my_project, scope=scope))

    def share(self, slug: str, scope: Scope = None, revision: str | None = None) -> Receipt:
        from memhelper.together.sharing import share

        if self.team is None:
            raise UsageError("This repository has no team memory to share with. 'memhelper init' starts one.")
        return share([self._project, self._everywhere], slug, revision, Place(self.team, scope), self._folder)

    def unshared(self, scope: Scope) -> list[ShownEntry]:
        from memhelper.together.sharing import unshared

        places = self._places(scope)
        if self._project not in places[1:]:
            return []
        return all_marked(places, self._project, unshared(self._project))

    def keep_personal(self, slug: str) -> None:
        from memhelper.together.sharing import keep_personal

        keep_personal(self._project, bare(slug))

    # The workers

    def sync(self, options: Sync, progress: ShowProgress) -> Mapping[str, Any]:
        return _with_personal([store.sync(options, progress) for store in self._synced()])

    def estimate(self, *, warns_without_index: bool = True) -> Estimate:
        costs = [store.estimate(warns_without_index=warns_without_index) for store in self._synced()]
        return cast("Estimate", _with_personal(costs))

    def _synced(self) -> list[Console]:
        """The team's store, and mine if I learn here or there is no other."""
        if self.team and not self.is_learning:
            return [self.team]
        return self.stores()

    def stores(self) -> list[Console]:
        return [store for store in (self.team, self.personal) if store]


def _term_counts(store: Store, asked: Question) -> TermCounts:
    scopes = [view.scope for view in asked.views]
    return store.read(lambda catalog: catalog.retriever.term_counts(scopes, asked.query))


def _with_personal(reports: Sequence[Mapping[str, Any]]) -> Mapping[str, Any]:
    """Put the second store's report, if there is one, inside the first's."""
    if len(reports) == 1:
        return reports[0]
    return {**reports[0], "personal": reports[1]}
