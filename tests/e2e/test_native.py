"""ELF, PE and Mach-O files, alone and in an app, built from the inert sources in tests/native."""

import hashlib
import importlib.util
import random
import re
import shutil
import struct
import subprocess
import zipfile

import pytest
from conftest import ROOT
from test_agents import backend, claim  # noqa: F401


def module(path):
    spec = importlib.util.spec_from_file_location(path.stem + "_of_tests", path)
    loaded = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(loaded)
    return loaded


native = module(ROOT / "tests" / "native" / "compile.py")
readobj = module(ROOT / "tests" / "oracles" / "readobj.py")
READ = [target for target in native.TARGETS if target != "elf-mips"]
ABIS = {
    "elf-arm64": "arm64-v8a",
    "elf-thumb": "armeabi-v7a",
    "elf-arm": "armeabi",
    "elf-x64": "x86_64",
    "elf-x86": "x86",
}
SUBMIT = "Lorg/example/probe/Bridge;->submit_text(Ljava/lang/String;JLjava/lang/String;)V"


def scan(tripod, files, folder):
    """The report on each of a dict of files."""
    folder.mkdir()
    for number, path in enumerate(files.values()):
        shutil.copyfile(path, folder / str(number))
    reports = tripod.json("scan", *(folder / str(number) for number in range(len(files))))
    by_hash = {report["sample"]["sha256"]: report for report in reports}
    return {key: by_hash[hashlib.sha256(p.read_bytes()).hexdigest()] for key, p in files.items()}


def label(report):
    return report["verdict"]["label"]


def rules(report):
    return {f["proposed_by"].removeprefix("rule:"): f for f in report["findings"]}


def lines(tripod, path, function):
    (listed,) = tripod.json("inspect", path, "code", function)
    return {line["address"]: line["text"] for m in listed["methods"] for line in m["lines"]}


@pytest.fixture(scope="module")
def app_with(build_app, tmp_path_factory):
    plain = build_app("../native/app")

    def make(libraries):
        path = tmp_path_factory.mktemp("jni") / "app.apk"
        shutil.copyfile(plain, path)
        with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as package:
            for name, content in libraries.items():
                package.writestr(
                    name, content if isinstance(content, bytes) else content.read_bytes()
                )
        return path

    return make


def library(name, target="elf-arm64", *flags):
    return {
        f"lib/{ABIS[target]}/libprobe.so": native.build(name, target, *flags, source="library.c")
    }


def test_every_rule_matches_its_probes_and_not_its_near_misses(tripod, app_with, tmp_path):
    files = {name: app_with(library(name)) for name in ("shell_library", "quiet_library")}
    for number, (name, (_, windows)) in enumerate(native.probes().items()):
        targets = [target for target in READ if not windows or target.startswith("pe")]
        files[name] = native.build(name, targets[number % len(targets)])
    reports = scan(tripod, files, tmp_path / "in")

    assert {name: label(reports[name]) for name in native.probes()} == {
        name: wanted for name, (wanted, _) in native.probes().items()
    }
    for path in (ROOT / "configs" / "rules" / "native").glob("*.yaml"):
        text = path.read_text()
        matches, misses = re.search(r"matches: \[(.*?)\], near_misses: \[(.*?)\]", text).groups()
        attack = set(re.findall(r"T\d{4}(?:\.\d+)?", text))
        for name in matches.split(", "):
            techniques = rules(reports[name])[f"native/{path.stem}"]["techniques"]
            assert {technique["id"] for technique in techniques} == attack, (path, name)
            assert all(t["enterprise"] == ("native: true" in text) for t in techniques)
        for name in misses.split(", "):
            assert f"native/{path.stem}" not in rules(reports[name]), (path, name)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_flows_are_found_on_every_processor_and_in_every_format(tripod, tmp_path, level):
    names = ("key_thief", "key_reader", "reverse_shell", "kept_shell", "command_loop")
    files = {(name, target): native.build(name, target, level) for name in names for target in READ}
    reports = scan(tripod, files, tmp_path / "in")
    assert {key: label(report) for key, report in reports.items()} == {
        key: native.probes()[key[0]][0] for key in files
    }


@pytest.mark.parametrize("target", READ)
def test_evidence_cites_an_address_whose_line_says_what_is_quoted(tripod, target):
    path = native.build("key_thief", target, "-O2")
    (report,) = tripod.json("scan", path)
    (evidence,) = rules(report)["native/secret-theft"]["evidence"]
    assert (evidence["grade"], evidence["api"]) == ("flows", "write")
    assert evidence["route"]["entry"]["kind"] == "main"
    assert int(evidence["address"], 16) % 2**32 == evidence["offset"]
    assert "id_rsa" in evidence["steps"][0]["code"]
    for step in evidence["steps"]:
        assert lines(tripod, path, step["method"])[step["address"]].startswith(step["code"])
    assert {"type": "domain", "value": "drop.example.invalid"} in [
        {"type": i["type"], "value": i["value"]} for i in report["indicators"]
    ]


@pytest.mark.parametrize("target", ["elf-x64", "elf-arm64", "elf-arm"])
def test_a_static_stripped_program_is_read_by_its_system_calls(tripod, target):
    (report,) = tripod.json("scan", native.build("shell", target, source="static.c"))
    assert "static" in report["binaries"][0]["traits"]
    assert "native/socket-shell" in rules(report)


def test_a_stripped_c_library_hides_no_command_and_is_never_benign(tripod, tmp_path):
    files = {name: tmp_path / name for name in ("log_wiper", "fetcher")}
    for name, path in files.items():
        flags = ["-w", "-O2", "-static", "-s", f"-D{name}=1"]
        subprocess.run(["gcc", *flags, native.HERE / "probes.c", "-o", path], check=True)
    reports = scan(tripod, files, tmp_path / "in")
    (evidence,) = rules(reports["log_wiper"])["native/erases-logs"]["evidence"]
    assert evidence["api"] == "shell_command"
    assert label(reports["fetcher"]) == "unknown"


def test_a_false_count_of_packed_relocations_is_only_damage(tripod, tmp_path):
    packed = native.build(
        "registered", "elf-arm64", "-Wl,--pack-dyn-relocs=android", source="library.c"
    )
    path = tmp_path / "negative"
    path.write_bytes(re.sub(b"APS2.", b"APS2\x7f", packed.read_bytes(), flags=re.DOTALL))
    (answer,) = tripod.json("inspect", path, "binaries")
    assert [anomaly["id"] for anomaly in answer["anomalies"]] == ["native/damaged-table"]


def test_tables_agree_with_llvm_readobj(tripod):
    files = [native.build("key_thief", target, "-O2") for target in READ]
    files += [native.platform(t).with_suffix(".dll") for t in READ if t.startswith("pe")]
    files += [native.platform(t) for t in READ if not t.startswith("pe")]
    files += [ROOT.joinpath(shutil.which(name)) for name in ("ls", "bash", "clang-19")]
    assert [
        wrong for path in files for wrong in readobj.differences(tripod.bin / "tripod", path)
    ] == []


def test_this_machines_programs_are_benign(tripod):
    programs = [shutil.which(name) for name in ("ls", "bash", "tar", "find", "perl", "openssl")]
    assert [label(report) for report in tripod.json("scan", *programs)] == ["benign"] * 6


def test_every_slice_of_a_fat_file_counts(tripod, tmp_path):
    fat = tmp_path / "fat"
    slices = [
        native.build("client", "macho-x64"),
        native.build("reverse_shell", "macho-arm64", "-O2"),
    ]
    subprocess.run(["llvm-lipo-19", "-create", *slices, "-output", fat], check=True)
    assert readobj.differences(tripod.bin / "tripod", fat) == []
    (report,) = tripod.json("scan", fat)
    evidence = rules(report)["native/socket-shell"]["evidence"][0]
    assert evidence["origin"] == "slice1-arm64"
    listed = tripod.run("inspect", fat, "code", evidence["method"], "--origin", evidence["origin"])
    assert evidence["code"] in listed.stdout


def test_what_cannot_be_read_is_never_benign(tripod, tmp_path):
    elf = native.build("client", "elf-x64").read_bytes()
    pe = native.build("client", "pe-x64").read_bytes()
    noise = random.Random(1).randbytes(50_000)
    changed = {
        "named": pe.replace(b".text\0", b"UPX1\0\0"),
        "marked": elf + b"UPX!" + bytes(32),
        "overlay": pe + noise,
        "cut": elf[:100],
    }
    files = {"mips": native.build("client", "elf-mips")}
    files |= {
        target: native.build("packed", target) for target in ("elf-x64", "pe-x86", "macho-arm64")
    }
    for name, content in changed.items():
        files[name] = tmp_path / name
        files[name].write_bytes(content)
    reports = scan(tripod, files, tmp_path / "in")
    assert {name: label(report) for name, report in reports.items()} == dict.fromkeys(
        files, "unknown"
    )
    assert "updates.example.invalid" in [i["value"] for i in reports["mips"]["indicators"]]


def test_an_elf_file_needs_no_sections(tripod, tmp_path):
    content = bytearray(native.build("reverse_shell", "elf-x64", "-O2").read_bytes())
    struct.pack_into("<Q", content, 0x28, 0)
    struct.pack_into("<HH", content, 0x3C, 0, 0)
    (tmp_path / "bare").write_bytes(content)
    assert label(tripod.json("scan", tmp_path / "bare")[0]) == "malicious"


def test_a_damaged_file_gets_a_report(tripod, tmp_path):
    chance = random.Random(2)
    for target in READ:
        whole = native.build("key_thief", target, "-O2").read_bytes()
        for number in range(4):
            content = bytearray(whole)
            for _ in range(12):
                content[chance.randrange(200, min(len(content), 2400))] = chance.randrange(256)
            (tmp_path / f"damaged-{target}-{number}").write_bytes(content)
    assert len(tripod.json("scan", *tmp_path.glob("damaged-*"))) == 4 * len(READ)


def test_queries_say_which_function_uses_an_import_or_a_string(tripod):
    path = native.build("command_loop", "macho-arm64", "-O2")
    (call,) = tripod.json("inspect", path, "callers", "system")[0]["points"]
    assert call["method"].startswith("_obey@0x1000")
    (caller,) = tripod.json("inspect", path, "callers", "obey")[0]["points"]
    assert caller["method"] == "_main"
    callees = tripod.json("inspect", path, "callees", call["address"])[0]["points"]
    assert {point["api"] for point in callees} == {"recv", "snprintf", "system"}
    (text,) = tripod.json("inspect", path, "search", "2>&1")[0]["strings"]
    assert text["uses"][0]["method"] == call["method"]
    assert "is imported" in tripod.run("inspect", path, "code", "system", status=2).stderr
    assert "__cstring" in tripod.run("inspect", path, "binaries").stdout


def test_a_model_is_offered_enterprise_techniques_and_its_citation_is_checked(tripod, backend):  # noqa: F811
    path = native.build("command_loop", "pe-x64", "-O2")
    (call,) = tripod.json("inspect", path, "callers", "system")[0]["points"]
    cited = {"method": call["method"], "offset": call["offset"], "code": "system"}
    backend.script["explorer"] = [
        claim(evidence=[cited | {"code": "unlink"}], technique="T1059"),
        claim(evidence=[cited], technique="T1059"),
    ]
    tripod.env["TRIPOD_MODEL_MAX_LEADS"] = "1"
    (report,) = tripod.json("scan", path, "--model-url", backend.url, "--model", "m")
    finding = rules(report)["explorer:m"]
    assert [review["decision"] for review in finding["reviews"]] == ["revise", "accept", "accept"]
    assert finding["evidence"][0]["address"] == call["address"]
    assert finding["techniques"][0]["enterprise"]
    assert report["verdict"]["model_label"] == "malicious"
    assert "T1623" not in backend.prompts("explorer")[0]


@pytest.mark.parametrize("target", ABIS)
@pytest.mark.parametrize("binding", ["exported", "registered", "on_stack"])
def test_private_data_is_followed_through_jni_to_a_native_send(tripod, app_with, binding, target):
    (report,) = tripod.json("scan", app_with(library(binding, target)))
    (bound,) = report["binaries"][0]["jni"]
    assert (bound["method"], bound["registered"]) == (SUBMIT, binding != "exported")
    assert label(report) in ("suspicious", "malicious")
    evidence = rules(report)["sms/theft"]["evidence"][0]
    assert (evidence["grade"], evidence["api"]) == ("flows", "send")
    assert evidence["method"].startswith(f"lib/{ABIS[target]}/libprobe.so!")
    quotes = [step["code"] for step in evidence["steps"]]
    # Only the call that hands the message to the parameter that is sent.
    assert next(q for q in quotes if "submit_text(" in q).startswith(
        'Bridge.submit_text("constant"'
    )
    assert any("GetStringUTFChars" in quote for quote in quotes)


def test_a_library_that_sends_none_of_it_is_benign_and_says_what_is_unread(tripod, app_with):
    app = app_with(
        library("quiet_library") | library("quiet_library", "elf-x86") | {"assets/a": b"\x7fELF"}
    )
    (report,) = tripod.json("scan", app)
    assert label(report) == "benign"
    gaps = {gap["where"]: gap["reason"] for gap in report["coverage"]["gaps"]}
    assert "not calls back into Java" in gaps["lib/arm64-v8a/libprobe.so"]
    assert "other processors" in gaps["lib/x86/libprobe.so"]
    assert "was not read" in gaps["assets/a"]


def test_libraries_past_the_budget_are_a_gap_and_hide_no_others(tripod, app_with):
    small = library("exported")
    app = app_with({})
    with zipfile.ZipFile(app, "a") as package:
        package.writestr("lib/arm64-v8a/libhuge.so", b"\x7fELF" + bytes(49 << 20))
        package.write(*next((path, name) for name, path in small.items()))
    (report,) = tripod.json("scan", app)
    assert "sms/theft" in rules(report)
    (gap,) = [gap for gap in report["coverage"]["gaps"] if "libhuge" in gap["where"]]
    assert "budget" in gap["reason"]


def test_queries_cross_between_java_and_native_code(tripod, app_with):
    app = app_with(library("registered"))
    declared, function = tripod.json("inspect", app, "code", "submit_text")[0]["methods"]
    assert declared["method"] == SUBMIT
    assert any("JNIEnv.GetStringUTFChars" in line["text"] for line in function["lines"])
    callers = tripod.json("inspect", app, "callers", function["method"])[0]["points"]
    assert callers[-1]["method"].startswith("Lorg/example/probe/Inbox;->onReceive")
    assert tripod.json("inspect", app, "callers", "send")[0]["points"][0]["address"]
    assert tripod.json("inspect", app, "search", "collect.example")[0]["strings"]
    (leak,) = tripod.json("inspect", app, "leaks")[0]["leaks"]
    assert leak["sink"]["api"] == "send"
