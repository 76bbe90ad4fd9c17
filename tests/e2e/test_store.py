"""Looking after a store: export and import, backups, retention and the reserve."""

import hashlib
import os
import subprocess
import time

import pytest
from conftest import Tripod


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def files(tripod):
    return {path.name: path for path in tripod.data_dir.glob("samples/??/*")}


def reports(tripod):
    hashes = sorted(entry["sample"]["sha256"] for entry in tripod.json("list"))
    return tripod.json("show", *hashes) if hashes else []


@pytest.fixture
def other(tmp_path):
    return Tripod(tmp_path / "other")


@pytest.fixture
def serve(tripod, tmp_path, until):
    """Starts tripodd by hand."""
    started = []

    def start(**variables):
        log = tmp_path / "by-hand.log"
        with log.open("w") as stderr:
            started.append(
                subprocess.Popen(
                    [tripod.bin / "tripodd"], env=tripod.env | variables, stderr=stderr
                )
            )
        until(lambda: " serves " in log.read_text())
        return started[-1]

    yield start
    for daemon in started:
        daemon.terminate()
        daemon.wait()


def test_import_is_idempotent_and_survives_a_bad_file(tripod, other, tmp_path, copies):
    tripod.run("scan", *copies(40))
    export = tmp_path / "all.tripod"
    tripod.run("export", export)
    whole = export.read_bytes()
    for content, complaint in [
        (b"", "it is empty"),
        (b"PK\3\4" * 10, "not what 'tripod export' writes"),
        (whole[:-2000] + b"\0" * 2000, "it is damaged at byte"),
        (whole[:-2000], "the 32 samples before that are merged"),
    ]:
        (tmp_path / "bad").write_bytes(content)
        assert complaint in other.run("import", tmp_path / "bad", status=2).stderr
    assert int(other.json("import", export)[0]["new_samples"]) == 8
    assert "nothing is new" in other.run("import", export).stdout
    assert reports(other) == reports(tripod)
    assert files(other).keys() == files(tripod).keys()
    assert other.json("status")[0]["totals"] == tripod.json("status")[0]["totals"]
    assert "is not an export" in tripod.run("export", tmp_path / "app0.apk", status=2).stderr


def test_an_export_goes_through_a_pipe(tripod, other, copies):
    one, two = copies(2)
    tripod.run("scan", one)
    tripod.run("scan", "--batch", "b", two)
    program = tripod.bin / "tripod"
    command = [program, "export", "-", "--batch", "b", "--no-samples"]
    export = subprocess.run(command, env=tripod.env, capture_output=True, check=True).stdout
    subprocess.run([program, "import", "-"], env=other.env, input=export * 2, check=True)
    assert reports(other) == tripod.json("show", sha256(two))
    assert not files(other)


def test_a_backup_taken_mid_batch_restores_to_a_store_that_finishes_it(
    tripod, other, tmp_path, copies, serve
):
    serve()
    apps = copies(30)
    tripod.run("submit", "--batch", "b", *apps)
    tripod.run("backup", tmp_path / "backup")
    other.run("restore", tmp_path / "backup")
    for store in (tripod, other):
        assert int(store.json("batch", "b", "--wait")[0]["counts"]["analysed"]) == 30
    assert [r | {"time": ""} for r in reports(other)] == [r | {"time": ""} for r in reports(tripod)]
    assert not list((tripod.data_dir / "snapshots").iterdir())


def test_restore_replaces_the_store_of_a_running_daemon(tripod, tmp_path, copies, serve):
    daemon = serve()
    one, two = copies(2)
    backup = tmp_path / "backup"
    tripod.run("scan", one)
    (first,) = tripod.json("backup", backup)
    before = reports(tripod)
    tripod.run("scan", two)
    tripod.run("backup", backup)
    assert "--replace" in tripod.run("restore", first["path"], status=2).stderr
    tripod.run("restore", first["path"], "--replace")
    assert reports(tripod) == before
    tripod.run("restore", backup, "--replace")
    assert len(reports(tripod)) == 2
    assert daemon.poll() is None and len(list(tripod.data_dir.glob("store.replaced-*"))) == 2


def test_a_damaged_backup_changes_nothing(tripod, other, tmp_path, copies):
    one, two = copies(2)
    tripod.run("scan", one)
    other.run("scan", two)
    before = reports(other)
    tripod.run("backup", tmp_path / "backup")
    table = next(tmp_path.glob("backup/*/store/*.sst"))
    table.write_bytes(table.read_bytes()[:-1])
    assert "is damaged" in other.run("restore", tmp_path / "backup", "--replace", status=2).stderr
    assert reports(other) == before
    assert "neither empty nor a backup" in tripod.run("backup", tmp_path, status=2).stderr
    assert "inside the data" in tripod.run("backup", tripod.data_dir / "b", status=2).stderr
    assert "no store" in Tripod(tmp_path / "typo").run("backup", tmp_path / "b", status=2).stderr


def test_a_newer_store_is_refused_untouched_by_every_command(tripod, other, tmp_path, copies):
    other.run("scan", *copies(1))
    other.run("export", tmp_path / "export")
    other.run("backup", tmp_path / "backup")
    tripod.data_dir.mkdir()
    (tripod.data_dir / "format").write_text("999\n")
    for command in [
        ("import", tmp_path / "export"),
        ("restore", tmp_path / "backup", "--replace"),
        ("backup", tmp_path / "new"),
        ("export", tmp_path / "new"),
        ("prune", "--samples", "0d"),
    ]:
        assert "newer Tripod" in tripod.run(*command, status=2).stderr
    assert [path.name for path in tripod.data_dir.iterdir()] == ["format"]


def test_retention_is_off_until_set_and_separate_for_each_kind(tripod, copies, serve, until):
    old, noted, again, recent = apps = copies(4)
    tripod.run("scan", *apps)
    tripod.run("note", sha256(noted), "--tag", "evidence")
    for app in (old, noted, again):
        os.utime(files(tripod)[sha256(app)], (0, time.time() - 40 * 86400))
    tripod.run("scan", again)
    assert "retention is off" in tripod.run("prune").stderr
    tripod.env["TRIPOD_RETENTION_SAMPLES_DAYS"] = "30"
    (planned,) = tripod.json("prune", "--dry-run", "--list")
    assert (planned["sha256"], int(planned["bytes"])) == ([sha256(old)], old.stat().st_size)
    assert "3 samples" in tripod.run("prune", "--dry-run", "--reports", "0d").stdout
    assert len(files(tripod)) == len(reports(tripod)) == 4

    serve()
    until(lambda: sha256(old) not in files(tripod))
    assert len(reports(tripod)) == 4
    tripod.run("prune", "--reports", "0d")
    assert [report["sample"]["sha256"] for report in reports(tripod)] == [sha256(noted)]
    assert len(files(tripod)) == 3
    assert tripod.json("scan", recent)[0]["revision"] == 1


def test_no_sample_is_taken_into_the_reserve(tripod, copies):
    tripod.env["TRIPOD_RETENTION_RESERVE_MIB"] = str(2**32 - 1)
    refusal = tripod.run("submit", *copies(3), status=2).stderr
    assert "3 of 3 files not submitted" in refusal and "retention.reserve_mib" in refusal
    assert not files(tripod)
