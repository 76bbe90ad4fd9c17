#!/usr/bin/env python3
"""Times `tripod list`, `show`, `similar` and `batch` on a store of 100,000 reports.

Each figure is the wall time of the whole command, with the CPU time of all processes in brackets.
"Cold" includes starting and stopping tripodd.
"""

import argparse
import hashlib
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from rig import BIN, cpu_seconds

TRIPOD = BIN / "tripod"
RUNS = 9
PAGE = ["--limit", "50"]


def made_up(kind: str, number: int) -> str:
    """As in multiply_reports.cc."""
    return hashlib.sha256(f"{kind}{number}".encode()).hexdigest()


def commands(reports: int) -> list[list[str]]:
    middle = reports // 2
    filters = [
        [],
        ["--after", made_up("", middle)],
        ["--label", "malicious"],
        ["--technique", "T1636"],
        ["--signer", made_up("signer", 7)],
        ["--package", "bench.p7.app"],
        ["--package", "bench.*"],
        ["--batch", "night0"],
        ["--date", "2026-01-08"],
        ["--since", "2026-01-02T01:30", "--until", "2026-02-20T01:30"],
        ["--hash", made_up("", middle)],
        ["--hash", made_up("sha1", middle)[:40]],
        ["--hash", made_up("md5", middle)[:32]],
        ["--indicator", "site7[.]invalid"],
        ["--indicator", "10.7.0.0/16"],
        ["--indicator", "10.128.0.0/9"],
        ["--indicator", "0.0.0.0/0"],
        ["--label", "alert", "--batch", "night0", "--indicator", "invalid"],
        # The worst case: two long lists that interleave and have nothing in common.
        ["--label", "benign", "--technique", "T1636"],
    ]
    shows = [["show", made_up("", middle)], ["show", made_up("md5", middle)[:32]]]
    shows.append(["similar", made_up("", middle)])
    return [["list", *PAGE, *words] for words in filters] + shows


def run(arguments: list[str]) -> tuple[float, int]:
    """Milliseconds, and lines printed."""
    start = time.perf_counter()
    done = subprocess.run([TRIPOD, *arguments], check=True, capture_output=True)
    return (time.perf_counter() - start) * 1000, done.stdout.count(b"\n")


def measure(arguments: list[str], runs: int = RUNS) -> tuple[str, int]:
    """The median wall time and the mean CPU time, and the lines printed."""
    before = cpu_seconds(os.getpid())[1]
    results = [run(arguments) for _ in range(runs)]
    cpu = (cpu_seconds(os.getpid())[1] - before) * 1000 / runs
    return f"{median(wall for wall, _ in results):.0f} ({cpu:.0f})", results[0][1]


def report(reports: int) -> None:
    timed = commands(reports)
    run(timed[-1])  # The first `similar` makes its cache.
    cold = [measure(arguments) for arguments in timed]
    with subprocess.Popen([BIN / "tripodd"], stderr=subprocess.PIPE) as daemon:
        try:
            assert daemon.stderr is not None
            daemon.stderr.readline()
            print("| Command | Lines | Cold, ms | Running tripodd, ms |\n|---|---|---|---|")
            for arguments, (first, lines) in zip(timed, cold, strict=True):
                words = " ".join(word[:20] for word in arguments)
                print(f"| `{words}` | {lines} | {first} | {measure(arguments)[0]} |")
            for arguments in (["batch", "night0"], ["batch"], ["list"]):
                milliseconds, lines = measure(arguments, 3)
                print(f"| `{' '.join(arguments)}` | {lines} | | {milliseconds} |")
            status = Path(f"/proc/{daemon.pid}/status").read_text()
            print("tripodd's peak:", status.partition("VmHWM:")[2].splitlines()[0].strip())
        finally:
            daemon.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="+", help="apps, or folders of them, whose reports to copy")
    parser.add_argument("--reports", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="a data directory to fill once, and use again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        data = options.keep or Path(scratch, "data")
        os.environ.update(TRIPOD_DATA_DIR=str(data), XDG_CONFIG_HOME=scratch)
        if not data.exists():
            run(["scan", *options.apps])
            multiply = BIN.parent / "benchmarks" / "multiply-reports"
            subprocess.run([multiply, data, str(options.reports)], check=True)
        report(options.reports)


if __name__ == "__main__":
    main()
