#!/usr/bin/env python3
"""Scores `tripod inspect FILE leaks` on DroidBench, by category.

For each app, true positives are the lesser of the sink call sites reported and the leaks that
DroidBench's authors annotated; the excess is false positives and the shortfall false negatives.
"""

import argparse
import csv
import json
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Score:
    found: int = 0
    false: int = 0
    missed: int = 0

    def add(self, reported: int, expected: int) -> None:
        self.found += min(reported, expected)
        self.false += max(reported - expected, 0)
        self.missed += max(expected - reported, 0)

    def row(self, name: str) -> str:
        total = 2 * self.found + self.false + self.missed
        f1 = f"{200 * self.found / total:.1f}%" if total else "-"
        return f"| {name} | {self.found} | {self.false} | {self.missed} | {f1} |"


def sinks_in(client: Path, app: Path) -> dict[tuple[str, int], str]:
    command = [str(client), "inspect", str(app), "leaks", "--format", "json"]
    leaks = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["leaks"]
    return {
        (leak["sink"]["method"], leak["sink"]["offset"]): f"{leak['from']}: {leak['sink']['code']}"
        for leak in leaks
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a checkout of DroidBench")
    parser.add_argument("truth", type=Path, help="TSV with category, apk_path and expected_leaks")
    parser.add_argument("--client", type=Path, default=ROOT / "build" / "bin" / "tripod")
    parser.add_argument("--show", choices=["wrong", "all"], help="list these apps and their sinks")
    arguments = parser.parse_args()

    scores: dict[str, Score] = defaultdict(Score)
    total = Score()
    with arguments.truth.open(newline="") as truth:
        for row in csv.DictReader(truth, delimiter="\t"):
            if row["expected_leaks"] == "NA":
                continue
            expected = int(row["expected_leaks"])
            sinks = sinks_in(arguments.client, arguments.folder / row["apk_path"])
            scores[row["category"]].add(len(sinks), expected)
            total.add(len(sinks), expected)
            if arguments.show == "all" or (arguments.show and len(sinks) != expected):
                print(f"{row['apk_path']}: {len(sinks)} reported, {expected} expected")
                for sink in sinks.values():
                    print(f"    {sink}")
    print("| Category | Found | False | Missed | F1 |\n|---|---|---|---|---|")
    for category, score in scores.items():
        print(score.row(category))
    print(total.row("All"))


if __name__ == "__main__":
    main()
