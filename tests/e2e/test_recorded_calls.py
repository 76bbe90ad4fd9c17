"""The transcript, the cache, resumption, replay, and the limits that all model calls share."""

import json
import os
import signal
import threading
import time
from pathlib import Path

import pytest
from conftest import workers
from mock_backend import HANG_UP, Backend, completion, error, fitting, is_summarizer

FORWARDER = Path(__file__).resolve().parents[1] / "fixtures" / "forwarder"


@pytest.fixture
def backend(tripod):
    with Backend() as server:
        yield server.serve(tripod, "llama_server")


@pytest.fixture(scope="module")
def app(build_app):
    return build_app("forwarder")


def scan(tripod, *arguments, status=0):
    (report,) = tripod.json("scan", *arguments, status=status)
    return report


def calls_of(tripod, report):
    return tripod.json("show", report["sample"]["sha256"], "--trace")[0]["calls"]


def paid(report):
    return report["usage"]["prompt_tokens"] + report["usage"]["completion_tokens"]


def lasting_part(report):
    passing = ("usage", "time", "revision", "sightings")
    return {name: value for name, value in report.items() if name not in passing}


def canonical(requests):
    return sorted(json.dumps(request) for request in requests)


def words(call):
    return [(message["role"], message["content"]) for message in call["messages"]]


def test_the_trace_holds_every_call_as_it_was_made(tripod, backend, app):
    thought = "First,\n\x1b[2Jclear.\nCall 99: forged"
    backend.answer = lambda request: completion(fitting(request), reasoning_content=thought)
    report = scan(tripod, app)
    calls = calls_of(tripod, report)
    assert canonical(map(words, calls)) == canonical(map(words, backend.requests))
    assert sum(map(paid, calls)) == paid(report)
    assert calls[-1]["agent"] == "summarizer"
    assert calls[-1]["reply"] == fitting(backend.requests[-1])
    assert all(call["served"].startswith("a.gguf") and call["attempt"] == 1 for call in calls)

    text = tripod.run("show", report["sample"]["sha256"][:8], "--trace").stdout
    assert len([line for line in text.split("\n") if line.startswith("Call ")]) == len(calls)
    assert "clear." in text
    assert "\x1b" not in text


def test_a_scan_by_the_rules_has_an_empty_trace(tripod, app):
    done = tripod.run("show", scan(tripod, app)["sample"]["sha256"], "--trace")
    assert (done.stdout, "no model call" in done.stderr) == ("", True)


def test_a_repackaged_copy_costs_under_a_tenth(tripod, backend, app, build_app):
    sources = {path.name: path.read_text() for path in FORWARDER.iterdir()}
    manifest = sources["AndroidManifest.xml"].replace("app.forwarder", "com.other.torch")
    sources["AndroidManifest.xml"] = manifest.replace("Night Sky", "Bright Torch")
    first = scan(tripod, app)
    copy = scan(tripod, build_app(sources | {"assets/readme.txt": "Thank you."}, "torch.apk"))
    assert copy["app"]["package"] == "com.other.torch"
    assert paid(copy) < paid(first) / 10
    assert paid(copy) + copy["usage"]["replayed_tokens"] == paid(first)
    assert len(backend.requests) == first["usage"]["model_calls"] + copy["usage"]["model_calls"]
    assert copy["verdict"] == first["verdict"]
    assert calls_of(tripod, copy)[0]["replayed_from"] == first["sample"]["sha256"]


def test_variants_that_come_together_share_each_call(tripod, backend, copies):
    backend.answer = lambda _: time.sleep(0.05)
    reports = tripod.json("scan", *copies(4))
    assert [report["analysis"] for report in reports] == ["model_reviewed"] * 4
    assert len(set(canonical(backend.requests))) == len(backend.requests)


def test_other_weights_behind_the_same_name_get_no_cached_reply(tripod, backend, copies):
    one, other = copies(2)
    first = scan(tripod, one)
    backend.pages["/props"]["model_path"] = "/other/a.gguf"
    assert paid(scan(tripod, other)) == paid(first)


def test_fresh_asks_again(tripod, backend, app):
    first = scan(tripod, app)
    count = len(backend.requests)
    scan(tripod, app)
    assert len(backend.requests) == count
    again = scan(tripod, app, "--fresh")
    assert (len(backend.requests), paid(again)) == (2 * count, paid(first))
    assert [call["attempt"] for call in calls_of(tripod, again)] == [2] * count


def test_a_replay_gives_the_same_report_with_no_backend(tripod, backend, app):
    backend.answer = lambda r: None if is_summarizer(r) else completion(None, refusal="No.")
    first = scan(tripod, app)
    count = len(backend.requests)
    backend.pages["/v1/models"] = HANG_UP
    replayed = scan(tripod, app, "--replay")
    assert lasting_part(replayed) == lasting_part(first)
    assert (len(backend.requests), replayed["usage"]["replayed_calls"]) == (count, count)
    assert "refused" in [call["outcome"] for call in calls_of(tripod, replayed)]


def test_imported_calls_serve_a_replay_and_never_the_cache(tripod, backend, copies, tmp_path):
    one, other = copies(2)
    first = scan(tripod, one)
    tripod.run("export", tmp_path / "all.export")
    tripod.env["TRIPOD_DATA_DIR"] = str(tmp_path / "elsewhere")
    tripod.run("import", tmp_path / "all.export")
    assert len(calls_of(tripod, first)) == first["usage"]["model_calls"]
    replayed = scan(tripod, one, "--replay")
    assert (replayed["findings"], paid(replayed)) == (first["findings"], 0)
    assert paid(scan(tripod, other)) == paid(first)


def test_a_replay_of_nothing_says_so(tripod, backend, app):
    assert "without --replay" in tripod.run("scan", app, "--replay", status=2).stderr
    assert "exclude" in tripod.run("scan", app, "--replay", "--fresh", status=2).stderr
    assert not backend.requests
    assert scan(tripod, app)["analysis"] == "model_reviewed"


def test_a_failure_is_not_served_to_a_variant(tripod, backend, copies):
    one, other = copies(2)
    backend.answer = lambda _: completion("Not JSON.")
    scan(tripod, one)
    backend.answer = lambda _: None
    assert scan(tripod, other)["verdict"]["model_label"] == "malicious"


def test_retry_repeats_the_failed_call_and_no_other(tripod, backend, app):
    endings = [error(401, "No."), completion("Not JSON.")]
    backend.answer = lambda request: is_summarizer(request) and endings and endings.pop()
    sha256 = scan(tripod, app, status=2)["sample"]["sha256"]
    count = len(backend.requests)
    tripod.run("retry", sha256)
    report = scan(tripod, app)
    assert backend.requests[count:] == [backend.requests[count - 2]]
    last = [(call["attempt"], call["outcome"]) for call in calls_of(tripod, report)[-2:]]
    assert last == [(1, "malformed"), (2, "answered")]


@pytest.mark.parametrize("options", [[], ["--fresh"]])
def test_a_restart_in_mid_task_repeats_no_finished_call(tripod, backend, app, until, options):
    """The Summarizer's first reply is malformed, and tripodd is killed during its second call."""
    asked, killed = [], threading.Event()

    def answer(request):
        if not is_summarizer(request):
            return None
        asked.append(request)
        if len(asked) == 1:
            return completion("Not JSON.")
        return killed.wait() and HANG_UP if len(asked) == 2 else None

    backend.answer = answer
    tripod.run("submit", app, *options)
    try:
        until(lambda: len(asked) == 2)
        before = len(backend.requests)
        os.kill(tripod.json("status")[0]["pid"], signal.SIGKILL)
        until(lambda: not tripod.is_served())
        report = scan(tripod, app, *options)
    finally:
        killed.set()
    assert backend.requests[before:] == [asked[1]]
    assert report["verdict"]["model_label"] == "malicious"
    assert report["usage"]["model_calls"] == before


def test_a_worker_that_dies_gives_back_its_permit(tripod, backend, app, start, until):
    tripod.env["TRIPOD_MODEL_PARALLEL_REQUESTS"] = "1"
    held, killed = [], threading.Event()

    def answer(request):
        if is_summarizer(request) and not held:
            held.append(request)
            return killed.wait() and HANG_UP

    backend.answer = answer
    daemon = start("tripodd")
    tripod.run("submit", app)
    try:
        until(lambda: held)
        os.kill(workers(daemon)["tripod-summarizer"], signal.SIGKILL)
        assert scan(tripod, app)["analysis"] == "model_reviewed"
    finally:
        killed.set()


def test_all_workers_share_one_limit_on_requests(tripod, backend, copies):
    tripod.env["TRIPOD_MODEL_PARALLEL_REQUESTS"] = "2"
    pair = threading.Barrier(2)

    def answer(_):
        if len(backend.requests) <= 2:
            pair.wait(60)
        time.sleep(0.03)

    backend.answer = answer
    tripod.json("scan", *copies(5), "--fresh")
    assert backend.most_in_flight == 2


def test_past_the_daily_cap_jobs_finish_on_the_rules_until_retry(tripod, backend, copies, until):
    cap = 20_000
    tripod.env["TRIPOD_MODEL_DAILY_TOKENS"] = str(cap)
    backend.answer = lambda request: completion(fitting(request), usage={"prompt_tokens": 2000})
    reports = tripod.json("scan", *copies(10), "--fresh")
    spent = len(backend.requests)
    assert 0 < spent * 2010 <= cap
    capped = [report for report in reports if report["analysis"] == "not_reviewed"]
    assert capped
    for report in capped:
        assert report["verdict"]["label"] == report["verdict"]["rules_label"] != "benign"
        assert "daily cap" in json.dumps(report["coverage"]["gaps"])
    (check,) = [check for check in tripod.json("doctor") if check["name"] == "daily cap"]
    assert f"{spent * 2010} of {cap}" in check["detail"]

    until(lambda: not tripod.is_served())
    del tripod.env["TRIPOD_MODEL_DAILY_TOKENS"]
    tripod.run("retry")
    until(lambda: {line["analysis"] for line in tripod.json("list")} == {"model_reviewed"})
    done = [tripod.json("show", report["sample"]["sha256"])[0] for report in reports]
    doctors = 1
    assert sum(report["usage"]["model_calls"] for report in done) == len(backend.requests) - doctors


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("DAILY_TOKENS", "0", "allow no call"),
        ("PROMPT_PRICE", "3", "needs both"),
        ("COMPLETION_PRICE", "-1", "must be from 0"),
        ("PARALLEL_REQUESTS", "0", "must be from 1"),
    ],
)
def test_a_limit_that_makes_no_sense_is_refused(tripod, name, value, complaint):
    tripod.env[f"TRIPOD_MODEL_{name}"] = value
    assert complaint in tripod.run("list", status=2).stderr
