"""tidy.py BUILD [FILE...]: clang-tidy over the files given, or all C++ sources.

A file passes without being read again while it, the headers it includes, its flags and the checks
are unchanged.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tripod" / "tidy"
TIDY = "clang-tidy-22"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True, cwd=ROOT).stdout


def recorded_headers(build: Path) -> dict[str, list[Path]]:
    """What each object file was last compiled from, as Ninja recorded it."""
    headers = {}
    for block in output_of("ninja", "-C", build, "-t", "deps").strip().split("\n\n"):
        heading, *paths = block.splitlines()
        headers[heading.split(":")[0]] = [build / path.strip() for path in paths]
    return headers


@functools.cache
def digest_of(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def main(build: Path, chosen: list[str]) -> int:
    sources = chosen or output_of("git", "ls-files", "*.cc").splitlines()
    database = json.loads((build / "compile_commands.json").read_text())
    commands = {entry["file"]: entry["command"] for entry in database}
    headers = recorded_headers(build)
    checks = output_of(TIDY, "--dump-config") + output_of(TIDY, "--version")
    test_checks = checks + (ROOT / "tests" / ".clang-tidy").read_text()
    CACHE.mkdir(parents=True, exist_ok=True)

    def passes(source: str) -> bool:
        command = commands.get(str(ROOT / source), "")
        words = shlex.split(command)
        inputs = headers.get(words[words.index("-o") + 1]) if words else None
        if not inputs:
            print(f"{source}: not built in {build}")
            return False
        applied = test_checks if source.startswith("tests/") else checks
        key = hashlib.sha256((applied + command.replace(str(ROOT), "")).encode())
        key.update(b"".join(sorted({digest_of(path) for path in inputs})))
        stamp = CACHE / key.hexdigest()
        if not stamp.exists():
            tidy = [TIDY, "--quiet", "-p", str(build), source]
            result = subprocess.run(tidy, capture_output=True, text=True, cwd=ROOT)
            if result.returncode != 0:
                print(result.stdout or result.stderr, flush=True)
                return False
            stamp.touch()
        return True

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(passes, sources)).count(False)
    print(f"clang-tidy: {len(sources)} files, {failures} with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
