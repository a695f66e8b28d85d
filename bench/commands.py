"""Prints what profile and check cost beside run on two cores, and what each gains from the second.

python3 bench/commands.py [light | unseen[2|3] | KERNEL...]
"""

import statistics
import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parent
WARPLAB = BENCH.parent / "build/bin/warplab"
TURNS = 3


def times(command: str, jobs: int, rounds: int) -> dict[str, float]:
    done = subprocess.run(
        [str(WARPLAB), command, "--no-reuse", "--jobs", str(jobs), str(BENCH / "kernel_times.cu"),
         "-O3", "-std=c++17", "--", str(rounds), *sys.argv[1:]],
        capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    rows = (line.split() for line in done.stdout.splitlines())
    return {name: float(wall) for name, wall, _ in rows}


def best_times(*settings: tuple[str, int, int]) -> list[dict[str, float]]:
    """The commands take turns, so that a busy spell of the machine does not fall on just one."""
    turns = [[times(*setting) for setting in settings] for _ in range(TURNS)]
    return [{name: min(run[name] for run in runs) for name in runs[0]}
            for runs in zip(*turns, strict=True)]


def main() -> None:
    settings = [(command, jobs, 3) for jobs in (2, 1) for command in ("run", "profile", "check")]
    measured = best_times(*settings)
    print(f"{'kernel':16} {'run, ms':>9} {'profile':>9} {'check':>9}   gain from two cores: each")
    ratios = []
    for name in measured[0]:
        run, profile, check, *alone = (each[name] for each in measured)
        gains = (one / two for one, two in zip(alone, (run, profile, check), strict=True))
        ratios.append((profile / run, check / run, *gains))
        print(f"{name:16} {run:9.1f}", *(f"{ratio:9.2f}" for ratio in ratios[-1]))
    means = (statistics.geometric_mean(column) for column in zip(*ratios, strict=True))
    print(f"{'geometric mean':26}", *(f"{mean:9.2f}" for mean in means))


if __name__ == "__main__":
    main()
