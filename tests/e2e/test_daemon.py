"""tripodd: the spool, crashes, hand-over and slow backends."""

import hashlib
import json
import os
import random
import re
import shutil
import signal
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import workers

KEY = "test-key-71c0d2a9e4"


def stored(tripod):
    return {entry["sample"]["sha256"]: entry for entry in tripod.json("list")}


def digests(paths):
    return {hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}


def is_alive(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


@pytest.fixture
def spool(tmp_path):
    (tmp_path / "spool").mkdir()
    return tmp_path / "spool"


class Gate(BaseHTTPRequestHandler):
    """A backend that holds each request until it is opened, and then has nothing to say."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.keys.append(self.headers["Authorization"])
        self.server.opened.wait()
        reply = {"choices": [{"message": {"content": "{}"}, "finish_reason": "stop"}]}
        with suppress(OSError):
            self.send_response(self.server.status)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def gate():
    with ThreadingHTTPServer(("127.0.0.1", 0), Gate) as server:
        server.keys, server.opened, server.status = [], threading.Event(), 200
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.opened.set()
        server.shutdown()


def test_every_app_goes_from_spool_to_a_report_that_outlives_a_restart(
    tripod, start, spool, test_data, until
):
    apps = sorted([*test_data.glob("corpus/*.apk"), *test_data.glob("probes/*.apk")])
    for app in apps[::2]:
        shutil.copy(app, spool)
    daemon = start("tripodd", "--spool", spool)
    for app in apps[1::2]:
        shutil.copy(app, spool)
    until(lambda: not list(spool.glob("*.apk")), seconds=900)
    assert os.listdir(spool) == []
    children = workers(daemon).values()
    daemon.terminate()
    assert daemon.wait(60) == 0
    assert not any(map(is_alive, children))

    start("tripodd")
    reports = tripod.json("show", *digests(apps))
    assert {report["sightings"][0]["name"] for report in reports} == {app.name for app in apps}
    assert all(report["app"]["package"] for report in reports)


def test_slow_copies_are_never_read_early_and_bad_files_are_rejected(
    tripod, start, spool, copies, until
):
    held, dropped, quick = apps = copies(3)
    start("tripodd", "--spool", spool)
    with (spool / "held.apk").open("wb", buffering=0) as writer:
        writer.write(held.read_bytes()[:900])
        (spool / "dropped.apk").write_bytes(dropped.read_bytes()[:900])
        (spool / "page.apk").write_text("<html><body>Too many requests</body></html>")
        (spool / "sub").mkdir()
        os.link(quick, spool / "sub" / os.fsdecode(b"-\n\xff$(x)"))
        until(lambda: not os.listdir(spool / "sub") and not (spool / "page.apk").exists())
        assert set(stored(tripod)) == digests([quick])
        writer.write(held.read_bytes()[900:])
    shutil.copy(dropped, spool / "dropped.apk")
    until(lambda: not list(spool.glob("*.apk")))
    assert set(stored(tripod)) == digests(apps)
    assert sorted(os.listdir(spool / "rejected")) == ["page.apk", "page.apk.reason.txt"]
    assert "HTML" in (spool / "rejected" / "page.apk.reason.txt").read_text()


def test_killing_daemon_and_workers_loses_and_repeats_nothing(tripod, start, spool, copies, until):
    apps = copies(60)
    tripod.env |= {"TRIPOD_DAEMON_SPOOL_SETTLE_SECONDS": "0", "TRIPOD_DAEMON_MAX_ATTEMPTS": "20"}
    chance = random.Random(1)
    for first in range(0, len(apps), 10):
        for app in apps[first : first + 10]:
            shutil.copy(app, spool)
        daemon = start("tripodd", "--spool", spool)
        count = chance.randint(1, 3)
        children = until(lambda: len(found := workers(daemon)) >= count and found)  # noqa: B023
        with suppress(ProcessLookupError):
            os.kill(children[chance.choice(sorted(children))], signal.SIGKILL)
        until(lambda: " done: " in daemon.log.read_text())  # noqa: B023
        children = workers(daemon).values()
        daemon.kill()
        daemon.wait()
        until(lambda: not any(map(is_alive, children)))  # noqa: B023
    start("tripodd", "--spool", spool)
    until(lambda: not os.listdir(spool))
    reports = tripod.json("show", *digests(apps))
    assert {(report["revision"], len(report["sightings"])) for report in reports} == {(1, 1)}
    assert len({json.dumps(report["findings"]) for report in reports}) == 1


def test_a_silent_worker_is_replaced(tripod, start, copies):
    first, second = copies(2)
    tripod.env["TRIPOD_DAEMON_LEASE_SECONDS"] = "2"
    daemon = start("tripodd")
    assert workers(daemon) == {}
    tripod.run("scan", first)
    os.kill(workers(daemon)["tripod-candidate-ranker"], signal.SIGSTOP)
    tripod.run("scan", second)
    assert re.search("ranker.* was silent", daemon.log.read_text())


def test_a_slow_model_holds_up_no_report_of_the_rules(tripod, gate, copies, until):
    *slow, plain = copies(8)
    tripod.run("submit", *slow, "--model-url", gate.url)
    until(lambda: len(stored(tripod)) == len(slow))
    assert {entry["analysis"] for entry in stored(tripod).values()} == {"provisional"}
    assert tripod.json("scan", plain)[0]["analysis"] == "rules_only"
    assert "waits on the model" in tripod.run("status").stdout
    assert len(tripod.json("cancel", "--all")) == len(slow)
    until(lambda: not tripod.is_served())


def test_a_backend_that_refuses_leaves_a_provisional_report(tripod, gate, copies, until):
    (app,) = copies(1)
    gate.status = 401
    gate.opened.set()
    done = tripod.run("scan", app, "--model-url", gate.url, "--format", "json", status=2)
    assert json.loads(done.stdout)["analysis"] == "provisional"
    assert "tripod retry" in done.stderr
    gate.status = 200
    tripod.run("retry")
    until(lambda: not tripod.is_served())
    (digest,) = digests([app])
    assert tripod.json("show", digest)[0]["analysis"] == "model_reviewed"
    assert tripod.json("show", digest, "--revision", 1)[0]["analysis"] == "provisional"


def test_a_waiting_scan_outlasts_a_hand_over_and_a_killed_daemon(
    tripod, start, gate, copies, until
):
    scan = start("tripod", "scan", *copies(1), "--model-url", gate.url, "--format", "json")
    until(lambda: gate.keys)
    daemon = start("tripodd")
    (status,) = tripod.json("status")
    assert (status["pid"], status["automatic"]) == (daemon.pid, False)
    second = start("tripodd")
    assert second.wait(60) == 2
    assert f"pid {daemon.pid}, already serves" in second.log.read_text()
    daemon.kill()
    gate.opened.set()
    assert json.loads(scan.communicate(timeout=120)[0])["analysis"] == "model_reviewed"
    until(lambda: not tripod.is_served())


def test_a_daemon_notices_that_its_client_was_killed(tripod, start, tmp_path, until):
    os.mkfifo(tmp_path / "pipe")
    writer = os.open(tmp_path / "pipe", os.O_RDWR)
    scan = start("tripod", "scan", tmp_path / "pipe")
    until((tripod.data_dir / "tripodd.log").exists)
    tripod.run("status")
    assert tripod.is_served()
    scan.kill()
    os.close(writer)
    until(lambda: not tripod.is_served())


def test_a_clients_key_reaches_its_backend_and_nothing_else(tripod, start, gate, copies):
    first, second = copies(2)
    gate.opened.set()
    daemon = start("tripodd", "--model-url", gate.url + "/other")
    tripod.env["TRIPOD_MODEL_KEY"] = KEY
    tripod.run("scan", first, "--model-url", gate.url)
    assert set(gate.keys) == {f"Bearer {KEY}"}
    gate.keys.clear()
    assert tripod.json("scan", second)[0]["analysis"] == "model_reviewed"
    assert set(gate.keys) == {None}
    assert tripod.json("scan", second, "--model-url", "")[0]["analysis"] == "rules_only"
    for path in [daemon.log, *tripod.data_dir.rglob("*")]:
        assert not path.is_file() or KEY.encode() not in path.read_bytes()
