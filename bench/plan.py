"""Times RRT-Connect beside VAMP's, on MotionBenchMaker's Panda problems.

Usage: python bench/plan.py PANDA_FOLDER [--gpu]. It needs vamp-planner and PyYAML, and the folder
has VAMP's panda_spherized.urdf, panda.srdf and problems/.
"""

import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import vamp
import yaml  # type: ignore[import-untyped, unused-ignore]
from programs import kinescope, print_table
from vamp.transformations import euler_from_matrix, quaternion_matrix

SEEDS = 5


def peer_problem(request_path: Path) -> dict[str, Any]:
    """As VAMP's own benchmark has it."""
    scene_path = request_path.with_name(request_path.name.replace("request", "scene"))
    request, scene = (
        yaml.load(path.read_text(), yaml.CSafeLoader) for path in (request_path, scene_path)
    )
    state = request["start_state"]["joint_state"]
    start = dict(zip(state["name"], state["position"], strict=True))
    constraints = request["goal_constraints"][0]["joint_constraints"]
    goal = {one["joint_name"]: one["position"] for one in constraints}
    problem: dict[str, Any] = {"sphere": [], "cylinder": [], "box": []}
    problem["problem"] = request_path.parent.name.removesuffix("_panda")
    for item in scene["world"]["collision_objects"]:
        shape, pose = item["primitives"][0], item["primitive_poses"][0]
        sizes = shape["dimensions"]
        problem[shape["type"]].append(
            {
                "name": item["id"],
                "position": pose["position"],
                "orientation_euler_xyz": euler_from_matrix(quaternion_matrix(pose["orientation"])),
                "half_extents": [size / 2 for size in sizes],
                "length": sizes[0],
                "radius": sizes[-1],
            }
        )
    joints = vamp.panda.joint_names()
    return {
        "start": [start[name] for name in joints],
        "goal": [goal[name] for name in joints],
        "world": vamp.problem_dict_to_vamp(problem),
    }


def time_peer(problems: list[dict[str, Any]], seed: int) -> Any:
    """For each valid problem: seconds to a path, seconds to a shortened one, and its length."""
    robot, plan, settings, simplifying = vamp.configure_robot_and_planner_with_kwargs(
        "panda", "rrtc"
    )
    # Its default of a million has it clear 12 MB before each search, which empties the caches.
    settings.max_samples = 10_000
    sampler = robot.halton()
    rows = []
    for problem in problems:
        start, goal, world = problem["start"], problem["goal"], problem["world"]
        if not (robot.validate(start, world) and robot.validate(goal, world)):
            continue
        sampler.reset()
        sampler.skip(100 * seed)
        found = plan(start, [goal], world, settings, sampler)
        if not found.solved:
            continue
        short = robot.simplify(found.path, world, simplifying, sampler)
        total = found.nanoseconds + short.nanoseconds
        rows.append([found.nanoseconds / 1e9, total / 1e9, short.path.cost()])
    return np.array(rows)


def time_own(robot: Path, folder: Path, seed: int, *options: object) -> Any:
    given = ["--srdf", folder / "panda.srdf", "--seed", seed, *options]
    rows = []
    for plan in kinescope("plan", robot, "--problems", folder / "problems", *given)["problems"]:
        if plan["outcome"] != "solved":
            continue
        seconds = plan["seconds"]
        length = np.linalg.norm(np.diff(plan["path"], axis=0), axis=1).sum()
        rows.append([seconds["searching"], seconds["searching"] + seconds["improving"], length])
    return np.array(rows)


def summary(name: str, runs: list[Any], is_batch: bool) -> list[Any]:
    """Each figure is the median of the seeds'."""

    def over_seeds(figure: Any, scale: float) -> Any:
        return scale * np.median([figure(rows[:, :2], axis=0) for rows in runs], axis=0)

    each = ["", ""] if is_batch else over_seeds(np.median, 1e6)
    whole = over_seeds(np.max if is_batch else np.sum, 1e3)
    return [name, min(map(len, runs)), *each, *whole, np.concatenate(runs)[:, 2].mean()]


def main() -> None:
    folder = Path(sys.argv[1])
    problems = [peer_problem(path) for path in sorted(folder.glob("problems/*/request*.yaml"))]
    cpu = ["--device", "cpu", "--threads", 1]
    ways = {"One core": cpu, "One core, 32 points a radian": [*cpu, "--resolution", 32]}
    if "--gpu" in sys.argv:
        gpu: list[object] = ["--device", "cuda"]
        ways |= {"GPU": gpu, "GPU, 32 points a radian": [*gpu, "--resolution", 32]}
    runs: dict[str, list[Any]] = {name: [] for name in ["VAMP", *ways]}
    with tempfile.TemporaryDirectory() as scratch:
        # VAMP does not read the soft limits, and four of the goals lie beyond them.
        robot = Path(scratch, "panda.urdf")
        text = (folder / "panda_spherized.urdf").read_text()
        robot.write_text(re.sub(r"</?safety_controller[^>]*>", "", text))
        for seed in range(SEEDS):
            runs["VAMP"].append(time_peer(problems, seed))
            for name, options in ways.items():
                runs[name].append(time_own(robot, folder, seed, *options))
    print_table(
        ["", "Solved", "Median, µs", "Shortened", "Whole set, ms", "Shortened", "Length, rad"],
        [summary(name, rows, name.startswith("GPU")) for name, rows in runs.items()],
    )


if __name__ == "__main__":
    main()
