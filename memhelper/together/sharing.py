"""Moves a personal entry to the team's folder, with nothing that tells of its owner's conversations or machine.

The team gets its copy first, and only then is the personal one archived. A crash between the two leaves it in both,
where readers get it once, and sharing it again finishes the move.
"""

import os
import re
from itertools import chain, count
from pathlib import Path

from msgspec.structs import replace

from memhelper.client.submit import send_and_wait
from memhelper.console import Scope
from memhelper.disk.checkouts import linked_worktrees
from memhelper.disk.projects import live_roots, locate, working_root
from memhelper.errors import UsageError
from memhelper.model import dates, policy
from memhelper.model import operations as ops
from memhelper.model.entry import Anchor, Entry, fingerprint
from memhelper.model.links import target_of, without_code
from memhelper.model.source_passage import SLUG_PREFIX
from memhelper.personal.scopes import repository_at
from memhelper.recall.sharing import replaced_by, shareable, why_not_shareable, with_text
from memhelper.recall.show import ShownEntry, find
from memhelper.redact import redact
from memhelper.store.atomic import replace_file
from memhelper.store.inbox import VERSION, Receipt, Request
from memhelper.store.layout import DATA
from memhelper.text import one_line
from memhelper.together.places import Place, Store, bare, likeliest_place

_KEPT = f"{DATA}/kept"  # has an empty file for each entry that its owner has chosen not to share


def share(my_places: list[Place], name: str, revision: str | None, ours: Place, folder: str) -> Receipt:
    """Give the team one of my entries, and return the team's receipt. Without a scope, the folder's project decides."""
    team = ours.memory
    scope = ours.scope
    place, entry = _entry_to_share(my_places, name, team, scope)
    if revision not in (None, entry.revision):
        raise UsageError(f"{entry.slug} changed since it was shown. Read it again.")
    top = _top_of(folder)
    if scope is None:
        scope = _scope_for(entry, team, top, Path(folder))
    ours = Place(team, scope)
    remember = _for_the_team(entry, place, ours, top)
    operations = _operations(remember, ours)

    receipt = send_and_wait(team.config, Request(VERSION, "person", dates.utc_stamp(), operations, scope))
    if receipt["status"] != "applied":
        return receipt
    shared_as = str(receipt["slug"])
    where = team.file_of(shared_as, scope) if team.config.has_folder else "the team's database"
    notes = [f"It is in {where}.", *_rivals(ours, entry.slug, shared_as)]
    notes += _give_up(place, entry, shared_as)
    return receipt | {"reason": " ".join(notes)}


def unshared(place: Place) -> list[ShownEntry]:
    """List the entries of my project that could be shared, and about which I have not decided. The oldest is first."""
    entries = place.memory.read(lambda catalog: shareable(catalog, place.scope))
    return [entry for entry in reversed(entries) if not _mark_of(place, entry["slug"]).exists()]


def keep_personal(place: Place, slug: str) -> None:
    """Note that `review` need not offer this entry again."""
    replace_file(_mark_of(place, slug), b"")


def _mark_of(place: Place, slug: str) -> Path:
    return place.memory.config.folder / _KEPT / fingerprint(f"{place.scope} {slug}")


def _entry_to_share(my_places: list[Place], name: str, team: Store, scope: Scope) -> tuple[Place, Entry]:
    place = likeliest_place(my_places, name)
    if not place.memory.find(bare(name), place.scope):
        if team.find(name, scope):
            raise UsageError(f"{name} is the team's already.")
        if bare(name).startswith(SLUG_PREFIX):
            raise UsageError(
                f"{name} is a passage of a conversation. Tell the team its gist with 'memhelper remember'."
            )
    # The index may lag behind a hand edit, which may have taken something private out.
    entry = place.memory.read_afresh(lambda catalog: find(catalog, bare(name), place.scope))
    reason = place.memory.read(lambda catalog: why_not_shareable(catalog, entry))
    if reason:
        raise UsageError(reason)
    return place, entry


def _top_of(folder: str) -> Path:
    """Return the top of the worktree round a folder, from which the paths of my anchors start."""
    root = repository_at(folder).root
    found = working_root([root], Path(folder))
    return found[1] if found else root


def _scope_for(entry: Entry, team: Store, top: Path, folder: Path) -> Scope:
    """Return the scope of the team's project that has the entry's code, or else the folder."""
    for path in (*(top / anchor.path for anchor in entry.anchors), folder):
        project = locate(team.config, path)
        if project:
            return project.scope
    return None


def _for_the_team(entry: Entry, mine: Place, ours: Place, top: Path) -> ops.Remember:
    """Copy what the entry says. Its quotes, sources, digests, links, rank and private spans stay behind."""

    def clean(text: str) -> str:
        text = _without_my_links(_without_my_paths(text, top), mine, ours)
        return redact(text, ours.memory.config.redact)

    return ops.Remember(
        content=clean(entry.body),
        slug=entry.slug,
        description=clean(entry.description),
        kind=entry.kind,
        tags=tuple(map(clean, entry.tags)),
        aliases=tuple(map(clean, entry.aliases)),
        valid_until=entry.valid_until,
        status=entry.status,
        rules=tuple(replace(rule, paths=_team_globs(rule.paths, ours, top)) for rule in entry.rules),
        anchors=tuple(_team_anchor(anchor, ours, top) for anchor in entry.anchors),
    )


def _without_my_paths(text: str, top: Path) -> str:
    """Let a path in any worktree start at the repository, and another in my home folder at `~`."""
    repository = repository_at(top)
    tops = [str(top), str(repository.root)]
    if repository.git_folder:
        tops += [worktree.top for worktree in linked_worktrees(str(repository.git_folder))]
    spellings = [(folder, ".") for folder in sorted(tops, key=len, reverse=True)]
    spellings.append((os.path.expanduser("~"), "~"))
    for folder, short in spellings:
        if os.path.dirname(folder) == folder:  # the root of the file system
            continue
        start = rf"(?<![\w.~-]){re.escape(folder)}"
        if short == ".":
            text = re.sub(rf"{start}[/\\](?=[\w.])", "", text)
        text = re.sub(rf"{start}(?![\w-]|\.\w)", short, text)
    return text


def _without_my_links(text: str, mine: Place, ours: Place) -> str:
    """Turn a wiki-link into plain words, unless it leads to an entry of the team and to none of mine."""

    def unlink(link: re.Match[str]) -> str:
        target = target_of(link[0])
        is_mine = mine.memory.find(target, mine.scope) or mine.memory.find(target, None)
        if ours.memory.find(target, ours.scope) and not is_mine:
            return link[0]
        if link[0] not in without_code(text):  # such as a shell's [[ -f x ]]
            return link[0]
        return link[1].partition("|")[2] or target.replace("-", " ")

    return re.sub(r"\[\[([^\[\]\n]{1,300})\]\]", unlink, text)


def _team_anchor(anchor: Anchor, ours: Place, top: Path) -> Anchor:
    """Spell an anchor's path from the team's project. Its hashes stay, so that what was stale is still stale."""
    roots = live_roots(ours.memory.config, ours.scope)
    if not roots:
        return anchor
    found = working_root(roots, top / anchor.path)
    if found is None:
        raise UsageError(
            f"It is anchored to {anchor.path}, which is outside the team's project. Name that file's --scope, "
            "or take the anchor off with 'memhelper anchor --remove'."
        )
    return replace(anchor, path=Path(os.path.relpath(top / anchor.path, os.path.realpath(found[1]))).as_posix())


def _team_globs(globs: tuple[str, ...], ours: Place, top: Path) -> tuple[str, ...]:
    """Spell a rule's paths from the team's project, which may be a folder of the repository."""
    for root in live_roots(ours.memory.config, ours.scope):
        inner = Path(os.path.relpath(os.path.realpath(root), top)).as_posix()
        globs = tuple(glob.removeprefix(f"{inner}/") for glob in globs)
    return globs


def _operations(remember: ops.Remember, ours: Place) -> tuple[ops.AnyOperation, ...]:
    """Add the entry beside the team's, in the place of none. If the team has its text, that entry stays as it is."""
    same = ours.memory.read(lambda catalog: with_text(catalog, ours.scope, remember.content))
    if same is None:
        slugs = chain([str(remember.slug)], (f"{remember.slug}-{number}" for number in count(2)))
        return (replace(remember, slug=next(slug for slug in slugs if not ours.memory.find(slug, ours.scope))),)
    repeat = ops.Remember(remember.content)
    if not same.anchors:
        repeat = replace(repeat, anchors=remember.anchors)
    if policy.is_candidate(same):  # or nobody would read it once mine is gone
        return (repeat, ops.Trust(same.slug, "approve"))
    return (repeat,)


def _rivals(ours: Place, my_slug: str, shared_as: str) -> list[str]:
    """Tell of the team's entries that contradict the shared one, or that may."""
    warnings = ours.memory.show(shared_as, scope=ours.scope, depth=0)["entry"]["warnings"]
    conflicts = [warning for warning in warnings if warning.startswith("Conflicts")]
    if conflicts:
        return [*conflicts, "'memhelper resolve' settles that."]
    namesake = ours.named(my_slug)
    if namesake is None or namesake.slug == shared_as:
        return []
    fix = f"memhelper link {shared_as} {namesake.slug} --type supersedes"
    return [f'The team\'s {namesake.slug} stays, and says: "{one_line(namesake.body, 200)}" To replace it: {fix}']


def _give_up(place: Place, entry: Entry, shared_as: str) -> list[str]:
    """Archive my copy, with what it superseded, which would come back without it. Returns what there is to say."""
    if place.scope is None:
        return ["It also stays in your personal store, from where it follows you into your other projects."]
    replaced = place.memory.read(lambda catalog: replaced_by(catalog, entry))
    reason = f"shared with the team as {shared_as}"
    operations = [
        {"op": "forget", "slug": each.slug, "revision": each.revision, "reason": reason} for each in (entry, *replaced)
    ]
    receipt = place.memory.command(operations, place.scope)
    if receipt["status"] == "applied":
        return []
    return [f"Your own copy is still there. {receipt['reason']}"]
