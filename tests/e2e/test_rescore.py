"""The policy and `tripod rescore`, through the programs."""

import re
import subprocess

import pytest
from test_agents import backend  # noqa: F401

BAN = """title: Is banned
summary: We do not want this app.
severity: malicious
match: {app: {package: forwarder}}
"""


@pytest.fixture
def override(tripod, tmp_path):
    """Writes a file in the overrides folder."""
    folder = tmp_path / "overrides"
    (folder / "rules").mkdir(parents=True)
    tripod.env["TRIPOD_OVERRIDES"] = str(folder)
    return lambda name, text: (folder / name).write_text(text)


def show(tripod, report, *options):
    return tripod.json("show", report["sample"]["sha256"], *options)[0]


def test_a_report_shows_its_opinions_shares_and_versions(tripod, build_app):
    (report,) = tripod.json("scan", build_app("forwarder"))
    verdict, versions = report["verdict"], report["versions"]
    assert verdict["score"] == sum(finding["points"] for finding in report["findings"]) > 0
    assert verdict["policy_label"] in ("suspicious", "malicious")
    assert re.fullmatch("[0-9a-f]{64}", report["bundle_sha256"])
    assert all(versions[name] for name in ("attack", "rules", "policy"))
    assert "basis" not in report
    text = " ".join(tripod.run("show", report["sample"]["sha256"]).stdout.split())
    assert f"Score {report['findings'][0]['points']} of {verdict['score']} points" in text
    assert f"rules: {verdict['rules_label']}; policy: {verdict['policy_label']}" in text
    assert f"Bundle {report['bundle_sha256']}" in text
    assert "ATT&CK Mobile {attack}, rules {rules}, policy {policy}".format(**versions) in text


def test_a_new_policy_applies_to_chosen_samples_or_all(tripod, copies, override):
    apps = copies(2)
    first, second = tripod.json("scan", *apps)
    override("policy.yaml", "{decider: policy, suspicious_at: 9000, malicious_at: 9000}")
    (change,) = tripod.json("rescore", first["sample"]["sha256"][:12])
    assert (change["before"], change["after"]["label"]) == (first["verdict"], "benign")
    assert show(tripod, second) == second
    done = tripod.run("rescore")
    assert f"label {second['verdict']['label']} -> benign" in done.stdout
    assert "2 checked: 1 with a new label, 0 with other changes, 1 unchanged" in done.stderr
    assert [entry["verdict"]["label"] for entry in tripod.json("list")] == ["benign"] * 2
    assert show(tripod, first, "--revision", 1) == first
    assert [report["revision"] for report in tripod.json("scan", *apps)] == [2, 2]


def test_a_models_work_is_kept_and_never_asked_for_again(tripod, build_app, override, backend):  # noqa: F811
    tripod.env |= {"TRIPOD_MODEL_URL": backend.url, "TRIPOD_MODEL_NAME": "m"}
    tripod.env["TRIPOD_MODEL_MAX_LEADS"] = "1"
    app = build_app("forwarder")
    (report,) = tripod.json("scan", app)
    calls = len(backend.requests)

    assert tripod.json("rescore", "--force") == []
    recomputed = show(tripod, report)
    assert recomputed["time"] > report["time"]
    assert recomputed | {"time": report["time"]} == report

    override("policy.yaml", "claim_percent: 300")
    assert tripod.json("scan", app)[0]["verdict"]["score"] > report["verdict"]["score"]

    override("rules/ban.yaml", BAN)
    (change,) = tripod.json("rescore")
    assert (change["gained"], change["lost"]) == (["rule:ban (malicious)"], [])
    after = show(tripod, report)
    assert "explorer:m" in [finding["proposed_by"] for finding in after["findings"]]
    assert after["verdict"]["model_label"] == "malicious"
    for field in ("analysis", "usage", "summary", "bundle_sha256"):
        assert after[field] == report[field]
    assert len(backend.requests) == calls


def test_a_running_daemon_takes_up_changed_overrides_and_survives_bad_ones(
    tripod, copies, override, until, tmp_path
):
    log = tmp_path / "log"
    with log.open("w") as stderr:
        daemon = subprocess.Popen([tripod.bin / "tripodd"], env=tripod.env, stderr=stderr)
    try:
        until(lambda: " serves " in log.read_text())
        reports = tripod.json("scan", *copies(2))
        override("policy.yaml", "suspicious_at: soon")
        assert "policy.yaml:1: suspicious_at" in tripod.run("rescore", status=2).stderr
        override("policy.yaml", "")
        override("rules/ban.yaml", BAN.replace("malicious", "dire"))
        errors = tripod.run("rescore", status=2).stderr
        assert errors.count("ban.yaml") == 1
        assert "2 failed and kept as before" in errors
        assert [show(tripod, report) for report in reports] == reports

        override("rules/ban.yaml", BAN)
        assert len(tripod.json("rescore", "--fail-on", "malicious", status=1)) == 2
        assert tripod.json("status")[0]["pid"] == daemon.pid

        tripod.env["TRIPOD_OVERRIDES"] = str(tmp_path / "overrides" / "rules")
        assert "has other settings" in tripod.run("rescore", status=2).stderr
    finally:
        daemon.terminate()
        daemon.wait()


def test_only_a_new_extractor_needs_the_samples_bytes(tripod, build_app, override, tmp_path):
    (report,) = tripod.json("scan", build_app("forwarder"))
    (stored,) = (tripod.data_dir / "samples").glob(f"*/{report['sample']['sha256']}")
    away = stored.rename(tmp_path / "away")
    override("rules/ban.yaml", BAN)
    assert len(tripod.json("rescore")) == 1
    (tmp_path / "overrides/android/catalogue").mkdir(parents=True)
    override("android/catalogue/ours.yaml", "capabilities: []")
    assert "1 failed" in tripod.run("rescore", status=2).stderr
    away.rename(stored)
    assert tripod.json("rescore") == []
    assert show(tripod, report)["versions"]["extractor"] != report["versions"]["extractor"]


def test_rescore_names_what_it_cannot_find(tripod, tmp_path):
    assert "0 checked" in tripod.run("rescore").stderr
    assert "no such sample" in tripod.run("rescore", "abc", status=2).stderr
    (tmp_path / "note.txt").write_text("Not an app.")
    (receipt,) = tripod.json("submit", tmp_path / "note.txt")
    assert "has no report" in tripod.run("rescore", receipt["sample"]["sha256"], status=2).stderr
    assert "--force" in tripod.run("rescore", "--help").stdout


def test_a_new_yara_rule_runs_on_stored_samples(tripod, build_app, override, tmp_path):
    tripod.run("scan", build_app("forwarder"))
    (tmp_path / "overrides/yara").mkdir()
    override("yara/ours.yar", 'rule Host { strings: $a = "forwarder.invalid" condition: $a }')
    (change,) = tripod.json("rescore")
    (gained,) = change["gained"]
    assert gained.startswith("rule:yara/ours")
