"""What `Memhelper.connect` returns: a Memhelper whose store is behind `memhelper serve`."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from memhelper.api import Memhelper
from memhelper.client.connection import Connection
from memhelper.client.messages import for_sending
from memhelper.errors import UsageError
from memhelper.store.inbox import Receipt, new_request_id, receipt
from memhelper.store.layout import checked_scope

_QUICK_SECONDS = 60
_SLOW_SECONDS = 1800  # for a call that may wait for a model


class RemoteMemhelper(Memhelper):
    """Each method takes the arguments of the one that it overrides, and sends them to the route of its name."""

    def __init__(self, url: str, token: str | None) -> None:
        self._connection = Connection(url, token)

    def close(self) -> None:
        self._connection.close()

    def grab(self, *args: Any, **kwargs: Any) -> Any:
        return self._call("grab", _named("grab", args, kwargs))["result"]

    def inject(self, *args: Any, **kwargs: Any) -> Any:
        return self._call("inject", _named("inject", args, kwargs))["result"]

    def show(self, *args: Any, **kwargs: Any) -> Any:
        return self._call("show", _named("show", args, kwargs))

    def entries(self, **kwargs: Any) -> Any:
        return self._call("entries", _named("entries", (), kwargs))["result"]

    def scopes(self) -> Any:
        return self._call("scopes", {})["result"]

    def check(self, *args: Any, **kwargs: Any) -> Any:
        return self._call("check", _named("check", args, kwargs), _SLOW_SECONDS)

    def add(self, *args: Any, **kwargs: Any) -> Any:
        arguments = _named("add", args, kwargs)
        arguments["messages"] = for_sending(arguments["messages"])
        if arguments.get("wait"):
            return self._call("add", arguments, _SLOW_SECONDS)
        return self._call("add", arguments)

    def propose(self, op: str | Sequence[Mapping[str, Any]], *, scope: str | None = None, **fields: Any) -> Receipt:
        holder = fields.pop("holder", None)
        if isinstance(op, str):  # in a list, its fields reach the server's `propose` just as they are
            op = [{**fields, "op": op}]
            fields = {}
        try:
            answer: Receipt = self._call("propose", {**fields, "op": op, "scope": scope, "holder": holder})
        except UsageError as error:
            return receipt(new_request_id(), "rejected", str(error))
        return answer

    def erase(self, scope: str) -> Any:
        return self._call("erase", {"scope": scope}, _SLOW_SECONDS)

    def work(self) -> NoReturn:
        raise _no_worker("work")

    def start_worker(self) -> NoReturn:
        raise _no_worker("start_worker")

    def _call(self, name: str, arguments: dict[str, Any], seconds: float = _QUICK_SECONDS) -> Any:
        checked_scope(arguments.get("scope"))  # one that is not valid Unicode would arrive as another
        return self._connection.call(name, arguments, seconds)


def _named(method: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    """Give each argument of a call its name. Raises TypeError where Memhelper's method would."""
    arguments = inspect.signature(getattr(Memhelper, method)).bind(None, *args, **kwargs).arguments
    del arguments["self"]
    return arguments


def _no_worker(method: str) -> UsageError:
    return UsageError(f"{method}() needs the memory folder, which is the server's. Run 'memhelper serve --worker'.")
