"""Compares the occupancy and time that `kinescope bench` reports with Nsight Compute's.

Usage: python bench/nsight.py "KERNEL --batch N [OPTION...]"..., with ncu on the PATH.
"""

import csv
import statistics
import subprocess
import sys
from typing import Any

from programs import find, kinescope, print_table

METRICS = [
    "launch__registers_per_thread",
    "sm__maximum_warps_per_active_cycle_pct",
    "gpu__time_duration.sum",
]


def compare(case: str) -> list[Any]:
    ours = kinescope("bench", *case.split())[0]
    profile = ["ncu", "--csv", "--clock-control", "none", "--cache-control", "none"]
    profile += ["--launch-skip", "1", "--launch-count", "5", "--metrics", ",".join(METRICS)]
    program = [find("kinescope"), "bench", "--no-graph", "--seconds", "0"]
    text = subprocess.check_output([*profile, *program, *case.split()], text=True)
    rows = list(csv.DictReader(line for line in text.splitlines() if line.startswith('"')))

    def median(metric: str) -> float:
        cells = [row["Metric Value"] for row in rows if row["Metric Name"] == metric]
        return statistics.median(float(cell.replace(",", "")) for cell in cells)

    registers, occupancy, nanoseconds = map(median, METRICS)
    return [
        f"`{case}`",
        f"{ours['registers']} / {registers:.0f}",
        f"{ours['occupancy']:.1%} / {occupancy / 100:.1%}",
        f"{ours['median_us']:.1f} / {nanoseconds / 1e3:.1f}",
    ]


if __name__ == "__main__":
    heading = ["Ours / Nsight Compute's", "Registers", "Occupancy", "µs"]
    print_table(heading, [compare(case) for case in sys.argv[1:]])
