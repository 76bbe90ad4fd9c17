#!/usr/bin/env python3
"""native.py FILE...: the CPU time of reading binaries, as a share of LIEF's parse of them."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import lief
from cost import BUILD, cold, table, tripod

LIEF_COMMAND = [sys.executable, "-c", "import lief, sys; lief.parse(sys.argv[1])"]


def lief_seconds(path: str) -> float:
    parse = lief.MachO.parse if Path(path).read_bytes()[:1] in b"\xca\xcf\xce" else lief.parse
    runs = []
    for _ in range(5):
        start = time.process_time()
        parsed = parse(path)
        runs.append(time.process_time() - start)
        del parsed
    return min(runs)


def command_share(path: str) -> float:
    return cold(tripod("scan", path))().cpu_ms / cold([*LIEF_COMMAND, path])().cpu_ms


def main() -> None:
    lief.logging.disable()
    groups: dict[str, list[str]] = {}
    for path in map(os.path.abspath, sys.argv[1:]):
        kind = {b"\x7f": "ELF", b"M": "PE"}.get(Path(path).read_bytes()[:1], "Mach-O")
        groups.setdefault(kind, []).append(path)
    rows = []
    for kind, files in groups.items():
        printed = subprocess.check_output([BUILD / "benchmarks" / "native-bundle", *files])
        tables, bundles = zip(
            *(map(float, line.split()) for line in printed.splitlines()), strict=True
        )
        theirs = [lief_seconds(path) for path in files]
        columns = [
            [1000 * seconds for seconds in bundles],
            [ours / peer for ours, peer in zip(tables, theirs, strict=True)],
            [ours / peer for ours, peer in zip(bundles, theirs, strict=True)],
            [command_share(path) for path in files[::10]],
        ]
        rows.append([kind, str(len(files)), *(f"{statistics.median(c):.2f}" for c in columns)])
    table(
        ["Format", "Files", "Bundle, ms", "Tables / LIEF", "Bundle / LIEF", "Command / LIEF"], rows
    )


if __name__ == "__main__":
    main()
