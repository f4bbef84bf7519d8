"""Writes durations.json: toppra's time-optimal durations, with Pinocchio's torques.

Needs toppra, SciPy, Pinocchio and example-robot-data. Usage: make_durations.py ROBOTS_FOLDER
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pinocchio
import toppra

URDFS = {
    "ur5": "ur_description/urdf/ur5_robot.urdf",
    "xarm7": "xarm_description/urdf/xarm7.urdf",
}


def duration_of(
    model: Any, poses: Any, velocity: Any, acceleration: Any, effort: Any, points: int = 4001
) -> float:
    data = model.createData()
    knots = np.append(0, np.cumsum(np.linalg.norm(np.diff(poses, axis=0), axis=1) ** 0.5))
    path = toppra.SplineInterpolator(knots / knots[-1], poses, bc_type="natural")
    both_ends = toppra.constraint.DiscretizationType.Interpolation
    constraints = [
        toppra.constraint.JointVelocityConstraint(np.c_[-velocity, velocity]),
        toppra.constraint.JointAccelerationConstraint(
            np.c_[-acceleration, acceleration], both_ends
        ),
        toppra.constraint.JointTorqueConstraint(
            lambda q, v, a: pinocchio.rnea(model, data, q, v, a).copy(),
            np.c_[-effort, effort],
            np.zeros(model.nv),
            both_ends,
        ),
    ]
    grid = np.linspace(0, 1, points)
    solver = toppra.algorithm.TOPPRA(
        constraints, path, gridpoints=grid, parametrizer="ParametrizeConstAccel"
    )
    return float(solver.compute_trajectory(0, 0).duration)


def make_case(robot: str, model: Any, count: int, top_acceleration: float, random: Any) -> Any:
    # Well inside the stops, where the spline is SciPy's.
    low = np.maximum(model.lowerPositionLimit, -np.pi)
    high = np.minimum(model.upperPositionLimit, np.pi)
    poses = (low + (high - low) * random.uniform(0.35, 0.65, (count, model.nq))).round(3)
    velocity = random.uniform(1.5, 3, model.nv).round(2)
    acceleration = (top_acceleration * random.uniform(0.5, 1, model.nv)).round(2)
    effort = (model.effortLimit * random.uniform(0.7, 1, model.nv)).round(1)
    return {
        "robot": robot,
        "poses": poses.tolist(),
        "velocity": velocity.tolist(),
        "acceleration": acceleration.tolist(),
        "effort": effort.tolist(),
        "duration": duration_of(model, poses, velocity, acceleration, effort),
    }


def main() -> None:
    random = np.random.default_rng(5)
    cases = []
    for robot, urdf in URDFS.items():
        model = pinocchio.buildModelFromUrdf(str(Path(sys.argv[1]) / urdf))
        # The higher acceleration leaves torque to bind.
        for top_acceleration in (4, 400):
            cases += [make_case(robot, model, n, top_acceleration, random) for n in (2, 3, 5, 9)]
    lines = ",\n".join(json.dumps(case) for case in cases)
    Path(__file__).with_name("durations.json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
