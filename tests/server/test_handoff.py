import pytest

from memhelper.store.lock import FolderLock
from tests.home import eventually
from tests.server.serving import applied, call, rejected, slugs, stdio_client

BOARD = "board:refunds"


@pytest.mark.anyio
async def test_two_clients_hand_work_over_on_a_board(home):
    flags = ("--allow-propose", "--worker", "--scope", BOARD)
    async with stdio_client(home, *flags) as planner, stdio_client(home, *flags, mode="legacy") as builder:
        eventually(lambda: FolderLock(home.folder).is_taken())
        await applied(planner, "remember", slug="cause", kind="investigation", content="Retries refund twice.")
        await applied(planner, "remember", slug="plan", kind="plan", content="Give each refund an idempotency key.")
        await applied(planner, "remember", slug="task", kind="todo", content="Add the key to the refund call.")
        await applied(planner, "link", slug="cause", type="informs", target="plan")
        await applied(planner, "link", slug="task", type="implements", target="plan")
        assert (await applied(planner, "reserve", slug="task", holder="planner"))["slugs"] == ["task", "plan"]

        task = await call(builder, "show", slug="task")
        assert task["lease"]["holder"] == "planner"
        change = {"slug": "task", "revision": task["entry"]["revision"], "content": "Done my way.", "holder": "builder"}
        assert f"reserved by planner until {task['lease']['until']}" in await rejected(builder, "update", **change)
        assert "Only they can release it" in await rejected(builder, "release", slug="task", holder="builder")

        await applied(planner, "release", slug="task", holder="planner")
        await applied(builder, "reserve", slug="task", holder="builder")
        await applied(builder, "status", slug="task", status="in_progress", holder="builder")
        assert "reserved by builder" in await rejected(planner, "status", slug="task", status="done", holder="planner")
        finish = [{"op": "status", "slug": "task", "status": "done"}, {"op": "release", "slug": "task"}]
        await applied(builder, finish, holder="builder")

        task = await call(planner, "show", slug="task", depth=2)
        assert (task["entry"]["status"], task["lease"]) == ("done", None)
        assert {each["slug"]: each["distance"] for each in task["neighbourhood"]["entries"]} == {"plan": 1, "cause": 2}
        assert {"source": "cause", "type": "informs", "target": "plan"} in task["neighbourhood"]["links"]

        absorbed = await applied(planner, "absorb", board=BOARD, slug="task", depth=2, scope="shop")
        assert sorted(absorbed["slugs"]) == ["cause", "plan", "task"]
        assert slugs(await call(builder, "grab", query="refund", scope="shop")) == []
        assert {home.entry(slug, scope="shop")["trust"] for slug in absorbed["slugs"]} == {"candidate"}

        home.ok("approve", "plan", "--scope", "shop")
        assert slugs(await call(builder, "grab", query="refund", scope="shop")) == ["plan"]
