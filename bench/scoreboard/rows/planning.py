"""MotionBenchMaker's Panda problems: RRT-Connect beside VAMP's, and the optimiser."""

import math
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from programs import kinescope

from ..cells import Cell, Cells, Row, published
from ..machine import GPU, ONE_CORE, pinned_to
from ..robots import data, sphere_panda

VALID, SEEDS = 699, 5
QUERY_LEAD, SET_LEAD = 2, 10
OPTIMISED_SHARE, OPTIMISED_MS = 0.998, 10
CUROBO = {published("cuRobo", "RTX 6000 Ada, a wider set"): 35.0}


def solved_plans(*options: object) -> list[Any]:
    """`plan` calls a problem solved once it has checked the whole timed curve."""
    urdf, *groups = sphere_panda()
    with tempfile.TemporaryDirectory() as folder:
        # Four goals lie beyond the soft limits, which the set does not heed.
        robot = Path(folder, "panda.urdf")
        robot.write_text(re.sub(r"</?safety_controller[^>]*>", "", Path(urdf).read_text()))
        words = ["plan", robot, *groups, "--problems", data("panda/problems"), *options]
        return [plan for plan in kinescope(*words, may_fail=True)["problems"] if plan["solved"]]


def searches(*options: object) -> list[Any]:
    """For each seed, what VAMP's `plan_all` gives."""
    rows: list[list[Any]] = [[] for _ in range(SEEDS)]
    for plan in solved_plans(*options, "--seeds", SEEDS):
        first, more = plan["seconds"]["searching"], plan["seconds"]["improving"]
        length = np.linalg.norm(np.diff(plan["path"], axis=0), axis=1).sum()
        rows[plan["seed"]].append([first, first + more, length])
    return [np.array(each) for each in rows]


def over_seeds(runs: list[Any], figure: Callable[[Any], Any], column: int) -> float:
    return float(np.median([figure(rows[:, column]) for rows in runs]))


def paths() -> Cells:
    from .. import vamp_peer

    requests = sorted(data("panda/problems").glob("*/request*.yaml"))
    problems = [vamp_peer.read_problem(path) for path in requests]
    with pinned_to(1):
        vamp = [vamp_peer.plan_all(problems, seed) for seed in range(SEEDS)]
        core = searches(*ONE_CORE)
    gpu = searches(*GPU)

    for column, what in enumerate(["first path", "shortened path"]):
        ours, theirs = (1e6 * over_seeds(runs, np.median, column) for runs in [core, vamp])
        yield Cell(f"Median {what}, one core", ours, "µs", theirs / QUERY_LEAD, {"VAMP": theirs})
        ours, theirs = (1e3 * over_seeds(runs, np.sum, column) for runs in [core, vamp])
        yield Cell(f"Every {what}, one core", ours, "ms", None, {"VAMP": theirs})
        ours = 1e3 * over_seeds(gpu, np.max, column)  # Its searches begin together.
        yield Cell(f"Every {what}, GPU", ours, "ms", theirs / SET_LEAD, {"VAMP": theirs})
    for device, runs in [("one core", core), ("GPU", gpu)]:
        yield Cell(f"Unsolved, {device}", VALID - min(map(len, runs)), "problems", 0)
        ours, theirs = (over_seeds(each, np.mean, 2) for each in [runs, vamp])
        yield Cell(f"Mean length, {device}", ours, "rad", None, {"VAMP": theirs})


def motions() -> Cells:
    allowed = math.floor((1 - OPTIMISED_SHARE) * VALID)
    for device, options in [("GPU", GPU), ("CPU", ["--device", "cpu"])]:
        plans = solved_plans("--planner", "optimiser", *options)
        # One that falls back on RRT-Connect's path has not been optimised.
        plans = [plan for plan in plans if not any("RRT" in note for note in plan["notes"])]
        ms = 1e3 * float(np.median([plan["seconds"]["planning"] for plan in plans]))
        yield Cell(f"Median planning, {device}", ms, "ms", OPTIMISED_MS, CUROBO)
        yield Cell(f"Not optimised, {device}", VALID - len(plans), "problems", allowed)
        duration = float(np.median([plan["quality"]["duration"] for plan in plans]))
        yield Cell(f"Median motion, {device}", duration, "s")


ROWS = [
    Row(
        "paths",
        f"Paths for {VALID} Panda problems",
        f"All solved. {QUERY_LEAD}× VAMP for the median one, and {SET_LEAD}× for the set on a GPU",
        paths,
    ),
    Row(
        "motions",
        "Optimised, timed motions for those",
        f"{OPTIMISED_SHARE:.1%} solved, in a median of {OPTIMISED_MS} ms",
        motions,
    ),
]
