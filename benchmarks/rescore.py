#!/usr/bin/env python3
"""Checks that `tripod rescore` reproduces the reports of some apps, and times it on 10,000."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parents[1] / "build"
POLICIES = {
    "unchanged policy": "",
    "new weights for alerts": "points: {suspicious: 60, malicious: 200}",
    "new weights and thresholds": "{points: {info: 2}, suspicious_at: 60, decider: policy}",
}


def tripod(*arguments: str) -> subprocess.CompletedProcess[str]:
    command = [str(BUILD / "bin" / "tripod"), *arguments, "--format", "json"]
    return subprocess.run(command, check=True, capture_output=True, text=True)


def timeless(printed: str) -> list[dict[str, Any]]:
    return [json.loads(line) | {"time": ""} for line in printed.split("\n") if line]


def check_reproduction(apps: list[str]) -> None:
    before = timeless(tripod("scan", *apps).stdout)
    tripod("rescore", "--force")
    after = timeless(tripod("show", *(report["sample"]["sha256"] for report in before)).stdout)
    same = sum(old == new for old, new in zip(before, after, strict=True))
    print(f"recomputed from their Bundles: {same} of {len(before)} reports are identical")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="+", help="apps, or folders of them")
    parser.add_argument("--reports", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        data, overrides = Path(scratch, "data"), Path(scratch, "overrides")
        overrides.mkdir()
        os.environ.update(
            TRIPOD_DATA_DIR=str(data), TRIPOD_OVERRIDES=str(overrides), XDG_CONFIG_HOME=scratch
        )
        check_reproduction(options.apps)
        multiply = BUILD / "benchmarks" / "multiply-reports"
        subprocess.run([multiply, data, str(options.reports)], check=True)
        for name, policy in POLICIES.items():
            (overrides / "policy.yaml").write_text(policy)
            start = time.monotonic()
            counts = tripod("rescore").stderr.strip()
            print(f"{name}: {time.monotonic() - start:.1f} s; {counts}")


if __name__ == "__main__":
    main()
