"""Makes the block that `inject` or a hook would give, by their own steps, with the reason for each of its parts."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypedDict

from msgspec import structs

from memhelper.config import Config
from memhelper.disk.projects import live_roots
from memhelper.index.reader import Reader
from memhelper.recall import context, inject
from memhelper.recall.block import Block, fit_block
from memhelper.recall.facts import Fact, Groups
from memhelper.recall.loaded import LoadedFiles
from memhelper.recall.question import Question
from memhelper.recall.reasons import Key, Origin, Reason, Reasons, Rejected, Role
from memhelper.text import count_tokens, one_line

_TITLE_CHARACTERS = 160
_EXCERPT_CHARACTERS = 400
_BOUNDLESS = sys.maxsize
_OTHER_SIDE = Reason("conflict", "It contradicts another part, and the sides of a conflict are given together.")
_NO_ROOM = "There was no room left for it."
_NOT_WORTH_ROOM = "It matches too weakly for the room that it would take."
_LOADED = "The client loads these words itself, from an instruction file."


class Named(TypedDict):
    """An entry or a passage, and why it is in the block or not."""

    slug: str
    scope: str | None
    title: str
    excerpt: str  # the start of its body
    is_passage: bool
    role: Role | None  # None if it was never chosen
    why: str


class Part(Named):
    """What the block says of one fact or passage."""

    text: str
    bytes: int
    origin: Origin | None


class Preview(TypedDict):
    """A block, which is `opening`, the texts of the `parts` and `closing`, with nothing between them."""

    block: str
    opening: str
    parts: list[Part]
    closing: str
    bytes: int
    tokens: int
    max_bytes: int
    max_tokens: int | None
    left_out: list[Named]
    silence: str | None  # why the block is empty, or has nothing for the prompt's words


Fit = Callable[[int | None, int], Block]  # from the most tokens and bytes


def of_inject(reader: Reader, question: Question, max_tokens: int | None) -> Preview:
    reasons = Reasons(is_hook=False)
    chosen = inject.choose(reader, structs.replace(question, explain=True), reasons)

    def fit(tokens: int | None, max_bytes: int) -> Block:
        return inject.as_block(chosen, question, max_bytes, tokens)

    return _preview(reader.config, reasons, chosen.profile + chosen.groups, [], fit, max_tokens)


def of_prompt_hook(reader: Reader, scope: str | None, prompt: str, is_codex: bool) -> Preview:
    """The block for the first prompt of a conversation in the project's folder."""
    config = reader.config
    folder = _project_folder(config, scope)
    question = context.prompt_question(prompt, scope, folder)
    # Whoever asks is not on this machine, and must not learn of other projects' files.
    files = tuple(file for file in question.files if folder and Path(file).resolve().is_relative_to(folder))
    reasons = Reasons(is_hook=True)
    groups = context.for_question(reader, structs.replace(question, files=files, explain=True), reasons)
    news = LoadedFiles(config, folder or str(config.base), is_codex).news_among(groups)

    def fit(tokens: int | None, max_bytes: int) -> Block:
        return fit_block(news, 1, tokens, max_bytes, prompt)

    loaded = [group for group in groups if group not in news]
    return _preview(config, reasons, news, loaded, fit, context.TOKENS)


def of_start_hook(reader: Reader, scope: str | None, is_codex: bool) -> Preview:
    """The block for the start of a conversation in the project's folder."""
    config = reader.config
    reasons = Reasons(is_hook=True)
    brief = context.brief(reader, scope, reasons)
    files = LoadedFiles(config, _project_folder(config, scope) or str(config.base), is_codex)
    first = files.news_among(brief.groups[: brief.essential])
    news = first + files.news_among(brief.groups[brief.essential :])
    reasons.silence = (
        "A conversation starts with the pinned entries, the latest handoff and open todos. There are none."
    )

    def fit(tokens: int | None, max_bytes: int) -> Block:
        return fit_block(news, len(first), tokens, max_bytes)

    loaded = [group for group in brief.groups if group not in news]
    return _preview(config, reasons, news, loaded, fit, context.BRIEF_TOKENS)


def _project_folder(config: Config, scope: str | None) -> str | None:
    roots = live_roots(config, scope)
    if not roots:
        return None
    return str(roots[0].resolve())


def _preview(
    config: Config, reasons: Reasons, offered: Groups, loaded: Groups, fit: Fit, max_tokens: int | None
) -> Preview:
    block = fit(max_tokens, config.injection_max_bytes)
    parts = [_part(fact, text, reasons) for fact, text in zip(block.facts, block.pieces, strict=True)]
    opening = block.text
    closing = ""
    if parts:
        opening, _, closing = block.text.partition("".join(block.pieces))

    chosen = [_named(fact, reasons, _LOADED) for group in loaded for fact in group]
    chosen += _unfitted(offered, block, fit, reasons)
    named = [*parts, *chosen]
    left_out = [*_unchosen(reasons.hidden, named), *chosen, *_unchosen(reasons.rejected, named)]
    return Preview(
        block=block.text,
        opening=opening,
        parts=parts,
        closing=closing,
        bytes=len(block.text.encode()),
        tokens=count_tokens(block.text),
        max_bytes=config.injection_max_bytes,
        max_tokens=max_tokens,
        left_out=left_out,
        silence=_silence(reasons, parts, offered, loaded),
    )


def _unfitted(offered: Groups, block: Block, fit: Fit, reasons: Reasons) -> list[Named]:
    """Return the chosen facts that the block lacks. A block without a budget tells which of them lacked only room."""
    shown = set(map(_key, block.facts))
    missing = [fact for group in offered for fact in group if _key(fact) not in shown]
    if not missing:
        return []
    worthy = set(map(_key, fit(None, _BOUNDLESS).facts))
    unfitted = []
    for fact in missing:
        is_wanted = _key(fact) in worthy or _reason(fact, reasons).role in ("limit", "person", "preference")
        unfitted.append(_named(fact, reasons, _NO_ROOM if is_wanted else _NOT_WORTH_ROOM))
    return unfitted


def _unchosen(rejected: list[Rejected], named: Sequence[Named]) -> list[Named]:
    """Name those that were not chosen after all, as the other side of a conflict or with an earlier text."""
    known = {(each["scope"], each["slug"]) for each in named}
    unchosen = []
    for entry, is_passage, why in rejected:
        if (entry.scope, entry.slug) not in known:
            title = _title(entry.description, entry.body, is_passage)
            unchosen.append(
                Named(
                    slug=entry.slug,
                    scope=entry.scope,
                    title=title,
                    excerpt=one_line(entry.body, _EXCERPT_CHARACTERS),
                    is_passage=is_passage,
                    role=None,
                    why=why,
                )
            )
    return unchosen


def _silence(reasons: Reasons, parts: list[Part], offered: Groups, loaded: Groups) -> str | None:
    if offered and not parts:
        return "The budget is too small for any memory."
    if loaded and not parts:
        return "All that fits is in an instruction file, which the client loads itself."
    if not parts or reasons.is_unanswered:
        return reasons.silence
    return None


def _part(fact: Fact, text: str, reasons: Reasons) -> Part:
    reason = _reason(fact, reasons)
    return {
        **_named(fact, reasons, reason.sentence),
        "text": text,
        "bytes": len(text.encode()),
        "origin": reason.origin,
    }


def _named(fact: Fact, reasons: Reasons, why: str) -> Named:
    is_passage = fact["via"] == "source"
    return Named(
        slug=fact["slug"],
        scope=fact["scope"],
        title=_title(fact["description"], fact["body"], is_passage),
        excerpt=one_line(fact["body"], _EXCERPT_CHARACTERS),
        is_passage=is_passage,
        role=_reason(fact, reasons).role,
        why=why,
    )


def _title(description: str, body: str, is_passage: bool) -> str:
    if is_passage:  # its description only says who spoke, or where it stands
        return one_line(f"{description}: {body}", _TITLE_CHARACTERS)
    return one_line(description or body, _TITLE_CHARACTERS)


def _reason(fact: Fact, reasons: Reasons) -> Reason:
    return reasons.chosen.get(_key(fact), _OTHER_SIDE)


def _key(fact: Fact) -> Key:
    return fact["scope"], fact["slug"], fact["revision"]
