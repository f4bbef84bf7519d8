"""A robot in a MoveIt scene as Pinocchio and coal see it, for the planning scripts."""

from collections.abc import Iterator
from typing import Any

import coal
import numpy as np
import pinocchio
from collision import shapes_of, state_with_margin

Pairs = set[frozenset[str]]


def placement_of(pose: Any) -> Any:
    turn = pinocchio.Quaternion(np.array(pose.get("orientation", [0, 0, 0, 1]), float))
    return pinocchio.SE3(
        turn.normalized().matrix(), np.array(pose.get("position", [0, 0, 0]), float)
    )


def obstacles_of(scene: Any) -> Iterator[Any]:
    """It takes primitives in the world's frame, and nothing else."""
    assert not scene.get("robot_state", {}).get("attached_collision_objects")
    for thing in scene["world"]["collision_objects"]:
        assert set(thing) <= {"id", "pose", "primitives", "primitive_poses"}, thing["id"]
        for primitive, pose in zip(thing["primitives"], thing["primitive_poses"], strict=True):
            sizes = primitive["dimensions"]
            kind = {"box": coal.Box, "sphere": coal.Sphere, "cylinder": coal.Cylinder}[
                primitive["type"]
            ]
            shape = kind(*(sizes[::-1] if kind is coal.Cylinder else sizes))
            shape.computeLocalAABB()
            placement = placement_of(thing.get("pose", {})) * placement_of(pose)
            yield pinocchio.GeometryObject(thing["id"], 0, 0, placement, shape)


def allowed_in(scene: Any) -> Pairs:
    matrix = scene["allowed_collision_matrix"]
    names = matrix["entry_names"]
    return {frozenset([names[a], names[b]]) for a, b in np.argwhere(matrix["entry_values"])}


class Judge:
    """Its configurations have a number for each of `joints`, followers included."""

    def __init__(self, urdf: str) -> None:
        self.model = pinocchio.buildModelFromUrdf(urdf)
        self.data = self.model.createData()
        self.joints: list[str] = list(self.model.names)[1:]
        assert self.model.nq == len(self.joints), "It takes joints that have stops."
        self.own_shapes = shapes_of(urdf, self.model)
        objects = self.own_shapes.geometryObjects
        self.links = [self.model.frames[shape.parentFrame].name for shape in objects]
        for shape in objects:
            shape.geometry.computeLocalAABB()

    def enter(self, scene: Any, margin: float = 0) -> None:
        """It checks all that can move apart, but for the pairs in the scene's matrix."""
        self.shapes = self.own_shapes.copy()
        self.names = list(self.links)
        for obstacle in obstacles_of(scene):
            self.shapes.addGeometryObject(obstacle)
            self.names.append(obstacle.name)
        allowed = allowed_in(scene)
        bodies = np.array([shape.parentJoint for shape in self.shapes.geometryObjects])
        is_allowed = [[frozenset([a, b]) in allowed for b in self.names] for a in self.names]
        self.shapes.setCollisionPairs((bodies[:, None] != bodies) & ~np.array(is_allowed))
        self.state = state_with_margin(self.shapes, margin)
        self.manager = pinocchio.BroadPhaseManager_DynamicAABBTreeCollisionManager(
            self.model, self.shapes, self.state
        )

    def collides(self, q: Any) -> bool:
        return bool(pinocchio.computeCollisions(self.model, self.data, self.manager, q, True))

    def touching(self, q: Any) -> Pairs:
        pinocchio.computeCollisions(self.model, self.data, self.shapes, self.state, q, False)
        results = zip(self.shapes.collisionPairs, self.state.collisionResults, strict=True)
        return {
            frozenset([self.names[pair.first], self.names[pair.second]])
            for pair, result in results
            if result.isCollision()
        }
