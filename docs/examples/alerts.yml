# Prometheus rules to start from. docs/monitoring.md explains the metrics.
groups:
  - name: memhelper
    rules:
      - alert: MemhelperStoreUnreadable
        expr: memhelper_store_up == 0 or up{job="memhelper"} == 0
        for: 1m
        annotations:
          summary: "{{ $labels.instance }} is down, or cannot read its store."
      - alert: MemhelperNoWorker
        expr: max(memhelper_worker_active) == 0 or min(memhelper_worker_heartbeat_age_seconds) > 120
        for: 1m
        annotations:
          summary: No worker is at work, so requests and added turns wait.
      - alert: MemhelperInboxBehind
        expr: max(memhelper_inbox_requests) > 100
        for: 5m
        annotations:
          summary: Requests come faster than the worker applies them.
      - alert: MemhelperModelFailing
        expr: max(memhelper_model_failures_in_a_row) > 0
        for: 15m
        annotations:
          summary: The model's calls fail. 'memhelper status' has the reason.
      - alert: MemhelperCallsFailing
        expr: |
          sum(rate(memhelper_http_requests_total{status=~"5.."}[5m])) > 0
          or sum(rate(memhelper_mcp_tool_calls_total{outcome="failed"}[5m])) > 0
        for: 10m
        annotations:
          summary: Calls fail through no fault of the caller. The servers' logs have the cause.
