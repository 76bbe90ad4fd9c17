#!/usr/bin/env python3
"""Times Tripod beside the floor and its peers (speed), or on ten times an app's code (scaling).

It first installs and builds what is missing. docs/figures.md gives the method.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

from multiply import multiply

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
WORKS = ["index", "code", "scan"]
PEERS = {"dexllm": WORKS, "androguard": ["index"]}
COPIES = 10


@dataclass(frozen=True)
class Cost:
    cpu_ms: float
    wall_ms: float
    peak_mib: float


def install(script: str) -> None:
    """Runs functions of deploy/install.sh, keeping standard output for the results."""
    command = ["bash", "-ec", f"source deploy/install.sh; {script}"]
    subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=True)


def install_peers() -> str:
    """The Python that has them."""
    with tempfile.NamedTemporaryFile("r") as found:
        install(f"use_python benchmarks/requirements.txt; command -v python >'{found.name}'")
        return found.read().strip()


def tripod(work: str, apk: Path) -> list[str]:
    arguments = ["scan", str(apk)] if work == "scan" else ["inspect", str(apk), work]
    return [str(BUILD / "bin" / "tripod"), *arguments]


def measure(command: list[str]) -> Cost:
    """One cold run: an empty data directory, and none of the user's settings."""
    with tempfile.TemporaryDirectory() as home:
        env = {name: v for name, v in os.environ.items() if not name.startswith("TRIPOD_")}
        env |= {"TRIPOD_DATA_DIR": f"{home}/data", "XDG_CONFIG_HOME": home}
        meter = str(BUILD / "benchmarks" / "measure")
        done = subprocess.run([meter, *command], env=env, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    cpu, wall, peak = map(float, done.stdout.split())
    return Cost(1000 * cpu, 1000 * wall, peak / 1024)


def medians(commands: dict[str, tuple[list[str], int]]) -> dict[str, Cost]:
    """Runs each command its number of times, in turn, so that noise falls on all alike."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    rounds = max(runs for _, runs in commands.values())
    for turn in range(rounds):
        for name, (command, runs) in commands.items():
            if len(costs[name]) * rounds <= turn * runs:
                costs[name].append(measure(command))
    return {
        name: Cost(
            median(cost.cpu_ms for cost in runs),
            median(cost.wall_ms for cost in runs),
            median(cost.peak_mib for cost in runs),
        )
        for name, runs in costs.items()
    }


def table(header: list[str], rows: list[list[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def speed(apks: list[Path], works: list[str], runs: int, peer_runs: int) -> None:
    python = install_peers() if peer_runs > 0 else None
    floors: dict[str, list[float]] = {}
    peaks: dict[str, list[float]] = {}
    for apk in apks:
        commands = {"floor": ([str(BUILD / "benchmarks" / "floor"), str(apk)], runs)}
        for work in works:
            commands[f"tripod {work}"] = (tripod(work, apk), runs)
            for peer in PEERS:
                if python and work in PEERS[peer]:
                    script = str(ROOT / "benchmarks" / "peers.py")
                    commands[f"{peer} {work}"] = ([python, script, peer, work, str(apk)], peer_runs)
        costs = medians(commands)
        rows = []
        for name, cost in costs.items():
            floors.setdefault(name, []).append(cost.cpu_ms / costs["floor"].cpu_ms)
            peaks.setdefault(name, []).append(cost.peak_mib)
            numbers = (floors[name][-1], cost.cpu_ms, cost.wall_ms, cost.peak_mib)
            rows.append([name, *(f"{number:.1f}" for number in numbers)])
        table([apk.name, "Floors", "CPU ms", "Wall ms", "Peak MiB"], rows)
    table(
        ["All apps", "Floors, geometric mean", "Peak MiB"],
        [
            [
                name,
                f"{geometric_mean(ratios):.2f}",
                f"{min(peaks[name]):.0f}-{max(peaks[name]):.0f}",
            ]
            for name, ratios in floors.items()
        ],
    )


def scaling(apk: Path, works: list[str], runs: int) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        large_apk = Path(folder) / "large.apk"
        multiply(apk, large_apk, COPIES)
        for work in works:
            costs = medians(
                {"small": (tripod(work, apk), runs), "large": (tripod(work, large_apk), runs)}
            )
            small, large = costs["small"], costs["large"]
            pairs = [(small.cpu_ms, large.cpu_ms), (small.peak_mib, large.peak_mib)]
            rows.append([work, *(f"{a:.0f} to {b:.0f} ({b / a:.1f} times)" for a, b in pairs)])
    table([f"{apk.name}, {COPIES} times the DEX", "CPU ms", "Peak MiB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=["speed", "scaling"])
    parser.add_argument("apks", nargs="+", type=Path, metavar="APK")
    parser.add_argument("--work", action="append", choices=WORKS, help="default: all three")
    parser.add_argument("--runs", type=int, default=9, help="of each command (default: 9)")
    parser.add_argument("--peer-runs", type=int, default=3, help="0 leaves them out (default: 3)")
    parser.add_argument("--no-build", action="store_true", help="use build/ as it is")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    apks = [apk.resolve() for apk in options.apks]
    for apk in apks:
        if not apk.is_file():
            parser.error(f"{apk} is not a file")
    if not options.no_build:
        install("install_build_packages; build_into build")
    if options.benchmark == "speed":
        speed(apks, options.work or WORKS, options.runs, options.peer_runs)
    else:
        for apk in apks:
            scaling(apk, options.work or WORKS, options.runs)


if __name__ == "__main__":
    main()
