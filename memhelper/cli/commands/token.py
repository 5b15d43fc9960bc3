import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from memhelper.cli.invocation import Invocation, add_json
from memhelper.errors import UsageError
from memhelper.model.entry import BOARD_PREFIX, is_board
from memhelper.server.access import Access, Limits
from memhelper.server.tokens import TOKENS, add_token, read_tokens, revoke_token
from memhelper.store.layout import checked_scope
from memhelper.text import normalize


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("add", "list", "revoke"))
    parser.add_argument("name", nargs="?", help="also the holder of the token's leases")
    add_json(parser)
    grant = parser.add_argument_group("for add", "Without --scope, --board or --global, a token reaches everything.")
    grant.add_argument("--allow-propose", action="store_true", help="default: read-only")
    grant.add_argument("--scope", action="append", default=[], help="a scope that it reaches; repeat for more")
    grant.add_argument("--board", action="append", default=[], help="a board that it reaches; may end in *")
    grant.add_argument("--global", action="store_true", dest="global_store", help="it reaches the global store")


def run(call: Invocation) -> None:
    args = call.args
    if args.action != "add" and (args.allow_propose or args.scope or args.board or args.global_store):
        raise UsageError("Only 'token add' takes a grant. To change one, revoke the token and add it again.")
    if (args.action == "list") != (args.name is None):
        raise UsageError("Use 'token add NAME', 'token list' or 'token revoke NAME'.")
    {"add": _add, "list": _list, "revoke": _revoke}[args.action](call)


def _add(call: Invocation) -> None:
    access = Access(call.args.name, call.args.allow_propose, _limits(call))
    secret = add_token(call.config.folder, access)
    call.report(_described(access) | {"token": secret}, lambda _: [secret])
    # Beside the secret, so that $(memhelper token add NAME) is the secret alone.
    print(f"{access.name} {_grant(access)}. The token is shown only this once.", file=sys.stderr)
    if access.may_propose:
        print("To take its proposals, start the server with --allow-propose.", file=sys.stderr)


def _list(call: Invocation) -> None:
    tokens = read_tokens(call.config.folder) or []
    lines = [f"{token.access.name}  (added {token.created[:10]})  {_grant(token.access)}" for token in tokens]
    described = [_described(token.access) | {"created": token.created} for token in tokens]
    call.report(described, lambda _: lines or ["No tokens. 'memhelper token add NAME' makes one."])


def _revoke(call: Invocation) -> None:
    def lines(result: dict[str, Any]) -> Iterator[str]:
        yield f"Revoked {result['name']}."
        if not result["left"]:
            yield "No token is left, so the server refuses everyone."
            yield f"To serve loopback without tokens, delete {call.config.folder / TOKENS} and restart it."

    call.report({"name": call.args.name, "left": revoke_token(call.config.folder, call.args.name)}, lines)


def _limits(call: Invocation) -> Limits | None:
    args = call.args
    scopes = [checked_scope(scope) for scope in args.scope if not is_board(scope)] + [None] * args.global_store
    boards = [normalize(name).removeprefix(BOARD_PREFIX) for name in (*args.board, *filter(is_board, args.scope))]
    if any(not name or "*" in name[:-1] for name in boards):
        raise UsageError("--board takes a name, or the start of one followed by *, such as 'shop-*'.")
    return Limits(tuple(dict.fromkeys(scopes)), tuple(dict.fromkeys(boards))) if scopes or boards else None


def _grant(access: Access) -> str:
    return f"may {'read and propose in' if access.may_propose else 'read'} {access.reach()}"


def _described(access: Access) -> dict[str, Any]:
    limits = access.limits and {"scopes": access.limits.scopes, "boards": access.limits.boards}
    return {"name": access.name, "may_propose": access.may_propose, "limits": limits}
