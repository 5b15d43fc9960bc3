"""Decides what becomes of the model's verdict on one memory. `model/policy.py` says which entries may change."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from memhelper.llm.failures import is_notice
from memhelper.model import dates, policy, quotes
from memhelper.model.entry import Anchor, Evidence, fingerprint, latest_anchors, united
from memhelper.redact import redact
from memhelper.text import one_line
from memhelper.worker.curation.actions import Action, read_action
from memhelper.worker.curation.details import invented, wording
from memhelper.worker.curation.editor import Editor, merged_fields
from memhelper.worker.curation.proposed_fact import Located, locate
from memhelper.worker.mending.answers import Outcome
from memhelper.worker.mending.cases import Case
from memhelper.worker.mending.questions import is_shown_in_full
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.checkout import may_tidy
from memhelper.worker.write.tombstones import Tombstones


class Verdict(NamedTuple):
    """What the model says of one memory."""

    word: Literal["holds", "wrong", "unsure"]
    reason: str
    action: Action  # with the quote, and the correction if there is one


class Result(NamedTuple):
    """What code made of a verdict."""

    outcome: Outcome | None  # None: the memory changed during the call, so the verdict is void
    new_evidence: Evidence | None = None
    retirements: int = 0
    refusal: str | None = None
    held_anchors: tuple[Anchor, ...] = ()  # for the index alone, since the checkout is clean


def read_verdict(raw: object, also_redact: Collection[str]) -> Verdict | None:
    """Read one item of a reply, or return None if it is no verdict."""
    if not isinstance(raw, dict) or raw.get("verdict") not in ("holds", "wrong", "unsure"):
        return None
    fields = {name: raw.get(name) for name in ("slug", "description", "content", "quote")}
    try:
        action = read_action({"action": "update", **fields}, also_redact)
    except Refusal:
        return None
    reason = one_line(redact(str(raw.get("reason") or ""), also_redact), 300)
    return Verdict(raw["verdict"], reason, action)


class VerdictWriter:
    """Stages the changes that follow from one verdict."""

    def __init__(self, changes: Changes, case: Case, verdict: Verdict, tombstones: Tombstones, removals: int) -> None:
        """`removals` is what `max_retirements` still allows in this run."""
        self._changes = changes
        self._case = case
        self._entry = case.entry
        self._verdict = verdict
        self._tombstones = tombstones
        seen = {}
        # The model does not see a secret in a hand-written entry, and so may not rewrite that entry.
        if redact(case.entry.text, changes.config.redact) == case.entry.text:
            seen[case.entry.path] = case.entry
        self._editor = Editor(changes, case.entry.scope, seen, removals)
        self._in_source: Located | None = None
        if case.source:
            self._in_source = locate(verdict.action.quote, case.source.parts)

    def write(self) -> Result:
        latest = self._changes.latest(self._entry)
        if latest is None or latest.revision != self._entry.revision:
            return Result(None)
        if self._verdict.word == "unsure":
            return Result("unsure")
        if self._verdict.word == "wrong" and not self._verdict.action.content:
            return Result("wrong")
        try:
            with self._changes.undone_on_refusal():
                if self._verdict.word == "holds":
                    return self._confirm()
                return self._correct()
        except Refusal as refusal:
            self._changes.counts["refused"] += 1
            outcome: Outcome = "wrong" if self._verdict.word == "wrong" else "unsure"
            return Result(outcome, refusal=str(refusal))

    def _confirm(self) -> Result:
        """Clear the doubt. Where there was none, the file stays as it is."""
        case = self._case
        if not any(change.raises_doubt for change in case.changes):
            self._changes.counts["confirmed"] += 1
            return Result("holds")
        self._require_full_view()
        if not policy.may_confirm(self._entry, self._changes.leases):
            raise Refusal(f"{self._entry.slug} cannot be rewritten now")
        fields = self._new_anchors()
        reason = None  # new hashes are not worth a version in the archive, but the quotes that are let go are
        if case.source and case.source.raises_doubt:
            if self._in_source is None:
                raise Refusal("its quote is not in the source")
            fields |= self._new_evidence()
            reason = f"confirmed by the model after {case.source.name} changed"
        self._changes.counts["confirmed"] += 1
        if fields.keys() == {"anchors"} and not may_tidy(self._changes.config):
            return Result("holds", held_anchors=tuple(fields["anchors"]))
        self._changes.update(self._entry, fields, reason=reason)
        return Result("holds", self._evidence())

    def _correct(self) -> Result:
        """Rewrite the memory, or propose its successor where a person has to decide."""
        entry = self._entry
        action = self._verdict.action
        self._require_full_view()
        self._check_grounds()
        self._check_content()
        # The quotes for the old text do not support the new one.
        fields = {"evidence": None, "updated": dates.stamp(), "observed": None}
        fields |= self._new_anchors() | self._new_evidence()
        retirements = 0
        if policy.correction_needs_review(entry, self._changes.config.review):
            self._propose(fields)
        else:
            protection = self._editor.protection(entry, removing=False)
            if protection:
                raise Refusal(protection)
            old_words = wording(entry.body)
            if len(old_words & wording(action.text)) * 2 < len(old_words):
                retirements = 1
            self._editor.check_cap(retirements)
            self._changes.update(entry, fields | self._text_fields(), action.content, self._reason())
        self._changes.counts["corrected"] += 1
        return Result("corrected", self._evidence(), retirements)

    def _propose(self, fields: dict[str, Any]) -> None:
        entry = self._entry
        action = self._verdict.action
        if not self._editor.saw(entry):
            raise Refusal(f"{entry.slug} was not shown to the model in full")
        slug = self._changes.free_slug(entry.scope, entry.slug, action.content)
        fields = merged_fields(action, [entry], slug) | fields
        fields |= {"trust": "candidate", "former_slugs": None, "links.supersedes": [entry.slug]}
        fields |= {"rules": entry.rules, "valid_until": entry.valid_until, "pinned": entry.pinned or None}
        self._editor.create(slug, action, fields)
        self._changes.record(entry.scope, slug, "proposed", self._reason())

    # The checks.

    def _require_full_view(self) -> None:
        if not is_shown_in_full(self._case):
            raise Refusal("the change or the memory was too long to be shown in full")

    def _check_grounds(self) -> None:
        """Refuse a correction whose quote is in neither the code nor the source, or is one that a person removed."""
        action = self._verdict.action
        found = self._in_source
        if found is None and not self._is_quote_in_code():
            raise Refusal("its quote is not in the code or the source")
        if found and self._tombstones.forbids(found.part, found.evidence, action.slug, action.content):
            raise Refusal("an entry that said this was removed, and the source has nothing newer")

    def _is_quote_in_code(self) -> bool:
        lines = [line.removeprefix("+") for line in self._verdict.action.quote.split("\n")]
        spellings = [each for each in quotes.spellings("\n".join(lines)) if not quotes.is_too_short(each)]
        texts = [quotes.canonical(code.present_text) for code in self._case.code]
        return any(spelling in text for spelling in spellings for text in texts)

    def _check_content(self) -> None:
        entry = self._entry
        action = self._verdict.action
        forbidden = policy.why_not_rewrite(entry)
        if forbidden:
            raise Refusal(forbidden)
        if fingerprint(action.content) == fingerprint(entry.body) and action.description in ("", entry.description):
            raise Refusal("it changes nothing")
        known = "\n".join([entry.text, *(change.present_text for change in self._case.changes)])
        words = wording(action.content)
        if is_notice(action.content) and len(words & wording(known)) * 3 < len(words):
            raise Refusal("it is an error message, and no correction")
        made_up = invented(known, action.text, ["URL"])
        if made_up:
            raise Refusal(f"it invents {min(made_up)}")

    # The header of the entry.

    def _new_anchors(self) -> dict[str, Any]:
        if not self._case.code:
            return {}
        renewed = {code.change.anchor: code.new_anchor for code in self._case.code}
        return {"anchors": latest_anchors(renewed.get(anchor, anchor) for anchor in self._entry.anchors)}

    def _new_evidence(self) -> dict[str, Any]:
        if self._in_source is None:
            return {}
        part, evidence = self._in_source
        return {"evidence": [evidence], "digests": united(self._entry.digests, [part.digest]), "observed": part.time}

    def _text_fields(self) -> dict[str, str]:
        action = self._verdict.action
        fields = {"written": fingerprint(action.content)}
        if action.description:
            fields["description"] = action.description
        return fields

    def _evidence(self) -> Evidence | None:
        return self._in_source.evidence if self._in_source else None

    def _reason(self) -> str:
        changed = ", ".join(change.name for change in self._case.changes)
        return f"corrected by the model after {changed} changed. {self._verdict.reason}".strip()
