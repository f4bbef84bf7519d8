"""Checks and times collision beside coal, on the true geometry of a robot in clutter.

Usage: python bench/collision.py ROBOT [CONFIGURATIONS [FOLDER]]
It needs Pinocchio and coal. A folder keeps the scene, the configurations and what coal found.
"""

import itertools
import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import coal
import numpy as np
import pinocchio
from programs import bench, kinescope, print_table

CLEAR = 0.005
MEASURED = 1000


def shapes_of(urdf: str, model: Any) -> Any:
    """Each link's collision shapes, or its visuals if it has none."""
    folders = [str(folder) for folder in Path(urdf).parents]
    shapes, visuals = (
        pinocchio.buildGeomFromUrdf(model, urdf, kind, package_dirs=folders)
        for kind in [pinocchio.GeometryType.COLLISION, pinocchio.GeometryType.VISUAL]
    )
    shaped = {shape.parentFrame for shape in shapes.geometryObjects}
    for visual in visuals.geometryObjects:
        if visual.parentFrame not in shaped:
            shapes.addGeometryObject(visual)
    return shapes


def add_clutter(shapes: Any, spread: float) -> list[dict[str, Any]]:
    """Returns them as a MoveIt scene's objects."""
    random = np.random.default_rng(2)
    objects = []
    for i in range(16):
        way = random.normal(size=3)
        place = way / np.linalg.norm(way) * spread * random.uniform(0.55, 1)
        turn = pinocchio.Quaternion(random.normal(size=4)).normalized()
        a, b, c = random.uniform(0.04, 0.16, 3)
        pose = [{"position": place.tolist(), "orientation": turn.coeffs().tolist()}]
        if i % 4 == 3:
            corners = np.round(random.normal(size=(4, 3)) * 0.08 * 1024) / 1024
            faces = np.array([[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]])
            shape = coal.BVHModelOBBRSS()
            shape.beginModel(4, 4)
            shape.addVertices(corners)
            shape.addTriangles(faces)
            shape.endModel()
            triangles = [{"vertex_indices": face} for face in faces.tolist()]
            mesh = {"vertices": corners.tolist(), "triangles": triangles}
            body = {"meshes": [mesh], "mesh_poses": pose}
        else:
            kind, sizes, shape = [
                ("box", [3 * a, 2 * b, c / 8], coal.Box(3 * a, 2 * b, c / 8)),
                ("sphere", [a / 2], coal.Sphere(a / 2)),
                ("cylinder", [3 * a, b / 4], coal.Cylinder(b / 4, 3 * a)),
            ][i % 4]
            body = {"primitives": [{"type": kind, "dimensions": sizes}], "primitive_poses": pose}
        objects.append({"id": f"thing{i}"} | body)
        placement = pinocchio.SE3(turn.matrix(), place)
        shapes.addGeometryObject(pinocchio.GeometryObject(f"thing{i}", 0, 0, placement, shape))
    return objects


def state_with_margin(shapes: Any, margin: float) -> Any:
    state = shapes.createData()
    for request in state.collisionRequests:
        request.security_margin = margin
        request.enable_contact = False
    return state


def touching_pairs(model: Any, shapes: Any, q: Any) -> Any:
    """For each configuration, whether each pair is less than clear."""
    data, state = model.createData(), state_with_margin(shapes, CLEAR)
    flags = []
    for row in q:
        pinocchio.computeCollisions(model, data, shapes, state, row, False)
        flags.append([result.isCollision() for result in state.collisionResults])
    return np.array(flags)


def choose_pairs(model: Any, shapes: Any, links: int, q: Any) -> dict[str, Any]:
    """All but those of links that are often near. Returns a MoveIt matrix that says so."""
    objects = list(shapes.geometryObjects)
    names = [model.frames[shape.parentFrame].name for shape in objects[:links]]
    for shape in objects:
        shape.geometry.computeLocalAABB()
    shapes.addAllCollisionPairs()
    often = touching_pairs(model, shapes, q).mean(axis=0) > 0.05
    pairs = [(pair.first, pair.second) for pair in shapes.collisionPairs]
    allowed = {
        frozenset([names[a], names[b]])
        for a, b in itertools.compress(pairs, often)
        if max(a, b) < links
    }
    shapes.removeAllCollisionPairs()
    for a, b in pairs:
        if max(a, b) >= links or frozenset([names[a], names[b]]) not in allowed:
            shapes.addCollisionPair(pinocchio.CollisionPair(a, b))
    listed = sorted(set(names))
    values = [[frozenset([a, b]) in allowed for b in listed] for a in listed]
    return {"entry_names": listed, "entry_values": values}


def draw(robot: Any, model: Any, count: int) -> tuple[Any, Any]:
    """Kinescope's configurations, and Pinocchio's. A free base stays at the origin."""
    random = np.random.default_rng(1)
    whole = random.uniform(model.lowerPositionLimit, model.upperPositionLimit, (count, model.nq))
    followed = pinocchio.buildModelFromUrdf(robot["path"], True)
    for i in followed.mimicking_joints:
        follower = followed.joints[i].extract()
        leader = followed.names[followed.mimicked_joints[list(followed.mimicking_joints).index(i)]]
        source, target = (model.idx_qs[model.getJointId(n)] for n in [leader, followed.names[i]])
        whole[:, target] = follower.scaling * whole[:, source] + follower.offset
    own = [name for name in robot["joints"] if model.existJointName(name)]
    q = whole[:, [model.idx_qs[model.getJointId(name)] for name in own]]
    base = [0, 0, 0, 0, 0, 0, 1] if len(own) < len(robot["joints"]) else []
    return np.hstack([np.tile(base, (count, 1)), q]), whole


def coal_verdicts(model: Any, shapes: Any, q: Any, margin: float) -> Any:
    """Through its broad phase, which is its fastest way."""
    data, state = model.createData(), state_with_margin(shapes, margin)
    manager = pinocchio.BroadPhaseManager_DynamicAABBTreeCollisionManager(model, shapes, state)
    return np.array([pinocchio.computeCollisions(model, data, manager, row, True) for row in q])


def coal_clearances(model: Any, shapes: Any, q: Any) -> Any:
    data, state = model.createData(), shapes.createData()
    results = state.distanceResults
    return np.array(
        [results[pinocchio.computeDistances(model, data, shapes, state, r)].min_distance for r in q]
    )


def measure(name: str, count: int, folder: Path) -> list[dict[str, Any]]:
    robot = kinescope("inspect", name)
    model = pinocchio.buildModelFromUrdf(robot["path"])
    shapes = shapes_of(robot["path"], model)
    q, whole = draw(robot, model, count)
    links = shapes.ngeoms
    objects = add_clutter(shapes, 0.9 if model.nq < 12 else 1.3)
    matrix = choose_pairs(model, shapes, links, whole[:100])
    scene, given, answers = (folder / f"{name}{end}" for end in [".yaml", ".npz", "-out.npz"])
    world = {"collision_objects": objects}
    scene.write_text(json.dumps({"allowed_collision_matrix": matrix, "world": world}) + "\n")

    start = time.perf_counter()
    touches = coal_verdicts(model, shapes, whole, 0)
    middle = time.perf_counter()
    truth = coal_clearances(model, shapes, whole[: MEASURED // model.nq])
    seconds = {
        "collision-verdict": (middle - start) / count,
        "collision": (time.perf_counter() - middle) / len(truth),
    }
    is_clear = ~touches
    is_clear[is_clear] = ~coal_verdicts(model, shapes, whole[is_clear], CLEAR)
    np.savez_compressed(given, q=q, touches=1.0 * touches, is_clear=1.0 * is_clear, truth=truth)

    rows = []
    for kernel, precision in itertools.product(seconds, ["f32", "f64"]):
        options = ["--scene", str(scene), "--precision", precision]
        kinescope("eval", name, kernel, "--in", given, "-o", answers, *options)
        found = dict(np.load(answers))
        collides = found["collides"] == 1
        errors = (found.get("clearance", np.zeros(count))[: len(truth)] - truth)[truth > 0]
        own = bench(kernel, 512, "--robot", name, "--device", "cpu", "--threads", "1", *options)
        rows.append(
            {
                "Kernel": f"{kernel}, {precision}",
                "Missed": f"{np.sum(touches & ~collides)} of {np.sum(touches):,}",
                "Clear but colliding": f"{np.sum(is_clear & collides)} of {np.sum(is_clear):,}",
                "Largest error, m": np.abs(errors).max() if "clearance" in found else "",
                "One core, µs": own["median_us"] / 512,
                "coal, µs": 1e6 * seconds[kernel],
            }
        )
    answers.unlink()
    return rows


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        configurations = int(sys.argv[2]) if len(sys.argv) > 2 else 100_000
        table = measure(sys.argv[1], configurations, Path((sys.argv[3:] or [scratch])[0]))
    print_table(list(table[0]), [list(row.values()) for row in table])
