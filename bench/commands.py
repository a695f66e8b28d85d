"""Prints what a second core gains, and what profile and check cost beside run.

python3 bench/commands.py [light | unseen | KERNEL...]
"""

import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

BENCH = Path(__file__).resolve().parent
WARPLAB = BENCH.parent / "build/bin/warplab"
TURNS = 3


class Time(NamedTuple):
    wall: float
    cpu: float


def times(command: str, jobs: int, rounds: int) -> dict[str, Time]:
    done = subprocess.run(
        [str(WARPLAB), command, "--no-reuse", "--jobs", str(jobs), str(BENCH / "kernel_times.cu"),
         "-O3", "-std=c++17", "--", str(rounds), *sys.argv[1:]],
        capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    rows = (line.split() for line in done.stdout.splitlines())
    return {name: Time(float(wall), float(cpu)) for name, wall, cpu in rows}


def best_times(*settings: tuple[str, int, int]) -> list[dict[str, Time]]:
    """The commands take turns, so that a busy spell of the machine does not fall on just one."""
    turns = [[times(*setting) for setting in settings] for _ in range(TURNS)]
    return [{name: Time(min(run[name].wall for run in runs), min(run[name].cpu for run in runs))
             for name in runs[0]} for runs in zip(*turns, strict=True)]


def main() -> None:
    one, two, profiled, checked = best_times(
        ("run", 1, 5), ("run", 2, 5), ("profile", 1, 3), ("check", 1, 3))
    print(f"{'kernel':16} {'run, ms':>9} {'2 cores':>9} {'profile':>9} {'check':>9}")
    ratios = []
    for name, base in one.items():
        ratios.append((base.wall / two[name].wall, profiled[name].cpu / base.cpu,
                       checked[name].cpu / base.cpu))
        print(f"{name:16} {base.cpu:9.1f}", *(f"{ratio:9.2f}" for ratio in ratios[-1]))
    means = (statistics.geometric_mean(column) for column in zip(*ratios, strict=True))
    print(f"{'geometric mean':26}", *(f"{mean:9.2f}" for mean in means))


if __name__ == "__main__":
    main()
