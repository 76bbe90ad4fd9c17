"""What a command costs: CPU time over every process, wall time, and the largest one's peak."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median

from rig import BIN, children

BUILD = BIN.parent


@dataclass(frozen=True)
class Cost:
    cpu_ms: float
    wall_ms: float
    peak_mib: float


Trial = Callable[[], Cost]


def tripod(*arguments: object) -> list[str]:
    return [str(BIN / "tripod"), *map(str, arguments)]


def measure(command: Sequence[str], env: Mapping[str, str], cwd: str | None = None) -> Cost:
    """The command, and every process that it starts."""
    meter = str(BUILD / "benchmarks" / "measure")
    done = subprocess.run([meter, *command], env=env, cwd=cwd, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr[-2000:]}")
    cpu, wall, peak = map(float, done.stdout.split())
    return Cost(1000 * cpu, 1000 * wall, peak / 1024)


def cold(command: Sequence[str]) -> Trial:
    """Each run has an empty data directory, and none of the user's settings.

    Paths must be absolute: it runs in a temporary folder, since Quark leaves a log where it runs.
    """

    def trial() -> Cost:
        with tempfile.TemporaryDirectory() as home:
            env = {name: v for name, v in os.environ.items() if not name.startswith("TRIPOD_")}
            env |= {"TRIPOD_DATA_DIR": f"{home}/data", "XDG_CONFIG_HOME": home, "HOME": home}
            return measure(command, env, home)

    return trial


def family(pids: Sequence[int]) -> Iterator[int]:
    for pid in pids:
        yield pid
        yield from family(children(pid))


def cpu_ms(servers: Sequence[int]) -> float:
    seconds = 0.0
    for pid in family(servers):
        with suppress(OSError):
            reaped = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]
            own_clock = ~pid << 3 | 2  # As clock_getcpuclockid gives it.
            seconds += time.clock_gettime(own_clock)
            seconds += sum(map(int, reaped)) / os.sysconf("SC_CLK_TCK")
    return 1000 * seconds


def peak_mib(servers: Sequence[int]) -> float:
    """Since the last call."""
    peaks = [0]
    for pid in family(servers):
        with suppress(OSError, IndexError):
            status = Path(f"/proc/{pid}/status").read_text()
            peaks.append(int(status.partition("VmHWM:")[2].split()[0]))
            Path(f"/proc/{pid}/clear_refs").write_text("5")
    return max(peaks) / 1024


def served(servers: Sequence[int], action: Callable[[], object]) -> Trial:
    """What running servers spend on an action, and the Cost that it returns, if it does."""

    def trial() -> Cost:
        peak_mib(servers)
        before, start = cpu_ms(servers), time.perf_counter()
        result = action()
        wall_ms = 1000 * (time.perf_counter() - start)
        own = result if isinstance(result, Cost) else Cost(0, wall_ms, 0)
        spent = cpu_ms(servers) - before
        return Cost(own.cpu_ms + spent, own.wall_ms, max(own.peak_mib, peak_mib(servers)))

    return trial


def warmed(trial: Trial) -> Trial:
    """Runs it once untimed, so that the app is loaded and what it needs is analysed."""
    warm_up = cache(trial)

    def after_warming_up() -> Cost:
        warm_up()
        return trial()

    return after_warming_up


def medians(trials: Mapping[str, tuple[Trial, int]]) -> dict[str, Cost]:
    """Runs each trial its number of times, in turn, so that noise falls on all alike."""
    costs: dict[str, list[Cost]] = {name: [] for name in trials}
    rounds = max(runs for _, runs in trials.values())
    for turn in range(rounds):
        for name, (trial, runs) in trials.items():
            if len(costs[name]) * rounds <= turn * runs:
                costs[name].append(trial())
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
