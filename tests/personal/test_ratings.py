"""A rating goes to the store that has the entry, and one review covers both."""

import pytest


@pytest.mark.anyio
async def test_an_agent_rates_the_teams_entry_and_mine(shop):
    shop.ok("remember", "We deploy on Tuesdays.", "--slug", "ours")
    shop.ok("remember", "The sandbox is called osprey.", "--slug", "mine", "--personal")
    shop.commit()
    async with shop.agent("--allow-propose") as client:
        for slug in ("ours", "mine"):
            rating = {"op": "rate", "slug": slug, "helped": False, "reason": f"Wrong about {slug}."}
            assert not (await client.call_tool("propose", rating)).is_error
        wrong = await client.call_tool("propose", {"op": "rate", "slug": "ours", "useful": True})
        assert "rate needs slug, helped" in wrong.content[0].text
    shop.ok("sync")
    misleading = shop.json("review")["misleading"]
    assert [(entry["slug"], entry.get("personal", False)) for entry in misleading] == [("ours", False), ("mine", True)]
    assert misleading[1]["warnings"][-1].endswith("Wrong about mine.")

    shop.ok("confirm", "mine")
    assert [entry["slug"] for entry in shop.json("review")["misleading"]] == ["ours"]
    assert shop.tracked_text() == ""
