"""Feeds as Info-ZIP writes them. tests/extractor has the ciphers and limits in detail."""

import hashlib
import subprocess

import pytest


@pytest.mark.parametrize("options", [["-0"], ["-fz"], ["-P", "infected"], ["-0", "-Pinfected"]])
def test_each_app_arrives_whole_and_links_and_folders_are_passed_over(
    tripod, copies, tmp_path, options
):
    day = tmp_path / "day"
    day.mkdir()
    apps = [app.read_bytes() for app in copies(2)]
    for number, app in enumerate(apps):
        (day / f"sample{number}").write_bytes(app)
    (day / "link.apk").symlink_to("sample0")
    subprocess.run(["zip", "-qry", *options, "feed.zip", "day"], cwd=tmp_path, check=True)
    reports = tripod.json("scan", tmp_path / "feed.zip")
    hashes = sorted(hashlib.sha256(app).hexdigest() for app in apps)
    assert sorted(report["sample"]["sha256"] for report in reports) == hashes
