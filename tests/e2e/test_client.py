"""The command line, with the daemon that it starts by itself."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

PAGE = b"<!DOCTYPE html><html><body>404 Not Found</body></html>"
PDF = b"%PDF-1.4\n" + b"nothing to see\n" * 9


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def hashes(records):
    return [record["sample"]["sha256"] for record in records]


def archive(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as feed:
        for name, content in members.items():
            feed.writestr(name, content)
    return packed.getvalue()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def test_scan_prints_in_the_order_given_and_leaves_no_daemon(tripod, copies):
    apps = copies(5)[::-1]
    reports = tripod.json("scan", *apps)
    assert hashes(reports) == [sha256(app) for app in apps]
    assert {report["analysis"] for report in reports} == {"rules_only"}
    assert not tripod.is_served()
    assert hashes(tripod.json("list")) == hashes(reports)[::-1]
    assert (tripod.data_dir / "run").stat().st_mode & 0o777 == 0o700


def test_options_stand_before_or_after_the_command(tripod, copies, tmp_path):
    (app,) = copies(1)
    elsewhere = tmp_path.joinpath(*["a-long-name" * 8] * 3)
    before = tripod.run("--data-dir", elsewhere, "--format", "json", "scan", app).stdout
    assert tripod.json("show", sha256(app), "--data-dir", elsewhere) == [json.loads(before)]
    assert tripod.json("list") == []
    assert "--fail-on" in tripod.run("scan", "--help").stdout
    assert tripod.run("--version").stdout.startswith("tripod ")
    assert "see 'tripod scan --help'" in tripod.run("scan", app, "--format=xml", status=2).stderr


def test_a_slip_on_the_command_line_is_met_with_what_to_type(tripod, tmp_path):
    for words, advice in [
        (["scna", "a.apk"], "'scna' is not a command (did you mean 'scan'?)"),
        (["rules", "lnit"], "did you mean 'lint'?); see 'tripod rules --help'"),
        (["rules"], "name one of lint, test"),
        (["frobnicate"], "'frobnicate' is not a command; see"),
        ([tmp_path], "put 'scan' before it"),
        (
            ["scan", "a.apk", "--formt=json"],
            "'--formt' is not an option (did you mean '--format'?)",
        ),
        (["show", "--rev"], "did you mean '--revision'?"),
        (["scan", "a.apk", "--json"], "did you mean '--format json'?"),
        (["scan", "a.apk", "-o", "a.html"], "'> FILE'"),
    ]:
        assert advice in tripod.run(*words, status=2).stderr
    assert tripod.run("version").stdout == tripod.run("--version").stdout
    assert tripod.run("help", "scan").stdout == tripod.run("scan", "--help").stdout


def test_a_slip_in_the_daemons_flags_is_met_with_what_to_type(tripod):
    for program, word, advice in [
        ("tripodd", "--spol=x", "did you mean '--spool'?); see 'tripodd --help'"),
        ("tripodd", "a.apk", "samples go to 'tripod'"),
        ("tripod-node", "--jion", "did you mean '--join'?); see 'tripod-node --help'"),
    ]:
        command = [tripod.bin / program, word]
        done = subprocess.run(command, env=tripod.env, capture_output=True, text=True, timeout=60)
        assert done.returncode == 2
        assert advice in done.stderr


def test_a_misspelt_variable_is_pointed_out_and_a_foreign_one_is_not(tripod):
    tripod.env |= {"TRIPOD_MODEL_ULR": "http://a.invalid/v1", "TRIPOD_COORDINATOR_PORT": "7447"}
    said = tripod.run("list").stderr
    assert "ULR is no setting, and is ignored (did you mean 'TRIPOD_MODEL_URL'?)" in said
    assert said.count("is no setting") == 1


def test_a_file_stands_for_its_hash_and_a_hash_for_its_file(tripod, copies):
    (app,) = copies(1)
    with app.open("rb") as piped:
        subprocess.run(
            [tripod.bin / "tripod", "submit", "--wait", "-"],
            stdin=piped,
            env=tripod.env,
            check=True,
        )
    assert hashes(tripod.json("show", app)) == [sha256(app)]
    assert tripod.json("inspect", sha256(app)[:8], "code") == tripod.json("inspect", app, "code")
    assert "comes first" in tripod.run("inspect", "code", app, status=2).stderr
    assert "download it" in tripod.run("scan", "https://a.invalid/a.apk", status=2).stderr
    tripod.run("prune", "--samples", "0d")
    assert "pruned" in tripod.run("inspect", sha256(app), "code", status=2).stderr


def test_fail_on_gives_1_and_an_error_outranks_it(tripod, copies):
    (app,) = copies(1)
    tripod.run("scan", app)
    tripod.run("scan", app, "--fail-on", "suspicious", status=1)
    tripod.run("scan", app, "absent.apk", "--fail-on", "suspicious", status=2)


def test_bad_input_is_named_and_stops_nothing_else(tripod, copies, tmp_path):
    (app,) = copies(1)
    huge = write(tmp_path / "huge.apk", b"")
    os.truncate(huge, 5 << 30)
    causes = {
        tmp_path / "absent.apk": "No such file",
        write(tmp_path / "empty.apk", b""): "empty",
        write(tmp_path / "page.apk", PAGE): "HTML",
        write(tmp_path / "paper.apk", PDF): "PDF",
        write(tmp_path / "cut.apk", app.read_bytes()[:700]): "ZIP",
        huge: "4 GiB",
    }
    done = tripod.run("scan", *causes, app, "--format", "json", status=2)
    assert hashes([json.loads(done.stdout)]) == [sha256(app)]
    errors = dict(line.split(": ", 2)[1:] for line in done.stderr.splitlines() if ".apk: " in line)
    for path, cause in causes.items():
        assert cause in errors[str(path)]
    (status,) = tripod.json("status")
    assert any("HTML" in job["reason"] for job in status["jobs"])
    assert "HTML" in tripod.run("show", sha256(tmp_path / "page.apk"), status=2).stderr


def test_only_a_feed_may_pass_the_size_limit_and_nothing_else_is_copied(tripod, copies, tmp_path):
    (app,) = copies(1)
    padded = write(tmp_path / "padded.apk", app.read_bytes())
    os.truncate(padded, 5 << 30)
    # A hole between two entries keeps the file sparse.
    sparse = tmp_path / "sparse.apk"
    with zipfile.ZipFile(app) as source, zipfile.ZipFile(sparse, "w") as target:
        for entry in source.infolist():
            target.writestr(entry, source.read(entry))
        target.start_dir = 5 << 30
        target.writestr("assets/last", "")
    errors = tripod.run("scan", padded, sparse, status=2).stderr
    assert "padded.apk: it is a ZIP archive that cannot be read" in errors
    assert "sparse.apk: it is an app larger than the limit" in errors
    assert not list(tripod.data_dir.glob("samples/*/*"))


def test_a_directory_is_walked_and_odd_names_stay_text(tripod, copies, tmp_path):
    first, second = copies(2)
    folder = tmp_path / "in"
    write(folder / "a" / os.fsdecode(b"\x1b[2J\n\xff.apk"), first.read_bytes())
    write(folder / "b" / "no extension", second.read_bytes())
    write(folder / "c.apk", second.read_bytes())
    write(folder / "paper.pdf", PDF)
    (folder / "loop").symlink_to(folder)
    done = tripod.run("scan", folder, "--data-dir", folder / "data")
    assert "\x1b" not in done.stdout + done.stderr
    assert "2 analysed" in done.stderr
    assert "1 repeated, 1 skipped" in done.stderr
    assert hashes(tripod.json("scan", folder / "b", folder / "a")) == [
        sha256(second),
        sha256(first),
    ]


def test_a_feed_gives_a_report_for_each_app_in_it(tripod, copies, tmp_path):
    apps = copies(3)
    inner = archive({"deep.apk": apps[1].read_bytes(), "notes.pdf": PDF, "meta.json": b"{}"})
    members = {"one": apps[0].read_bytes(), "inner.zip": inner, "miss.apk": PAGE}
    feed = write(tmp_path / "daily.zip", archive(members | {"three.apk": apps[2].read_bytes()}))
    for times in (1, 2):
        done = tripod.run("scan", feed, "--batch", "night", "--format", "json", status=2)
        reports = [json.loads(line) for line in done.stdout.splitlines()]
        assert hashes(reports) == [sha256(app) for app in apps]
        seen = [(s["name"], s["feed"], s["batch"]) for s in reports[1]["sightings"]]
        assert seen == [("deep.apk", f"{feed}!/inner.zip", "night")] * times
        assert "daily.zip!/miss.apk: " in done.stderr
        assert "2 skipped (not Android), 1 failed" in done.stderr


def test_a_feed_of_many_pages_loses_no_member(tripod, tmp_path):
    feed = archive({f"{number}.pdf": PDF + b"%d" % number for number in range(300)})
    assert "300 skipped" in tripod.run("scan", write(tmp_path / "feed.zip", feed)).stderr


def test_submit_returns_at_once_and_the_daemon_finishes_alone(tripod, copies, until):
    apps = copies(3)
    expected = [sha256(app) for app in apps]
    assert hashes(tripod.json("submit", *apps)) == expected
    for app in apps:
        app.unlink()
    until(lambda: not tripod.is_served())
    assert sorted(hashes(tripod.json("list"))) == sorted(expected)


def test_show_takes_a_prefix_that_only_one_sample_has(tripod, copies):
    apps = copies(17)
    assert len(tripod.run("submit", "--wait", *apps).stdout.splitlines()) == len(apps)
    digest = sha256(apps[0])
    assert hashes(tripod.json("show", digest[:12].upper())) == [digest]
    digits = [sha256(app)[0] for app in apps]
    assert "more digits" in tripod.run("show", max(digits, key=digits.count), status=2).stderr
    assert "no such sample" in tripod.run("show", "0" * 64, status=2).stderr
    assert "not a SHA-256" in tripod.run("show", "app.apk", status=2).stderr


def test_seen_bytes_start_no_worker_and_new_rules_no_extractor(tripod, copies, tmp_path):
    (app,) = copies(1)
    log = tripod.data_dir / "tripodd.log"

    def scan():
        log.unlink(missing_ok=True)
        (report,) = tripod.json("scan", app)
        return report, log.read_text()

    first, _ = scan()
    again, events = scan()
    assert "started" not in events
    assert (len(again.pop("sightings")), len(first.pop("sightings"))) == (2, 1)
    assert again == first

    write(tmp_path / "overrides" / "rules" / "notes.txt", b"not a rule")
    tripod.env["TRIPOD_OVERRIDES"] = str(tmp_path / "overrides")
    ranked, events = scan()
    assert "started tripod-candidate-ranker" in events
    assert "tripod-extractor" not in events
    assert ranked["versions"]["rules"] != first["versions"]["rules"]
    assert ranked["revision"] == 1


def test_a_bad_override_fails_the_job_and_retry_completes_it(tripod, copies, tmp_path, until):
    (app,) = copies(1)
    rule = write(tmp_path / "overrides" / "rules" / "mine.yaml", b"surprise: 1\n")
    tripod.env["TRIPOD_OVERRIDES"] = str(tmp_path / "overrides")
    assert "mine.yaml:1: unknown key 'surprise'" in tripod.run("scan", app, status=2).stderr
    rule.unlink()
    assert [job["state"] for job in tripod.json("retry")] == ["running"]
    until(lambda: tripod.json("list"))


def test_concurrent_and_back_to_back_clients_never_race_with_the_daemon(tripod, copies, until):
    apps = copies(4)

    def session(app):
        for _ in range(3):
            assert hashes(tripod.json("scan", app, apps[0]))[0] == sha256(app)
            tripod.run("status")

    with ThreadPoolExecutor(len(apps)) as pool:
        list(pool.map(session, apps))
    assert len(tripod.json("show", sha256(apps[1]))[0]["sightings"]) == 3
    until(lambda: not tripod.is_served())


def test_inspect_starts_no_daemon(tripod, copies):
    tripod.run("inspect", copies(1)[0], "manifest")
    assert not tripod.data_dir.exists()


def test_a_newer_store_is_refused_untouched(tripod):
    write(tripod.data_dir / "format", b"999\n")
    assert "newer Tripod" in tripod.run("list", status=2).stderr
    assert os.listdir(tripod.data_dir) == ["format"]


@pytest.mark.parametrize(
    ("present", "missing"), [((), "tripodd"), (("tripodd",), "tripod-extractor")]
)
def test_a_missing_program_is_named(tripod, copies, tmp_path, present, missing):
    for program in ("tripod", *present):
        shutil.copy(tripod.bin / program, tmp_path)
    command = [tmp_path / "tripod", "scan", *copies(1)]
    done = subprocess.run(command, env=tripod.env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2
    assert f"cannot start {tmp_path / missing}" in done.stderr
