"""Fixtures for tests that run the built programs as a user would."""

import fcntl
import json
import os
import shutil
import subprocess
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("TRIPOD_BIN", ROOT / "build" / "bin"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("TRIPOD_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"a skip is a failure here: {report.longrepr}"
    return report


class Tripod:
    """The client, with a data directory of its own and none of the user's settings."""

    def __init__(self, home):
        self.bin = BIN
        self.data_dir = home / "data"
        self.env = {name: v for name, v in os.environ.items() if not name.startswith("TRIPOD_")}
        self.env |= {"TRIPOD_DATA_DIR": str(self.data_dir), "XDG_CONFIG_HOME": str(home / "config")}

    def run(self, *arguments, status=0, timeout=120):
        command = [BIN / "tripod", *map(str, arguments)]
        done = subprocess.run(
            command, env=self.env, capture_output=True, encoding="utf-8", timeout=timeout
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments, **options):
        """The objects that a command prints with --format json."""
        printed = self.run(*arguments, "--format", "json", **options).stdout
        return [json.loads(line) for line in printed.split("\n") if line]

    def is_served(self):
        """Whether a daemon holds the data directory."""
        with (self.data_dir / "run" / "daemon.lock").open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False


@pytest.fixture
def tripod(tmp_path):
    return Tripod(tmp_path)


@pytest.fixture(scope="session")
def test_data():
    if not os.environ.get("TRIPOD_TEST_DATA"):
        pytest.skip("TRIPOD_TEST_DATA is not set")
    return Path(os.environ["TRIPOD_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def build_app(tmp_path_factory):
    """Builds an APK from a folder under tests/fixtures, or from a dict of file names and text."""

    def build(sources, name="app.apk"):
        folder = tmp_path_factory.mktemp("app")
        if isinstance(sources, dict):
            source_dir = folder / "src"
            for file, content in sources.items():
                path = source_dir / file
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        else:
            source_dir = ROOT / "tests" / "fixtures" / sources
        script = ROOT / "tests" / "fixtures" / "build_app.sh"
        subprocess.run([script, source_dir, folder / name], check=True)
        return folder / name

    return build


@pytest.fixture
def copies(build_app, tmp_path):
    """Makes small apps that alert, and that differ only in their hash."""

    def make(count):
        original = build_app("forwarder")
        apps = [tmp_path / f"app{number}.apk" for number in range(count)]
        for app in apps:
            shutil.copyfile(original, app)
            with zipfile.ZipFile(app, "a") as package:
                package.comment = app.name.encode()
        return apps

    return make


@pytest.fixture
def until():
    """Polls until a function returns something true, and returns that."""

    def poll(condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.02)
        return value

    return poll


def workers(daemon):
    """The daemon's children, by program."""
    found = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if stat.read_text().rpartition(")")[2].split()[1] == str(daemon.pid):
                found[(stat.parent / "exe").readlink().name] = int(stat.parent.name)
    return found


@pytest.fixture
def start(tripod, tmp_path, until):
    """Starts a program in the background. A daemon is serving on return."""
    started = []

    def run(program, *arguments, env=None, inside=()):
        log = tmp_path / f"{len(started)}.log"
        with log.open("w") as stderr:
            command = [*inside, tripod.bin / program, *map(str, arguments)]
            process = subprocess.Popen(
                command, env=env or tripod.env, stdout=subprocess.PIPE, stderr=stderr
            )
        started.append(process)
        if Path(program).name == "tripodd":
            until(lambda: " serves " in log.read_text() or process.poll() is not None)
        process.log = log
        return process

    yield run
    for process in reversed(started):
        process.kill()
        process.communicate()
