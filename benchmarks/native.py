#!/usr/bin/env python3
"""native.py BUILD FILE...: the CPU time of a binary's Bundle, as a share of LIEF's parse of it."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

import lief


def lief_seconds(path: str) -> float:
    parse = lief.MachO.parse if Path(path).read_bytes()[:1] in b"\xca\xcf\xce" else lief.parse
    runs = []
    for _ in range(5):
        start = time.process_time()
        parsed = parse(path)
        runs.append(time.process_time() - start)
        del parsed
    return min(runs)


def main() -> None:
    build, *files = sys.argv[1:]
    lief.logging.disable()
    printed = subprocess.check_output(
        [Path(build, "benchmarks", "native-bundle"), *files], text=True
    )
    groups: dict[str, list[tuple[float, float, float]]] = {}
    for path, line in zip(files, printed.splitlines(), strict=True):
        tables, bundle = map(float, line.split())
        kind = {b"\x7f": "ELF", b"M": "PE"}.get(Path(path).read_bytes()[:1], "Mach-O")
        groups.setdefault(kind, []).append((tables, bundle, lief_seconds(path)))
    print("Format  Files  Bundle, ms  LIEF, ms  Tables/LIEF  Bundle/LIEF  (medians)")
    for kind, rows in groups.items():
        medians = [
            statistics.median(row[1] * 1000 for row in rows),
            statistics.median(row[2] * 1000 for row in rows),
            statistics.median(row[0] / row[2] for row in rows),
            statistics.median(row[1] / row[2] for row in rows),
        ]
        print(f"{kind:7}{len(rows):6}" + "".join(f"{value:12.2f}" for value in medians))


if __name__ == "__main__":
    main()
