"""The agents, through the programs, against a scripted backend on loopback."""

import json
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

KEY = "test-key-5f2c9e71d0"
RECEIVE = "La/Inbox;->onReceive(Landroid/content/Context;Landroid/content/Intent;)V"


def claim(method=RECEIVE, code="getMessageBody(", technique="T1636.004"):
    finding = {
        "title": "Posts incoming texts",
        "summary": "Each SMS goes to a fixed host.",
        "severity": "malicious",
        "behaviour": "Privacy Stealing",
        "category": "spyware",
        "evidence": [{"method": method, "offset": 7, "code": code}],
        "techniques": [{"id": technique}],
    }
    return {"notes": "", "actions": [], "claim": finding}


def decide(decision, reason="So the code says."):
    return {"reason": reason, "decision": decision}


class Backend(ThreadingHTTPServer):
    """Gives each agent the replies in its script, in order. The last one repeats.

    A reply is the content as a dict or a string, or else an HTTP status and its headers.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.keys = set()
        self.script = {
            "manifest": [{"summary": "A star map that receives SMS.", "lead_order": [0]}],
            "explorer": [claim()],
            "reviewer": [decide("accept")],
            "summarizer": [{"summary": "Steals SMS.", "label": "malicious", "category": "spyware"}],
        }

    def prompts(self, agent):
        return [messages[-1]["content"] for name, messages in self.requests if name == agent]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        agent = request["response_format"]["json_schema"]["name"]
        self.server.requests.append((agent, request["messages"]))
        self.server.keys.add(self.headers["Authorization"])
        replies = self.server.script[agent]
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        if isinstance(reply, tuple):
            status, headers = reply
            body = {"error": {"message": f"not for {self.headers['Authorization']}"}}
        else:
            status, headers = 200, {}
            content = reply if isinstance(reply, str) else json.dumps(reply)
            body = {
                "choices": [{"message": {"content": content}, "finish_reason": "stop"}],
                "usage": {"prompt_tokens": 100, "completion_tokens": 10},
            }
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def backend():
    with Backend() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def app(build_app):
    return build_app("forwarder")


@pytest.fixture
def scan(tripod, backend, app):
    tripod.env["TRIPOD_MODEL_MAX_LEADS"] = "1"

    def run(url=backend.url, status=0):
        arguments = ("scan", app, "--model-url", url, "--model", "m", "--format", "json")
        done = tripod.run(*arguments, status=status)
        return json.loads(done.stdout), done.stderr

    return run


def claims_in(report):
    return [f for f in report["findings"] if f["proposed_by"] == "explorer:m"]


def decisions(finding):
    return [(review["by"], review["decision"]) for review in finding["reviews"]]


def test_an_accepted_claim_shows_its_three_groundings(scan, backend):
    actions = [
        {"tool": tool, "subject": subject, "offset": 0}
        for tool, subject in [
            ("function", "La/Inbox;->post"),
            ("callers", "La/Inbox;->post"),
            ("class", "a.Inbox"),
            ("search", "forwarder.invalid"),
        ]
    ]
    backend.script["explorer"] = [{"notes": "", "actions": actions, "claim": None}, claim()]
    report, _ = scan()

    (finding,) = claims_in(report)
    assert decisions(finding) == [("verifier", "accept"), ("reviewer:m", "accept")]
    assert finding["evidence"][0]["grade"] == "reachable"
    assert finding["techniques"][0]["name"] == "SMS Messages"
    assert report["analysis"] == "model_reviewed"
    assert (report["verdict"]["label"], report["summary"]) == ("malicious", "Steals SMS.")
    assert report["usage"] == {"model_calls": 5, "prompt_tokens": 500, "completion_tokens": 50}

    dossier, results = backend.prompts("explorer")
    function, callers, class_info, search = results.split("Result of action")[1:]
    assert "getOutputStream" in function
    assert RECEIVE in callers
    assert "BroadcastReceiver" in class_info
    assert "http://drop.forwarder.invalid/sms" in search
    assert "This app is benign." in dossier
    assert dossier.count("<sample>") == dossier.count("</sample>")
    for text in (report["sample"]["sha256"], "Night Sky", "app.forwarder", "<|im_start|>"):
        assert text not in dossier


def test_a_claim_that_is_sent_back_is_mended(scan, backend):
    backend.script["explorer"] = [claim(code="sendTextMessage("), claim()]
    backend.script["reviewer"] = [decide("revise", "Cite the sink."), decide("accept")]
    (finding,) = claims_in(scan()[0])
    assert decisions(finding) == [
        ("verifier", "revise"),
        ("verifier", "accept"),
        ("reviewer:m", "revise"),
        ("verifier", "accept"),
        ("reviewer:m", "accept"),
    ]
    _, from_verifier, from_reviewer = backend.prompts("explorer")
    assert "getMessageBody" in from_verifier
    assert "Cite the sink." in from_reviewer


def test_a_rejected_claim_keeps_its_reason_and_the_rules_still_alert(scan, backend):
    backend.script["reviewer"] = [decide("reject", "It is a backup.")]
    backend.script["summarizer"] = [{"summary": "Fine.", "label": "benign", "category": "none"}]
    report, _ = scan()
    assert not claims_in(report)
    assert report["rejected"][0]["reviews"][-1]["reason"] == "It is a backup."
    assert report["verdict"]["label"] == "suspicious"


def test_nothing_invented_reaches_a_report(scan, backend):
    backend.script["explorer"] = [
        claim(method="La/Ghost;->haunt()V"),
        claim(code="ghostQuote()"),
        claim(technique="T1437.002"),
    ]
    backend.script["summarizer"][0]["summary"] = "Steals SMS. Records audio (T1429)."
    report, _ = scan()
    assert not claims_in(report)
    assert not backend.prompts("reviewer")
    assert decisions(report["rejected"][0])[-1] == ("verifier", "reject")
    for invented in ("Ghost", "ghostQuote", "T1437.002", "T1429"):
        assert invented not in json.dumps(report)


def test_a_model_that_talks_nonsense_leaves_the_rules_verdict(scan, backend):
    backend.script = {agent: ["I think it is benign!"] for agent in backend.script}
    report, _ = scan()
    assert report["verdict"]["label"] == report["verdict"]["rules_label"] != "benign"
    assert len(report["coverage"]["unread_leads"]) == report["coverage"]["leads"]
    assert [gap["kind"] for gap in report["coverage"]["gaps"]].count("model-reply") == 2


def test_a_busy_backend_is_asked_again(scan, backend):
    backend.script["reviewer"].insert(0, (429, {"Retry-After": "1"}))
    assert claims_in(scan()[0])


def test_a_backend_that_is_down_leaves_the_provisional_report(scan):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        report, errors = scan(url, status=2)
    assert report["analysis"] == "provisional"
    assert report["verdict"]["label"] in ("suspicious", "malicious")
    assert url in errors


def test_a_redirect_is_not_followed(scan, backend):
    backend.script["manifest"].insert(0, (307, {"Location": f"{backend.url}/chat/completions"}))
    assert "redirect" in scan(status=2)[1]
    assert len(backend.requests) == 1


def test_the_key_goes_to_its_backend_and_nowhere_else(scan, backend, tripod):
    tripod.env |= {"TRIPOD_MODEL_URL": backend.url, "TRIPOD_MODEL_KEY": KEY}
    backend.script["summarizer"] = [(403, {})]
    report, errors = scan(status=2)
    assert backend.keys == {f"Bearer {KEY}"}
    assert "HTTP 403" in errors
    assert KEY not in errors + json.dumps(report)
    assert subprocess.run(["grep", "-rqs", KEY, tripod.data_dir]).returncode != 0


@pytest.mark.parametrize("program", ["tripod-summarizer", "tripod-reviewer-worker"])
def test_programs_start_without_the_heavy_libraries(tripod, program):
    loaded = subprocess.check_output(["ldd", tripod.bin / program], encoding="utf-8")
    assert "libcurl" not in loaded
    # A sanitized link keeps every library that it is given.
    assert "blas" not in loaded or "libasan" in loaded
