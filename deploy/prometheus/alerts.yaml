# Prometheus alerting rules for tripodd. They take its scrape job to be named tripod.
groups:
  - name: tripod
    rules:
      - alert: TripodDown
        expr: up{job="tripod"} == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "tripodd does not answer."}
      - alert: TripodDiskFull
        expr: tripod_disk_full == 1
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Work is paused for space. Free some, or run tripod prune."}
      - alert: TripodDiskFilling
        expr: tripod_disk_left_seconds < 7 * 86400
        for: 6h
        labels: {severity: warning}
        annotations: {summary: "The disk reaches its reserve within a week."}
      - alert: TripodLanePaused
        expr: tripod_lane_paused == 1
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.lane }} lane is paused. tripod status says why."}
      - alert: TripodLaneUnserved
        expr: tripod_tasks_queued > 0 and tripod_tasks_running == 0 and tripod_lane_paused == 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "No worker takes the {{ $labels.lane }} lane's tasks."}
      - alert: TripodWorkersDying
        expr: increase(tripod_workers_lost_total[1h]) > 10
        labels: {severity: warning}
        annotations: {summary: "Workers keep dying. The log says how."}
      - alert: TripodWebhookBehind
        expr: tripod_webhook_oldest_seconds > 3600
        labels: {severity: critical}
        annotations: {summary: "Alerts have not reached the webhook's receiver for an hour."}
