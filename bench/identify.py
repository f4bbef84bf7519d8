"""Identifies perturbed robots from Pinocchio's torques and noisy positions, and judges the results.

Usage: python bench/identify.py
"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pinocchio
from programs import ROOT, kinescope, print_table

FOLDER = ROOT / "build/share/kinescope/example-robot-data/robots"
# Each robot's URDF, its tool, and the middle of each joint's swing.
ROBOTS = {
    "panda": ("panda_description/urdf/panda.urdf", "panda_hand_tcp", [0, -0.5, 0, -1.8, 0, 1.8, 0]),
    "ur5": ("ur_description/urdf/ur5_robot.urdf", "tool0", [0, -1, 1.2, 0, 1, 0]),
}
NOISES = [(1e-4, 0.1), (1e-3, 0.5), (1e-2, 0.5)]
TIME = np.arange(20_000) / 1000
random = np.random.default_rng(0)


def swing(model: Any, middle: list[float]) -> Any:
    """Positions, velocities and accelerations."""
    state = np.zeros((3, len(TIME), model.nv))
    for joint, place in enumerate(middle):
        state[0, :, joint] = place
        for rate in np.array([0.7, 1.5, 2.9, 4.7]) * random.uniform(0.7, 1.3, 4):
            angle = rate * TIME + random.uniform(0, 2 * np.pi)
            state[:, :, joint] += 0.5 * np.array(
                [np.sin(angle) / rate, np.cos(angle), -rate * np.sin(angle)]
            )
    return state


def torques(model: Any, state: Any) -> Any:
    data = model.createData()
    rigid = np.array([pinocchio.rnea(model, data, *row).copy() for row in state.swapaxes(0, 1)])
    return rigid + model.damping * state[1] + model.friction * np.sign(state[1])


def write_log(path: Path, model: Any, middle: list[float], noise: tuple[float, float]) -> None:
    """It gives the model friction first."""
    model.damping, model.friction = random.uniform(0.2, 1, (2, model.nv))
    state, joints = swing(model, middle), len(middle)
    q = random.normal(state[0], noise[0])[:, :joints]
    tau = random.normal(torques(model, state), noise[1])[:, :joints]
    np.savez(path, time=TIME, q=q, tau=tau, joint_names=list(model.names)[1 : joints + 1])


def trial(robot: str, noise: tuple[float, float], folder: Path) -> list[Any]:
    file, tool, middle = ROBOTS[robot]
    given, loaded, truth = (pinocchio.buildModelFromUrdf(str(FOLDER / file)) for _ in range(3))
    log, written = folder / "log.npz", folder / "identified.urdf"

    frame = loaded.frames[loaded.getFrameId(tool)]
    point = pinocchio.Inertia(2.0, np.zeros(3), np.zeros((3, 3)))
    loaded.inertias[frame.parentJoint] += frame.placement.act(point)
    write_log(log, loaded, middle, noise)
    payload = kinescope("identify", robot, log, "--payload-only", "-o", written)["payload"]

    for body in range(1, len(middle) + 1):
        own, factor = truth.inertias[body], random.uniform(0.75, 1.25)
        centre = random.normal(own.lever, 0.01)
        truth.inertias[body] = pinocchio.Inertia(factor * own.mass, centre, factor * own.inertia)
    write_log(log, truth, middle, noise)
    report = kinescope("identify", robot, log, "-o", written)
    found = pinocchio.buildModelFromUrdf(str(written))

    other = swing(truth, middle)[:, ::20]
    true, *predicted = (torques(model, other)[:, : len(middle)] for model in (truth, given, found))
    return [
        robot,
        f"{noise[0]:g} rad, {noise[1]:g} N·m",
        f"{payload['mass']:.4f} ± {payload['deviation']:.4f}",
        f"{report['determined']} of {report['identifiable']}",
        f"{np.abs(found.friction - truth.friction)[: len(middle)].max():.3f}",
        *(f"{np.linalg.norm(tau - true) / np.linalg.norm(true):.2%}" for tau in predicted),
    ]


with tempfile.TemporaryDirectory() as scratch:
    print_table(
        ["Robot", "Noise", "2 kg payload", "Determined", "Worst friction error", "Before", "After"],
        [trial(robot, noise, Path(scratch)) for robot in ROBOTS for noise in NOISES],
    )
