"""What faults.py and bulk.py share: a tripodd with a data directory of its own, and samples."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(os.environ.get("TRIPOD_BIN", ROOT / "build" / "bin")).absolute()
END_OF_ZIP = b"PK\x05\x06"


def until(condition: Callable[[], object], what: str, seconds: float = 600) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit(f"waited in vain for {what}")
        time.sleep(0.01)


def variant(app: bytes, number: int) -> bytes:
    """The same app under another hash: only the ZIP's comment differs."""
    comment = str(number).encode()
    return app[: app.rindex(END_OF_ZIP) + 20] + len(comment).to_bytes(2, "little") + comment


def children(pid: int) -> list[int]:
    found: list[int] = []
    with suppress(OSError):
        for task in Path(f"/proc/{pid}/task").iterdir():
            found += map(int, (task / "children").read_text().split())
    return sorted(found)


def cpu_seconds(pid: int) -> tuple[float, float]:
    """Its own, and those of all that it has started."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    user, system, *of_children = (int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in fields[11:15])
    return user + system, sum(of_children) + sum(sum(cpu_seconds(c)) for c in children(pid))


class Rig:
    def __init__(self, home: Path, **settings: object) -> None:
        home.mkdir()
        self.data_dir = home / "data"
        self.log = home / "tripodd.log"
        self.log.touch()
        self.env = {name: v for name, v in os.environ.items() if not name.startswith("TRIPOD_")}
        self.env |= {"TRIPOD_DATA_DIR": str(self.data_dir), "XDG_CONFIG_HOME": str(home)}
        self.env |= {f"TRIPOD_{name.upper()}": str(value) for name, value in settings.items()}
        self.daemon: subprocess.Popen[bytes] | None = None
        self.logged_jobs = 0
        self._starts = 0
        self._read = 0

    def __enter__(self) -> "Rig":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def follow_log(self) -> int:
        """Returns how many jobs the log has said are done."""
        with self.log.open("rb") as log:
            log.seek(self._read)
            text = log.read().rpartition(b"\n")[0]
        self._read += len(text)
        self._starts += text.count(b" serves ")
        self.logged_jobs += text.count(b" done: ")
        return self.logged_jobs

    def start(self, *arguments: object) -> int:
        """Returns the pid, once it serves."""
        self.follow_log()
        starts = self._starts
        with self.log.open("a") as log:
            command = [str(BIN / "tripodd"), *map(str, arguments)]
            daemon = self.daemon = subprocess.Popen(command, env=self.env, stderr=log)

        def serves() -> bool:
            if daemon.poll() is not None:
                raise SystemExit(f"tripodd did not start:\n{self.log.read_text()[-2000:]}")
            self.follow_log()
            return self._starts > starts

        until(serves, "tripodd to start")
        return daemon.pid

    def kill(self) -> None:
        if self.daemon is not None:
            self.daemon.kill()
            self.daemon.wait()

    def start_without_workers(self) -> None:
        """For filling the queue before any work begins."""
        keys = self.log.parent / "keys"
        self.tripod("keygen", keys)
        cluster = ("--key-file", f"{keys}.key", "--allowed-keys", f"{keys}.pub")
        self.start("--stages", "none", "--listen", "127.0.0.1:0", *cluster)

    def tripod(self, *arguments: object) -> list[dict[str, Any]]:
        command = [str(BIN / "tripod"), *map(str, arguments), "--format", "json"]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True)
        if done.returncode != 0:
            raise SystemExit(f"tripod {arguments[0]} failed:\n{done.stderr[-2000:]}")
        return [json.loads(line) for line in done.stdout.split("\n") if line]

    def status(self) -> dict[str, Any]:
        return self.tripod("status")[0]

    def jobs(self, state: str) -> int:
        return int(self.status()["totals"].get(state, 0))

    def finish(self, seconds: float = 600, every: float = 0.1) -> None:
        def is_idle() -> bool:
            time.sleep(every)
            return self.jobs("running") == 0

        until(is_idle, "the queue to empty", seconds)
