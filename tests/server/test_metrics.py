"""What Prometheus learns from a server, and what it must not."""

import re
import shutil
import subprocess

import pytest

from tests.curation.replies import add, chat
from tests.home import PROJECT, eventually
from tests.needs import program
from tests.server.serving import add_token, call, refusal, scrape, served


def promtool(*arguments, **options):
    done = subprocess.run([program("promtool"), *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.anyio
async def test_calls_are_counted_and_timed_and_no_callers_text_becomes_a_label(home):
    home.note("walrus", "The walrus is called Till.", scope="walrus")
    home.work()
    token = add_token(home, "walrus")
    with served(home) as server:
        server.post("/api/grab", token, query="walrus", scope="walrus")
        server.post("/api/grab", token, query="walrus")
        server.post("/api/grab", query="walrus")
        server.post("/api/walrus", token)
        server.request("WALRUS", "/walrus?walrus", token=token)
        async with server.client(token) as client:
            await call(client, "show", slug="walrus", scope="walrus")
            await refusal(client, "show", slug="walrus-tusk")
            await refusal(client, "walrus")
        metrics = scrape(server, token)
    assert metrics["memhelper_http_requests_total /api/grab 200"] == 2
    assert metrics["memhelper_http_requests_total /api/grab 401"] == 1
    assert metrics["memhelper_http_request_seconds_count /api/grab"] == 3
    assert metrics["memhelper_http_request_seconds_sum /api/grab"] > 0
    assert metrics["memhelper_http_request_seconds_count other"] == 2
    outcomes = [metrics[f"memhelper_mcp_tool_calls_total {each} show"] for each in ("answered", "refused", "failed")]
    assert outcomes == [1, 1, 0]
    assert metrics["memhelper_mcp_tool_seconds_count show"] == 2
    assert metrics["memhelper_mcp_tool_seconds_count other"] == 1
    assert "walrus" not in str(metrics).lower()


def test_only_a_token_that_reaches_everything_reads_them(home):
    tokens = [None, "mh_unknown", add_token(home, "shop", "--scope", "shop", "--global"), add_token(home, "all")]
    with served(home) as server:
        answers = [server.request("GET", "/metrics", token=token) for token in tokens]
    assert [answer.status for answer in answers] == [401, 401, 403, 200]
    assert ["memhelper_store_up" in answer.text for answer in answers] == [False, False, False, True]


def test_the_backlog_the_worker_and_the_use_of_the_model(home, model):
    with served(home, "--allow-propose") as server:
        assert "memhelper_worker_heartbeat_age_seconds" not in scrape(server)

        chat(home, *(f"Dog {number} is called Roger." for number in range(60)))
        model.reply = [add("dog", "A quote that nobody said.")]
        assert home.memory.work()["parked"] == 60
        server.post("/api/propose", op="remember", content="We deploy on Tuesdays.")
        metrics = scrape(server)
        assert (metrics["memhelper_store_up"], metrics["memhelper_worker_active"]) == (1, 0)
        assert (metrics["memhelper_inbox_requests"], metrics["memhelper_parked_parts"]) == (1, 60)
        assert metrics["memhelper_model_calls_today"] == metrics["memhelper_model_calls"] == len(model.prompts)
        assert metrics["memhelper_model_tokens"] == home.json("status")["usage"]["total"]["tokens"] > 0
        assert metrics["memhelper_worker_heartbeat_age_seconds"] >= 0

        with home.worker():
            eventually(lambda: scrape(server)["memhelper_inbox_requests"] == 0)
            assert scrape(server)["memhelper_worker_active"] == 1


def test_a_model_that_is_away_shows_as_failures_and_pending_parts(home, model):
    chat(home, "The dog is called Roger.")
    model.reply = 503
    home.memory.work()
    with served(home) as server:
        metrics = scrape(server)
    assert metrics["memhelper_pending_parts"] == 1
    assert metrics["memhelper_model_failures_in_a_row"] == metrics["memhelper_worker_problems"] == 1


@pytest.mark.anyio
@pytest.mark.sqlite_only("a reader of PostgreSQL needs no folder")
async def test_a_folder_that_is_away_shows_as_such(home):
    home.note("dog", "The dog is called Roger.")
    home.work()
    with served(home) as server:
        assert scrape(server)["memhelper_store_up"] == 1
        shutil.rmtree(home.folder)
        async with server.client() as client:
            await refusal(client, "grab", query="dog")
        metrics = scrape(server)
    assert (metrics["memhelper_store_up"], metrics["memhelper_mcp_tool_calls_total failed grab"]) == (0, 1)


def test_prometheus_accepts_the_metrics_and_the_manuals_config(home):
    manual = (PROJECT / "docs/monitoring.md").read_text()
    alerts = (PROJECT / "docs/examples/alerts.yml").read_text()
    home.write("prometheus.yml", re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1])
    home.write("prometheus.token", "")
    home.write("alerts.yml", alerts)
    promtool("check", "config", "prometheus.yml", cwd=home.root)

    home.work()
    with served(home) as server:
        server.request("GET", "/ready")
        page = server.request("GET", "/metrics").text
    promtool("check", "metrics", input=page)
    offered = set(re.findall(r"(?m)^# TYPE (memhelper_\w+)(?<!_created) ", page))
    assert set(re.findall(r"memhelper_\w+", manual)) == offered >= set(re.findall(r"memhelper_\w+", alerts))
