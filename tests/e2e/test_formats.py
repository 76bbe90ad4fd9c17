"""The manifest and signers that the programs report, beside Android's own tools."""

import subprocess
import sys

from conftest import ROOT


def compare(tripod, files):
    tool = ROOT / "tests" / "oracles" / "manifests.py"
    command = [sys.executable, tool, "--tripod", tripod.bin / "tripod", *files]
    done = subprocess.run(command, env=tripod.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    for field in ("package", "permissions", "components"):
        assert f"{field}: {len(files)} of {len(files)} agree" in done.stdout
    return done.stdout


def test_real_apps_agree_with_aapt2_and_apksigner(tripod, test_data):
    apps = sorted((test_data / "corpus").glob("*.apk"))
    assert apps
    assert "signers: " in compare(tripod, apps)


def test_real_apps_show_no_tampering(tripod, test_data):
    for app in sorted((test_data / "corpus").glob("*.apk")):
        for view in ("manifest", "files"):
            for answer in tripod.json("inspect", app, view):
                assert not [each for each in answer.get("anomalies", []) if each.get("tampering")]


def test_a_signed_app_and_a_bundle_are_read_in_the_sandbox(tripod, build_app, tmp_path):
    app = build_app("formats")
    for form in ("signed", "bundle"):
        script = ROOT / "tests" / "fixtures" / "repack_app.sh"
        subprocess.run([script, form, app, tmp_path / form], check=True)
    assert "signers: 1 of 1 agree" in compare(tripod, [tmp_path / "signed", tmp_path / "bundle"])
