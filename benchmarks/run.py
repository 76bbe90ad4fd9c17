#!/usr/bin/env python3
"""Times Tripod beside the floor and its peers (speed), then each feature through each interface.

It first installs and builds what is missing. docs/figures.md gives the method.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from cost import BUILD, Trial, cold, medians, table, tripod
from features import SCENES, features
from rig import ROOT

WORKS = ["index", "code", "scan"]


def install(script: str) -> None:
    """Runs functions of deploy/install.sh, keeping standard output for the results."""
    command = ["bash", "-ec", f"source deploy/install.sh; {script}"]
    subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=True)


def install_peers() -> Path:
    """The folder of their programs."""
    with tempfile.NamedTemporaryFile("r") as found:
        install(f"use_python benchmarks/requirements.txt; command -v python >'{found.name}'")
        return Path(found.read().strip()).parent


def peer_commands(peers: Path, apk: Path, quark_rules: Path | None) -> dict[str, list[object]]:
    script = [peers / "python", ROOT / "benchmarks" / "peers.py"]
    commands: dict[str, list[object]] = {
        "androguard index": [*script, "androguard", "index", apk],
        **{f"dexllm {work}": [*script, "dexllm", work, apk] for work in WORKS},
        "apkid scan": [peers / "apkid", apk],
    }
    if quark_rules:
        commands["quark scan"] = [peers / "quark", "-a", apk, "-r", quark_rules.resolve(), "-s"]
    return commands


def speed(apks: list[Path], options: argparse.Namespace) -> None:
    works = options.work or WORKS
    peers = (options.peers or install_peers()) if options.peer_runs > 0 else None
    floors: dict[str, list[float]] = {}
    peaks: dict[str, list[float]] = {}
    for apk in apks:
        floor = cold([str(BUILD / "benchmarks" / "floor"), str(apk)])
        trials: dict[str, tuple[Trial, int]] = {"floor": (floor, options.runs)}
        for work in works:
            words = ["scan", apk] if work == "scan" else ["inspect", apk, work]
            trials[f"tripod {work}"] = (cold(tripod(*words)), options.runs)
        rivals = peer_commands(peers, apk, options.quark_rules) if peers else {}
        for name, command in rivals.items():
            if name.split()[1] in works:
                trials[name] = (cold(list(map(str, command))), options.peer_runs)
        costs = medians(trials)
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


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=["all", "speed", "features"])
    parser.add_argument("apks", nargs="+", type=existing, metavar="APK")
    parser.add_argument("--runs", type=int, default=9, help="of each command (default: 9)")
    parser.add_argument("--no-build", action="store_true", help="use build/ as it is")
    beside = parser.add_argument_group("speed")
    beside.add_argument("--work", action="append", choices=WORKS, help="default: all three")
    beside.add_argument("--peer-runs", type=int, default=3, help="0 leaves them out (default: 3)")
    beside.add_argument(
        "--peers", type=existing, metavar="FOLDER", help="an environment's bin/ that has them"
    )
    beside.add_argument("--quark-rules", type=existing, metavar="FOLDER", help="times Quark too")
    each = parser.add_argument_group("features")
    each.add_argument("--scene", action="append", choices=SCENES, help="default: all")
    each.add_argument("--only", default="", metavar="REGEX", help="the rows to time")
    each.add_argument(
        "--file", action="append", default=[], type=existing, help="another sample, such as an ELF"
    )
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if not options.no_build:
        tools = "apksigner clang-19 dexdump lld-19 openssl unzip zip"
        install(f"install_build_packages; install_fixture_packages; install_packages {tools}")
        install("build_into build")
    if options.benchmark != "features":
        speed(options.apks, options)
    if options.benchmark != "speed":
        features(options.apks, options.file, options.runs, options.only, options.scene or SCENES)


if __name__ == "__main__":
    main()
