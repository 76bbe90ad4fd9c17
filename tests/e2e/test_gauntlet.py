"""The deep profile, with the real tools and a scripted backend."""

import json
import re
import subprocess
import sys

import pytest
from conftest import BIN
from test_agents import (  # noqa: F401
    FINE,
    NOTHING,
    RECEIVE,
    alerts_of_rules,
    app,
    backend,
    claim,
    tokens,
)
from test_native import app_with, library, native  # noqa: F401
from test_outside_tools import POST, configure, python_tool

PLANTED = "Deletes each text once it is read"
TRUE = "Reports each text to its server"


def text_of(request):
    return request["messages"][1]["content"]


def tool_of(prompt):
    return re.match(r"Your tool is ([\w-]+)", prompt)[1]


def lines_in(request):
    """Each line of the tool's listing, as a citation."""
    method = None
    for line in text_of(request).partition("\nListing by ")[2].split("\n"):
        if line.startswith("method "):
            method = line.removeprefix("method ")
        elif found := re.match(r"  (\d+): +(.*)", line):
            yield {"method": method, "offset": int(found[1]), "code": found[2][-100:]}


def vote(decision, at, reason="So the listing shows."):
    return {"reason": reason, "at": at, "decision": decision}


def analyst(request):
    """Believes that something is deleted only if its own listing has a call that deletes."""
    lines = list(lines_in(request))
    stated = text_of(request).partition("\nListing by ")[0]
    is_unfounded = "eletes" in stated and not any("delete" in line["code"] for line in lines)
    return vote("reject" if is_unfounded else "confirm", lines[0])


def finds(title, word, behaviour="Remote Control"):
    def reply(request):
        cited = next(line for line in lines_in(request) if word in line["code"])
        found = claim(title=title, evidence=[cited], techniques=[], behaviour=behaviour)
        return {"notes": "", "claim": found["claim"]}

    return reply


@pytest.fixture
def model(tripod, backend):  # noqa: F811
    tripod.env |= {
        "TRIPOD_MODEL_URL": backend.url,
        "TRIPOD_MODEL": "m",
        "TRIPOD_MODEL_MAX_LEADS": "1",
    }
    backend.script |= {"explorer": [NOTHING], "discovery": [NOTHING], "challenge": [analyst]}
    return backend


def deep(tripod, sample, *more):
    return tripod.json("scan", sample, "--profile", "deep", *more)[0]


def table(report):
    return {
        entry["finding"]["title"]: (
            entry["outcome"],
            [(vote["tool"], vote["decision"]) for vote in entry["votes"]],
        )
        for entry in report["gauntlet"]["claims"]
    }


def titles(findings):
    return [finding["title"] for finding in findings]


def test_a_planted_claim_is_thrown_out_and_a_true_one_is_kept(tripod, model, app):  # noqa: F811
    model.script["explorer"] = [claim(title=PLANTED, behaviour="Ransom", techniques=[])]
    model.script["discovery"] = [finds(TRUE, "write"), NOTHING]
    assert PLANTED in titles(tripod.json("scan", app)[0]["findings"])

    report = deep(tripod, app)
    assert table(report)[PLANTED] == ("thrown_out", [("dexdump", "reject"), ("baksmali", "reject")])
    assert table(report)[TRUE] == ("confirmed", [("dexdump", "confirm")])
    assert titles(report["rejected"]) == [PLANTED]
    assert PLANTED not in titles(report["findings"])
    assert PLANTED not in model.prompts("summarizer")[-1]
    assert report["coverage"]["readings"][0]["outcome"] == "rejected"
    (kept,) = [finding for finding in report["findings"] if finding["title"] == TRUE]
    assert kept["proposed_by"] == "explorer:m with baksmali"
    assert (kept["evidence"][0]["method"], kept["evidence"][0]["grade"]) == (POST, "flows")
    assert [review["by"] for review in kept["reviews"]] == ["verifier", "gauntlet"]

    assert tool_of(model.prompts("discovery")[0]) == "baksmali"
    assert TRUE in model.prompts("discovery")[-1]
    voters = [tool_of(prompt) for prompt in model.prompts("challenge")]
    assert voters == sorted(voters, reverse=True)
    assert "<|im_start|>" not in json.dumps(model.requests)

    sha256 = report["sample"]["sha256"]
    for form in ("text", "markdown", "html"):
        printed = " ".join(tripod.run("show", sha256, "--format", form).stdout.split())
        for words in ("thrown out", PLANTED, "dexdump rejects at", "dexdump confirms at"):
            assert words in printed, form

    calls = len(model.requests)
    assert deep(tripod, app, "--replay")["gauntlet"] == report["gauntlet"]
    assert len(model.requests) == calls
    tripod.run("rescore", "--force")
    assert tripod.json("show", sha256)[0]["gauntlet"] == report["gauntlet"]


def test_no_vote_hides_an_alert_of_the_rules(tripod, model, app):  # noqa: F811
    model.script["challenge"] = [lambda request: vote("reject", next(lines_in(request)))]
    model.script["discovery"] = [finds(TRUE, "write"), NOTHING]
    model.script["summarizer"] = [FINE]
    report = deep(tripod, app)
    assert report["verdict"]["label"] == "suspicious"
    assert alerts_of_rules(report)
    for alert in alerts_of_rules(report):
        assert alert["disputed"]
    assert titles(report["rejected"]) == [TRUE]


def test_what_quotes_no_line_of_the_tool_counts_for_nothing(tripod, model, app):  # noqa: F811
    invented = {"method": RECEIVE, "offset": 7, "code": "wipeData("}
    model.script["explorer"] = [claim()]
    model.script["discovery"] = [claim(title="Wipes the phone", evidence=[invented])]
    model.script["challenge"] = [vote("reject", invented, "It calls wipeData().")]
    report = deep(tripod, app)
    assert {outcome for outcome, _ in table(report).values()} == {"unchecked"}
    assert "Posts incoming texts" in titles(report["findings"])
    assert not re.search("[Ww]ipe", json.dumps(report))
    assert "The verifier sent your reply back" in model.prompts("challenge")[1]
    assert "gauntlet" in [gap["kind"] for gap in report["coverage"]["gaps"]]


def test_a_claim_that_no_other_tool_confirms_is_no_finding(tripod, model, app):  # noqa: F811
    model.script["discovery"] = [finds(TRUE, "write"), NOTHING]
    model.script["challenge"] = [vote("abstain", None)]
    report = deep(tripod, app)
    assert table(report)[TRUE] == ("unchecked", [("dexdump", "abstain")])
    assert TRUE not in titles(report["findings"])


def test_the_cap_holds_for_the_gauntlet_too(tripod, model, app):  # noqa: F811
    tripod.env["TRIPOD_MODEL_SAMPLE_TOKENS"] = "14000"
    model.count = lambda request: (len(json.dumps(request["messages"])) // 4, 100)
    report = deep(tripod, app)
    assert model.prompts("challenge")
    assert tokens(report) <= 14000
    assert any("tokens" in gap["reason"] for gap in report["gauntlet"]["gaps"])


def test_a_missing_tool_is_named_and_a_retry_goes_on(tripod, model, app, tmp_path):  # noqa: F811
    program = tmp_path / "dexdump"
    configure(tripod, tmp_path, {"name": "dexdump", "command": [str(program), "-d", "{file}"]})
    failed = tripod.run("scan", app, "--profile", "deep", status=2)
    assert "the gauntlet cannot run: dexdump:" in failed.stderr
    assert "apt install dexdump" in failed.stderr
    assert tripod.json("list")[0]["verdict"]["label"] == "suspicious"

    explored = len(model.prompts("explorer"))
    program.symlink_to("/usr/bin/dexdump")
    assert deep(tripod, app)["gauntlet"]["tools"] == ["baksmali", "dexdump"]
    assert len(model.prompts("explorer")) == explored


# Runs a command as systemd's MemoryDenyWriteExecute does: no memory both written and run.
DENY_WRITE_EXECUTE = """
import ctypes, errno, mmap, os, sys
class Comparison(ctypes.Structure):
    _fields_ = [(name, ctypes.c_uint32) for name in ("argument", "operator")]
    _fields_ += [(name, ctypes.c_uint64) for name in ("mask", "value")]
ALLOW, ERRNO, MASKED_EQUAL, BOTH = 0x7FFF0000, 0x50000, 7, mmap.PROT_WRITE | mmap.PROT_EXEC
library = ctypes.CDLL("libseccomp.so.2")
library.seccomp_init.restype = ctypes.c_void_p
rules = ctypes.c_void_p(library.seccomp_init(ALLOW))
for call, mask in ((b"mmap", BOTH), (b"mprotect", mmap.PROT_EXEC)):
    number = library.seccomp_syscall_resolve_name(call)
    test = ctypes.byref(Comparison(2, MASKED_EQUAL, mask, mask))
    assert library.seccomp_rule_add_array(rules, ERRNO | errno.EPERM, number, 1, test) == 0
assert library.seccomp_load(rules) == 0
os.execv(sys.argv[1], sys.argv[1:])
"""


def test_a_jvm_that_may_make_no_code_fails_the_job_with_the_cure(tripod, model, app):  # noqa: F811
    command = [sys.executable, "-c", DENY_WRITE_EXECUTE, BIN / "tripod", "scan", app]
    command += ["--profile", "deep"]
    failed = subprocess.run(command, env=tripod.env, capture_output=True, text=True)
    assert failed.returncode == 2
    assert "the gauntlet cannot run: baksmali:" in failed.stderr
    assert "MemoryDenyWriteExecute=no" in failed.stderr
    assert not model.prompts("discovery")


def test_the_deep_profile_needs_a_model(tripod, app):  # noqa: F811
    assert "needs a model" in tripod.run("scan", app, "--profile", "deep", status=2).stderr


def test_a_tool_with_no_offsets_takes_part(tripod, model, app, tmp_path):  # noqa: F811
    decompiler = python_tool("print('class Inbox {\\n  out.write(text.getBytes());\\n}')")
    configure(tripod, tmp_path, decompiler, {"name": "baksmali", "disabled": True})
    found = claim(
        title=TRUE,
        evidence=[{"method": POST, "offset": 2, "code": "out.write("}],
        techniques=[],
        behaviour="Remote Control",
    )
    model.script["discovery"] = [lambda r: found if tool_of(text_of(r)) == "mine" else NOTHING]
    report = deep(tripod, app)
    assert report["gauntlet"]["tools"] == ["dexdump", "mine"]
    (kept,) = [finding for finding in report["findings"] if finding["title"] == TRUE]
    assert (kept["evidence"][0]["offset"], kept["evidence"][0]["grade"]) == (0x13, "flows")


def test_native_code_goes_to_the_two_objdumps(tripod, model):
    model.script["discovery"] = [finds("Deletes the logs", "dup2", "Ransom"), NOTHING]
    report = deep(tripod, native.build("reverse_shell", "elf-arm64"))
    assert table(report)["Deletes the logs"] == ("thrown_out", [("objdump", "reject")])
    (alert, *_) = alerts_of_rules(report)
    agreed = [("objdump", "confirm"), ("llvm-objdump", "confirm")]
    assert table(report)[alert["title"]] == ("confirmed", agreed)
    assert report["gauntlet"]["claims"][0]["votes"][0]["at"]["address"].startswith("0x")


def test_each_half_of_a_flow_through_jni_goes_to_its_tools(tripod, model, app_with):  # noqa: F811
    report = deep(tripod, app_with(library("registered")))
    voters = [[tool for tool, _ in votes] for _, votes in table(report).values()]
    assert ["objdump", "llvm-objdump", "dexdump", "baksmali"] in voters
