"""Batches: path lists, shards, the progress bar, the digest, searches and notes."""

import hashlib
import os
import pty
import shutil
import subprocess
import threading
import zipfile
from contextlib import suppress

import mock_backend
import pytest
from conftest import ROOT, Tripod
from test_agents import Backend

PACKED = """<manifest xmlns:android="http://schemas.android.com/apk/res/android"
  package="app.shell">
  <application android:name="a.Stub"><activity android:name="a.Hidden"/></application>
</manifest>"""


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def hashes(entries):
    return [entry["sample"]["sha256"] for entry in entries]


def pack(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.fixture(scope="module")
def demo(build_app):
    return build_app("demo")


@pytest.fixture(scope="module")
def packed(build_app):
    stub = ".class public La/Stub;\n.super Landroid/app/Application;\n"
    files = {
        "AndroidManifest.xml": PACKED,
        "classes.smali": stub,
        "assets/libjiagu_a64.so": "\0inert",
    }
    return build_app(files)


def test_a_path_list_means_the_same_however_it_was_saved(tripod, tmp_path):
    files = [tmp_path / "in" / name for name in ("a b.apk", "é😀.apk", "#3.apk")]
    files[0].parent.mkdir()
    for file in files:
        file.write_text(file.name)
    one, two, three = files
    saved = {
        "notepad": f'\ufeff# Tuesday\r\n"{one}"\r\n\r\n  {two} \r\n{three}'.encode(),
        "powershell": f"{one}\r\n{two}\r\n{three}\r\n".encode("utf-16"),
        "find": b"".join(bytes(file) + b"\0" for file in files),
        "relative": "in\\a b.apk\n./in/é😀.apk\nin/#3.apk\n".encode(),
        "file manager": "\n".join(file.as_uri() for file in files).encode(),
        "sha256sum": "".join(f"{sha256(file)}  {file}\n" for file in files).encode(),
    }
    for name, content in saved.items():
        (tmp_path / name).write_bytes(content)
        assert hashes(tripod.json("submit", "--from", tmp_path / name)) == list(map(sha256, files))
    (tmp_path / "stale").write_text(f"gone.apk\n{one}\n")
    done = tripod.run("submit", "--from", tmp_path / "stale", status=2)
    assert "gone.apk: No such file" in done.stderr and sha256(one) in done.stdout
    archive = pack(tmp_path / "feed.zip", {"a": "b"})
    assert "it is not text" in tripod.run("submit", "--from", archive, status=2).stderr


def test_the_digest_has_every_section(tripod, tmp_path, copies, demo, packed):
    old, *new = copies(3)
    tripod.run("scan", demo)
    members = {"a.apk": old.read_bytes(), "b.pdf": "%PDF-1.4", "c.apk": "<html>404</html>"}
    feed = pack(tmp_path / "feed.zip", members)
    tripod.run("submit", "--batch", " night 1 ", feed, *new, demo, packed)
    (digest,) = tripod.json("batch", "night 1", "--wait")
    counts = {name: int(count) for name, count in digest["counts"].items()}
    assert (counts["analysed"], counts["unknown"], counts["seen_before"]) == (5, 1, 1)
    assert (counts["feeds"], counts["skipped"], counts["failed"], counts["running"]) == (1, 1, 1, 0)
    order = ["malicious", "suspicious", "unknown", "benign"]
    labels = [entry["label"] for entry in digest["samples"]]
    assert labels == sorted(labels, key=order.index)
    assert max(int(alert["samples"]) for alert in digest["alerts"]) >= 3
    (unknowns,) = digest["unknowns"]
    assert (unknowns["packer"], unknowns["sha256"]) == ("Jiagu", [sha256(packed)])
    (cluster,) = digest["clusters"]
    assert sorted(cluster["sha256"]) == sorted(map(sha256, [old, *new]))
    assert "drop.forwarder.invalid" in [entry["value"] for entry in digest["new_indicators"]]
    (failures,) = digest["failures"]
    assert failures["files"][0]["name"].endswith("feed.zip!/c.apk")
    assert tripod.run("batch", "night 1", "--unknown-hashes").stdout == sha256(packed) + "\n"
    assert "Jiagu" in tripod.run("batch", "night 1", "--fail-on", "suspicious", status=1).stdout

    tripod.run("submit", "--batch", "night 2", "--wait", old)
    assert tripod.json("batch", "night 2")[0]["new_indicators"] == []
    assert [batch["name"] for batch in tripod.json("batch")] == ["night 2", "night 1"]
    assert "the latest is 'night 2'" in tripod.run("batch", "night 3", status=2).stderr


def test_a_feed_that_comes_again_while_it_runs_is_whole_in_both_batches(tripod, tmp_path):
    feed = pack(tmp_path / "feed.zip", {f"{n}.pdf": f"%PDF-1.4 {n}" for n in range(140)})
    for name in "ab":
        tripod.run("submit", "--batch", name, feed)
    for name in "ab":
        assert int(tripod.json("batch", name, "--wait")[0]["counts"]["skipped"]) == 140


@pytest.fixture
def backend():
    server = Backend()
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_tokens_count_in_the_batch_that_spent_them_and_transcripts_travel(
    tripod, tmp_path, copies, backend
):
    (app,) = copies(1)
    tripod.env |= {"TRIPOD_MODEL_URL": backend.url, "TRIPOD_MODEL": "scripted"}
    tripod.env |= {"TRIPOD_MODEL_PROMPT_PRICE": "2", "TRIPOD_MODEL_COMPLETION_PRICE": "10"}
    for name in ("first", "again"):
        tripod.run("submit", "--batch", name, "--wait", app)
    spent, nothing = (tripod.json("batch", name)[0]["spending"] for name in ("first", "again"))
    calls = len(backend.requests)
    assert (int(spent["model_calls"]), int(spent["prompt_tokens"])) == (calls, 100 * calls)
    assert spent["cost"] == pytest.approx(calls * 300e-6)
    assert int(nothing["model_calls"]) == 0

    other = Tripod(tmp_path / "other")
    tripod.run("export", tmp_path / "all")
    other.run("import", tmp_path / "all", tmp_path / "all")
    trace = tripod.json("show", sha256(app), "--trace")
    assert other.json("show", sha256(app), "--trace") == trace
    assert [int(other.json("prune", "--transcripts", "0d")[0]["samples"]) for _ in "12"] == [1, 0]
    assert other.json("show", sha256(app))[0]["analysis"] == "model_reviewed"


def test_a_terminal_gets_a_bar_with_the_time_left(tripod, copies, backend):
    release = threading.Semaphore(1)
    answer = backend.script["summarizer"][0]
    backend.script["summarizer"] = [lambda _: release.acquire(timeout=120) and answer]
    command = [tripod.bin / "tripod", "submit", "--batch", "b", "--wait", *copies(3), "--fresh"]
    command += ["--model-url", backend.url, "--model", "scripted"]
    ours, theirs = pty.openpty()
    env = tripod.env | {"TERM": "xterm"}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        for awaited in (b"] 1 of 3, 33%", b" left"):
            while awaited not in shown:
                shown += os.read(ours, 4096)
            release.release()
        with suppress(OSError):
            while more := os.read(ours, 4096):
                shown += more
        assert len(process.stdout.readlines()) == 3
    os.close(ours)
    assert b"Analysing [########----" in shown
    assert shown.rpartition(b"\r\x1b[K")[2].startswith(b"tripod: 3 analysed")


def comparable(tripod):
    """Every report, but for its times."""
    reports = tripod.json("show", *sorted(hashes(tripod.json("list"))))
    for report in reports:
        report["time"] = ""
        report["sightings"] = sorted({(s["feed"], s["name"]) for s in report["sightings"]})
    return reports


def test_a_sharded_run_merges_to_the_same_reports_as_a_whole_one(tripod, tmp_path, copies, packed):
    apps = copies(14)
    inputs = tmp_path / "in"
    inputs.mkdir()
    for app in (*apps[:5], packed):
        shutil.copy(app, inputs)
    inner = pack(tmp_path / "inner.zip", {app.name: app.read_bytes() for app in apps[12:]})
    members = {file.name: file.read_bytes() for file in (*apps[4:12], inner)}
    pack(inputs / "feed.zip", members | {"notes.pdf": "%PDF-1.4"})
    tripod.run("submit", "--batch", "b", "--wait", inputs)

    merged = Tripod(tmp_path / "merged")
    slurm = {
        "SLURM_ARRAY_TASK_MIN": "1",
        "SLURM_ARRAY_TASK_MAX": "3",
        "SLURM_ARRAY_TASK_COUNT": "3",
    }
    ways = [
        ("0/3", {}),
        ("auto/3", {"JOB_COMPLETION_INDEX": "1"}),
        ("auto", slurm | {"SLURM_ARRAY_TASK_ID": "3"}),
    ]
    analysed = []
    for index, (option, variables) in enumerate(ways):
        shard = Tripod(tmp_path / f"shard{index}")
        shard.env |= variables
        analysed += hashes(
            shard.json("submit", "--batch", "b", "--wait", "--shard", option, inputs)
        )
        kept = {path.name for path in shard.data_dir.glob("samples/??/*")}
        assert kept & set(map(sha256, apps[:12])) == {
            digest for digest in map(sha256, apps[:12]) if int(digest[:16], 16) % 3 == index
        }
        shard.run("export", tmp_path / f"{index}.tripod")
    assert len(analysed) == len(set(analysed)) == 15
    merged.run("import", *tmp_path.glob("*.tripod"))
    assert comparable(merged) == comparable(tripod)
    whole, joined = (store.json("batch", "b")[0] for store in (tripod, merged))
    for section in ("counts", "alerts", "unknowns", "clusters", "new_indicators", "failures"):
        assert joined[section] == whole[section]
    assert "numbered from 0 to 2" in tripod.run("submit", "--shard", "3/3", inputs, status=2).stderr


def test_list_answers_have_we_seen_this(tripod, tmp_path, copies, build_app):
    apps = copies(3)
    sources = {path.name: path.read_text() for path in (ROOT / "tests/fixtures/demo").iterdir()}
    carrier = build_app(sources | {"assets/inner.apk": apps[2].read_bytes()})
    tripod.run("scan", *apps[:2], carrier)
    tripod.run("scan", "--batch", "later", apps[0])
    for name in ("md5", "sha1", "sha256"):
        first, inner = (hashlib.new(name, app.read_bytes()).hexdigest() for app in apps[::2])
        (found,) = tripod.json("list", "--hash", first.upper())
        assert (found["sample"][name], int(found["times_seen"])) == (first, 2)
        assert hashes(tripod.json("show", first)) == [sha256(apps[0])]
        assert tripod.json("list", inner)[0]["matched"] == ["assets/inner.apk"]
    everything = hashes(tripod.json("list", "--indicator", "forwarder[.]invalid", "--since", "1h"))
    assert everything == [sha256(carrier), sha256(apps[1]), sha256(apps[0])]
    assert "--after " + everything[1][:12] in tripod.run("list", "--limit", "2").stderr
    assert hashes(tripod.json("list", "--after", everything[1][:12])) == everything[2:]
    text = tripod.run("list", "--batch", "later", "--sightings").stdout
    assert "seen 2 times" in text and "(batch later)" in text
    assert tripod.json("list", "--until", "1h") == []
    assert "it is empty" in tripod.run("list", "--hash", "", status=2).stderr
    (tmp_path / "a.pdf").write_text("%PDF-1.4")
    tripod.run("scan", tmp_path / "a.pdf", status=2)
    assert "has no report (skipped)" in tripod.run("list", sha256(tmp_path / "a.pdf")).stderr


def test_a_case_record_outlives_reanalysis_and_rules_every_view(tripod, tmp_path, copies):
    (app,) = copies(1)
    short = sha256(app)[:8]
    (before,) = tripod.json("scan", "--batch", "b", app)
    tripod.run("note", short, "Our own \x1b[2J test app.", "--tag", "Ours, qa", "--task", "Tell QA")
    (record,) = tripod.json("note", short, "--verdict", "benign", "--reason", "We wrote it")
    assert "\x1b" not in tripod.run("note", short).stdout
    tripod.run("rescore", "--force")
    other = Tripod(tmp_path / "other")
    tripod.run("export", tmp_path / "all")
    other.run("import", tmp_path / "all")
    for store in (tripod, other):
        (report,) = store.json("scan", app, "--fail-on", "unknown")
        assert (report["verdict"]["label"], report["techniques"]) == ("benign", [])
        assert report["case_record"] == record | {"overruled": before["verdict"]}
        assert store.json("list", "--label", "alert") == []
        assert store.json("list", "--tag", "OURS", "--open-tasks")[0]["by_analyst"]
        (digest,) = store.json("batch", "b")
        assert (int(digest["counts"]["benign"]), digest["alerts"]) == (1, [])
        assert '"benign"' in store.run("batch", "b", "--format", "stix").stdout

    refused = tripod.run("note", short, "lost?", "--done", "0000", status=2)
    assert "no task with the id" in refused.stderr and tripod.json("note", short) == [record]
    tripod.run("note", short, "--done", record["tasks"][0]["id"], "--verdict", "none")
    assert tripod.json("list", "--open-tasks") == []
    assert tripod.json("show", short)[0]["verdict"] == before["verdict"]


def test_a_digest_keeps_the_time_when_it_finished(tripod, copies, tmp_path):
    apps = copies(2)
    tripod.run("submit", "--batch", "night", "--wait", *apps)
    (digest,) = tripod.json("batch", "night")
    assert digest["finished"] > digest["batch"]["latest"]
    tripod.run("export", tmp_path / "night.export")
    tripod.run("rescore", "--force")
    with mock_backend.Backend() as backend:
        tripod.run("scan", apps[0], "--model-url", backend.url, "--model", "m")
    assert tripod.json("batch", "night")[0]["finished"] == digest["finished"]

    elsewhere = ("--data-dir", tmp_path / "elsewhere")
    tripod.run("import", tmp_path / "night.export", *elsewhere)
    (imported,) = tripod.json("batch", "night", *elsewhere)
    assert digest["batch"]["latest"] < imported["finished"] <= digest["finished"]
