"""Stepping an ensemble, through `simulate`."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from programs import kinescope

from ..cells import Cell, Cells, Row, published
from ..machine import GPU
from ..robots import IIWA

BILLION_STEPS = 10
MUJOCO_WARP = {published("MuJoCo Warp", "RTX 6000 Ada, fuller physics"): 0.0235}


def simulate(seconds: float, count: int, *options: object) -> tuple[Any, Any]:
    """The report, and the robots' positions."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rollouts.npz")
        sizes = ["--duration", seconds, "--substeps", 1000, "--count", count, "--spread-start", 0.1]
        return kinescope("simulate", *options, *sizes, "-o", path), np.load(path)["q"]


def rate_and_fault(robot: list[str], count: int, device: list[str]) -> tuple[float, str]:
    timed = [*robot, *device, "--precision", "f32"]
    report, _ = simulate(1, count, *timed)
    # It ends before a falling arm strikes its stops, after which rounding decides its way.
    ours, exact = (
        simulate(0.25, 256, *options)[1]
        for options in [timed, [*robot, "--device", "cpu", "--precision", "f64"]]
    )
    fault = ""
    if not (error := np.abs(ours - exact).max()) < 1e-3:
        fault = f"It strays {error:.2g} from f64."
    if report["diverged"] > 0:
        fault = f"{report['diverged']} robots diverged."
    return report["steps_per_second"] / 1e9, fault


def measure() -> Cells:
    arm = [*IIWA.words(), "--from", "0,0.5,0,-1,0,0.5,0"]
    unit = "billion steps/s"
    rate, fault = rate_and_fault(arm, 1 << 20, GPU)
    yield Cell("1,048,576 iiwa14s, passive", rate, unit, BILLION_STEPS, MUJOCO_WARP, fault=fault)
    for case, robot, count, device, target in [
        ("iiwa14s, `--drive pd`", [*arm, "--drive", "pd"], 1 << 20, GPU, BILLION_STEPS),
        ("Go2s on the ground, `--drive pd`", ["go2", "--drive", "pd"], 1 << 18, GPU, None),
        ("iiwa14s, passive, on the CPU", arm, 1 << 16, ["--device", "cpu"], None),
    ]:
        rate, fault = rate_and_fault(robot, count, device)
        yield Cell(f"{count:,} {case}", rate, unit, target, fault=fault)


ROWS = [
    Row(
        "simulation", "Simulating a 7-joint arm", f"{BILLION_STEPS} billion steps a second", measure
    )
]
