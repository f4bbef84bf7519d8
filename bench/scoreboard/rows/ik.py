"""Inverse kinematics of poses that the arm can reach."""

import math
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from programs import kinescope

from ..cells import Cell, Cells, Row, published
from ..machine import GPU, timing

POSES = 1 << 20
MILLION_POSES, REACHED_SHARE, METRES, RADIANS = 2, 0.999, 1e-4, 1e-3
HJCD_IK = {published("HJCD-IK", "RTX 4060"): 0.24}


def find_poses(robot: str, configurations: Path, poses: Path) -> Any:
    options = ["--device", "cpu", "--precision", "f64", "--in", configurations, "-o", poses]
    kinescope("eval", robot, "pose", *options)
    return np.load(poses)["pose"]


def solve(robot: str, folder: Path) -> tuple[float, int]:
    """The whole command's seconds, and how many of its answers f64 kinematics reject."""
    facts = kinescope("inspect", robot)
    limits = [facts["limits"][name] for name in facts["joints"]]
    lower, upper = (np.array([each[end] for each in limits]) for end in ["lower", "upper"])
    drawn, targets, answers, reached = (folder / f"{index}.npz" for index in range(4))
    np.savez(drawn, q=np.random.default_rng(1).uniform(lower, upper, (POSES, len(limits))))
    wanted = find_poses(robot, drawn, targets)

    start = time.perf_counter()
    kinescope("ik", robot, "--in", targets, "-o", answers, *GPU, "--precision", "f32")
    seconds = time.perf_counter() - start

    gap, q = find_poses(robot, answers, reached) - wanted, np.load(answers)["q"]
    is_near = np.linalg.norm(gap[:, :3, 3], axis=1) < METRES
    is_aligned = np.linalg.norm(gap[:, :3, :3], axis=(1, 2)) / np.sqrt(2) < RADIANS
    is_legal = ((q >= lower) & (q <= upper)).all(axis=1)
    return seconds, int(np.sum(~(is_near & is_aligned & is_legal)))


def measure() -> Cells:
    us = timing("inverse-kinematics", POSES, "--robot", "panda", *GPU)["median_us"]
    yield Cell("The kernel", POSES / us, "million poses/s", MILLION_POSES, HJCD_IK)
    with tempfile.TemporaryDirectory() as folder:
        seconds, missed = solve("panda", Path(folder))
    allowed = math.floor((1 - REACHED_SHARE) * POSES)
    yield Cell(f"Not reached, of {POSES:,}", missed, "poses", allowed)
    yield Cell("The whole `ik` command, with its files", seconds, "s")


ROWS = [
    Row(
        "ik",
        "Inverse kinematics, Panda",
        f"{MILLION_POSES} million poses a second, {REACHED_SHARE:.1%} of them within"
        f" {1e3 * METRES:g} mm and {1e3 * RADIANS:g} mrad",
        measure,
    )
]
