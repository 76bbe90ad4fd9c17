#!/usr/bin/env python3
"""Times each --format on one stored report, and on a batch of its copies.

Usage: formats.py APP [COPIES]
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from hashlib import sha256
from pathlib import Path

BIN = Path(__file__).resolve().parents[1] / "build" / "bin"
FORMATS = ["text", "json", "markdown", "html", "csv", "stix", "misp", "navigator"]


def tripod(*arguments: str) -> tuple[float, int]:
    """Milliseconds taken, and bytes printed."""
    start = time.perf_counter()
    done = subprocess.run([BIN / "tripod", *arguments], capture_output=True, check=True)
    return 1000 * (time.perf_counter() - start), len(done.stdout)


def measure(runs: int, *command: str) -> None:
    for name in FORMATS:
        times, sizes = zip(*(tripod(*command, "--format", name) for _ in range(runs)), strict=True)
        print(
            f"{command[0]:6}{name:10} first {times[0]:6.0f} ms, "
            f"median {statistics.median(times):6.0f} ms, {sizes[0] / 1024:7.0f} KiB"
        )


def main(app: Path, copies: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TRIPOD_DATA_DIR"] = f"{folder}/data"
        feed = Path(folder, "feed")
        feed.mkdir()
        for number in range(copies):
            with zipfile.ZipFile(shutil.copyfile(app, feed / f"{number}.apk"), "a") as package:
                package.comment = str(number).encode()
        with subprocess.Popen([BIN / "tripodd"], stderr=subprocess.DEVNULL) as daemon:
            try:
                tripod("scan", str(app))
                measure(11, "show", sha256(app.read_bytes()).hexdigest())
                if copies:
                    tripod("submit", "--batch", "copies", "--wait", str(feed))
                    measure(3, "batch", "copies")
            finally:
                daemon.terminate()


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) == 3 else 0)
