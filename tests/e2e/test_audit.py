"""`tripod audit`, with no model and with a scripted one."""

import json

import pytest
from conftest import ROOT
from test_agents import RECEIVE, app, backend  # noqa: F401
from test_gauntlet import model, vote  # noqa: F401
from test_native import native

REPORT = (ROOT / "tests" / "fixtures" / "audit" / "forwarder.md").read_text()

# Of each claim in it: some of its words, and what becomes of it with no model.
EXPECTED = {
    "app.forwarder": "consistent",
    "requests RECEIVE_SMS": "consistent",
    "also asks for": "rejected",
    "does not request SEND_SMS": "consistent",
    "not declare INTERNET": "rejected",
    "reads each message": "consistent",
    "forwards the text": "consistent",
    "opens a connection": "consistent",
    "onReceive` calls `openConnection": "consistent",
    "post` calls `getMessageBody": "rejected",
    "at offset 0x8": "rejected",
    "a.Uploader": "rejected",
    "sendTextMessage": "rejected",
    "hard-coded key": "rejected",
    "deletes each message": "consistent",
    "Android.Spy.Sky": "unchecked",
    "harvests incoming SMS": "unchecked",
    "T1636.004": "consistent",
    "T1430": "rejected",
    "T1999": "rejected",
    "T1646": "rejected",
    "URL | ": "consistent",
    "Backup | ": "rejected",
    "Partial | ": "rejected",
    "const-string": "consistent",
}


def write(tmp_path, content, name="report.md"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def about(audit, words):
    (found,) = [claim for claim in audit["claims"] if words in claim["text"]]
    return found


def outcomes(audit):
    return {words: about(audit, words)["outcome"] for words in EXPECTED}


def test_what_a_report_cites_is_checked_with_no_model(tripod, app, tmp_path):  # noqa: F811
    (audit,) = tripod.json("audit", write(tmp_path, REPORT), app)
    assert outcomes(audit) == EXPECTED
    assert len(audit["claims"]) == len(EXPECTED)
    lines = REPORT.split("\n")
    assert "a.Uploader" in lines[about(audit, "a.Uploader")["line"] - 1]
    misplaced = about(audit, "at offset 0x8")
    assert [(vote["tool"], vote["decision"]) for vote in misplaced["votes"]] == [
        ("baksmali", "reject"),
        ("dexdump", "reject"),
    ]
    assert "makes that call at offset 0x7" in json.dumps(misplaced["citations"])


def test_the_analysts_reject_a_planted_claim_and_keep_a_true_one(tripod, app, model, tmp_path):  # noqa: F811
    path = write(tmp_path, REPORT)
    (audit,) = tripod.json("audit", path, app)
    assert about(audit, "deletes each message")["outcome"] == "rejected"
    for words in ("forwards the text", "harvests incoming SMS"):
        assert about(audit, words)["outcome"] == "confirmed"
    about_post = next(text for text in model.prompts("challenge") if "opens a connection" in text)
    assert f"\nmethod {RECEIVE}" in about_post and f"{RECEIVE} 11 calls" in about_post
    assert any("T1636.004 SMS Messages: Reads" in text for text in model.prompts("challenge"))
    assert "a.Uploader" not in json.dumps(model.requests)
    assert {name for name, _ in model.requests} == {"challenge"}
    assert audit["usage"]["model_calls"] == len(model.requests)

    calls = len(model.requests)
    assert tripod.json("audit", path, audit["sample"]["sha256"][:10]) == [audit]
    assert len(model.requests) == calls
    assert tripod.json("list")[0]["analysis"] == "rules_only"


def test_what_the_analysts_cannot_find_is_not_called_consistent(tripod, app, model, tmp_path):  # noqa: F811
    model.script["challenge"] = [vote("abstain", None)]
    (audit,) = tripod.json("audit", write(tmp_path, "`Inbox.post` obeys its server."), app)
    assert [claim["outcome"] for claim in audit["claims"]] == ["unchecked"]


def test_a_backend_that_fails_costs_only_the_votes(tripod, app, model, tmp_path):  # noqa: F811
    model.script["challenge"] = [(401, {})]
    (audit,) = tripod.json("audit", write(tmp_path, REPORT), app, status=2)
    assert outcomes(audit) == EXPECTED
    assert "HTTP 401" in audit["notes"][-1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_plain_text_is_read_as_editors_save_it(tripod, app, tmp_path, encoding):  # noqa: F811
    text = (
        "KEY FINDINGS\r\n\r\n"
        "The receiver a.Inbox reads every incoming message with a call of the method\r\n"
        "getMessageBody(), e.g. a bank\u2019s code. "
        "The string \u201c/gate.php\u201d is its path.\r\n"
        "\r\nIndicators:\r\n"
        "  \u2022\u00a0drop(.)forwarder(.)invalid\r\n"
        "  \u2022 203.0.113[.]9\r\n"
    )
    (audit,) = tripod.json("audit", write(tmp_path, text.encode(encoding), "r.txt"), app)
    assert [(claim["line"], claim["outcome"]) for claim in audit["claims"]] == [
        (3, "consistent"),
        (4, "rejected"),
        (7, "consistent"),
        (8, "rejected"),
    ]


def verdicts(tripod, tmp_path, sample, sentences):
    text = "".join(f"- {sentence}\n" for sentence in sentences)
    (audit,) = tripod.json("audit", write(tmp_path, text), sample)
    return dict(zip(sentences, audit["claims"], strict=True))


def test_sentences_are_read_as_analysts_mean_them(tripod, app, tmp_path):  # noqa: F811
    expected = {
        "READ_CONTACTS and SEND_SMS are not requested.": "consistent",
        "The INTERNET permission is missing.": "rejected",
        "It requests RECEIVE_SMS, and READ_SMS is not requested.": "consistent",
        "The domain far.invalid does not appear in it.": "consistent",
        "Earlier versions contacted far.invalid.": "unchecked",
        "Unlike earlier versions, it contacts far.invalid.": "rejected",
        "Like other variants it contacts far.invalid.": "rejected",
        "See https://blog.invalid/sky for its history.": "unchecked",
        "It loads more code with DexClassLoader.": "rejected",
        "It does not use DexClassLoader.": "consistent",
        "`Inbox.post` calls `openConnection()`, `write()` and `getMessageBody()`.": "rejected",
        "`Inbox.post` calls `openConnection()`, and `getMessageBody()` reads.": "consistent",
        "`Inbox.onReceive` calls `getMessageBody()` and at offset 0x10 sends it.": "consistent",
        "`Inbox.onReceive` calls `post` at offset 0x0.": "rejected",
    }
    found = verdicts(tripod, tmp_path, app, expected)
    assert {sentence: claim["outcome"] for sentence, claim in found.items()} == expected


def test_names_are_taken_as_java_writes_them(tripod, build_app, tmp_path):
    def smali(name, call):
        return (
            f".class public La/{name};\n.super Ljava/lang/Object;\n"
            f".method public static flushAll()V\n.registers 0\n"
            f"invoke-static {{}}, {call}()V\nreturn-void\n.end method\n"
        )

    classes = (
        smali("First", "Ljava/lang/System;->runFinalization")
        + smali("Outer$Inner", "Ljava/lang/Thread;->dumpStack")
        + smali("Second", "Ljava/lang/Thread;->dumpStack")
    )
    manifest = '<manifest package="app.test"><application/></manifest>'
    sample = build_app({"AndroidManifest.xml": manifest, "classes.smali": classes})
    expected = {
        "`a.Outer.Inner.flushAll()` calls `dumpStack()`.": "consistent",
        "`a.Outer.Other` is a helper.": "rejected",
        "`a.First` has `\ufb02ushAll()`.": "consistent",
        "`a.Second` works in `flushAll()`.": "consistent",
        "The class `a.First` calls `runFinalization()`.": "consistent",
        "The class `a.Second` calls `runFinalization()`.": "rejected",
    }
    found = verdicts(tripod, tmp_path, sample, expected)
    assert {sentence: claim["outcome"] for sentence, claim in found.items()} == expected
    (cited,) = found["`a.Second` works in `flushAll()`."]["evidence"]
    assert cited["method"] == "La/Second;->flushAll()V"


@pytest.mark.parametrize("form", ["json", "markdown", "text"])
def test_our_own_report_passes(tripod, build_app, tmp_path, form):
    demo = build_app("demo")
    path = write(tmp_path, tripod.run("scan", demo, "--format", form).stdout)
    (audit,) = tripod.json("audit", path, demo, "--strict")
    assert sum(claim["outcome"] == "consistent" for claim in audit["claims"]) > 5


def test_a_doctored_json_report_fails(tripod, app, tmp_path):  # noqa: F811
    (report,) = tripod.json("scan", app)
    report["app"]["permissions"].append("android.permission.CAMERA")
    planted = json.loads(json.dumps(report["findings"][0])) | {"title": "Planted"}
    next(cited for cited in planted["evidence"] if cited["method"])["offset"] += 1
    report["findings"].append(planted)
    path = write(tmp_path, json.dumps(report, indent=2), "report.json")
    (audit,) = tripod.json("audit", path, app, "--strict", status=1)
    rejected = [claim for claim in audit["claims"] if claim["outcome"] == "rejected"]
    assert [claim["text"].split(".")[0] for claim in rejected] == ["It requests android", "Planted"]
    assert [vote["decision"] for vote in rejected[1]["votes"]] == ["reject", "reject"]


def test_addresses_and_imports_of_a_binary(tripod, tmp_path):
    program = native.build("reverse_shell", "elf-x64")
    call = tripod.json("inspect", program, "callers", "dup2")[0]["points"][0]
    address = int(call["address"], 16)
    text = (
        f"- It calls `dup2()` at {address:#x}.\n"
        f"- It calls `dup2()` at {address + 0x100000:#x}.\n"
        f"- It calls `dup2()` at {address + 1:#x}.\n"
        "- Its key is at 0x7f000000.\n"
        "- It hides with `ptrace()`.\n"
        "- It dials shell.example[.]invalid.\n"
    )
    (audit,) = tripod.json("audit", write(tmp_path, text), program)
    expected = ["consistent", "consistent", "rejected", "rejected", "rejected", "consistent"]
    assert [claim["outcome"] for claim in audit["claims"]] == expected
    assert [vote["tool"] for vote in audit["claims"][0]["votes"]] == ["llvm-objdump", "objdump"]


def test_what_may_lie_in_unread_code_or_an_asset_is_not_rejected(tripod, build_app, tmp_path):
    source = ROOT / "tests" / "fixtures" / "forwarder"
    files = {path.name: path.read_text() for path in source.iterdir()}
    text = "It fetches assets/page.js from cdn.sky[.]invalid.\n\nIt also names far[.]invalid.\n"
    sample = build_app(files | {"assets/page.js": "load('https://cdn.sky.invalid/a')"})
    (audit,) = tripod.json("audit", write(tmp_path, text), sample)
    assert [claim["outcome"] for claim in audit["claims"]] == ["consistent", "rejected"]
    (audit,) = tripod.json("audit", write(tmp_path, text), native.build("packed", "elf-x64"))
    assert [claim["outcome"] for claim in audit["claims"]] == ["unchecked", "unchecked"]


def test_each_format_keeps_the_report_as_text(tripod, app, tmp_path):  # noqa: F811
    hostile = (
        "It loads <script>alert(1)</script> \x1b]0;x\x07 from `a.Ghost` at http://x.invalid/a."
    )
    path = write(tmp_path, hostile + "\n\nSHA-256: " + "ab" * 32)
    printed = {
        form: tripod.run("audit", path, app, "--format", form).stdout
        for form in ("text", "markdown", "html")
    }
    for form, text in printed.items():
        assert "Rejected" in text and "may be about another file" in " ".join(text.split()), form
        assert "\x1b" not in text and "http://x" not in text
    assert "<script>alert" not in printed["html"]
    assert printed["html"].count("</html>") == 1


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"%PDF-1.7", "pdftotext"),
        (b"PK\3\4", "name the report first"),
        (b"<!DOCTYPE html><p>", "a web page"),
        (b"\n\n", "no claim"),
        (b'{"a": 1}', "not a report"),
        (b"- a\n" * 5001, "the most is 5000"),
    ],
    ids=range(6),
)
def test_what_is_no_report_is_refused(tripod, app, tmp_path, content, problem):  # noqa: F811
    assert problem in tripod.run("audit", write(tmp_path, content), app, status=2).stderr
