#!/usr/bin/env python3
"""Measures a bulk run: tripodd's memory and its share of the CPU time, or what a second core adds.

load     one batch, with tripodd's resident memory at each tenth of it
scaling  the same batch on one extractor and on two, each with a core of its own
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

from rig import Rig, cpu_seconds, until, variant

SUBMITTED_AT_ONCE = 200


def submit(rig: Rig, apps: list[bytes], count: int) -> None:
    """A few files at a time, so that only the store holds the whole batch."""
    for first in range(0, count, SUBMITTED_AT_ONCE):
        with tempfile.TemporaryDirectory() as folder:
            for number in range(first, min(first + SUBMITTED_AT_ONCE, count)):
                Path(folder, f"{number}.apk").write_bytes(variant(apps[number % len(apps)], number))
            rig.tripod("submit", "--batch", "night", folder)


def memory_mib(pid: int, field: str) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition(field + ":")[2].split()[0]) >> 10


def load(home: Path, apps: list[bytes], count: int) -> None:
    with Rig(home / "load") as rig:
        rig.start_without_workers()
        submit(rig, apps, count)
        assert rig.daemon is not None
        queueing = cpu_seconds(rig.daemon.pid)[0]
        print(f"{count} queued: tripodd holds {memory_mib(rig.daemon.pid, 'VmHWM')} MiB")
        rig.kill()
        began = time.monotonic()
        daemon = rig.start()
        resident = []
        for tenth in range(1, 11):
            while rig.follow_log() < count * tenth // 10:
                time.sleep(0.5)
            resident.append(memory_mib(daemon, "VmRSS"))
            print(f"{rig.logged_jobs} done: {resident[-1]} MiB", flush=True)
        own, others = cpu_seconds(daemon)
        own += queueing
        print(f"{time.monotonic() - began:.0f} s; peak {memory_mib(daemon, 'VmHWM')} MiB")
        print(f"tripodd: {own:.1f} of {own + others:.1f} CPU seconds, {own / (own + others):.1%}")


def batch_seconds(home: Path, apps: list[bytes], count: int, extractors: int) -> float:
    everything = os.sched_getaffinity(0)
    with tempfile.TemporaryDirectory(dir=home) as folder, Rig(Path(folder) / "rig") as rig:
        rig.start_without_workers()
        submit(rig, apps, count)
        rig.kill()
        # One extractor would otherwise spread its threads, and the other stages, over both cores.
        os.sched_setaffinity(0, sorted(everything)[:extractors])
        began = time.monotonic()
        rig.start("--slots", extractors)
        os.sched_setaffinity(0, everything)
        until(lambda: rig.follow_log() == count, "the batch")
        return time.monotonic() - began


def scaling(home: Path, apps: list[bytes], count: int, runs: int) -> None:
    ratios = []
    for _ in range(runs):
        one, two = (batch_seconds(home, apps, count, extractors) for extractors in (1, 2))
        ratios.append(one / two)
        print(f"one: {one:.1f} s, two: {two:.1f} s, {ratios[-1]:.2f} times", flush=True)
    print(f"median: {statistics.median(ratios):.2f} times")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["load", "scaling"])
    parser.add_argument("apps", nargs="+", type=Path, metavar="APK")
    parser.add_argument("--samples", type=int, default=10_000, help="copies, of each app in turn")
    parser.add_argument("--runs", type=int, default=3, help="for scaling")
    options = parser.parse_args()
    apps = [path.read_bytes() for path in options.apps]
    with tempfile.TemporaryDirectory() as home:
        if options.what == "load":
            load(Path(home), apps, options.samples)
        else:
            scaling(Path(home), apps, options.samples, options.runs)


if __name__ == "__main__":
    main()
