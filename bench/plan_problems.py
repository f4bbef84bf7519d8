"""Makes planning problems for any arm: cluttered shelves, tables and cages, with goals inside.

Usage: python bench/plan_problems.py ROBOT FOLDER [--count N] [--seed N] [--twin]
Each of the three kinds gets N. A start is any free pose. No planner has a say in which are kept, so
a problem may have no solution. --twin is for two such arms, and writes FOLDER/twin.urdf.
"""

import argparse
import copy
import itertools
import json
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pinocchio
from plan_judge import Judge
from programs import kinescope

CLEAR = 0.003
CANDIDATES = 200
TWINS = {"left_": 0.35, "right_": -0.35}
THICKNESS = 0.03


class Furniture:
    """In its own frame the arm looks along x from the origin, and can reach as far as 1."""

    def __init__(self, random: Any, centre: Any, reach: float, width: float) -> None:
        self.random, self.reach, self.width = random, reach, width
        turn = pinocchio.rpy.rpyToMatrix(0, 0, random.uniform(-0.3, 0.3))
        self.frame = pinocchio.SE3(turn, centre + reach * random.uniform([0, -0.1, -0.1], 0.1))
        self.objects: list[Any] = []
        self.region: Any = None  # The corners of the box that goals are in.

    def add(self, kind: str, sizes: Any, middle: Any) -> None:
        pose = {
            "position": self.place(middle).round(6).tolist(),
            "orientation": pinocchio.Quaternion(self.frame.rotation).coeffs().round(9).tolist(),
        }
        shape = {"type": kind, "dimensions": (self.reach * np.array(sizes)).round(6).tolist()}
        self.objects.append(
            {"id": f"{kind}{len(self.objects)}", "primitives": [shape], "primitive_poses": [pose]}
        )

    def place(self, point: Any) -> Any:
        return self.frame.act(self.reach * np.array(point, float))

    def slab(self, low: Any, high: Any) -> None:
        self.add("box", np.subtract(high, low) + THICKNESS, np.add(low, high) / 2)

    def enclose(self, front: float, back: float, levels: list[float]) -> None:
        side = self.width / 2
        for z in levels:
            self.slab([front, -side, z], [back, side, z])
        for y in [-side, side]:
            self.slab([front, y, levels[0]], [back, y, levels[-1]])
        self.slab([back, -side, levels[0]], [back, side, levels[-1]])

    def litter(self, count: int, front: float, back: float, floor: float, tallest: float) -> None:
        for _ in range(count):
            x, y = self.random.uniform([front, -0.45 * self.width], [back, 0.45 * self.width])
            height, a, b = self.random.uniform([tallest / 3, 0.04, 0.04], [tallest, 0.1, 0.1])
            kind, sizes = [("box", [a, b, height]), ("cylinder", [height, a / 2])][
                self.random.integers(2)
            ]
            self.add(kind, sizes, [x, y, floor + (height + THICKNESS) / 2])

    def hold_goals(self, front: float, back: float, floor: float, top: float) -> None:
        self.region = [front, -0.4 * self.width, floor], [back, 0.4 * self.width, top]

    def target(self) -> Any:
        return pinocchio.SE3(np.eye(3), self.place(self.random.uniform(*self.region))).homogeneous


def shelf(it: Furniture) -> None:
    levels = [-0.35, 0.0, 0.35, 0.7]
    it.enclose(0.55, 0.95, levels)
    for floor in levels[:-1]:
        it.litter(3, 0.6, 0.9, floor, 0.2)
    it.hold_goals(0.68, 0.85, levels[0], levels[-1])


def table(it: Furniture) -> None:
    it.slab([0.35, -it.width / 2, -0.15], [1, it.width / 2, -0.15])
    it.litter(14, 0.4, 0.95, -0.15, 0.45)
    it.hold_goals(0.55, 0.85, -0.1, 0)


def cage(it: Furniture) -> None:
    it.enclose(0.45, 1.05, [-0.25, 0.55])
    for z in [-0.12, 0.25]:
        it.slab([0.45, -it.width / 2, z], [0.45, it.width / 2, z])
    it.litter(3, 0.6, 1, -0.25, 0.2)
    it.hold_goals(0.65, 0.85, -0.2, 0.3)


def write_twin(urdf: Path, path: Path) -> None:
    def located(name: str) -> str:
        tail = name.removeprefix("package://")
        return next((str(top / tail) for top in urdf.parents if (top / tail).exists()), name)

    twin = ElementTree.Element("robot", name="twin")
    ElementTree.SubElement(twin, "link", name="stand")
    for prefix, y in TWINS.items():
        parts = [
            copy.deepcopy(e)
            for e in ElementTree.parse(urdf).getroot()
            if e.tag in ["link", "joint"]
        ]
        for part in parts:
            part.set("name", prefix + part.attrib["name"])
            for element in part.iter():
                for key in {"link", "joint"} & set(element.attrib):
                    element.set(key, prefix + element.attrib[key])
                if element.tag == "mesh":
                    element.set("filename", located(element.attrib["filename"]))
        children = {child.get("link") for part in parts for child in part.iterfind("child")}
        root = next(
            e.attrib["name"] for e in parts if e.tag == "link" and e.get("name") not in children
        )
        mount = ElementTree.SubElement(twin, "joint", name=f"{prefix}mount", type="fixed")
        ElementTree.SubElement(mount, "parent", link="stand")
        ElementTree.SubElement(mount, "child", link=root)
        ElementTree.SubElement(mount, "origin", xyz=f"0 {y} 0")
        twin.extend(parts)
    ElementTree.ElementTree(twin).write(path)


class Maker:
    def __init__(self, urdf: str, tools: list[str], seed: int) -> None:
        self.urdf, self.tools = urdf, tools
        self.judge = Judge(urdf)
        self.random = np.random.default_rng(seed)
        model, data = self.judge.model, self.judge.data
        frames = [model.getFrameId(tool) for tool in tools]
        self.chains = [
            np.array(model.supports[model.frames[f].parentJoint])[1:] - 1 for f in frames
        ]
        places = []
        for q in self.poses(2000):
            pinocchio.framesForwardKinematics(model, data, q)
            places.append([data.oMf[frame].translation.copy() for frame in frames])
        self.centre = np.mean(places, axis=(0, 1)) * [0, 0, 1]
        self.reach = np.linalg.norm(places - np.mean(places, axis=0), axis=2).max()
        self.links = sorted(set(self.judge.links))
        self.allowed: set[frozenset[str]] = set()
        self.allow_usual_pairs()

    def poses(self, count: int) -> Any:
        model = self.judge.model
        low, high = np.clip([model.lowerPositionLimit, model.upperPositionLimit], -np.pi, np.pi)
        return self.random.uniform(low, high, (count, model.nq))

    def scene_of(self, objects: list[Any]) -> Any:
        values = [[frozenset([a, b]) in self.allowed for b in self.links] for a in self.links]
        matrix = {"entry_names": self.links, "entry_values": values}
        return {"world": {"collision_objects": objects}, "allowed_collision_matrix": matrix}

    def allow_usual_pairs(self) -> None:
        """Only neighbours, and links that touch in most poses. Most SRDFs allow more."""
        model, shapes = self.judge.model, self.judge.own_shapes.geometryObjects
        bodies = {
            name: shape.parentJoint for name, shape in zip(self.judge.links, shapes, strict=True)
        }
        for (a, body), (b, other) in itertools.permutations(bodies.items(), 2):
            if other in [body, model.parents[body]]:
                self.allowed.add(frozenset([a, b]))
        self.judge.enter(self.scene_of([]), CLEAR)
        counts = Counter(pair for q in self.poses(40) for pair in self.judge.touching(q))
        self.allowed |= {pair for pair, count in counts.items() if count > 20}

    def reaching(self, tool: str, pieces: list[Furniture]) -> Any:
        """For each piece, postures that have the tool at random places in it."""
        targets = [piece.target() for piece in pieces for _ in range(CANDIDATES)]
        with tempfile.TemporaryDirectory() as scratch:
            given, found = f"{scratch}/in.npz", f"{scratch}/out.npz"
            np.savez(given, pose=targets, q=self.poses(len(targets)), joint_names=self.judge.joints)
            options = ["--frame", tool, "--position-only", "--seeds", "1", "--device", "cpu"]
            kinescope("ik", self.urdf, "--in", given, "-o", found, *options)
            answers = dict(np.load(found))
        q = answers["q"][
            :, [list(answers["joint_names"]).index(name) for name in self.judge.joints]
        ]
        parts = zip(
            np.split(q, len(pieces)), np.split(answers["success"], len(pieces)), strict=True
        )
        return [rows[is_reached == 1] for rows, is_reached in parts]

    def ends(self, postures: list[Any]) -> Any:
        """A free start, and a free goal with each arm in one of its postures. Or else None."""
        start = next((q for q in self.poses(CANDIDATES) if not self.judge.collides(q)), None)
        goal = start
        for chain, rows in zip(self.chains, postures, strict=True):
            if goal is None:
                return None
            tries = np.where(np.isin(np.arange(len(goal)), chain), rows, goal)
            goal = next((q for q in tries if not self.judge.collides(q)), None)
        return None if goal is None else (start, goal)

    def request_of(self, start: Any, goal: Any) -> Any:
        names = self.judge.joints
        constraints = [
            {"joint_name": n, "position": x} for n, x in zip(names, goal.tolist(), strict=True)
        ]
        return {
            "start_state": {"joint_state": {"name": names, "position": start.tolist()}},
            "goal_constraints": [{"joint_constraints": constraints}],
        }

    def write(self, furnish: Callable[[Furniture], None], count: int, folder: Path) -> None:
        width = 0.3 + 0.55 * len(self.tools)
        pieces = [Furniture(self.random, self.centre, self.reach, width) for _ in range(2 * count)]
        for piece in pieces:
            furnish(piece)
        folder.mkdir(parents=True, exist_ok=True)
        made = 0
        for piece, *postures in zip(
            pieces, *(self.reaching(tool, pieces) for tool in self.tools), strict=True
        ):
            scene = self.scene_of(piece.objects)
            self.judge.enter(scene, CLEAR)
            if made < count and (ends := self.ends(postures)):
                made += 1
                for name, message in [("scene", scene), ("request", self.request_of(*ends))]:
                    (folder / f"{name}{made:04}.yaml").write_text(json.dumps(message) + "\n")
        print(f"{folder}: {made} problems")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("robot")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--twin", action="store_true")
    given = parser.parse_args()
    robot = kinescope("inspect", given.robot)
    urdf, tools = robot["path"], [robot["tool"]]
    if given.twin:
        given.folder.mkdir(parents=True, exist_ok=True)
        urdf, tools = str(given.folder / "twin.urdf"), [side + robot["tool"] for side in TWINS]
        write_twin(Path(robot["path"]), Path(urdf))
    maker = Maker(urdf, tools, given.seed)
    for furnish in [shelf, table, cage]:
        maker.write(furnish, given.count, given.folder / furnish.__name__)


if __name__ == "__main__":
    main()
