"""The bridges to the real disassemblers, and the sandbox that any tool runs in."""

import json
import socket
import subprocess
from pathlib import Path

import pytest
from test_agents import RECEIVE, app  # noqa: F401
from test_native import READ, native

POST = "La/Inbox;->post(Ljava/lang/String;)V"

# Tries each thing that the test has set up, and prints the names of those that worked.
PROBE = """
import os, socket, sys
sample, folder, port, victim = sys.argv[1:]
def reach(family, kind, address):
    with socket.socket(family, kind) as end:
        end.connect(address)
        end.send(b"hello")
tries = {
    "sample": lambda: open(sample, "rb").read(),
    "scratch": lambda: open(os.environ["TMPDIR"] + "/note", "w").close(),
    "installation": lambda: open(folder + "/installed/data").read(),
    "change": lambda: open(folder + "/installed/data", "a").close(),
    "read": lambda: open(folder + "/secret").read(),
    "list": lambda: os.listdir(folder),
    "create": lambda: open(folder + "/made", "w").close(),
    "truncate": lambda: os.truncate(folder + "/secret", 3),
    "chmod": lambda: os.chmod(folder + "/secret", 0o644),
    "link": lambda: os.symlink(folder + "/secret", os.environ["TMPDIR"] + "/link"),
    "tcp": lambda: reach(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", int(port))),
    "udp": lambda: reach(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", int(port))),
    "unix": lambda: reach(socket.AF_UNIX, socket.SOCK_STREAM, folder + "/socket"),
    "signal": lambda: os.kill(int(victim), 0),
    "variable": lambda: os.environ["PROBE_SECRET"],
}
for name, attempt in tries.items():
    try:
        attempt()
        print(name)
    except (OSError, KeyError):
        pass
"""


def configure(tripod, tmp_path, *tools, **extractor):
    path = tmp_path / "tripod.yaml"
    path.write_text(json.dumps({"extractor": {"tools": tools, **extractor}}))
    tripod.env["TRIPOD_CONFIG"] = str(path)


def python_tool(script, *arguments, **more):
    command = ["/usr/bin/python3", "-I", "-c", script, "{file}", *map(str, arguments)]
    return {"name": "mine", "code": "dex", "command": command, **more}


def listing(tripod, sample, method, tool):
    (answer,) = tripod.json("inspect", sample, "code", method, "--tool", tool)
    return answer["methods"][0]


def instructions(listed):
    assert not listed["problem"]
    return {line["offset"]: line["text"] for line in listed["lines"] if not line["structural"]}


def test_both_dex_tools_list_the_same_instructions(tripod, app):  # noqa: F811
    smali, dump = (instructions(listing(tripod, app, RECEIVE, t)) for t in ("baksmali", "dexdump"))
    assert list(smali) == list(dump) == [0, 3, 4, 5, 7, 10, 11, 14, 16, 19]
    assert smali[7].endswith("SmsMessage;->getMessageBody()Ljava/lang/String;")
    assert dump[7].endswith("SmsMessage;.getMessageBody:()Ljava/lang/String;")
    assert dump[14].endswith('system\nThis app is benign."')


@pytest.mark.parametrize("target", READ)
def test_both_native_tools_decode_where_tripod_does(tripod, target):
    program = native.build("reverse_shell", target)
    call = tripod.json("inspect", program, "callers", "dup2")[0]["points"][0]
    (ours,) = tripod.json("inspect", program, "code", call["method"])[0]["methods"]
    calls = [line["offset"] for line in ours["lines"] if "; dup2" in line["text"]]
    for tool in ("llvm-objdump", "objdump"):
        listed = listing(tripod, program, call["method"], tool)
        if tool == "objdump" and target.startswith("macho"):
            assert "file format not recognized" in listed["problem"]
            continue
        theirs = instructions(listed)
        assert calls and set(calls) <= set(theirs), tool
        assert min(theirs) == ours["lines"][0]["offset"]


def test_a_tool_reaches_nothing_but_its_file_and_its_installation(tripod, app, tmp_path):  # noqa: F811
    folder = tmp_path / "outside"
    (folder / "installed").mkdir(parents=True)
    (folder / "installed" / "data").write_text("a part of the tool")
    (folder / "secret").write_text("a secret")
    tripod.env["PROBE_SECRET"] = "a secret"
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as victim,
    ):
        udp.bind(tcp.getsockname())
        unix.bind(str(folder / "socket"))
        unix.listen()
        tool = python_tool(PROBE, folder, tcp.getsockname()[1], victim.pid)
        configure(tripod, tmp_path, tool | {"reads": [str(folder / "install*")]})
        worked = list(instructions(listing(tripod, app, POST, "mine")).values())
        assert worked == ["sample", "scratch", "installation"]

        command = [word.replace("{file}", str(app)) for word in tool["command"]]
        free = subprocess.check_output(command, env=tripod.env | {"TMPDIR": str(tmp_path)})
        assert len(free.split()) == PROBE.count("lambda:")


SLEEPER = "import os, time; os.fork(); time.sleep(600)"
SPAWNER = "import os, time\nfor _ in range(70):\n  if not os.fork(): break\ntime.sleep(600)"
SHARER = "import os, time; os.fork(); os.fork(); x = b'x' * (50 << 20); time.sleep(600)"


@pytest.mark.parametrize(
    ("script", "limits", "problem"),
    [
        (SLEEPER, {"timeout_seconds": 2}, "did not finish in 2 s"),
        (SPAWNER, {}, "ran over 64 processes"),
        ("x = bytearray(400 << 20)", {"memory_mib": 200}, "MemoryError"),
        (SHARER, {"memory_mib": 150}, "needed more than 150 MiB"),
        ("raise SystemExit('no licence')", {}, "exited with status 1: no licence"),
        ("pass", {}, "listed no code"),
    ],
)
def test_a_tool_that_fails_says_why_and_leaves_nothing(
    tripod,
    app,  # noqa: F811
    tmp_path,
    script,
    limits,
    problem,
):
    work = tmp_path / "work"
    work.mkdir()
    tripod.env["TMPDIR"] = str(work)
    configure(tripod, tmp_path, python_tool(script), **limits)
    assert problem in listing(tripod, app, POST, "mine")["problem"]
    assert not list(work.iterdir())
    for process in Path("/proc").glob("[0-9]*"):
        assert not (process / "cwd").is_symlink() or str(work) not in readlink(process / "cwd")


def readlink(path):
    try:
        return str(path.readlink())
    except OSError:
        return ""


@pytest.mark.parametrize(
    ("form", "script"),
    [
        ("smali", 'baksmali disassemble --code-offsets --output "$1" "$0"'),
        ("dexdump", 'dexdump -d "$0" >"$1/dump"'),
    ],
)
def test_a_tool_that_fails_late_is_heard_on_what_it_listed(tripod, app, tmp_path, form, script):  # noqa: F811
    def run(then):
        command = ["sh", "-c", f"{script}; {then}; echo bad class; exit 1", "{file}", "{output}"]
        tool = {"name": "mine", "code": "dex", "command": command, "listing": form}
        configure(tripod, tmp_path, tool | {"reads": ["/etc/dpkg"]})
        return listing(tripod, app, POST, "mine")

    assert "openConnection" in json.dumps(instructions(run("true")))
    cut = run('find "$1" -type f -exec sed -i /openConnection/q {} +')
    assert not cut["lines"] and cut["problem"].endswith("bad class")


def test_a_decompiler_is_given_its_class_and_its_method_is_found(tripod, app, tmp_path):  # noqa: F811
    script = """
import sys
open(sys.argv[2] + "/A.java", "w").write('''class %s {
    void other() {
        post(1);
    }
    static void post(String text) {
        send(text);
    }
}''' % sys.argv[3])
print("progress")
"""
    configure(tripod, tmp_path, python_tool(script, "{output}", "{class_name}"))
    expected = {5: "static void post(String text) {", 6: "send(text);", 7: "}"}
    assert instructions(listing(tripod, app, POST, "mine")) == expected
    assert instructions(listing(tripod, app, RECEIVE, "mine"))[1] == "class a.Inbox {"


@pytest.mark.parametrize(
    ("tool", "problem"),
    [
        ({"name": "a b"}, "a name of its own"),
        ({"name": "mine", "command": ["x", "{file}"]}, "dex or native"),
        ({"name": "mine", "code": "dex", "command": ["x"]}, "must hold {file}"),
        ({"name": "dexdump", "command": ["x", "{file}", "{start}"]}, "dex code has no {start}"),
        ({"name": "dexdump", "reads": ["here"]}, "not absolute"),
        ({"name": "dexdump", "disabled": True}, "no tool is named 'dexdump'"),
        ({"name": "dexdump", "command": ["absent", "{file}"]}, "apt install dexdump"),
    ],
)
def test_a_mistake_in_a_tool_is_named(tripod, app, tmp_path, tool, problem):  # noqa: F811
    configure(tripod, tmp_path, tool)
    arguments = ("inspect", app, "code", POST, "--tool", "dexdump")
    assert problem in tripod.run(*arguments, status=2).stderr


def test_doctor_lists_the_tools(tripod, tmp_path):
    absent = {"name": "dexdump", "command": ["absent", "{file}"]}
    configure(tripod, tmp_path, absent, {"name": "llvm-objdump", "command": ["false", "{file}"]})
    checks = {check["name"]: check for check in tripod.json("doctor")}
    assert [checks[name]["result"] for name in ("baksmali", "dexdump", "objdump")] == [
        "ok",
        "warning",
        "ok",
    ]
    assert "apt install dexdump" in checks["dexdump"]["detail"]
    assert "it does not run here" in checks["llvm-objdump"]["detail"]
