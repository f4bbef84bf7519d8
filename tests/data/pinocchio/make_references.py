"""Writes Pinocchio's results beside this file, for the tests to compare with.

Usage: python make_references.py EXAMPLE_ROBOT_DATA TEST_DATA, with pinocchio 3.9 from conda-forge.
Run random_trees.py first.
"""

import sys
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pinocchio as pin

Floats = npt.NDArray[np.float64]
HERE = Path(__file__).resolve().parent
STATES = 2
TIME_STEP = 0.05  # Long, so that the turn within a step matters.


def joints_below(urdf: ET.Element, link: str) -> Iterator[ET.Element]:
    """Depth-first, siblings in file order."""
    for joint in urdf.findall("joint"):
        if joint.findall("parent")[0].attrib["link"] == link:
            yield joint
            yield from joints_below(urdf, joint.findall("child")[0].attrib["link"])


class Reference:
    """Pinocchio's model of the full tree, and the map to it from Kinescope's coordinates."""

    def __init__(self, path: Path, floating: bool) -> None:
        urdf = ET.parse(path).getroot()
        self.links = [link.attrib["name"] for link in urdf.findall("link")]
        children = {child.attrib["link"] for child in urdf.findall("joint/child")}
        (root,) = set(self.links) - children
        joints = [joint for joint in joints_below(urdf, root) if joint.attrib["type"] != "fixed"]
        self.kinds = {"root_joint": "floating"} if floating else {}
        self.moving = [*self.kinds, *(joint.attrib["name"] for joint in joints)]
        self.followers = {}
        for joint in joints:
            name, kind = joint.attrib["name"], joint.attrib["type"]
            if (mimic := joint.find("mimic")) is not None:
                self.followers[name] = mimic.attrib
            else:
                self.kinds[name] = kind
            if kind == "spherical":  # Its parser has none: hold a floating joint at the origin.
                joint.set("type", "floating")
        base = [pin.JointModelFreeFlyer()] if floating else []
        self.model = pin.buildModelFromXML(ET.tostring(urdf, encoding="unicode"), *base)
        self.data = self.model.createData()
        self.coupling = self.make_coupling()

    def joint(self, name: str) -> pin.JointModel:
        return self.model.joints[self.model.getJointId(name)]

    def make_coupling(self) -> Floats:
        """G, for which the full tree's velocity is G v."""
        identity = np.eye(self.model.nv)
        columns = {}
        for name, kind in self.kinds.items():
            first, count = self.joint(name).idx_v, self.joint(name).nv
            columns[name] = identity[:, first + 3 * (kind == "spherical") : first + count].copy()
        for name, mimic in self.followers.items():
            columns[mimic["joint"]][self.joint(name).idx_v] = float(mimic.get("multiplier", 1))
        return np.hstack(list(columns.values()))

    def random_configuration(self, random: np.random.Generator) -> tuple[Floats, Floats]:
        """In Kinescope's coordinates, and in Pinocchio's."""
        values = {}
        for name, kind in self.kinds.items():
            straight = {"spherical": 0, "planar": 3, "floating": 3}.get(kind, 1)
            turn = random.normal(size=4 * (kind in ("spherical", "floating")))
            values[name] = np.append(random.uniform(-2, 2, straight), turn / np.linalg.norm(turn))
        ours = np.concatenate(list(values.values()))
        for name, mimic in self.followers.items():
            scaled = values[mimic["joint"]] * float(mimic.get("multiplier", 1))
            values[name] = scaled + float(mimic.get("offset", 0))

        theirs = np.zeros(self.model.nq)
        for name, value in values.items():
            end = self.joint(name).idx_q + self.joint(name).nq
            if self.joint(name).nq == len(value) + 1:  # An angle as its cosine and sine.
                value = np.append(value[:-1], [np.cos(value[-1]), np.sin(value[-1])])
            theirs[end - len(value) : end] = value
        return ours, theirs

    def our_configuration(self, q: Floats) -> Floats:
        parts = []
        for name, kind in self.kinds.items():
            value = q[self.joint(name).idx_q :][: self.joint(name).nq]
            if kind in ("continuous", "planar"):
                value = np.append(value[:-2], np.arctan2(value[-1], value[-2]))
            parts.append(value[3:] if kind == "spherical" else value)
        return np.concatenate(parts)

    def wrench_gradient(self, q: Floats, frame: int, wrench: Floats) -> Floats:
        """Of the wrench's torques, by differences of the sixth order."""
        model, data, step = self.model, self.model.createData(), 1e-2

        def torques(move: Floats) -> Floats:
            moved = pin.integrate(model, q, move)
            jacobian = pin.computeFrameJacobian(model, data, moved, frame, pin.LOCAL_WORLD_ALIGNED)
            return np.array((jacobian @ self.coupling).T @ wrench)

        weights = {1: 45 / 60, 2: -9 / 60, 3: 1 / 60}
        columns = [
            sum(
                w * (torques(k * step * axis) - torques(-k * step * axis))
                for k, w in weights.items()
            )
            for axis in self.coupling.T
        ]
        return np.array(columns).T / step

    def derivatives(self, q: Floats, v: Floats, a: Floats) -> dict[str, Floats]:
        """From the full tree's q, and the reduced v and a."""
        model, data, coupling = self.model, self.model.createData(), self.coupling
        state = (model, data, q, coupling @ v, coupling @ a)
        by_q, by_v, by_a = pin.computeRNEADerivatives(*state)
        by_q, by_v = coupling.T @ by_q @ coupling, coupling.T @ by_v @ coupling
        inverse = np.linalg.inv(coupling.T @ (np.triu(by_a) + np.triu(by_a, 1).T) @ coupling)

        next_v = v + TIME_STEP * a
        move = coupling @ next_v * TIME_STEP
        of_q, of_move = (
            np.linalg.pinv(coupling) @ d @ coupling for d in pin.dIntegrate(model, q, move)
        )
        n = len(v)
        v_rows = np.eye(n, 3 * n, n) + TIME_STEP * inverse @ np.hstack([-by_q, -by_v, np.eye(n)])
        rows = np.vstack([of_q @ np.eye(n, 3 * n) + TIME_STEP * of_move @ v_rows, v_rows])
        return {
            "dtau_dq": by_q,
            "dtau_dv": by_v,
            "da_dq": -inverse @ by_q,
            "da_dv": -inverse @ by_v,
            "da_dtau": inverse,
            "Y": coupling.T @ pin.computeJointTorqueRegressor(*state)[:, self.parameter_order()],
            "next_q": self.our_configuration(pin.integrate(model, q, move)),
            "next_v": next_v,
            "A": rows[:, : 2 * n],
            "B": rows[:, 2 * n :],
        }

    def parameter_order(self) -> list[int]:
        """Pinocchio takes siblings by name, and Kinescope in file order."""
        return [
            10 * (self.model.getJointId(name) - 1) + k for name in self.moving for k in range(10)
        ]

    def matrices(self, q: Floats, v: Floats, frame: int) -> dict[str, Floats]:
        """From the full tree's state, reduced by the coupling."""
        model, data, coupling = self.model, self.model.createData(), self.coupling
        mass = np.triu(pin.crba(model, data, q))
        mass = coupling.T @ (mass + np.triu(mass, 1).T) @ coupling
        pin.computeJointJacobiansTimeVariation(model, data, q, v)
        pin.updateFramePlacements(model, data)
        where = (model, data, frame, pin.LOCAL_WORLD_ALIGNED)
        jacobian = pin.getFrameJacobian(*where) @ coupling
        return {
            "J": jacobian,
            "Lambda": np.linalg.inv(jacobian @ np.linalg.solve(mass, jacobian.T)),
            "condition": np.array(np.linalg.cond(mass)),
            "dJ": pin.getFrameJacobianTimeVariation(*where) @ coupling,
            "M": mass,
            "Minv": np.linalg.inv(mass),
            "C": coupling.T @ pin.computeCoriolisMatrix(model, data, q, v) @ coupling,
            "gravity": coupling.T @ pin.computeGeneralizedGravity(model, data, q),
            "nonlinear": coupling.T @ pin.nonLinearEffects(model, data, q, v),
            "kinetic": np.array(pin.computeKineticEnergy(model, data, q, v)),
            "potential": np.array(pin.computePotentialEnergy(model, data, q)),
            "com": pin.centerOfMass(model, data, q).copy(),
            "Ag": pin.ccrba(model, data, q, v) @ coupling,
            "dAg": pin.dccrba(model, data, q, v) @ coupling,
        }

    def state(self, random: np.random.Generator, frame: str) -> dict[str, Floats]:
        model, data, coupling = self.model, self.data, self.coupling
        q, full_q = self.random_configuration(random)
        v, a = random.uniform(-2, 2, (2, coupling.shape[1]))
        wrench = random.uniform(-5, 5, 6)
        tau = coupling.T @ pin.rnea(model, data, full_q, coupling @ v, coupling @ a)
        frame_id = model.getFrameId(frame, pin.BODY)
        jacobian = pin.computeFrameJacobian(model, data, full_q, frame_id, pin.LOCAL_WORLD_ALIGNED)
        pin.framesForwardKinematics(model, data, full_q)
        poses = [data.oMf[model.getFrameId(link, pin.BODY)].homogeneous for link in self.links]
        arrays = self.matrices(full_q, coupling @ v, frame_id) | self.derivatives(full_q, v, a)
        by_q = arrays["dtau_dq"] - self.wrench_gradient(full_q, frame_id, wrench)
        return arrays | {
            "dtau_dq_with_wrench": by_q,
            "da_dq_with_wrench": -arrays["Minv"] @ by_q,
            "q": q,
            "v": v,
            "a": a,
            "wrench": wrench,
            "tau": tau,
            "tau_with_wrench": tau - (jacobian @ coupling).T @ wrench,
            "poses": np.array(poses),
        }


def write(name: str, path: Path, frame: str, floating: bool = False) -> None:
    reference = Reference(path, floating)
    random = np.random.default_rng(0)
    states = [reference.state(random, frame) for _ in range(STATES)]
    arrays = {key: np.array([state[key] for state in states]) for key in states[0]}
    names = {"joint_names": list(reference.kinds), "link_names": reference.links, "frame": [frame]}
    np.savez_compressed(HERE / f"{name}.npz", allow_pickle=False, **arrays, **names)


def main() -> None:
    gallery, extra = Path(sys.argv[1]) / "robots", Path(sys.argv[2])
    iiwa = "drake_models/iiwa_description/urdf/iiwa14_primitive_collision.urdf"
    write("panda", gallery / "panda_description/urdf/panda.urdf", "panda_hand_tcp")
    write("ur5", gallery / "ur_description/urdf/ur5_robot.urdf", "tool0")
    write("go2", gallery / "go2_description/urdf/go2.urdf", "RL_foot", floating=True)
    write("talos", gallery / "talos_data/robots/talos_reduced.urdf", "left_sole_link", True)
    write("rover", HERE.parents[2] / "assets/robots/rover.urdf", "tool")
    write("iiwa14", extra / iiwa, "iiwa_link_ee")
    write("g1", extra / "g1_description/g1_29dof_rev_1_0.urdf", "left_wrist_yaw_link", True)
    for path in sorted(HERE.glob("random_*.urdf")):
        write(path.stem, path, "link_7", floating=path.stem.endswith("floating"))


if __name__ == "__main__":
    main()
