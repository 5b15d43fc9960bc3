"""Sends a request to the one place that it is about. What is wrong with a request is left for that place to say."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from memhelper.model import policy
from memhelper.personal.scopes import keep_scope, repository_at
from memhelper.recall.sharing import with_text
from memhelper.store.inbox import Receipt, open_inbox, receipt
from memhelper.text import normalize
from memhelper.together.places import EVERYWHERE, PERSONAL, Place, bare, likeliest_place, name_in, place_of

Operation = dict[str, Any]
Send = Callable[[Place, Any, dict[str, Any]], Receipt]

_CHANGING_LINKS = ("supersedes", "conflicts")  # these change how readers get their target
_SLUG_FIELDS = ("slug", "target", "other")
_NEW_ENTRY = ("remember", "assert")
_PLACE_NAMES = {
    "": "the team's memory",
    PERSONAL: "the user's personal memory of this project",
    EVERYWHERE: "the user's personal preferences for all projects",
}


class Router:
    """Chooses among the places of one folder. `spell_paths` turns the team's paths into those of my project."""

    def __init__(
        self, places: list[Place], new_is_mine: bool, folder: str, spell_paths: Callable[[Iterable[str]], list[str]]
    ) -> None:
        self._places = places
        self._folder = folder
        self._spell_paths = spell_paths
        self._for_new = places[0]
        if new_is_mine:
            self._for_new = next((place for place in places if place.is_personal), places[0])

    def submit(self, op: Any, fields: dict[str, Any], send: Send) -> Receipt:
        operations = _operations_of(op, fields)
        if len(self._places) == 1 or not operations:
            return send(self._for_new, op, fields)

        place, *others = self._places_of(operations)
        if others:
            both = f"{_PLACE_NAMES[place.prefix]} and {_PLACE_NAMES[others[0].prefix]}"
            reason = f"This is about both {both}, which one request or link cannot span. Send each part by itself."
            return receipt(open_inbox(place.memory.config).new_id(), "rejected", reason)

        notes: list[str] = []
        operations = [self._spelled_for(place, operation, notes) for operation in operations]
        if place.prefix == PERSONAL:
            keep_scope(self._folder, str(place.scope))
        if place.is_personal and any(operation.get("op") in _NEW_ENTRY for operation in operations):
            notes.append(f"It is in {_PLACE_NAMES[place.prefix]}.")
        if isinstance(op, str):
            answer = send(place, op, {name: value for name, value in operations[0].items() if name != "op"})
        else:
            answer = send(place, operations, fields)
        return self._explained(place, answer, notes)

    def _places_of(self, operations: list[Operation]) -> list[Place]:
        """Return the places that the operations are about. One about an entry of this very request names none."""
        wanted = []
        new_slugs = set()
        for operation in operations:
            if operation.get("op") in _NEW_ENTRY:
                wanted.append(self._place_of_new(operation))
                new_slugs.update(_names(operation.get("slug")))
            elif operation.get("op") == "absorb":  # its slug is on a board
                wanted.append(self._places[0])
            else:
                wanted += self._places_named(operation, new_slugs)
        return list(dict.fromkeys(wanted)) or [self._places[0]]

    def _places_named(self, operation: Operation, new_slugs: set[str]) -> list[Place]:
        names = [name for field in _SLUG_FIELDS for name in _names(operation.get(field)) if name not in new_slugs]
        if not names:
            return []
        first = likeliest_place(self._places, names[0], operation.get("revision"))
        # The other end of a link is looked for beside the first.
        return [first, *(self._holder(name, first) or first for name in names[1:])]

    def _place_of_new(self, operation: Operation) -> Place:
        """A new entry goes where the entry is that it corrects or repeats, and else where new ones go."""
        place = self._for_new
        if place.is_personal and self._holds_everywhere(operation):
            place = self._places[-1]
        for name in _changed_by(operation):
            holder = self._holder(name, place)
            # An exception for one project must not become the rule for all.
            if holder and (holder.prefix != EVERYWHERE or self._holds_everywhere(operation, policy.PREFERENCE)):
                return holder
        return next((each for each in self._places if _has_already(each, operation)), place)

    def _holder(self, name: str, preferred: Place) -> Place | None:
        if name == bare(name) and preferred.named(name):
            return preferred
        return place_of(self._places, name)

    def _holds_everywhere(self, operation: Operation, usual_kind: str = "") -> bool:
        return policy.holds_everywhere(
            kind=str(operation.get("kind") or usual_kind).lower(),
            text=f"{operation.get('description') or ''}\n{operation.get('content')}",
            is_about_code=any(operation.get(name) for name in ("files", "diff", "rules", "subject")),
            project_names=[repository_at(self._folder).root.name],
        )

    def _spelled_for(self, place: Place, operation: Operation, notes: list[str]) -> Operation:
        """Return the operation in the place's own slugs and paths, without the links that would leave it."""
        spelled = dict(operation)
        for field in _SLUG_FIELDS:
            if isinstance(operation.get(field), str):
                spelled[field] = bare(operation[field])
        if _names(operation.get("supersedes")):
            spelled["supersedes"] = [bare(name) for name in _names(operation["supersedes"])]
        if place.is_personal and _names(operation.get("files")):
            spelled["files"] = self._spell_paths(_names(operation["files"]))
        if place.prefix == EVERYWHERE and operation.get("op") == "remember" and not operation.get("kind"):
            spelled["kind"] = policy.PREFERENCE
        if isinstance(operation.get("links"), Mapping):
            spelled["links"] = dict(operation["links"])
            for link_type, targets in operation["links"].items():
                if _names(targets):
                    spelled["links"][link_type] = self._targets_within(place, _names(targets), notes)
        return spelled

    def _targets_within(self, place: Place, names: list[str], notes: list[str]) -> list[str]:
        kept = []
        for name in names:
            holder = self._holder(name, place)
            if holder and holder != place:
                notes.append(f"It is not linked to {name}, which stays as it is in {_PLACE_NAMES[holder.prefix]}.")
            else:
                kept.append(bare(name))
        return kept

    def _explained(self, place: Place, answer: Receipt, notes: list[str]) -> Receipt:
        """Give the receipt the names that lead to its entries, and say where they are."""
        if answer["status"] == "rejected":
            return answer
        answer["reason"] = " ".join(filter(None, [answer["reason"], *notes])) or None
        answer["slugs"] = [name_in(self._places, place, slug) for slug in answer["slugs"]]
        answer["similar"] = [name_in(self._places, place, slug) for slug in answer["similar"]]
        if answer["slug"]:
            answer["slug"] = name_in(self._places, place, answer["slug"])
        return answer


def _operations_of(op: Any, fields: dict[str, Any]) -> list[Operation]:
    """Return a request's operations, or none if it is malformed."""
    if isinstance(op, str):
        return [fields | {"op": op}]
    if isinstance(op, list | tuple) and all(isinstance(each, Mapping) for each in op):
        return [dict(each) for each in op]
    return []


def _names(value: object) -> list[str]:
    """Read a field that holds one text or several. Anything else counts as none."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return list(value)
    return []


def _changed_by(operation: Operation) -> list[str]:
    """Return the entries that a new one would hide or contradict."""
    names = _names(operation.get("supersedes"))
    links = operation.get("links")
    if isinstance(links, Mapping):
        for link_type in _CHANGING_LINKS:
            names += _names(links.get(link_type))
    return names


def _has_already(place: Place, operation: Operation) -> bool:
    """Whether the place has this text, or a value that this assertion changes."""
    subject = operation.get("subject")
    attribute = operation.get("attribute")
    if isinstance(subject, str) and isinstance(attribute, str):
        return bool(place.memory.states(place.scope, subject, attribute))
    content = operation.get("content")
    if not isinstance(content, str):
        return False
    return place.memory.read(lambda catalog: with_text(catalog, place.scope, normalize(content))) is not None
