"""Compares five budgeted searches, and the default, with the exhaustive search's winner.

Usage: python bench/tuner.py "KERNEL --batch N [OPTION...]"...
"""

import sys
from typing import Any

from programs import kinescope, print_table


def compare(case: str) -> list[Any]:
    def tune(*options: object) -> Any:
        return kinescope("tune", *case.split(), "--dry-run", *options)[0]

    exhaustive = tune("--search", "exhaustive")
    runs = [tune("--seed", seed) for seed in range(5)]

    # Each run times the default beside its winner, which cancels drift between runs.
    best = exhaustive["fastest_us"] / exhaustive["default_us"]
    gaps = [run["median_us"] / run["default_us"] / best - 1 for run in runs]
    print(case, exhaustive["fastest_tuning"], {run["tuning"] for run in runs}, file=sys.stderr)
    return [
        f"`{case}`",
        exhaustive["space"],
        exhaustive["fastest_us"],
        f"{1 / best - 1:+.1%}",
        f"{min(gaps):+.1%} to {max(gaps):+.1%}",
        len({run["tuning"] for run in runs}),
        max(run["seconds"] for run in runs),
    ]


if __name__ == "__main__":
    heading = ["Case", "Tunings", "Best, µs", "Default", "Budgeted", "Winners", "Longest run, s"]
    print_table(heading, [compare(case) for case in sys.argv[1:]])
