"""The queue: its order, pauses, drains and retries, and the short version of the fault trial."""

# ruff: noqa: F811
import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
from conftest import ROOT, workers
from test_daemon import digests, gate, stored  # noqa: F401

MANIFEST = """<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="a.b">
<application/></manifest>"""


def status(tripod):
    return tripod.json("status", "--all")[0]


def totals(tripod):
    return {state: int(count) for state, count in status(tripod)["totals"].items() if int(count)}


def ended(daemon):
    """The names of the jobs that are done, in the order of their ends."""
    return re.findall(r" done: \S*?([^/\s]+): ", daemon.log.read_text())


@pytest.fixture
def parked(tripod, start, tmp_path):
    """A daemon that queues jobs, and has no worker to do them."""
    keys = tmp_path / "keys"
    tripod.run("keygen", keys)
    cluster = ("--key-file", f"{keys}.key", "--allowed-keys", f"{keys}.pub")
    return start("tripodd", "--stages", "none", "--listen", "127.0.0.1:0", *cluster)


@pytest.fixture
def other_release(tripod, tmp_path):
    """Copies the programs, and gives those that are named another version number."""

    def copy(*programs):
        version = tripod.run("--version").stdout.split()[-1].encode()
        folder = tmp_path / "other"
        folder.mkdir()
        for program in tripod.bin.glob("tripod*"):
            if program.name in programs:
                patched = program.read_bytes().replace(version + b"\0", b"9" + version[1:] + b"\0")
                (folder / program.name).write_bytes(patched)
                (folder / program.name).chmod(0o755)
            elif program.name == "tripodd":
                shutil.copy(program, folder)
            else:
                (folder / program.name).symlink_to(program)
        return folder

    return copy


def test_a_job_submitted_by_hand_goes_ahead_of_bulk_ones(tripod, start, parked, copies, until):
    *bulk, promoted, by_hand = copies(8)
    tripod.run("submit", "--batch", "night", *bulk, promoted)
    tripod.run("submit", by_hand)
    tripod.run("submit", promoted)
    assert "waits on the extractor (paused: no extractor has joined)" in tripod.run("status").stdout
    parked.kill()
    daemon = start("tripodd", "--slots", 1)
    until(lambda: len(ended(daemon)) == 8)
    assert ended(daemon) == [app.name for app in (by_hand, promoted, *bulk)]


def test_the_model_waits_for_triage_and_takes_the_most_suspicious_first(
    tripod, start, parked, gate, build_app, copies, until
):
    harmless = build_app({"AndroidManifest.xml": MANIFEST}, "harmless.apk")
    tripod.env |= {"TRIPOD_MODEL_THREADS": "1", "TRIPOD_MODEL_PARALLEL_REQUESTS": "1"}
    tripod.run("submit", "--batch", "night", "--model-url", gate.url, harmless, *copies(2))
    parked.kill()
    daemon = start("tripodd", "--slots", 1)
    until(lambda: gate.keys)
    assert len(stored(tripod)) == 3
    gate.opened.set()
    until(lambda: len(ended(daemon)) == 3)
    assert ended(daemon) == ["app0.apk", "app1.apk", "harmless.apk"]


def test_a_dead_backend_pauses_its_own_jobs_only_and_they_resume(
    tripod, start, gate, copies, until
):
    queued, scanned, plain = copies(3)
    gate.status = 503
    gate.opened.set()
    tripod.env["TRIPOD_DAEMON_BACKEND_WAIT_SECONDS"] = "0"
    daemon = start("tripodd")
    tripod.run("submit", queued, "--model-url", gate.url)
    done = tripod.run("scan", scanned, "--model-url", gate.url, "--format", "json", status=2)
    assert json.loads(done.stdout)["analysis"] == "provisional"
    assert "503" in done.stderr
    assert re.search("^Paused .*503", tripod.run("status").stdout, re.MULTILINE)
    tripod.run("scan", plain)
    assert totals(tripod) == {"running": 2, "done": 1}
    gate.status = 200
    until(lambda: totals(tripod) == {"done": 3})
    assert "resumed" in daemon.log.read_text()


def test_jobs_fail_once_an_outage_has_lasted_too_long(tripod, start, gate, copies, until):
    gate.status = 503
    gate.opened.set()
    tripod.env["TRIPOD_DAEMON_OUTAGE_SECONDS"] = "0"
    start("tripodd")
    tripod.run("submit", *copies(2), "--model-url", gate.url)
    until(lambda: totals(tripod) == {"failed": 2})
    # On a busy machine the last word may be a timeout or a lost connection, and not the 503.
    ending = status(tripod)
    assert all(f"model backend {gate.url}" in job["reason"] for job in ending["jobs"]), ending
    assert not ending["queue"].get("pauses")


@pytest.mark.parametrize(("answer", "state"), [(500, "failed"), (503, "running")])
def test_a_last_job_does_not_wait_out_an_error_of_its_own(
    tripod, start, gate, copies, until, answer, state
):
    gate.status = answer
    gate.opened.set()
    tripod.env |= {"TRIPOD_DAEMON_OUTAGE_SECONDS": "99", "TRIPOD_DAEMON_MAX_ATTEMPTS": "1"}
    start("tripodd")
    tripod.run("submit", "--batch", "night", "--model-url", gate.url, *copies(1))
    until(lambda: status(tripod)["queue"].get("pauses"))
    asked = len(gate.keys)
    until(lambda: state == "failed" or len(gate.keys) > asked + 4)
    until(lambda: totals(tripod) == {state: 1})
    assert tripod.json("list")[0]["analysis"] == "provisional"


def test_a_batch_waits_for_a_key_that_a_restart_has_lost(
    tripod, start, parked, gate, copies, until
):
    tripod.run("submit", "--batch", "night", "--model-url", gate.url, *copies(2))
    parked.kill()
    gate.status = 401
    gate.opened.set()
    start("tripodd")
    until(lambda: "TRIPOD_MODEL_KEY" in str(status(tripod)["queue"].get("pauses")))
    assert totals(tripod) == {"running": 2}
    gate.status = 200
    until(lambda: totals(tripod) == {"done": 2})


def test_a_batch_whose_key_is_wrong_from_the_start_fails(tripod, gate, copies):
    gate.status = 401
    gate.opened.set()
    command = ("submit", "--wait", "--batch", "night", "--model-url", gate.url, *copies(2))
    assert "HTTP 401" in tripod.run(*command, status=2).stderr


def test_a_client_that_may_start_no_daemon_waits_out_a_restart(tripod, start, gate, copies, until):
    tripod.env["TRIPOD_DAEMON_BY_HAND_ONLY"] = "true"
    daemon = start("tripodd")
    client = start("tripod", "submit", "--wait", "--model-url", gate.url, *copies(1))
    until(lambda: gate.keys)
    daemon.kill()
    daemon.wait()
    gate.opened.set()
    start("tripodd")
    assert client.wait(120) == 0


def test_sigterm_lets_tasks_finish_and_starts_no_more(tripod, start, gate, copies, until):
    first, late = copies(2)
    tripod.env["TRIPOD_DAEMON_DRAIN_SECONDS"] = "600"
    daemon = start("tripodd")
    tripod.run("submit", first, "--model-url", gate.url)
    until(lambda: gate.keys)
    assert "(under way for " in tripod.run("status").stdout
    daemon.terminate()
    until(lambda: status(tripod)["queue"].get("draining"))
    tripod.run("submit", late)
    assert digests([late]).isdisjoint(stored(tripod))
    gate.opened.set()
    assert daemon.wait(120) == 0
    assert "stopping: no task is under way" in daemon.log.read_text()
    start("tripodd")
    until(lambda: totals(tripod) == {"done": 2})


def test_a_second_signal_ends_a_drain(tripod, start, gate, copies, until):
    tripod.env["TRIPOD_DAEMON_DRAIN_SECONDS"] = "600"
    daemon = start("tripodd")
    tripod.run("submit", *copies(1), "--model-url", gate.url)
    until(lambda: gate.keys)
    daemon.terminate()
    until(lambda: "to finish" in daemon.log.read_text())
    daemon.terminate()
    assert daemon.wait(120) == 0


def test_a_task_whose_workers_keep_dying_fails_its_job(tripod, start, gate, copies, until):
    tripod.env |= {"TRIPOD_DAEMON_MAX_ATTEMPTS": "2", "TRIPOD_MODEL_THREADS": "1"}
    daemon = start("tripodd")
    tripod.run("submit", *copies(1), "--model-url", gate.url)
    for attempt in (1, 2):
        until(lambda: len(gate.keys) >= attempt)  # noqa: B023
        for pid in workers(daemon).values():
            os.kill(pid, signal.SIGTERM)
    until(lambda: totals(tripod) == {"failed": 1})
    assert "was killed by SIGTERM (2 attempts)" in status(tripod)["jobs"][0]["reason"]


def test_a_batch_is_cancelled_and_retried_alone(tripod, parked, copies):
    apps = copies(3)
    tripod.run("submit", "--batch", "one", *apps[:2])
    tripod.run("submit", "--batch", "two", apps[2])
    assert len(tripod.json("status", "--batch", "two")[0]["jobs"]) == 1
    assert len(tripod.json("cancel", "--batch", "one")) == 2
    assert totals(tripod) == {"running": 1, "cancelled": 2}
    assert "no job has failed" in tripod.run("retry").stderr
    assert not tripod.json("retry", "--cancelled", "--batch", "two")
    assert len(tripod.json("retry", "--cancelled")) == 2
    (extract,) = (lane for lane in status(tripod)["queue"]["lanes"] if lane["name"] == "extract")
    assert int(extract["queued"]) == 3
    assert "either" in tripod.run("cancel", status=2).stderr


def test_bulk_work_pauses_at_the_reserve(tripod, start, parked, copies, until):
    bulk, by_hand = copies(2)
    tripod.run("submit", "--batch", "night", bulk)
    tripod.run("submit", by_hand)
    parked.kill()
    tripod.env["TRIPOD_RETENTION_RESERVE_MIB"] = "1000000000"
    start("tripodd")
    until(lambda: totals(tripod) == {"running": 1, "done": 1})
    assert set(stored(tripod)) == digests([by_hand])
    assert re.search("^Paused .*reserve", tripod.run("status").stdout, re.MULTILINE)


def test_programs_of_another_version_are_refused(tripod, start, copies, other_release):
    folder = other_release("tripod", "tripod-candidate-ranker")
    start(folder / "tripodd")
    client = subprocess.run([folder / "tripod", "list"], env=tripod.env, capture_output=True)
    assert client.returncode == 2
    assert b"this client is 9" in client.stderr
    assert "ranker cannot start: it is version 9" in tripod.run("scan", *copies(1), status=2).stderr


@pytest.mark.parametrize("fault", ["kills", "disk", "outage"])
def test_a_disturbed_batch_ends_as_an_undisturbed_one(fault):
    samples, rounds = {"kills": (100, 0), "disk": (60, 2), "outage": (8, 1)}[fault]
    options = f"--samples {samples} --kills 20 --rounds {rounds} --fault-seconds 0".split()
    command = [sys.executable, ROOT / "benchmarks" / "faults.py", fault, *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    assert f"all {samples} reports are equal" in done.stdout
