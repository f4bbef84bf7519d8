"""Times optimal paths beside toppra, on the cases of its reference durations.

Needs what tests/data/toppra/make_durations.py does. Usage: python bench/optimal.py ROBOTS_FOLDER
"""

import importlib
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pinocchio
from programs import ROOT, kinescope, print_table

REFERENCES = ROOT / "tests/data/toppra"
LIMITS = ("velocity", "acceleration", "effort")


def ours(case: Any, folder: Path) -> tuple[float, float]:
    """The duration, and the milliseconds that shaping, timing and checking the leg took."""
    joints = kinescope("inspect", case["robot"])["joints"]
    start, *between, goal = (dict(zip(joints, q, strict=True)) for q in case["poses"])
    limits = {name: {kind: case[kind][k] for kind in LIMITS} for k, name in enumerate(joints)}
    waypoints = [{"pose": pose} for pose in between]
    workspace = {
        "format": "kinescope-workspace",
        "version": 1,
        "robot": {"gallery": case["robot"]},
        "setup": {"limits": limits},
        "move": {"method": "optimal", "start": start, "waypoints": waypoints, "goal": goal},
    }
    path, trace = folder / "case.kinescope", folder / "trace.json"
    path.write_text(json.dumps(workspace))
    times = []
    for _ in range(5):
        report = kinescope("trajectory", path, "-o", folder / "out.npz", "--trace", trace)
        events = json.loads(trace.read_text())["traceEvents"]
        times.append(sum(event["dur"] for event in events if event["name"] == "time a leg") / 1e3)
    return report["duration"], statistics.median(times)


def main() -> None:
    sys.path.append(str(REFERENCES))
    peer = importlib.import_module("make_durations")
    rows = []
    for case in json.loads((REFERENCES / "durations.json").read_text()):
        model = pinocchio.buildModelFromUrdf(str(Path(sys.argv[1]) / peer.URDFS[case["robot"]]))
        arrays = [np.array(case[name]) for name in ("poses", *LIMITS)]
        began = time.perf_counter()
        peer.duration_of(model, *arrays, points=1 + max(1024, 256 * (len(case["poses"]) - 1)))
        theirs = 1e3 * (time.perf_counter() - began)
        with tempfile.TemporaryDirectory() as folder:
            duration, ms = ours(case, Path(folder))
        excess = f"{100 * (duration / case['duration'] - 1):+.2f}%"
        rows.append([case["robot"], len(case["poses"]), duration, excess, ms, theirs])
    print_table(["Robot", "Poses", "Duration, s", "Beside toppra's", "ms", "toppra, ms"], rows)


if __name__ == "__main__":
    main()
