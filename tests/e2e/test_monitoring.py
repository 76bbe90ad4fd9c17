"""Logs, health, metrics, and who may ask the HTTP ports."""

import gzip
import http.client
import json
import os
import re
import signal
import socket
import subprocess
from urllib.parse import urlsplit

import pytest
from conftest import ROOT, workers

TOKEN = "a+token/for=tests-0123"


def fetch(address, path, method="GET", body=None, **headers):
    connection = http.client.HTTPConnection(address, timeout=120)
    connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
    response = connection.getresponse()
    response.text = response.read().decode()
    return response


def events(daemon, name):
    lines = map(json.loads, daemon.log.read_text().split("\n")[:-1])
    return [line for line in lines if line.get("event") == name]


def samples(text):
    pairs = (line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))
    return {name: float(value) for name, value in pairs}


@pytest.fixture
def serve(tripod, start):
    """Starts a daemon with both ports, and notes their addresses on it."""

    def run(**variables):
        tripod.env |= {"TRIPOD_LOG_FORMAT": "json", "TRIPOD_WEB_METRICS_LISTEN": "0"} | variables
        daemon = start("tripodd", "--web", "127.0.0.1:0")
        for event in events(daemon, "listening"):
            setattr(daemon, event["for"], event["address"])
        return daemon

    return run


def test_a_json_log_has_fields_and_stays_one_line_an_event(tripod, serve, copies):
    daemon = serve()
    app = copies(1)[0]
    app = app.rename(app.with_name('a"b\\\n{"level":"forged"}\x1b[2J.apk'))
    report = tripod.json("scan", app)[0]
    [ended] = events(daemon, "job_ended")
    assert (ended["sha256"], ended["state"]) == (report["sample"]["sha256"], "done")
    assert (ended["level"], ended["source"]) == ("info", "tripodd")
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.]{12}Z", ended["time"])
    assert 'a"b' in ended["name"] and "\x1b" not in ended["name"] + ended["message"]


def test_metrics_count_the_work_and_pass_promtool(tripod, serve, copies):
    daemon = serve()
    before = samples(fetch(daemon.metrics, "/metrics").text)
    label = tripod.json("scan", *copies(3))[0]["verdict"]["label"]
    response = fetch(daemon.metrics, "/metrics")
    assert response.getheader("Content-Type").startswith("text/plain; version=0.0.4")
    subprocess.run(["promtool", "check", "metrics"], input=response.text.encode(), check=True)
    after = samples(response.text)
    for name in [
        'tripod_jobs{state="done"}',
        f'tripod_reports{{label="{label}"}}',
        f'tripod_first_verdicts_total{{label="{label}"}}',
        'tripod_first_verdict_seconds_bucket{le="1000"}',
        "tripod_first_verdict_seconds_count",
    ]:
        assert (before[name], after[name]) == (0, 3), name
    assert after["tripod_first_verdict_seconds_sum"] > 0
    assert after["process_resident_memory_bytes"] > 1e6
    assert samples(tripod.run("metrics").stdout).keys() == after.keys()

    rules = ROOT / "deploy" / "prometheus" / "alerts.yaml"
    subprocess.run(["promtool", "check", "rules", rules], check=True, capture_output=True)
    known = {name.split("{")[0] for name in after} | {"tripod_disk_left_seconds"}
    assert set(re.findall(r"tripod_\w+", rules.read_text())) <= known
    manual = (ROOT / "docs" / "operations.md").read_text()
    assert all(name in manual for name in re.findall(r"# TYPE (\w+)", response.text))


def test_health_starts_no_daemon_and_tells_of_a_full_disk(tripod, serve, until):
    assert "no tripodd serves" in tripod.run("health", status=2).stderr
    assert not tripod.data_dir.exists()
    daemon = serve()
    assert tripod.run("health").stdout == "ready\n"
    assert fetch(daemon.metrics, "/readyz").status == 200
    daemon.terminate()
    daemon.wait()
    assert "no tripodd serves" in tripod.run("health", "--live", status=2).stderr

    daemon = serve(TRIPOD_RETENTION_RESERVE_MIB="999999999")
    until(lambda: fetch(daemon.metrics, "/readyz").status == 503)
    assert fetch(daemon.metrics, "/healthz").status == 200
    assert "reserve" in tripod.run("health", status=2).stdout
    assert not tripod.json("health", "--live")[0]["ready"]


def test_the_page_wants_its_token_host_and_origin(tripod, serve):
    daemon = serve(TRIPOD_WEB_TOKEN=TOKEN, TRIPOD_WEB_HOSTS="triage.invalid")
    bearer = {"Authorization": f"Bearer {TOKEN}"}

    def status(path="/metrics", method="GET", **headers):
        return fetch(daemon.pages, path, method, **headers).status

    assert status(**bearer) == status("/healthz") == status(Host="localhost:1", **bearer) == 200
    assert status(Host="Triage.invalid", Origin="https://triage.invalid", **bearer) == 200
    assert status() == status("/") == status("/absent") == status("/?token=wrong") == 401
    assert status(Authorization="Bearer ") == status(Authorization=f"Bearer {TOKEN}x") == 401
    assert status("/absent", **bearer) == 404
    assert status(method="POST", **bearer) == 405
    for host in ["other.invalid", "127.0.0.1.other.invalid", "localhost.other.invalid:80"]:
        assert status(Host=host, **bearer) == status("/healthz", Host=host) == 403
    for origin in ["http://other.invalid", "null", "http://127.0.0.1:1"]:
        assert status(Origin=origin, **bearer) == 403

    link = urlsplit(tripod.run("web").stdout.strip())
    assert link.netloc == daemon.pages
    signed_in = fetch(link.netloc, f"/metrics?a=1&{link.query}&b=%2F")
    assert (signed_in.status, signed_in.getheader("Location")) == (303, "/metrics?a=1&b=%2F")
    assert fetch(link.netloc, f"//other.invalid/?{link.query}").getheader("Location") == "/"
    assert "HttpOnly" in signed_in.getheader("Set-Cookie")
    cookie = "other=1; " + signed_in.getheader("Set-Cookie").split(";")[0]
    assert TOKEN not in cookie
    assert status(Cookie=cookie) == 200
    assert status(Cookie=cookie[:-1]) == 401
    assert status(Cookie=cookie, Sec_Fetch_Site="same-site", Sec_Fetch_Dest="script") == 403
    assert status(Cookie=cookie, Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document") == 200
    assert status(method="POST", Cookie=cookie) == 403
    assert status(method="POST", Cookie=cookie, Origin=f"http://{daemon.pages}") == 405

    swollen = gzip.compress(bytes(5 << 20))
    assert (
        fetch(daemon.pages, "/", "POST", swollen, Content_Encoding="gzip", **bearer).status == 413
    )
    assert "default-src 'none'" in fetch(daemon.pages, "/").getheader("Content-Security-Policy")
    assert TOKEN not in daemon.log.read_text()


def test_the_metrics_port_serves_nothing_else(serve):
    daemon = serve(TRIPOD_WEB_METRICS_TOKEN=TOKEN)
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    assert fetch(daemon.metrics, "/metrics").status == 401
    assert fetch(daemon.metrics, "/metrics", **bearer).status == 200
    assert fetch(daemon.metrics, "/healthz").status == 200
    assert fetch(daemon.metrics, "/", **bearer).status == 404
    assert fetch(daemon.pages, "/", **bearer).status == 401


def test_the_server_restarts_on_its_port_and_the_token_stays(tripod, serve, until):
    daemon = serve()
    token = tripod.json("web")[0]["token"]
    assert (tripod.data_dir / "run" / "web.token").stat().st_mode & 0o077 == 0
    os.kill(until(lambda: workers(daemon).get("tripod-web")), signal.SIGKILL)
    until(lambda: "tripod-web" not in workers(daemon) or "SIGKILL" in daemon.log.read_text())
    assert fetch(daemon.pages, "/healthz").status == 200
    daemon.kill()
    daemon.wait()
    serve()
    assert tripod.json("web")[0]["token"] == token


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("LISTEN", "0.0.0.0:0", "not on loopback"),
        ("LISTEN", "127.0.0.1:99999", "such as 127.0.0.1:8470"),
        ("METRICS_LISTEN", "127.0.0.1:{taken}", "already in use"),
        ("TOKEN", "short", "16 or more"),
    ],
)
def test_a_bad_setting_stops_the_start(tripod, start, name, value, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        tripod.env["TRIPOD_WEB_LISTEN"] = "0"
        tripod.env[f"TRIPOD_WEB_{name}"] = value.format(taken=taken.getsockname()[1])
        daemon = start("tripodd")
        assert daemon.wait() == 2
    assert cause in daemon.log.read_text()


def test_nothing_listens_by_default_and_systemd_is_told(tripod, start):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"\0tripod-test-{os.getpid()}")
        manager.settimeout(120)
        tripod.env["NOTIFY_SOCKET"] = f"@tripod-test-{os.getpid()}"
        daemon = start("tripodd")
        assert [manager.recv(99), manager.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
    assert "--web" in tripod.run("web", status=2).stderr
    assert not workers(daemon)
