"""`tripod inspect`: every view, as text and JSON, and what it says about bad input."""

import os
import re
import subprocess
import sys
import zipfile

import pytest
from conftest import ROOT

MANIFEST = """<manifest xmlns:android="http://schemas.android.com/apk/res/android"
  package="app.test">
  <uses-permission android:name="android.permission.READ_PHONE_STATE"/>
  <application><activity android:name=".Main" android:exported="true"/></application>
</manifest>"""

CODE = r"""
.class public Lapp/test/Main;
.super Landroid/app/Activity;
.field static phone:Landroid/telephony/TelephonyManager;

.method protected onCreate(Landroid/os/Bundle;)V
  .locals 0
  invoke-static {}, Lapp/test/Main;->leak()V
  return-void
.end method

.method static leak()V
  .locals 2
  sget-object v0, Lapp/test/Main;->phone:Landroid/telephony/TelephonyManager;
  invoke-virtual {v0}, Landroid/telephony/TelephonyManager;->getDeviceId()Ljava/lang/String;
  move-result-object v1
  const-string v0, "needle\u001b[2J\nFORGED\u202e"
  invoke-static {v0, v1}, Landroid/util/Log;->i(Ljava/lang/String;Ljava/lang/String;)I
  return-void
.end method
"""
HOSTILE = "needle\x1b[2J\nFORGED\u202e"
LEAK = "Lapp/test/Main;->leak()V"
ON_CREATE = "Lapp/test/Main;->onCreate(Landroid/os/Bundle;)V"


@pytest.fixture(scope="module")
def app(build_app):
    return build_app({"AndroidManifest.xml": MANIFEST, "classes.smali": CODE, "assets/a": "hello"})


def view(tripod, *arguments):
    (answer,) = tripod.json("inspect", *arguments)
    return answer


@pytest.mark.parametrize(
    ("arguments", "fields", "shown"),
    [
        (["manifest"], "app signers anomalies gaps", "READ_PHONE_STATE"),
        (["code"], "methods", "onCreate"),
        (["code", "Main->leak"], "methods", "getDeviceId"),
        (["callers", LEAK], "points", ON_CREATE),
        (["callees", "app.test.Main->onCreate"], "points", "leak"),
        (["class", "app.test.Main"], "classes", "Landroid/app/Activity;"),
        (["uses", "Lapp/test/Main;->phone"], "points", LEAK),
        (["search", "needle"], "strings names points", LEAK),
        (["leaks"], "leaks gaps", "Landroid/util/Log;->i"),
        (["strings"], "strings", "needle"),
        (["files"], "files anomalies gaps", "assets/a"),
    ],
)
def test_a_view_has_its_own_fields_and_inert_text(tripod, app, arguments, fields, shown):
    assert list(view(tripod, app, *arguments)) == fields.split()
    for options in ([], ["--format", "json"]):
        text = tripod.run("inspect", app, *arguments, *options).stdout
        assert shown in text
        assert not re.search("\x1b|\u202e|^FORGED", text, re.MULTILINE)
    assert not tripod.data_dir.exists()


def test_index_has_its_counts_at_the_top(tripod, app):
    index = view(tripod, app, "index")
    assert [index[n] for n in ("classes", "methods", "instructions", "call_edges")] == [1, 2, 8, 3]


def test_a_leak_has_its_source_sink_and_steps(tripod, app):
    (leak,) = view(tripod, app, "leaks")["leaks"]
    assert (leak["source"]["method"], leak["source"]["offset"]) == (LEAK, 2)
    assert (leak["sink"]["method"], leak["sink"]["offset"]) == (LEAK, 8)
    assert isinstance(leak["steps"], list)


def test_json_gives_hostile_text_back_unchanged(tripod, app):
    assert [s["value"] for s in view(tripod, app, "strings")["strings"]] == [HOSTILE]


def test_file_dumps_an_entry(tripod, app):
    assert "68 65 6c 6c 6f" in tripod.run("inspect", app, "file", "assets/a").stdout
    assert view(tripod, app, "file", "assets/a") == {"content": "aGVsbG8="}


def test_errors_name_the_file_and_the_cause(tripod, app, tmp_path):
    (tmp_path / "page.apk").write_text("<!DOCTYPE html><html><body>404</body></html>")
    os.mkfifo(tmp_path / "pipe")
    with zipfile.ZipFile(tmp_path / "feed.zip", "w") as feed:
        feed.write(app, "one.apk")
        feed.writestr("two.exe", "MZ")
    for file, arguments, cause in [
        (tmp_path / "absent.apk", ["index"], "No such file"),
        (tmp_path, ["index"], "directory"),
        (tmp_path / "pipe", ["index"], "not a regular file"),
        (tmp_path / "page.apk", ["manifest"], "HTML"),
        (tmp_path / "feed.zip", ["index"], "archive"),
        (app, ["code", "Nowhere->nothing"], "Nowhere"),
    ]:
        done = tripod.run("inspect", file, *arguments, "--format", "json", status=2)
        assert str(file) in done.stderr
        assert cause in done.stderr
        assert done.stdout == ""


def test_a_wrong_view_or_argument_says_what_is_wanted(tripod, app):
    assert "callers METHOD" in tripod.run("inspect", app, "cod", status=2).stderr
    assert "needs a METHOD" in tripod.run("inspect", app, "callers", status=2).stderr
    assert "takes no argument" in tripod.run("inspect", app, "index", "x", status=2).stderr


def test_a_closed_pipe_is_quiet(tripod, app):
    reader, writer = os.pipe()
    os.close(reader)
    command = [tripod.bin / "tripod", "inspect", app, "code"]
    done = subprocess.run(command, env=tripod.env, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_pages_merge_into_one_object(tripod, test_data):
    apk = test_data / "corpus" / "text-styling.apk"
    names = [method["method"] for method in view(tripod, apk, "code")["methods"]]
    assert len(names) == len(set(names)) == view(tripod, apk, "index")["methods"]


def test_index_agrees_with_dexdump_on_the_corpus(tripod, test_data):
    oracle = ROOT / "tests" / "oracles" / "index_oracle.py"
    apks = sorted((test_data / "corpus").glob("*.apk"))
    command = [sys.executable, oracle, "--tripod", tripod.bin / "tripod", *apks]
    done = subprocess.run(command, env=tripod.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_scaling_benchmarks_app_shadows_no_class(tripod, app, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from multiply import multiply

    multiply(app, tmp_path / "large.apk", 10)
    index = view(tripod, tmp_path / "large.apk", "index")
    assert (index["classes"], index["call_edges"], index["anomalies"]) == (10, 30, [])
