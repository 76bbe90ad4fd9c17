"""`tripod knowledge`, on small bundles of our own and a server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from test_agents import backend  # noqa: F401

RULE = """
title: Asks for SMS
severity: suspicious
attack: [T1412]
match: {uses: {capability: sms.read}}
"""


def technique(number, name, description="Does something.", **more):
    return {
        "type": "attack-pattern",
        "id": f"attack-pattern--{number}",
        "name": name,
        "description": description,
        "modified": "2031-02-03T04:05:06.000Z",
        "x_mitre_platforms": ["Android"],
        "kill_chain_phases": [{"kill_chain_name": "mitre-mobile-attack", "phase_name": "impact"}],
        "external_references": [{"source_name": "mitre-attack", "external_id": number}],
    } | more


def relation(source, kind, target, description=""):
    return {
        "type": "relationship",
        "id": f"relationship--{source}-{target}",
        "relationship_type": kind,
        "source_ref": source if "--" in source else f"attack-pattern--{source}",
        "target_ref": f"attack-pattern--{target}",
        "description": description,
    }


def bundle(version="99.1"):
    """T1412 gave way to T1636.004, and that to T9001."""
    objects = [
        technique("T1412", "Oldest", revoked=True),
        technique("T1636.004", "Older", revoked=True),
        technique("T9001", "Inbox Theft"),
        technique("T9002", "Juggling\x1b[2J", "Keeps skittles aloft. (Citation: Circus) Often."),
        technique("T9003", "Elsewhere", x_mitre_platforms=["iOS"]),
        technique("T9004", "Retired", x_mitre_deprecated=True),
        relation("T1412", "revoked-by", "T1636.004"),
        relation("T1636.004", "revoked-by", "T9001"),
        {"type": "malware", "id": "malware--1", "name": "Pierrot"},
        relation("malware--1", "uses", "T9002", "Pierrot rides a unicycle."),
    ]
    if version:
        objects.append({"type": "x-mitre-collection", "id": "c--1", "x_mitre_version": version})
    return json.dumps({"type": "bundle", "objects": objects})


@pytest.fixture
def imported(tripod, tmp_path):
    def run(text, name="bundle.json", *more, **options):
        (tmp_path / name).write_text(text)
        return tripod.run("knowledge", "import", tmp_path / name, *more, **options)

    return run


class Handler(BaseHTTPRequestHandler):
    def reply(self, status, body="", **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self):
        if self.path.startswith("/latest"):
            self.reply(302, Location="/bundle.json")
        elif self.path == "/bundle.json":
            self.reply(200, bundle())
        else:
            self.reply(200 if self.path == "/portal" else 404, "<html>")

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.keys.add(self.headers["Authorization"])
        data = [
            {"index": at, "embedding": [int(text.startswith(("Audio Capture", "zzzz"))), 0.1]}
            for at, text in enumerate(texts)
        ]
        self.reply(200, json.dumps({"data": data[::-1] if self.path == "/v1/embeddings" else []}))

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.url = f"http://127.0.0.1:{running.server_port}"
        running.keys = set()
        threading.Thread(target=running.serve_forever, args=(0.02,), daemon=True).start()
        yield running
        running.shutdown()


def version(tripod):
    return tripod.json("knowledge", "status")[0]["attack_version"]


def found(tripod, text):
    return [hit["id"] for hit in tripod.json("knowledge", "search", text)]


def test_the_built_in_catalogue_is_searched(tripod):
    assert "Mobile 18.0, built in" in tripod.run("knowledge").stdout
    assert found(tripod, "removes its icon from the launcher")[0] == "T1628.001"
    assert found(tripod, "T1412") == ["T1636.004"]
    assert found(tripod, "zzzz") == []
    assert "import" in tripod.run("--format", "text", "knowledge", "--help").stdout
    assert "tripod knowledge import --help" in tripod.run("knowledge", "import", status=2).stderr


def test_an_import_is_searched_without_names_or_citations(tripod, imported):
    assert "lacks" in imported(bundle()).stderr
    [status] = tripod.json("knowledge", "status")
    assert (status["techniques"], status["examples"], status["revoked_ids"]) == (2, 1, 2)
    assert found(tripod, "skittles") == found(tripod, "unicycle") == ["T9002"]
    assert found(tripod, "Pierrot circus") == []
    assert found(tripod, "T1412") == ["T9001"]
    assert "\x1b" not in tripod.run("knowledge", "search", "skittles").stdout


def test_a_bundle_with_no_collection_gets_a_version(tripod, imported):
    for arguments, expected in [
        (["mobile-attack-21.0.json"], "21.0"),
        (["b.json"], "2031-02-03"),
        (["b.json", "--attack-version", "22"], "22"),
    ]:
        imported(bundle(None), *arguments)
        assert version(tripod) == expected


def test_an_import_reaches_reports_until_it_is_reset(tripod, imported, build_app, tmp_path):
    (tmp_path / "overrides/rules").mkdir(parents=True)
    (tmp_path / "overrides/rules/old.yaml").write_text(RULE)
    tripod.env["TRIPOD_OVERRIDES"] = str(tmp_path / "overrides")
    app = build_app("forwarder")

    def scan():
        [report] = tripod.json("scan", app)
        [mine] = [f for f in report["findings"] if f["proposed_by"] == "rule:old"]
        [cited] = mine["techniques"]
        assert cited["attack_version"] == report["versions"]["attack"]
        return (cited["id"], cited["attack_version"], report["revision"]), report["versions"]

    first, before = scan()
    imported(bundle())
    second, after = scan()
    tripod.run("knowledge", "reset")
    assert [first, second] == [("T1636.004", "18.0", 1), ("T9001", "99.1", 2)]
    assert before["extractor"] == after["extractor"]
    assert scan() == (("T1636.004", "18.0", 3), before)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "STIX bundle"),
        ("[" * 100_000, "STIX bundle"),
        (bundle()[:-9], "STIX bundle"),
        ('{"type": "report"}', "not a STIX bundle"),
        (bundle().replace("Android", "Linux"), "no live Android technique"),
    ],
    ids=range(5),
)
def test_a_bad_bundle_changes_nothing(tripod, imported, text, cause):
    imported(bundle())
    assert cause in imported(text, status=2).stderr
    assert version(tripod) == "99.1"


def test_a_damaged_import_says_what_to_do(tripod, imported):
    imported(bundle())
    (tripod.data_dir / "knowledge/attack.binpb").write_bytes(b"")
    assert "knowledge reset" in tripod.run("knowledge", "status", status=2).stderr
    tripod.run("knowledge", "reset")
    assert version(tripod) == "18.0"


def test_update_follows_a_redirect_and_keeps_no_token(tripod, server):
    assert "HTTP 404" in tripod.run("knowledge", "update", server.url + "/gone", status=2).stderr
    assert "STIX" in tripod.run("knowledge", "update", server.url + "/portal", status=2).stderr
    assert version(tripod) == "18.0"
    done = tripod.run("knowledge", "update", server.url.replace("//", "//u:hush@") + "/latest?hush")
    assert f"99.1, from {server.url}/latest\n" in done.stdout
    assert "hush" not in done.stderr


def test_embeddings_add_meaning_and_get_only_their_own_key(tripod, server):
    tripod.env |= {
        "TRIPOD_MODEL_EMBEDDINGS_URL": server.url + "/v1/",
        "TRIPOD_MODEL_URL": server.url + "/chat/v1",
        "TRIPOD_MODEL_KEY": "secret",
    }
    assert found(tripod, "zzzz") == ["T1429"]
    assert server.keys == {None}
    tripod.env["TRIPOD_MODEL_EMBEDDINGS_URL"] = tripod.env["TRIPOD_MODEL_URL"]
    assert "one embedding for each" in tripod.run("knowledge", "search", "zzzz", status=2).stderr
    assert "Bearer secret" in server.keys


def test_the_benchmark_on_mitres_bundle(tripod, test_data):
    figures = tripod.json("knowledge", "benchmark", test_data / "data/mobile-attack-18.0.json")
    assert [(f["index"], f["queries"]) for f in figures] == [("built in", 1304), ("imported", 1304)]
    assert version(tripod) == "18.0"


def test_explorers_use_the_import_and_embeddings(tripod, imported, server, backend, build_app):  # noqa: F811
    imported(bundle())
    arguments = ["scan", build_app("forwarder"), "--model-url", backend.url]
    tripod.env["TRIPOD_MODEL_EMBEDDINGS_URL"] = server.url + "/broken/v1"
    assert "embeddings backend" in tripod.run(*arguments, status=2).stderr
    tripod.env["TRIPOD_MODEL_EMBEDDINGS_URL"] = server.url + "/v1"
    [report] = tripod.json(*arguments)
    assert (report["analysis"], report["versions"]["attack"]) == ("model_reviewed", "99.1")
    assert any("T9001" in prompt for prompt in backend.prompts("explorer"))
