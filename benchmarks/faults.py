#!/usr/bin/env python3
"""Disturbs a batch, and checks that every sample ends with the report of an undisturbed run.

kills   SIGKILL for tripodd, a worker or a confined child, chosen by the seed
disk    the data directory's disk fills to the last byte and is freed; every other time,
        tripodd is killed and started while it is full
outage  the model's backend answers 503 or hangs up, and comes back
"""

import argparse
import hashlib
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from rig import ROOT, Rig, children, until, variant

REPLIES = {
    "manifest": {"summary": "An app.", "lead_order": [0]},
    "explorer": {"notes": "Nothing more.", "actions": [], "claim": None},
    "reviewer": {"reason": "So the code says.", "decision": "accept"},
    "summarizer": {"summary": "It sends data.", "label": "malicious", "category": "spyware"},
}
IN_NAMESPACE = "FAULTS_IN_NAMESPACE"
Reports = dict[str, dict[str, Any]]


class Backend(ThreadingHTTPServer):
    """A scripted model."""

    fault = ""


class Handler(BaseHTTPRequestHandler):
    server: Backend

    def do_POST(self) -> None:
        with suppress(OSError, ValueError):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.server.fault == "hang up":
                return
            content = json.dumps(REPLIES[request["response_format"]["json_schema"]["name"]])
            reply = {"choices": [{"message": {"content": content}, "finish_reason": "stop"}]}
            self.send_response(503 if self.server.fault else 200)
            self.end_headers()
            self.wfile.write(b"{}" if self.server.fault else json.dumps(reply).encode())

    def log_message(self, *_: object) -> None:
        pass


class Trial:
    def __init__(self, home: Path, options: argparse.Namespace) -> None:
        self.home = home
        self.options = options
        self.chance = random.Random(options.seed)
        self.backend = Backend(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.backend.serve_forever, daemon=True).start()
        self.hashes = self.make_batch()
        self.expected: dict[bool, Reports] = {}

    def make_batch(self) -> list[str]:
        """Half of the samples are files, and half are members of a feed."""
        apps = [path.read_bytes() for path in self.options.apps or self.build_fixtures()]
        batch = self.home / "batch"
        batch.mkdir()
        hashes = []
        with zipfile.ZipFile(batch / "feed.zip", "w") as feed:
            for number in range(self.options.samples):
                sample = variant(self.chance.choice(apps), number)
                hashes.append(hashlib.sha256(sample).hexdigest())
                if number % 2:
                    feed.writestr(f"{number}.apk", sample)
                else:
                    (batch / f"{number}.apk").write_bytes(sample)
        return hashes

    def build_fixtures(self) -> list[Path]:
        fixtures = ROOT / "tests" / "fixtures"
        apps = [self.home / f"{name}.apk" for name in ("demo", "forwarder")]
        for app in apps:
            subprocess.run([fixtures / "build_app.sh", fixtures / app.stem, app], check=True)
        return apps

    def rig(self, name: str, with_model: bool, **settings: object) -> Rig:
        if with_model:
            # Recorded replies would hide the backend from all but the first copy of each app.
            url = f"http://127.0.0.1:{self.backend.server_port}/v1"
            settings |= {"model_url": url, "model_fresh": "true", "model_max_leads": 1}
        return Rig(self.home / name, **settings)

    def submit(self, rig: Rig) -> None:
        rig.tripod("submit", "--batch", "night", self.home / "batch")

    def queue_up(self, rig: Rig) -> None:
        rig.start_without_workers()
        self.submit(rig)
        rig.kill()

    def reports(self, rig: Rig) -> Reports:
        rig.finish()
        totals = {state: int(n) for state, n in rig.status()["totals"].items() if int(n)}
        if totals != {"done": len(self.hashes) + 1}:
            raise SystemExit(f"not every job is done: {json.dumps(rig.status(), indent=1)}")
        reports = {}
        for report in rig.tripod("show", *self.hashes):
            for sighting in report["sightings"]:
                del sighting["time"]
            reports[report["sample"]["sha256"]] = report | {"time": "", "usage": ""}
        return reports

    def compare(self, rig: Rig, with_model: bool) -> None:
        """The revision and the sightings are compared too, so nothing was stored twice."""
        reports = self.reports(rig)
        if with_model not in self.expected:
            with self.rig(f"calm-{with_model}", with_model) as calm:
                calm.start()
                self.submit(calm)
                self.expected[with_model] = self.reports(calm)
        for sha256 in self.hashes:
            got, wanted = reports[sha256], self.expected[with_model][sha256]
            if differing := [key for key in got | wanted if got.get(key) != wanted.get(key)]:
                shown = [(key, got.get(key), wanted.get(key)) for key in differing]
                raise SystemExit(f"{sha256} differs from the undisturbed run: {shown}")

    def kills(self) -> str:
        victims: Counter[str] = Counter()
        with self.rig("kills", self.options.model) as rig, ThreadPoolExecutor(1) as pool:
            daemon = rig.start()
            submitted = pool.submit(self.submit, rig)
            # The next kill is due after a number of jobs, or failing that after a time.
            step = len(self.hashes) * 0.6 / self.options.kills
            while victims.total() < self.options.kills:
                due = time.monotonic() + self.chance.uniform(0.01, self.options.longest_gap)
                while rig.follow_log() < (victims.total() + 1) * step and time.monotonic() < due:
                    time.sleep(0.002)
                if submitted.done() and rig.logged_jobs > len(self.hashes):
                    break
                workers = children(daemon)
                pids = workers + [child for worker in workers for child in children(worker)]
                if not pids or self.chance.random() < 1 / 3:
                    rig.kill()
                    victims["tripodd"] += 1
                    daemon = rig.start()
                    continue
                with suppress(OSError):
                    victim = self.chance.choice(pids)
                    name = Path(f"/proc/{victim}/exe").readlink().name
                    os.kill(victim, signal.SIGKILL)
                    victims[name] += 1
            submitted.result()
            left = rig.jobs("running")
            self.compare(rig, self.options.model)
        return f"{victims.total()} kills {dict(victims)}, the last with {left} jobs to go"

    def disk(self) -> str:
        with self.rig("disk", False) as rig:
            rig.data_dir.mkdir()
            size = 3 * sum(file.stat().st_size for file in (self.home / "batch").iterdir())
            size += (256 << 20) + len(self.hashes) * (64 << 10)
            mount = ["mount", "-t", "tmpfs", "-o", f"size={size},mode=700", "tmpfs"]
            subprocess.run([*mount, rig.data_dir], check=True)
            try:
                self.queue_up(rig)
                rig.start()
                for round_ in range(self.options.rounds):
                    self.await_progress(rig, round_)
                    self.fill_disk(rig, restart=round_ % 2 == 1)
                self.compare(rig, False)
            finally:
                rig.kill()
                subprocess.run(["umount", "--lazy", rig.data_dir], check=True)
            refused = rig.log.read_text().count("paused: all work")
        return f"full {self.options.rounds} times; writes to the store failed in {refused}"

    def fill_disk(self, rig: Rig, restart: bool) -> None:
        assert rig.daemon is not None
        daemon = rig.daemon.pid
        ballast = rig.data_dir / "ballast"
        os.kill(daemon, signal.SIGSTOP)
        with ballast.open("wb", buffering=0) as file, suppress(OSError):
            while True:
                file.write(bytes(1 << 20))
        os.kill(daemon, signal.SIGCONT)
        if restart:
            rig.kill()
            rig.start()
        until(lambda: rig.status()["queue"].get("disk_full"), "status to tell of the disk", 60)
        time.sleep(self.options.fault_seconds)
        ballast.unlink()
        until(lambda: not rig.status()["queue"].get("disk_full"), "work to resume", 60)

    def outage(self) -> str:
        with self.rig("outage", True) as rig:
            self.queue_up(rig)
            self.backend.fault = "503"
            rig.start()
            for round_ in range(self.options.rounds):
                self.await_progress(rig, round_)
                self.backend.fault = "hang up" if round_ % 2 else "503"
                until(lambda: rig.status()["queue"].get("pauses"), "status to tell of the backend")
                time.sleep(self.options.fault_seconds)
                self.backend.fault = ""
                until(lambda: not rig.status()["queue"].get("pauses"), "work to resume")
            self.compare(rig, True)
        return f"down {self.options.rounds} times"

    def await_progress(self, rig: Rig, round_: int) -> None:
        share = len(self.hashes) * round_ // (self.options.rounds + 1)
        until(lambda: rig.follow_log() >= share, f"{share} jobs")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("faults", nargs="+", choices=["kills", "disk", "outage"])
    parser.add_argument("--apps", nargs="+", type=Path, help="by default two of the test fixtures")
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--longest-gap", type=float, default=0.2, help="seconds between kills")
    parser.add_argument("--model", action="store_true", help="use the backend during the kills")
    parser.add_argument("--rounds", type=int, default=3, help="of a full disk, or of an outage")
    parser.add_argument("--fault-seconds", type=float, default=2)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if "disk" in options.faults and IN_NAMESPACE not in os.environ:
        # In a namespace of its own, any user may mount a tmpfs, and nobody else sees it.
        os.environ[IN_NAMESPACE] = "1"
        os.execvp("unshare", ["unshare", "--map-root-user", "--mount", sys.executable, *sys.argv])
    with tempfile.TemporaryDirectory() as home:
        trial = Trial(Path(home), options)
        for fault in options.faults:
            told = getattr(trial, fault)()
            print(f"{fault}: {told}; all {options.samples} reports are equal", flush=True)


if __name__ == "__main__":
    main()
