"""The commands for the HTTP server: serve and token."""

import sys
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from memhelper.api import current_folder
from memhelper.cli.invocation import Handler, Invocation, add_json, say
from memhelper.cli.serving import add_serving_arguments, serving
from memhelper.config import Config
from memhelper.console import Console
from memhelper.disk.worktrees import config_for
from memhelper.errors import DatabaseAwayError, NoStoreError, UsageError
from memhelper.log import open_log
from memhelper.model.entry import BOARD_PREFIX, is_board
from memhelper.server.access import Access, Limits
from memhelper.server.tokens import add_token, read_tokens, revoke_token
from memhelper.store.layout import checked_scope
from memhelper.store.tokens import open_tokens
from memhelper.text import normalize
from memhelper.together.opening import Stores, find_stores

if TYPE_CHECKING:
    from memhelper.server.gate import Keys


def serve_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s; any but loopback needs tokens")
    parser.add_argument("--port", type=int, default=8765, help="default: %(default)s; 0 picks a free one")
    parser.add_argument(
        "--public-host", action="append", default=[], metavar="NAME", help="a name that clients use; needs tokens"
    )
    parser.add_argument("--open", action="store_true", help="open the explorer in a browser, with the right to review")
    add_serving_arguments(parser)


def serve(call: Invocation) -> None:
    # The web and MCP libraries are slow to import.
    from memhelper.server.app import build_app
    from memhelper.server.listener import listen
    from memhelper.server.visit import Visit

    args = call.args
    scope = call.scope
    memory = Console(config_for(args.config, current_folder(), open_log(fallback="stderr"), as_named=True))
    _refuse_personal(memory)
    listener = listen(memory.config, args.host, args.port, args.public_host)
    if args.open:
        personal = find_stores(args.config, current_folder(), memory.config.log).personal
        listener.keys.visit = Visit(Stores(memory.config, personal).open(current_folder()))
    app = build_app(memory, listener.keys, listener.hosts, scope, args.allow_propose)
    access = _access_in_words(memory.config, listener.keys)
    with serving(memory, args.worker):
        say(f"Explorer  {listener.url}/", f"MCP       {listener.url}/mcp", f"Access    {access}")
        sys.stdout.flush()
        if listener.keys.visit:
            link = listener.keys.visit.link(listener.url)
            # Opening may last as long as the browser runs, and the browser waits for the server.
            threading.Thread(target=_open_browser, args=(link,), daemon=True).start()
        listener.serve(app)


def _access_in_words(config: Config, keys: "Keys") -> str:
    try:
        tokens = keys.tokens()
    except DatabaseAwayError:  # it has logged the cause
        return "none, until the database can be reached"
    except NoStoreError:
        tokens = []
    if not keys.required:
        return "anyone on this machine, until a token is added"
    if config.oauth:
        return f"by token, also from {config.oauth.issuer}"
    if tokens:
        return "by token"
    return "by token, and there is none: run 'memhelper token add NAME'"


def _open_browser(link: str) -> None:
    """Show the link to a person too, in case the wrong browser opens. A log gets it only if no browser does."""
    if sys.stdout.isatty():
        say(f"Review    {link}  (it opens once)")
    if not webbrowser.open(link) and not sys.stdout.isatty():
        say(f"Review    {link}  (it opens once)")
    sys.stdout.flush()


def token_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("add", "list", "revoke"))
    parser.add_argument("name", nargs="?", help="also the holder of the token's leases")
    add_json(parser)
    grant = parser.add_argument_group("for add", "Without --scope, --board or --global, a token reaches everything.")
    grant.add_argument("--allow-propose", action="store_true", help="default: read-only")
    grant.add_argument("--allow-erase", action="store_true", help="it may erase the scopes that it reaches")
    grant.add_argument("--allow-review", action="store_true", help="for a person: it may decide in the explorer")
    grant.add_argument("--scope", action="append", default=[], help="a scope that it reaches; repeat for more")
    grant.add_argument("--board", action="append", default=[], help="a board that it reaches; may end in *")
    grant.add_argument("--global", action="store_true", dest="global_store", help="it reaches the global store")


def manage_tokens(call: Invocation) -> None:
    args = call.args
    has_right = args.allow_propose or args.allow_erase or args.allow_review
    has_grant = has_right or args.scope or args.board or args.global_store
    if has_grant and args.action != "add":
        raise UsageError("Only 'token add' takes a grant. To change one, revoke the token and add it again.")
    if args.action == "add" and args.name is not None:
        _add(call)
    elif args.action == "revoke" and args.name is not None:
        _revoke(call)
    elif args.action == "list" and args.name is None:
        _list(call)
    else:
        raise UsageError("Use 'token add NAME', 'token list' or 'token revoke NAME'.")


def _refuse_personal(memory: Console) -> None:
    if memory.config.is_personal:
        raise UsageError("Your personal store is not served over HTTP, where others may reach it. Use memhelper-mcp.")


def _add(call: Invocation) -> None:
    _refuse_personal(call.memory)
    args = call.args
    access = Access(args.name, args.allow_propose, _limits(args), args.allow_erase, args.allow_review)
    secret = add_token(call.config, access)
    call.report(_as_json(access) | {"token": secret}, lambda _: [secret])
    # On standard error, so that $(memhelper token add NAME) is the secret alone.
    print(f"{access.name} {_grant_in_words(access)}. The token is shown only this once.", file=sys.stderr)
    if access.may_propose:
        print("To take its proposals, start the server with --allow-propose.", file=sys.stderr)
    if access.may_review:
        print("It decides as a person does. Enter it in the explorer, and give it to no agent.", file=sys.stderr)


def _list(call: Invocation) -> None:
    tokens = read_tokens(call.config) or []
    lines = [f"{token.access.name}  (added {token.created[:10]})  {_grant_in_words(token.access)}" for token in tokens]
    described = [_as_json(token.access) | {"created": token.created} for token in tokens]
    call.report(described, lambda _: lines or ["No tokens. 'memhelper token add NAME' makes one."])


def _revoke(call: Invocation) -> None:
    def lines(result: dict[str, Any]) -> Iterator[str]:
        yield f"Revoked {result['name']}."
        if not result["left"] and not call.config.oauth:
            yield "No token is left, so the server refuses everyone."
            yield f"To serve loopback without tokens, {open_tokens(call.config).reset} and restart it."

    left = revoke_token(call.config, call.args.name)
    call.report({"name": call.args.name, "left": left}, lines)


def _limits(args: Namespace) -> Limits | None:
    """What the options limit a new token to. None means that it reaches everything."""
    scopes = [checked_scope(scope) for scope in args.scope if not is_board(scope)]
    if args.global_store:
        scopes.append(None)
    named_boards = [*args.board, *filter(is_board, args.scope)]
    boards = [normalize(name).removeprefix(BOARD_PREFIX) for name in named_boards]
    if any(not name or "*" in name[:-1] for name in boards):
        raise UsageError("--board takes a name, or the start of one followed by *, such as 'shop-*'.")
    if not scopes and not boards:
        return None
    return Limits(tuple(dict.fromkeys(scopes)), tuple(dict.fromkeys(boards)))


def _grant_in_words(access: Access) -> str:
    granted = {"propose": access.may_propose, "review": access.may_review, "erase": access.may_erase}
    rights = [right for right, is_granted in granted.items() if is_granted]
    if not rights:
        return f"may read {access.reach()}"
    if rights == ["erase"]:
        return f"may read and erase {access.reach()}"
    return f"may {', '.join(['read', *rights[:-1]])} and {rights[-1]} in {access.reach()}"


def _as_json(access: Access) -> dict[str, Any]:
    limits = None
    if access.limits:
        limits = {"scopes": access.limits.scopes, "boards": access.limits.boards}
    rights = {"may_propose": access.may_propose, "may_erase": access.may_erase, "may_review": access.may_review}
    return {"name": access.name, **rights, "limits": limits}


HANDLERS = {
    "serve": Handler(serve_arguments, serve),
    "token": Handler(token_arguments, manage_tokens),
}
