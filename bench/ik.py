"""Times inverse kinematics on reachable poses, and checks the answers with Pinocchio.

Usage: python bench/ik.py ROBOT [POSES [OPTION...]], with options that `ik` and `bench` both take.
Where Pinocchio is missing it only times. Answers with the same digest are the same bits.
"""

import hashlib
import importlib.util
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from programs import bench, kinescope, print_table


def random_configurations(robot: Any, count: int) -> Any:
    limits = [robot["limits"][name] for name in robot["joints"]]
    lower = [-np.pi if each["lower"] is None else each["lower"] for each in limits]
    upper = [np.pi if each["upper"] is None else each["upper"] for each in limits]
    # Plain multiplies and adds round alike on every machine.
    return lower + np.subtract(upper, lower) * np.random.default_rng(1).random((count, len(limits)))


def judged_by_pinocchio(robot: Any, poses: Any, q: Any) -> Any:
    """For each row, whether it is within the limits, 0.1 mm and 1 mrad."""
    import pinocchio

    model = pinocchio.buildModelFromUrdf(robot["path"])
    data, frame = model.createData(), model.getFrameId(robot["tool"])
    columns = [model.joints[model.getJointId(name)].idx_q for name in robot["joints"]]
    whole = np.zeros((len(q), model.nq))
    whole[:, columns] = q
    reached = np.empty_like(poses)
    for row, pose in zip(whole, reached, strict=True):
        pinocchio.forwardKinematics(model, data, row)
        pose[:] = pinocchio.updateFramePlacement(model, data, frame).homogeneous
    gap = reached - poses
    distance = np.linalg.norm(gap[:, :3, 3], axis=1)
    chord = np.linalg.norm(gap[:, :3, :3], axis=(1, 2)) / np.sqrt(2)
    is_legal = (q >= model.lowerPositionLimit[columns]) & (q <= model.upperPositionLimit[columns])
    return (distance < 1e-4) & (chord < 1e-3) & is_legal.all(axis=1)


def measure(name: str, count: int, options: list[str], folder: Path) -> dict[str, Any]:
    robot = kinescope("inspect", name)
    drawn, targets, answers = (folder / f"{stem}.npz" for stem in ["drawn", "targets", "answers"])
    np.savez(drawn, q=random_configurations(robot, count))
    kinescope("eval", name, "pose", "--device", "cpu", "--in", drawn, "-o", targets)
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        kinescope("ik", name, "--in", targets, "-o", answers, *options)
        seconds.append(time.perf_counter() - start)
    q, success = np.load(answers)["q"], np.load(answers)["success"]
    kernel = bench("inverse-kinematics", count, "--robot", name, *options)
    row = {
        "Robot": robot["name"],
        "Kernel, poses/s": 1e6 * count / kernel["median_us"],
        "Whole command, s": statistics.median(seconds),
        "Unsolved": f"{np.sum(~success)} of {count:,}",
        "Digest": hashlib.sha256(q.tobytes()).hexdigest()[:8],
    }
    if importlib.util.find_spec("pinocchio"):
        verdicts = judged_by_pinocchio(robot, np.load(targets)["pose"], q)
        row["Pinocchio disagrees"] = str(np.sum(verdicts != success))
    return row


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        poses = int(sys.argv[2]) if len(sys.argv) > 2 else 1 << 20
        result = measure(sys.argv[1], poses, sys.argv[3:], Path(scratch))
    print_table(list(result), [list(result.values())])
