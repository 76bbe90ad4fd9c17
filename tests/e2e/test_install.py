"""What `cmake --install` leaves. tests/deploy/ has the checks that need root or a cluster."""

import gzip
import os
import re
import subprocess

import pytest
from conftest import BIN
from test_knowledge import bundle

BUILD = BIN.parent


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    command = ["cmake", "--install", BUILD, "--prefix", prefix]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return prefix


@pytest.fixture
def shell(tripod, prefix, tmp_path):
    """Runs a command with the installed programs first in PATH, far from the checkout."""
    tripod.env |= {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "TMPDIR": str(tmp_path)}

    def run(*command, status=0, **options):
        done = subprocess.run(
            command, env=tripod.env, cwd=tmp_path, capture_output=True, text=True, **options
        )
        assert done.returncode == status, done.stderr
        return done

    return run


def test_every_program_is_installed_and_finds_the_others(prefix, shell, copies):
    built = {path.name for path in (BUILD / "bin").glob("tripod*")}
    assert {path.name for path in (prefix / "libexec" / "tripod").iterdir()} == built
    assert all(path.exists() for path in prefix.rglob("*"))
    assert "app.forwarder" in shell("tripod", "scan", *copies(1)).stdout


def test_the_units_pass_systemd_analyze(prefix, shell, tripod):
    units = sorted((prefix / "lib" / "systemd" / "system").iterdir())
    assert len(units) == 4
    verify = ["systemd-analyze", "verify", "--recursive-errors=no", "--man=no"]
    assert shell(*verify, *units).stderr == ""
    for unit in units:
        if unit.suffix == ".service":
            shell("systemd-analyze", "security", "--offline=yes", "--threshold=20", unit)
    tripod.run("list", "--config", prefix / "share" / "tripod" / "tripod.yaml")


def test_the_man_page_has_every_command_and_option(prefix, shell):
    source = gzip.decompress((prefix / "share/man/man1/tripodd.1.gz").read_bytes()).decode()
    page = shell("groff", "-man", "-ww", "-Tascii", "-P-cbou", input=source)
    assert page.stderr == ""
    listed = shell("tripod", "--help").stdout.split("Analysing:")[1]
    for command in re.findall(r"^  (\w+) ", listed, re.MULTILINE):
        assert f"tripod {command}\n" in page.stdout
    for command in [["tripod", "submit"], ["tripod", "eval"], ["tripodd"], ["tripod-node"]]:
        options = re.findall(r"--[\w-]+", shell(*command, "--help").stdout)
        assert all(option in page.stdout for option in options)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sub", "submit"),
        ("--data-dir list sub", "submit"),
        ("knowledge se", "search"),
        ("submit --sha", "--shard"),
        ("list --format j", "json"),
        ("scan --fail-on = m", "malicious"),
        ("webhook t", "test"),
        ("webhook test t", ""),
        ("scan a.apk ", "(-o default)"),
        ("scan --data-dir ", "(-o dirnames)"),
    ],
)
def test_bash_completes(prefix, shell, typed, offered):
    script = """
        source "$0"; compopt() { printf '(%s)' "$*"; }
        COMP_WORDS=(tripod "$@") COMP_CWORD=$#
        _tripod tripod "${COMP_WORDS[-1]}"; printf %s "${COMPREPLY[*]}"
    """
    installed = prefix / "share" / "bash-completion" / "completions" / "tripod"
    assert shell("bash", "-c", script, installed, *typed.split(" ")).stdout == offered


def test_the_nightly_run_takes_each_file_once(tripod, shell, start, copies, tmp_path):
    feeds = tmp_path / "the feeds"
    (feeds / "inner").mkdir(parents=True)
    first, second, unfinished = copies(3)
    first.rename(feeds / "inner" / "odd\n name.apk")
    unfinished.rename(feeds / "late.apk.part")
    (feeds / "README.txt").write_text("Not an app.")
    nightly = ["tripod-nightly", feeds, "state"]
    assert "no tripodd serves" in shell(*nightly, status=2).stderr
    start("tripodd")

    def sightings():
        return [int(listing["times_seen"]) for listing in tripod.json("list")]

    printed = shell(*nightly).stdout
    [digest] = (tmp_path / "state").glob("nightly-*.txt")
    assert "app.forwarder" in digest.read_text() and digest.read_text() in printed
    assert "Nothing is new" in shell(*nightly).stdout and sightings() == [1]
    os.utime(second.rename(feeds / "old.apk"), (0, 0))
    (feeds / "broken.apk").write_bytes((feeds / "old.apk").read_bytes()[:200])
    shell(*nightly)
    assert sightings() == [1, 1]

    # A file that is refused night after night has no other submitted again.
    with (feeds / "huge.apk").open("wb") as huge:
        huge.truncate(5 << 30)
    (feeds / "late.apk.part").rename(feeds / "late.apk")
    for _ in range(2):
        assert "huge.apk" in shell(*nightly, status=2).stderr
        assert sightings() == [1, 1, 1]


def test_a_shard_that_gets_nothing_has_a_result(tripod, shell, copies):
    apps = copies(1)
    for shard in ["0/2", "1/2"]:
        shell("tripod-shards", "run", "monday", shard, *apps)
    assert "app.forwarder" in shell("tripod-shards", "merge", "--wait", "monday", "2").stdout


def test_a_shard_knows_the_imported_bundle(tripod, shell, copies, tmp_path):
    (tmp_path / "attack.json").write_text(bundle("99.1"))
    tripod.run("knowledge", "import", tmp_path / "attack.json")
    shell("tripod-shards", "run", "monday", "0/1", *copies(1))
    shell("tripod-shards", "merge", "monday", "1")
    (listed,) = tripod.json("list")
    (report,) = tripod.json("show", listed["sample"]["sha256"])
    assert "T9001" in [technique["id"] for technique in report["techniques"]]


def test_shards_merge_only_once_all_are_there(tripod, shell, copies, tmp_path):
    apps = copies(6)
    (tmp_path / "broken.apk").write_bytes(apps[0].read_bytes()[:200])
    shell("tripod-shards", "run", "out/monday", "0/2", *apps, "broken.apk")
    assert "shard 1" in shell("tripod-shards", "merge", "out/monday", "2", status=2).stderr
    shell("tripod-shards", "run", "out/monday", "1/2", *apps, "broken.apk")
    assert "already" in shell("tripod-shards", "run", "out/monday", "1/2", *apps).stderr
    shell("tripod-shards", "merge", "out/monday", "2")
    assert len(tripod.json("list", "--batch", "monday")) == 6
    assert not list(tmp_path.glob("tripod-shard.*"))
