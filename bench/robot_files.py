"""Opens every URDF under a folder, and compares its torques with Pinocchio's.

Usage: python bench/robot_files.py FOLDER [--meshes], in an environment that has Pinocchio.
With --meshes it also reads the visuals, and lists the files that are missing or unreadable.
It fails if a robot that Pinocchio loads is refused, or has other torques.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any
from xml.dom import minidom

import numpy as np
import pinocchio
from programs import PATH, print_table

STATES = 4
TOLERANCE = 1e-9  # Of the largest torque.


class RefusedError(Exception):
    pass


def kinescope(*words: object) -> Any:
    command = ["kinescope", *map(str, words), "--json"]
    done = subprocess.run(
        command, env=os.environ | {"PATH": PATH}, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise RefusedError(done.stderr.strip().rpartition("\n")[2] or f"exit {done.returncode}")
    return json.loads(done.stdout)


def followers_of(urdf: Path, model: Any) -> dict[str, tuple[str, float, float]]:
    """Each mimic joint's leader, multiplier and offset. Pinocchio's own take only some orders."""
    followers = {}
    text = urdf.read_bytes()
    for joint in minidom.parseString(text[text.index(b"<robot") :]).getElementsByTagName("joint"):
        for mimic in joint.getElementsByTagName("mimic"):
            name, leader = joint.getAttribute("name"), mimic.getAttribute("joint")
            if model.existJointName(name) and model.existJointName(leader):
                multiplier = float(mimic.getAttribute("multiplier") or 1)
                followers[name] = leader, multiplier, float(mimic.getAttribute("offset") or 0)
    return followers


def torque_error(urdf: Path, model: Any, folder: Path) -> float:
    followers = followers_of(urdf, model) if b"<mimic" in urdf.read_bytes() else {}
    leaders = [name for name in list(model.names)[1:] if name not in followers]
    joints = {name: model.joints[model.getJointId(name)] for name in list(model.names)[1:]}
    widths = [joints[name].nv for name in leaders]
    if not leaders:
        return 0.0 if kinescope("inspect", urdf)["dof"] == 0 else np.inf

    def evaluate(kernel: str, **arrays: Any) -> Any:
        np.savez(folder / "in.npz", **arrays)
        files = ("--in", folder / "in.npz", "-o", folder / "out.npz")
        kinescope("eval", urdf, kernel, "--device", "cpu", "--threads", 1, *files)
        return dict(np.load(folder / "out.npz"))

    # A floating joint has one more position than velocities.
    size = sum(widths)
    position_count = size + widths.count(6)
    random = np.random.default_rng(0)
    q, (v, a) = random.normal(size=(STATES, position_count)), random.normal(size=(2, STATES, size))
    ours = evaluate("inverse-dynamics", q=q, v=v, a=a)

    # Pinocchio's velocities are `spread` times ours, and our torques its transpose times its own.
    spread = np.zeros((model.nv, size))
    starts, column, position = {}, 0, 0
    for name in dict.fromkeys(owner(str(label), joints) for label in ours["joint_names"]):
        starts[name] = column, position
        column += joints[name].nv
        position += joints[name].nv + (joints[name].nv == 6)
    theirs = np.zeros((STATES, model.nq))
    for name, joint in joints.items():
        leader, multiplier, offset = name, 1.0, 0.0
        while leader in followers:
            leader, factor, shift = followers[leader]
            multiplier, offset = multiplier * factor, multiplier * shift + offset
        column, position = starts[leader]
        rows = slice(joint.idx_v, joint.idx_v + joint.nv)
        spread[rows, column : column + joint.nv] = multiplier * np.eye(joint.nv)
        values = multiplier * q[:, position : position + joint.nv + (joint.nv == 6)] + offset
        if joint.nq > values.shape[1]:  # It holds an unbounded angle as a cosine and a sine.
            values = np.hstack([values[:, :-1], np.cos(values[:, -1:]), np.sin(values[:, -1:])])
        theirs[:, joint.idx_q : joint.idx_q + joint.nq] = values

    data = model.createData()
    states = zip(theirs, v @ spread.T, a @ spread.T, strict=True)
    expected = np.array(
        [
            pinocchio.rnea(model, data, pinocchio.normalize(model, pose), *rates) @ spread
            for pose, *rates in states
        ]
    )
    return float(np.abs(ours["tau"] - expected).max() / max(np.abs(expected).max(), 1e-9))


def owner(label: str, joints: dict[str, Any]) -> str:
    return label if label in joints else label.rpartition(".")[0]


def judge(urdf: Path, folder: Path) -> tuple[str, str]:
    """A verdict, and any detail."""
    try:
        model = pinocchio.buildModelFromUrdf(str(urdf))
    except (ValueError, RuntimeError):
        try:
            kinescope("inspect", urdf)
        except RefusedError as refusal:
            return "Both refuse", str(refusal)
        return "Only Pinocchio refuses", ""
    try:
        error = torque_error(urdf, model, folder)
    except RefusedError as refusal:
        has_mass = any(inertia.mass for inertia in list(model.inertias)[1:])
        if not has_mass and "<inertial>" in str(refusal):
            return "Opens, with no mass", ""
        return "FAILED: refused", str(refusal)
    return ("Same torques", "") if error < TOLERANCE else ("FAILED: other torques", f"{error:.2g}")


def main(root: str, *options: str) -> int:
    verdicts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for urdf in sorted(Path(root).rglob("*.[uU][rR][dD][fF]")):
            verdict, detail = judge(urdf, Path(folder))
            verdicts[verdict] += 1
            if verdict not in ("Same torques", "Opens, with no mass"):
                print(f"{urdf}: {verdict}. {detail}", flush=True)
            if "--meshes" in options and verdict not in ("Both refuse", "FAILED: refused"):
                lost = [w for w in kinescope("inspect", urdf)["warnings"] if "is not drawn" in w]
                verdicts["With a file not drawn"] += bool(lost)
                for warning in lost:
                    print(f"{urdf}: {warning.partition(' Looked in:')[0]}", flush=True)
    print_table(["", "Files"], [[name, str(count)] for name, count in verdicts.most_common()])
    return any(name.startswith("FAILED") for name in verdicts)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
