"""VAMP's RRT-Connect, on MoveIt's requests and scenes for the Panda."""

from pathlib import Path
from typing import Any

import numpy as np
import vamp
import yaml  # type: ignore[import-untyped, unused-ignore]
from vamp.transformations import euler_from_matrix, quaternion_matrix


def read_problem(request_path: Path) -> dict[str, Any]:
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


def plan_all(problems: list[dict[str, Any]], seed: int) -> Any:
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
