"""`tripod allow`, on apps that we sign ourselves."""

import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

REPACK = Path(__file__).resolve().parents[1] / "fixtures" / "repack_app.sh"
WHY = ("--reason", "Our own \x1b[2J sync app", "--expires", "30d")


@pytest.fixture(scope="module")
def apps(build_app, tmp_path_factory):
    """The same alerting app, signed in several ways."""
    folder = tmp_path_factory.mktemp("signed")
    made = {"unsigned": build_app("forwarder")}
    for name, form in [("ours", "v2"), ("theirs", "v2"), ("v1", "v1")]:
        made[name] = folder / f"{name}.apk"
        subprocess.run([REPACK, form, made["unsigned"], made[name]], check=True)
    made["altered"] = Path(shutil.copyfile(made["ours"], folder / "altered.apk"))
    with zipfile.ZipFile(made["altered"], "a") as package:
        package.comment = b"changed after signing"
    # Nothing signs the padding of the signing block, so this is a new sample of the same signer.
    content = bytearray(made["ours"].read_bytes())
    content[content.index(b"APK Sig Block 42") - 9] ^= 1
    made["later"] = folder / "later.apk"
    made["later"].write_bytes(content)
    return made


def alerts(report):
    return [f["proposed_by"] for f in report["findings"] if f["severity"] != "info"]


def test_an_allowance_covers_stored_and_future_reports_of_one_signer(tripod, apps):
    (report,) = tripod.json("scan", apps["ours"])
    sha256 = report["sample"]["sha256"]
    added = [tripod.json("allow", "add", sha256, "--rule", r, *WHY)[0] for r in alerts(report)]
    assert (added[0]["signer"], added[0]["package"]) == (
        report["signers"][0]["sha256"],
        "app.forwarder",
    )
    assert sorted(a["id"] for a in added) == [a["id"] for a in tripod.json("allow", "list")]

    (silenced,) = tripod.json("show", sha256, "--fail-on", "unknown")
    assert [s["finding"]["proposed_by"] for s in silenced["silenced"]] == alerts(report)
    assert tripod.json("list")[0]["verdict"] == silenced["verdict"]
    for text in (tripod.run("show", sha256).stdout, tripod.run("allow", "list").stdout):
        assert added[0]["id"] in text
        assert "sync app" in text
        assert "\x1b" not in text

    later, *others = tripod.json("scan", *(apps[name] for name in ("later", "theirs", "altered")))
    assert later["verdict"]["label"] == "benign"
    assert [other["verdict"] for other in others] == [report["verdict"]] * 2
    assert tripod.json("rescore", "--force") == []
    assert tripod.json("show", sha256)[0]["silenced"] == silenced["silenced"]

    tripod.run("allow", "remove", *(allowance["id"] for allowance in added))
    assert tripod.json("show", sha256)[0]["verdict"] == report["verdict"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("unsigned", "not signed"), ("v1", "only claimed"), ("altered", "only claimed")],
)
def test_only_a_verified_signer_can_be_allowed(tripod, apps, name, cause):
    (report,) = tripod.json("scan", apps[name])
    arguments = ("allow", "add", report["sample"]["sha256"], "--rule", alerts(report)[0], *WHY)
    assert cause in tripod.run(*arguments, status=2).stderr
    assert tripod.json("allow", "list") == []


def test_a_mistaken_command_says_what_is_wrong(tripod, apps):
    (report,) = tripod.json("scan", apps["ours"])
    add = ("add", report["sample"]["sha256"])
    for arguments, cause in [
        ((), "ACTION is required"),
        ((*add, "--rule", "x"), "--reason and --expires"),
        ((*add, "--rule", "x", *WHY), alerts(report)[0].removeprefix("rule:")),
        ((*add, "--rule", "x", "--rule", "y", *WHY), "--rule"),
        ((*add, "--rule", "x", *WHY, "--expires", "2020-01-01"), "must lie ahead"),
        (("remove", "abc"), "no such allowance"),
    ]:
        assert cause in tripod.run("allow", *arguments, status=2).stderr
