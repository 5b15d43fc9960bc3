"""The commands that change entries, their anchors and their leases. Each submits one operation."""

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

from memhelper.cli.invocation import (
    Handler,
    Invocation,
    add_holder,
    add_scope_and_json,
    add_slug,
    read_diff,
    text_or_input,
)
from memhelper.cli.places import resolve_files
from memhelper.code.anchors import spec_of
from memhelper.code.paths import AnchorError, place, split_spec
from memhelper.disk.projects import live_roots
from memhelper.errors import UsageError
from memhelper.log import open_log
from memhelper.model.entry import Anchor, revision_of
from memhelper.personal.settings import create_personal
from memhelper.together.opening import Stores

# Entries


def remember_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("content", nargs="+", help="the text, or - for standard input")
    parser.add_argument("--slug")
    add_scope_and_json(parser)
    add_holder(parser)
    _add_fields(parser)
    parser.add_argument("--pin", action="store_true", help="always inject it")
    parser.add_argument("--supersedes", action="append", metavar="SLUG")
    parser.add_argument("--personal", action="store_true", help="keep it in your personal store, out of git")


def remember(call: Invocation) -> int:
    args = call.args
    if args.personal:
        _turn_to_personal(call)
    resolve_files(call)
    content = text_or_input(args.content)
    fields = _fields(args)
    if args.supersedes:
        fields["links"] = {"supersedes": args.supersedes}
    return call.change("Remembered", "remember", content=content, slug=args.slug, pinned=args.pin, **fields)


def _turn_to_personal(call: Invocation) -> None:
    """Let the command work on the personal store alone, as it does in a folder that has no config."""
    if call.args.scope is not None:
        raise UsageError("--personal takes no --scope: the current folder says which repository is meant.")
    call.memory = Stores(None, create_personal(open_log())).open(os.getcwd())


def update_arguments(parser: ArgumentParser) -> None:
    add_slug(parser, leased=True)
    parser.add_argument("content", nargs="*", help="the new text, or - for standard input")
    parser.add_argument("--revision", help="refuse if the entry is no longer at this revision")
    _add_fields(parser)


def update(call: Invocation) -> int:
    args = call.args
    resolve_files(call, args.slug)
    content = None
    if args.content:
        content = text_or_input(args.content)
    revision = args.revision or _present_revision(call)
    return call.change("Updated", "update", slug=args.slug, revision=revision, content=content, **_fields(args))


def _present_revision(call: Invocation) -> str:
    """The file may have an edit that the index lacks."""
    if not call.config.has_folder:
        return call.memory.get(call.args.slug, call.scope).revision
    return revision_of(call.memory.file_of(call.args.slug, call.scope).read_bytes())


def _add_fields(parser: ArgumentParser) -> None:
    """Add the options for an entry's fields, which `remember` and `update` share."""
    parser.add_argument("--description")
    parser.add_argument("--kind", help="fact, preference, decision, convention, gotcha, todo, plan, handoff, ...")
    parser.add_argument("--tag", action="append")
    parser.add_argument("--alias", action="append", help="other words for it, or a question that it answers")
    parser.add_argument("--profile", action=BooleanOptionalAction, help="it always matters about the person")
    parser.add_argument("--observed", metavar="YYYY-MM-DD", help="when it was said or became true, if not now")
    parser.add_argument("--valid-until", metavar="YYYY-MM-DD")
    parser.add_argument("--file", action="append", metavar="PATH[::SYMBOL]", help="anchor it to this code")
    parser.add_argument("--diff", metavar="FILE", help="anchor it to the code that this diff touches")
    parser.add_argument("--forbid", action="append", default=[], metavar="TEXT", help="a rule: no line may add this")
    parser.add_argument("--require", action="append", default=[], metavar="TEXT", help="a rule: this must stay in use")
    parser.add_argument("--path", action="append", default=[], metavar="GLOB", help="where the rules apply")


def _fields(args: Namespace) -> dict[str, Any]:
    rules = [{"forbid": text, "paths": args.path} for text in args.forbid]
    rules += [{"require": text, "paths": args.path} for text in args.require]
    return {
        "description": args.description,
        "kind": args.kind,
        "tags": args.tag,
        "aliases": args.alias,
        "profile": args.profile,
        "observed": args.observed,
        "valid_until": args.valid_until,
        "files": args.file,
        "diff": read_diff(args.diff) if args.diff else args.diff,
        "rules": rules or None,
    }


def forget_arguments(parser: ArgumentParser) -> None:
    add_slug(parser, leased=True)
    parser.add_argument("--reason")


def forget(call: Invocation) -> int:
    return call.change("Archived", "forget", slug=call.args.slug, reason=call.args.reason)


def restore_arguments(parser: ArgumentParser) -> None:
    add_slug(parser)
    parser.add_argument("--revision", help="a version that 'memhelper why' lists; default: the latest")


def restore(call: Invocation) -> int:
    return call.change("Restored", "restore", slug=call.args.slug, revision=call.args.revision)


def link_arguments(parser: ArgumentParser) -> None:
    add_slug(parser, leased=True)
    parser.add_argument("target")
    parser.add_argument("--type", help="supersedes, conflicts, implements, reviews, informs, ...; default: related")
    parser.add_argument("--remove", action="store_true")


def link(call: Invocation) -> int:
    args = call.args
    done = "Unlinked" if args.remove else "Linked"
    return call.change(done, "link", slug=args.slug, target=args.target, type=args.type, remove=args.remove)


def mark_arguments(parser: ArgumentParser) -> None:
    add_slug(parser, leased=True)
    parser.add_argument("status", help="draft, open, in_progress, blocked, done or cancelled")


def mark(call: Invocation) -> int:
    return call.change("Marked", "status", slug=call.args.slug, status=call.args.status)


def assert_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("subject")
    parser.add_argument("attribute")
    parser.add_argument("value")
    add_scope_and_json(parser)
    add_holder(parser)
    parser.add_argument("--add", action="store_true", help="add to the value, in place of setting it")
    parser.add_argument("--unit")
    parser.add_argument("--at", metavar="TIME", help="when it became true; default: now")
    parser.add_argument("--supersedes", action="append", metavar="SLUG", help="an assertion that this corrects")


def assert_value(call: Invocation) -> int:
    args = call.args
    return call.change(
        "Asserted",
        "assert",
        subject=args.subject,
        attribute=args.attribute,
        value=args.value,
        mode="add" if args.add else "set",
        unit=args.unit,
        at=args.at,
        supersedes=args.supersedes,
    )


# Anchors


def anchor_arguments(parser: ArgumentParser) -> None:
    add_slug(parser, leased=True)
    parser.add_argument("file", nargs="+", metavar="PATH[::SYMBOL]")
    parser.add_argument("--remove", action="store_true", help="take these anchors off")


def anchor(call: Invocation) -> int:
    args = call.args
    resolve_files(call, args.slug)
    done = "Changed the anchors of"
    if args.remove:
        return call.change(done, "attach", slug=args.slug, detach=[_as_stored(call, spec) for spec in args.file])
    return call.change(done, "attach", slug=args.slug, files=args.file)


def _as_stored(call: Invocation, spec: str) -> str:
    """Spell an anchor as the entry does. Its file may be gone."""
    given, symbol = split_spec(spec)
    try:
        _, path = place(live_roots(call.config, call.scope), os.path.abspath(given))
    except AnchorError:
        return spec
    stored = spec_of(Anchor(path, symbol))
    entry = call.memory.find(call.args.slug, call.scope)
    if os.path.isabs(given) or (entry and stored in map(spec_of, entry.anchors)):
        return stored
    return spec


def confirm_arguments(parser: ArgumentParser) -> None:
    add_slug(parser, leased=True)
    parser.add_argument("--file", action="append", metavar="PATH[::SYMBOL]", help="anchor it to this code instead")


def confirm(call: Invocation) -> int:
    resolve_files(call, call.args.slug)
    return call.change("Confirmed", "confirm", slug=call.args.slug, files=call.args.file)


# Boards


def reserve_arguments(parser: ArgumentParser) -> None:
    add_slug(parser, leased=True)
    parser.add_argument("--seconds", type=float, help="default: 600; reserving again extends the lease")
    parser.add_argument("--depth", type=int, help="how many links the lease reaches; default: 1")


def reserve(call: Invocation) -> int:
    args = call.args
    return call.change("Leased", "reserve", slug=args.slug, seconds=args.seconds, depth=args.depth)


def release(call: Invocation) -> int:
    return call.change("Released", "release", slug=call.args.slug)


def absorb_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("board", metavar="board:NAME")
    parser.add_argument("slug", nargs="?", help="copy only the slice around this entry")
    add_scope_and_json(parser)
    add_holder(parser)
    parser.add_argument("--depth", type=int, help="how many links the slice reaches; default: 1")
    parser.add_argument("--on-clash", choices=("keep", "reject", "rename"), help="default: reject")


def absorb(call: Invocation) -> int:
    args = call.args
    return call.change("Absorbed", "absorb", board=args.board, slug=args.slug, depth=args.depth, on_clash=args.on_clash)


HANDLERS = {
    "remember": Handler(remember_arguments, remember),
    "update": Handler(update_arguments, update),
    "forget": Handler(forget_arguments, forget),
    "restore": Handler(restore_arguments, restore),
    "link": Handler(link_arguments, link),
    "mark": Handler(mark_arguments, mark),
    "assert": Handler(assert_arguments, assert_value),
    "anchor": Handler(anchor_arguments, anchor),
    "confirm": Handler(confirm_arguments, confirm),
    "reserve": Handler(reserve_arguments, reserve),
    "release": Handler(add_slug, release),
    "absorb": Handler(absorb_arguments, absorb),
}
