"""`tripod rules`, and the user's YARA rules."""

import io
import shutil
import zipfile
from pathlib import Path

import pytest

READS_SMS = """
title: Reads SMS
severity: info
match: {uses: {capability: sms.read}}
"""


@pytest.fixture(scope="module")
def app(build_app):
    return build_app("forwarder")


@pytest.fixture
def overrides(tripod, tmp_path):
    """Writes files into the overrides folder."""
    folder = tmp_path / "overrides"
    folder.mkdir()
    tripod.env["TRIPOD_OVERRIDES"] = str(folder)

    def write(files):
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        return folder

    return write


def outcomes(checks):
    return [(check["outcome"], check["rule"]) for check in checks]


def yara_findings(report):
    return {f["proposed_by"][10:]: f for f in report["findings"] if "yara/" in f["proposed_by"]}


def test_lint_names_every_bad_rule(tripod, overrides):
    overrides({"rules/good.yaml": READS_SMS + "attack: [T1412]"})
    [warning] = tripod.json("rules", "lint")
    assert "reported as T1636.004" in warning["message"]
    overrides(
        {
            "rules/a.yaml": READS_SMS + "colour: red",
            "rules/b.yaml": READS_SMS.replace("sms.read", "sms.eat"),
            "yara/c.yar": 'rule c { meta: attack = "T9999, T1582" condition: true }',
        }
    )
    printed = tripod.run("rules", "lint", status=2).stdout
    for cause in ["a.yaml:5", "b.yaml: unknown capability", "T9999 is not", "T1582 will be left"]:
        assert cause in printed


def test_the_built_in_rules_pass_the_lint_of_a_users(tripod):
    configs = Path(__file__).parents[2] / "configs"
    assert " 0 errors, 0 warnings\n" in tripod.run("rules", "lint", configs).stderr


def test_lint_needs_rules(tripod, tmp_path):
    assert "name a folder" in tripod.run("rules", "lint", status=2).stderr
    assert "no rules in" in tripod.run("rules", "lint", tmp_path, status=2).stderr
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "a.yaml").write_text(
        "{title: A, summary: B, severity: info, match: {permission: C}}"
    )
    assert f"TRIPOD_OVERRIDES={tmp_path}" in tripod.run("rules", "lint", tmp_path).stderr
    assert "not a directory" in tripod.run("rules", "test", tmp_path / "no", status=2).stderr


def test_each_rule_runs_on_its_apps(tripod, app, tmp_path):
    folder = tmp_path / "mine"
    (folder / "sms").mkdir(parents=True)
    shutil.copy(app, folder / "app.apk")
    (folder / "code.dex").write_bytes(zipfile.ZipFile(app).read("classes.dex"))

    def run(matches, near_misses, status):
        rule = "title: Asks\nseverity: info\nmatch: {permission: android.permission.RECEIVE_SMS}\n"
        tests = f"tests: {{matches: ../{matches}, near_misses: ../{near_misses}}}"
        (folder / "sms/asks.yaml").write_text(rule + tests)
        return outcomes(tripod.json("rules", "test", f"{folder}/", status=status))

    assert run("app.apk", "code.dex", 0) == [("ok", "sms/asks")] * 2
    assert run("code.dex", "app.apk", 1) == [("failed", "sms/asks")] * 2
    assert run("gone.apk", "sms/asks.yaml", 2) == [("error", "sms/asks")] * 2
    assert not tripod.data_dir.exists()


def test_yara_reads_the_sample_and_its_members(tripod, overrides, app, tmp_path):
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("note.txt", "... marmalade\x1b " * 20)
    sample = shutil.copy(app, tmp_path / "sample.apk")
    with zipfile.ZipFile(sample, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("assets/inner.zip", inner.getvalue())
        archive.writestr("assets/empty", "")
    overrides(
        {
            "yara/index.yar": 'include "sub/jam.yara"',
            "yara/sub/jam.yara": """include "../common.yar"
                rule jam {
                  meta: title = "Holds jam" severity = "malicious" category = "Banker"
                        behaviour = "Bank Stealing" attack = "T1406, T1582"
                  strings: $a = /marmalade./
                  condition: $a and small
                }""",
            "yara/common.yar": "private rule small { condition: filesize < 1MB }",
            "yara/plain.yar": """import "hash"
                rule dex { strings: $a = "getMessageBody" condition: $a and uint8(0) == 0x64 }
                rule whole { condition: hash.md5(0, 2) != "" and uint16(0) == 0x4b50 }
                rule never { strings: $a = "quince" condition: $a }""",
        }
    )
    [report] = tripod.json("scan", sample)
    found = yara_findings(report)
    assert set(found) == {"index.yar:jam", "plain.yar:dex", "plain.yar:whole"}
    jam = found["index.yar:jam"]
    assert (jam["title"], jam["severity"], jam["category"]) == ("Holds jam", "malicious", "banker")
    assert report["verdict"]["label"] == "malicious"
    assert [e["file"] for e in jam["evidence"]] == ["assets/inner.zip!/note.txt"]
    assert "$a at 0x4: marmalade" in jam["evidence"][0]["code"]
    assert [t["id"] for t in jam["techniques"]] == ["T1406"]
    assert "Left off: T1582" in jam["reviews"][0]["reason"]
    assert found["plain.yar:dex"]["severity"] == "info"
    assert found["plain.yar:dex"]["evidence"][0]["file"] == "classes.dex"
    assert found["plain.yar:whole"]["evidence"][0]["file"] == "(the package)"
    assert not [gap for gap in report["coverage"]["gaps"] if gap["kind"] == "yara"]
    assert "\x1b" not in tripod.run("scan", sample).stdout


def test_changed_yara_rules_extract_again(tripod, overrides, app):
    assert not yara_findings(tripod.json("scan", app)[0])
    for revision, name in [(2, "first"), (3, "second")]:
        overrides({"yara/r.yar": f"rule {name} {{ condition: true }}"})
        [report] = tripod.json("scan", app)
        assert (list(yara_findings(report)), report["revision"]) == ([f"r.yar:{name}"], revision)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nrule a { condition: nonsense }", "bad.yar:2: undefined identifier"),
        ("rule a {", "bad.yar"),
        ('rule a { meta: severity = "dire" condition: true }', "bad.yar:a: unknown severity"),
        ('include "../outside.yar"', "in this folder"),
        ('include "bad.yar"', "cycle"),
        ("\0rule a { condition: true }", "bad.yar is not"),
    ],
)
def test_a_bad_yara_file_is_named(tripod, overrides, app, text, cause):
    overrides({"yara/bad.yar": text, "outside.yar": ""})
    assert cause in tripod.run("scan", app, status=2).stderr
    assert cause in tripod.run("rules", "lint", status=2).stdout


def test_a_yara_rule_that_never_ends_leaves_a_gap(tripod, overrides, app):
    endless = "for all i in (0..0x7fffffffffffff) : (i >= 0)"
    overrides({"yara/slow.yar": f"rule slow {{ condition: {endless} }}"})
    tripod.env["TRIPOD_EXTRACTOR_TIMEOUT_SECONDS"] = "5"
    [report] = tripod.json("scan", app)
    [gap] = [gap for gap in report["coverage"]["gaps"] if gap["kind"] == "yara"]
    assert gap["main_logic"] and "did not finish" in gap["reason"]
    assert report["findings"]


def test_rescore_applies_new_yara_rules(tripod, overrides, app):
    [before] = tripod.json("scan", app)
    overrides({"yara/r.yar": "rule late { condition: true }"})
    tripod.run("rescore")
    [after] = tripod.json("show", before["sample"]["sha256"])
    assert list(yara_findings(after)) == ["r.yar:late"]
