"""The webhook, against a receiver that checks it with the Standard Webhooks library."""

import base64
import hashlib
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import ROOT
from standardwebhooks import Webhook

SECRET = "whsec_" + base64.b64encode(b"thirty-two bytes, for tests only").decode()
OLD_SECRET = "whsec_" + base64.b64encode(b"another twenty-five bytes").decode()
PATH = "/hooks/path-is-secret-too"


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        headers = dict(self.headers)
        event = Webhook(SECRET).verify(body, headers) | {"id": headers["webhook-id"]}
        status = self.server.judge(event)
        self.server.attempts.append((event, body, headers))
        if status < 300:
            self.server.taken.append(event)
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver(tripod):
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.judge, server.attempts, server.taken = lambda _: 204, [], []
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        tripod.env |= {
            "TRIPOD_WEBHOOK_URL": f"http://127.0.0.1:{server.server_port}{PATH}",
            "TRIPOD_WEBHOOK_SECRET": SECRET + "\n",
            "TRIPOD_WEBHOOK_RETRY_SECONDS": "1",
        }
        yield server
        server.shutdown()


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def waiting(tripod):
    return int(tripod.json("webhook")[0]["waiting"])


def test_alerts_and_changed_labels_are_told_once(tripod, start, receiver, copies, until):
    tripod.env["TRIPOD_WEBHOOK_OLD_SECRET"] = OLD_SECRET
    daemon = start("tripodd")
    [app] = copies(1)
    report = tripod.json("scan", app)[0]
    tripod.run("scan", app)
    tripod.run("rescore", "--force")
    tripod.run("note", digest(app), "--verdict", "benign", "--reason", "ours")
    assert "taken" in tripod.run("webhook", "test").stdout
    alert, change, test = receiver.taken
    assert [event["type"] for event in receiver.taken] == [
        "sample.alert",
        "sample.label_changed",
        "webhook.test",
    ]
    label = report["verdict"]["label"]
    assert (alert["data"]["sha256"], alert["data"]["label"]) == (digest(app), label)
    assert alert["data"]["findings"][0] == report["findings"][0]["title"]
    assert alert["data"]["techniques"] == [technique["id"] for technique in report["techniques"]]
    assert (change["data"]["previous_label"], change["data"]["label"]) == (label, "benign")
    assert change["data"]["by_analyst"] and len({alert["id"], change["id"], test["id"]}) == 3
    Webhook(OLD_SECRET).verify(*receiver.attempts[0][1:])
    assert waiting(tripod) == 0

    told = daemon.log.read_text() + tripod.run("webhook").stdout + tripod.run("status").stdout
    assert SECRET[6:] not in told and PATH not in told
    for file in tripod.data_dir.rglob("*"):
        assert not file.is_file() or SECRET[6:].encode() not in file.read_bytes()


def test_events_outlive_an_outage_and_a_killed_daemon(tripod, start, receiver, copies, until):
    receiver.judge = lambda _: 503
    daemon = start("tripodd")
    *apps, late = copies(4)
    tripod.run("scan", *apps)
    until(lambda: "HTTP 503" in tripod.run("health").stdout)
    assert "HTTP 503" in tripod.run("webhook", "test", status=2).stderr
    daemon.kill()
    daemon.wait()

    # A client that lacks the service's secret scans while the service is down.
    service = tripod.env
    tripod.env = {name: value for name, value in service.items() if "WEBHOOK" not in name}
    tripod.run("scan", late)
    assert waiting(tripod) == 4
    tripod.env = service
    receiver.judge = lambda _: 200
    start("tripodd")
    until(lambda: waiting(tripod) == 0)
    assert sorted(e["data"]["sha256"] for e in receiver.taken) == sorted(map(digest, [*apps, late]))
    assert receiver.taken[0] == receiver.attempts[0][0]


def test_a_refused_event_holds_up_only_its_own_sample(tripod, start, receiver, copies, until):
    refused, other = copies(2)
    first = (digest(refused), "sample.alert")

    def told():
        return [(event["data"]["sha256"], event["type"]) for event in receiver.taken]

    receiver.judge = lambda e: 422 if (e["data"]["sha256"], e["type"]) == first else 200
    start("tripodd")
    tripod.run("scan", refused)
    tripod.run("note", digest(refused), "--verdict", "benign", "--reason", "ours")
    tripod.run("scan", other)
    assert until(told) == [(digest(other), "sample.alert")]
    receiver.judge = lambda _: 200
    until(lambda: waiting(tripod) == 0)
    assert told()[1:] == [first, (digest(refused), "sample.label_changed")]


def test_a_daemon_that_a_client_started_delivers_before_it_ends(tripod, receiver, copies, until):
    apps = copies(5)
    tripod.run("submit", *apps[:4])
    until(lambda: not tripod.is_served())
    assert len(receiver.taken) == 4

    receiver.judge = lambda _: 503
    tripod.run("scan", apps[4])
    until(lambda: not tripod.is_served())
    assert waiting(tripod) == 1
    tripod.run("webhook", "clear")
    assert waiting(tripod) == 0


def test_a_silenced_false_alarm_is_not_told(tripod, start, receiver, copies, tmp_path):
    ours, later = tmp_path / "ours.apk", tmp_path / "later.apk"
    subprocess.run([ROOT / "tests/fixtures/repack_app.sh", "v2", *copies(1), ours], check=True)
    # Nothing signs the padding of the signing block, so this is a new sample of the same signer.
    content = bytearray(ours.read_bytes())
    content[content.index(b"APK Sig Block 42") - 9] ^= 1
    later.write_bytes(content)
    start("tripodd")
    for finding in tripod.json("scan", ours)[0]["findings"]:
        if finding["severity"] != "info":
            why = ["--rule", finding["proposed_by"].removeprefix("rule:"), "--reason", "ours"]
            tripod.run("allow", "add", digest(ours), *why, "--expires", "1d")
    assert tripod.json("scan", later)[0]["verdict"]["label"] == "benign"
    tripod.run("rescore", "--force")
    tripod.run("webhook", "test")
    assert [event["type"] for event in receiver.taken] == ["sample.alert", "webhook.test"]


def test_a_benign_app_is_not_told(tripod, receiver, build_app):
    manifest = '<manifest package="org.example.empty"><application/></manifest>'
    [report] = tripod.json("scan", build_app({"AndroidManifest.xml": manifest}))
    assert report["verdict"]["label"] == "benign"
    tripod.run("webhook", "test")
    assert [json.loads(body)["type"] for _, body, _ in receiver.attempts] == ["webhook.test"]


@pytest.mark.parametrize(
    ("name", "value"),
    [("SECRET", ""), ("SECRET", "hunter2-hunter2"), ("URL", "ftp://user:hunter2@hook.invalid/")],
)
def test_a_bad_setting_is_refused_and_not_quoted(tripod, start, receiver, name, value):
    tripod.env[f"TRIPOD_WEBHOOK_{name}"] = value
    daemon = start("tripodd")
    assert daemon.wait() == 2
    for said in [daemon.log.read_text(), tripod.run("list", status=2).stderr]:
        assert f"webhook.{name.lower()} must" in said and "hunter2" not in said
