"""The local, async and remote classes give the same results, and raise the same errors."""

import asyncio
import base64
import inspect
import random
import uuid
from datetime import date
from pathlib import Path

import pytest

from memhelper import AsyncMemhelper, Memhelper, NotFoundError
from memhelper.errors import UsageError
from memhelper.remote import RemoteMemhelper

METHODS = [name for name in vars(Memhelper) if not name.startswith("_")]


def spelled(method):
    """A signature, with its annotations as they were typed."""
    source = inspect.getsource(method)
    signature = source[source.index("(") : source.index(":\n")]
    return "".join(signature.replace('"', "").split()).replace(",)", ")").replace("AsyncMemhelper", "Memhelper")


@pytest.mark.parametrize("name", ["__init__", *METHODS])
def test_each_class_has_each_method(name):
    assert spelled(getattr(AsyncMemhelper, name)) == spelled(getattr(Memhelper, name))
    assert inspect.iscoroutinefunction(getattr(AsyncMemhelper, name)) == (name not in ("__init__", "connect"))
    assert name in vars(RemoteMemhelper) or name == "connect"


@pytest.mark.parametrize("name", [name for name in METHODS if name != "connect"])
def test_the_async_class_passes_on_every_argument(name):
    class Recorder:
        def __getattr__(self, called):
            return lambda *args, **kwargs: calls.append(signature.bind(None, *args, **kwargs).arguments)

    calls = []
    signature = inspect.signature(getattr(Memhelper, name))
    given = {each: f"the {each}" for each in signature.parameters if each not in ("self", "fields")}
    memory = AsyncMemhelper()
    memory._memory = Recorder()
    asyncio.run(getattr(memory, name)(**given))
    assert calls == [{"self": None, **given}]


def test_reads_give_what_a_local_memory_gives(memory, home):
    home.note("dog", "Röger the dog eats at six. See [[vet]].", scope="ann", tags=["pets"], kind="fact")
    home.note("vet", "The vet is Dr. Okafor.", scope="ann")
    home.note("walks", "Every dog needs a walk.")
    home.work()
    for name, arguments, options in [
        ("grab", ["dog \ud83d", 5], {"scope": "ann", "tags": {"pets"}, "files": [Path("a.py")]}),
        ("grab", ["dog"], {"scope": "ann", "include_global": True, "max_tokens": 500, "tags": None}),
        ("inject", ["When does the dog eat?"], {"scope": "ann"}),
        ("show", ["dog"], {"scope": "ann", "depth": 2}),
        ("check", [Path("a.py")], {"scope": "ann"}),
    ]:
        expected = getattr(home.memory, name)(*arguments, **options)
        assert expected
        assert getattr(memory, name)(*arguments, **options) == expected
    assert memory.grab("vet") == []


@pytest.mark.parametrize(
    ("name", "arguments", "error"),
    [
        ("show", {"slug": "nothing"}, NotFoundError),
        ("grab", {"query": "dog", "limit": -1}, UsageError),
        ("grab", {"query": object()}, UsageError),
        ("grab", {"query": "dog", "scope": ""}, UsageError),
        ("grab", {"query": "dog", "scope": "ann\ud83d"}, UsageError),
        ("grab", {"query": "dog", "scoep": "ann"}, TypeError),
        ("add", {"messages": [{"content": "No role."}]}, UsageError),
    ],
)
def test_errors_have_the_same_class(memory, home, name, arguments, error):
    home.work()
    with pytest.raises(error):
        getattr(memory, name)(**arguments)


def test_proposals_get_receipts(memory, home):
    with home.worker():
        receipt = memory.propose("remember", scope="ann", content="Ann has a dog.", valid_until=date(2099, 1, 1))
        assert receipt["status"] == "applied"
        assert memory.show(receipt["slug"], scope="ann")["entry"]["valid_until"] == "2099-01-01"
        both = [{"op": "forget", "slug": receipt["slug"]}, {"op": "forget", "slug": "nothing"}]
        assert "Operation 2" in memory.propose(both, scope="ann")["reason"]
        for op, fields in [("remember", {"contnet": "x"}), ("purge", {}), ("forget", {"slug": "x", "scope": ""})]:
            refused = memory.propose(op, **fields)
            assert (refused["status"], refused["reason"]) == ("rejected", home.memory.propose(op, **fields)["reason"])


def test_a_large_picture_is_no_obstacle(memory):
    picture = base64.b64encode(random.Random(0).randbytes(4_000_000)).decode()
    blocks = [
        {"type": "text", "text": "My dog."},
        {"type": "image_url", "image_url": f"data:image/png;base64,{picture}"},
    ]
    assert memory.add([{"role": "user", "content": blocks}], conversation=uuid.uuid4())["added"] == 1
