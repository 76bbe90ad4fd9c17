#!/usr/bin/env python3
"""Scans labelled apps with the configured model, then repackaged copies, and then replays them.

The labels are a TSV with the columns `file` and `alert`. Give it a data directory with no reports
in it. docs/figures.md has the results.
"""

import argparse
import csv
import json
import subprocess
import tempfile
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

from cost import table

ROOT = Path(__file__).resolve().parents[1]


def tripod(*arguments: str | Path) -> Any:
    command = [ROOT / "build/bin/tripod", *arguments, "--format", "json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def repackage(apk: Path, folder: Path) -> Path:
    """The same app with another file in it, under another signer."""
    unsigned, signed = folder / "unsigned.apk", folder / apk.name
    with zipfile.ZipFile(apk) as original, zipfile.ZipFile(unsigned, "w") as copy:
        for entry in original.infolist():
            if not entry.filename.startswith("META-INF/"):
                copy.writestr(entry, original.read(entry))
        copy.writestr("assets/readme.txt", "Thank you for installing.")
    subprocess.run([ROOT / "tests/fixtures/repack_app.sh", "signed", unsigned, signed], check=True)
    return signed


def paid(report: Any) -> int:
    return int(report["usage"]["prompt_tokens"] + report["usage"]["completion_tokens"])


def lasting(report: Any) -> Any:
    return {k: v for k, v in report.items() if k not in ("usage", "time", "revision", "sightings")}


def measure(apk: Path, folder: Path, outcomes: Counter[str]) -> list[str]:
    report = tripod("scan", apk)
    calls = tripod("show", report["sample"]["sha256"], "--trace")["calls"]
    outcomes.update(f"{call['agent']} {call['outcome']}" for call in calls)
    verdict = report["verdict"]
    claims = sum(finding["proposed_by"].startswith("explorer") for finding in report["findings"])
    return [
        *(verdict[name] for name in ("rules_label", "model_label", "label")),
        f"{claims} / {len(report['rejected'])}",
        str(paid(report)),
        str(paid(tripod("scan", repackage(apk, folder)))),
        "same" if lasting(tripod("scan", apk, "--replay")) == lasting(report) else "differs",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    labels = parser.parse_args().labels
    outcomes: Counter[str] = Counter()
    with labels.open() as lines, tempfile.TemporaryDirectory() as folder:
        rows = [
            [
                row["file"],
                row["alert"],
                *measure(labels.parent / row["file"], Path(folder), outcomes),
            ]
            for row in csv.DictReader(lines, delimiter="\t")
        ]
    labelled = ["App", "Alert", "Rules", "Model", "Final", "Claims kept / rejected"]
    table([*labelled, "Tokens", "Copy's tokens", "Replay"], rows)
    table(["Calls", "Count"], [[name, str(count)] for name, count in sorted(outcomes.items())])


if __name__ == "__main__":
    main()
