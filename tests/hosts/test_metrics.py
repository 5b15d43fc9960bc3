from tests.server.serving import add_token, scrape, served


def test_a_server_without_a_folder_reports_the_store_and_then_its_outage(home, app, database):
    home.note("dog", "The dog is called Roger.")
    home.work()
    token = add_token(app, "prometheus")
    limited = add_token(app, "shop", "--scope", "shop")
    revoked = add_token(app, "former")
    with served(app, "--allow-propose") as server:
        scrape(server, revoked)
        app.ok("token", "revoke", "former")
        app.memory.propose("remember", content="We deploy on Tuesdays.")
        metrics = scrape(server, token)
        assert (metrics["memhelper_store_up"], metrics["memhelper_worker_active"]) == (1, 0)
        assert metrics["memhelper_inbox_requests"] == 1
        assert metrics["memhelper_worker_heartbeat_age_seconds"] >= 0

        database.stop()
        assert server.post("/api/grab", token, query="dog").status == 503
        metrics = scrape(server, token)
        assert metrics["memhelper_store_up"] == 0
        assert metrics["memhelper_http_requests_total /api/grab 503"] == 1
        assert "memhelper_inbox_requests" not in metrics
        others = [server.request("GET", "/metrics", token=other).status for other in (None, revoked, limited)]
        assert others == [401, 401, 403]
        assert [server.request("GET", path).status for path in ("/health", "/ready")] == [200, 503]

        database.start()
        assert scrape(server, token)["memhelper_store_up"] == 1
