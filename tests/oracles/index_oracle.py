#!/usr/bin/env python3
"""Compares `tripod inspect APK index` with Android's dexdump and, if asked, with Androguard."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ANDROGUARD_TOLERANCE = 0.005

CLASS = re.compile(rb"^  Class descriptor  : ", re.MULTILINE)
METHOD = re.compile(rb"^      type          : '\(", re.MULTILINE)
INSTRUCTION = re.compile(rb"^[0-9a-f]{6,}: [0-9a-f. ]+\|[0-9a-f]{4,}: ", re.MULTILINE)
CALL = re.compile(rb"\|[0-9a-f]{4,}: invoke-\S+ \{[^}]*\}, ([^ ,]+).* // method@")


def dexdump_counts(apk: Path) -> dict[str, int]:
    """Every class definition counts, so an app with shadowed classes will differ."""
    text = subprocess.run(["dexdump", "-d", apk], capture_output=True, check=True).stdout
    methods = METHOD.split(text)[1:]
    return {
        "classes": len(CLASS.findall(text)),
        "methods": len(methods),
        "instructions": len(INSTRUCTION.findall(text)),
        "call_edges": sum(len(set(CALL.findall(method))) for method in methods),
    }


def androguard_call_edges(apk: Path) -> int:
    sys.path.append(str(ROOT / "benchmarks"))
    from peers import androguard_analysis

    methods = androguard_analysis(str(apk)).get_methods()
    return sum(len({callee for _, callee, _ in method.get_xref_to()}) for method in methods)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apks", nargs="+", type=Path, metavar="APK")
    parser.add_argument("--tripod", type=Path, default=ROOT / "build" / "bin" / "tripod")
    parser.add_argument(
        "--androguard", action="store_true", help="needs benchmarks/requirements.txt installed"
    )
    options = parser.parse_args()
    agreed = True
    for apk in options.apks:
        command = [options.tripod, "inspect", apk, "index", "--format", "json"]
        ours = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        checks = [("dexdump", name, count, 0.0) for name, count in dexdump_counts(apk).items()]
        if options.androguard:
            edges = androguard_call_edges(apk)
            checks.append(("Androguard", "call_edges", edges, ANDROGUARD_TOLERANCE))
        for oracle, name, theirs, tolerance in checks:
            agrees = abs(ours[name] - theirs) <= tolerance * theirs
            agreed &= agrees
            remark = "" if agrees else "  DIFFERS"
            print(f"{apk.name}: {name}: {ours[name]}, {oracle} {theirs}{remark}")
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
