"""Opens each sensor export with other people's readers: sensor_readers.py KINESCOPE."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from other_readers import Floats, Topics, nanoseconds, pose, read_mcap, read_rosbag, transform_of
from PIL import Image, ImageOps
from plyfile import PlyData
from pypcd4 import PointCloud
from scipy.spatial.transform import Rotation

GANTRY = Path(__file__).parents[2] / "data/gantry.urdf"
# Centres and sizes. The hand takes the cube up with it.
BOXES: dict[str, tuple[list[float], list[float]]] = {
    "floor": ([0, 0, -0.5], [9, 9, 1]),
    "wall": ([2, 0, 1], [0.2, 3, 2]),
    "cube": ([0.5, 0, 0.03], [0.06, 0.06, 0.06]),
}
RED = [1, 0, 0, 1]
CAMERA = {
    "name": "3D caméra / hand",
    "link": "hand",
    "position": [-0.4, 0.2, 0.2],
    "rotation": Rotation.from_euler("xyz", [0.1, 0.4, -0.3]).as_matrix().tolist(),
    "camera": {"width": 161, "height": 121, "field_of_view": 1.2},
    "rate": 7,
    "chain": [{"stage": "antialias", "factor": 2}],
}
LIDAR = {
    "name": "hand",
    "position": [0, -1, 0.6],
    "rotation": Rotation.from_euler("xyz", [0, 0.2, 0.7]).as_matrix().tolist(),
    "lidar": {"channels": 24, "columns": 301},
    "rate": 3,
}
LOW, HIGH = 0.12, 0.62


def kinescope(*arguments: str | Path) -> Any:
    outcome = subprocess.run([sys.argv[1], *arguments, "--json"], capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stderr
    return json.loads(outcome.stdout)


def write_workspace(path: Path) -> Path:
    objects = [
        {"name": name, "position": at, "colour": RED, "solids": [{"form": "box", "size": size}]}
        for name, (at, size) in BOXES.items()
    ]
    grasp = {"pose": {"z": LOW}, "handover": {"object": "cube", "holder": "hand"}}
    document = {
        "format": "kinescope-workspace",
        "version": 3,
        "robot": {"file": str(GANTRY)},
        "move": {
            "start": {"x": 0.5, "z": 0.3, "grip": 0.05},
            "waypoints": [grasp],
            "goal": {"z": HIGH},
            "duration": 6,
        },
        "scene": {"objects": objects},
        "sensors": [CAMERA, LIDAR],
    }
    path.write_text(json.dumps(document))
    return path


def gaps(points: Floats, name: str, lift: float = 0) -> Floats:
    """From each point to that box's surface."""
    centre, size = BOXES[name]
    beyond = np.abs(points - centre - [0, 0, lift]) - np.divide(size, 2)
    return np.asarray(np.abs(beyond.max(axis=-1)))


def check_on_surfaces(points: Floats, labels: Any, names: list[str], lift: float = 0) -> None:
    for name in BOXES:
        own = points[labels == names.index(name)]
        assert len(own) > 0, name
        assert gaps(own, name, lift if name == "cube" else 0).max() < 1e-4, name


def unprojected(depth: Floats, matrix: Floats) -> Floats:
    rows, columns = np.indices(depth.shape)
    pixels = np.stack([columns, rows, np.ones_like(rows)], axis=-1)
    return np.asarray(depth[..., None] * (pixels @ np.linalg.inv(matrix).T))


def moved(matrix: Floats, points: Floats) -> Floats:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def pose_in(report: Any) -> Floats:
    return pose(report["position"], Rotation.from_quat(report["orientation"]))


class Frames:
    """Writes one sensor's frame at the move's start, and opens it."""

    def __init__(self, workspace: Path, kind: str) -> None:
        self.start = ["sense", str(workspace), "--sensor", kind]
        self.folder = workspace.parent
        self.report: Any = None

    def __call__(self, extension: str, options: str = "") -> Any:
        path = self.folder / f"frame.{extension}"
        self.report = kinescope(*self.start, *options.split(), "-o", path)
        if extension == "npy":
            return np.load(path)
        if extension == "png":
            return np.array(Image.open(path))
        if extension == "ply":
            return PlyData.read(path)["vertex"].data
        return PointCloud.from_path(path).pc_data


def columns_of(table: Any, names: str) -> Any:
    return np.stack([table[name] for name in names.split()], axis=-1)


def check_camera(frames: Frames) -> None:
    colours = frames("npy", "--stage none")
    assert colours.dtype == np.uint8 and colours.shape == (121, 161, 4)
    assert_array_equal(frames("png", "--stage none"), colours)
    assert_allclose(frames("png", "--stage grayscale"), colours[..., :3].mean(axis=-1), atol=0.51)
    tensor = frames("npy", "--stage network-input:channels=rgb,layout=first")
    assert tensor.dtype == np.float32
    assert_allclose(tensor, np.moveaxis(colours[..., :3], -1, 0) / 127.5 - 1, atol=1e-6)

    labels = frames("npy", "--product labels")
    assert labels.dtype == np.int32
    assert_array_equal(frames("png", "--product labels"), labels)
    depth = frames("npy", "--product depth")
    millimetres = frames("png", "--product depth")
    assert millimetres.dtype == np.uint16
    assert_allclose(millimetres, 1000.0 * depth, atol=0.501)

    lens, names = frames.report["intrinsics"], frames.report["labels"]
    matrix = np.array([[lens["fx"], 0, lens["cx"]], [0, lens["fy"], lens["cy"]], [0, 0, 1]])
    points = moved(pose_in(frames.report), unprojected(depth, matrix)[..., [2, 0, 1]] * [1, -1, -1])
    check_on_surfaces(points, labels, names)

    seen = depth > 0
    ply, pcd = frames("ply", "--stage none"), frames("pcd", "--stage none")
    assert_allclose(columns_of(ply, "x y z"), points[seen], atol=1e-4)
    assert_array_equal(columns_of(pcd, "x y z"), columns_of(ply, "x y z"))
    assert_array_equal(columns_of(ply, "red green blue"), colours[seen][:, :3])
    assert_array_equal(pcd["rgb"][:, None] >> [16, 8, 0] & 255, colours[seen][:, :3])


def check_lidar(frames: Frames) -> None:
    returns = frames("npy")
    seen = returns[..., 0] > 0
    assert returns.shape == (24, 301, 2) and 0 < seen.mean() < 1
    assert_allclose(frames("png"), 1000.0 * returns[::-1, ::-1, 0], atol=0.51)
    labels = frames("npy", "--product labels")
    assert_array_equal(frames("png", "--product labels"), labels[::-1, ::-1])

    local = frames("npy", "--stage point-cloud --sensor-frame")
    assert_allclose(np.linalg.norm(local[..., :3], axis=-1), returns[..., 0], atol=1e-5)
    cloud = frames("npy", "--stage point-cloud")
    assert_allclose(
        cloud[seen][:, :3], moved(pose_in(frames.report), local[seen][:, :3]), atol=1e-5
    )
    assert not cloud[~seen].any()
    check_on_surfaces(cloud[..., :3], labels, frames.report["labels"])
    for extension in ["ply", "pcd"]:
        assert_allclose(columns_of(frames(extension), "x y z intensity"), cloud[seen], atol=1e-5)


def check_photos(folder: Path) -> None:
    """A chain of no stages gives back what Pillow shows."""
    noise = np.random.default_rng(0).integers(0, 256, (13, 21, 4), dtype=np.uint8)
    photo = Image.fromarray(noise)

    def check(name: str, expected: Any = None, tolerance: int = 0) -> None:
        kinescope("sense", "--image", folder / name, "--stage", "none", "-o", folder / "back.npy")
        if expected is None:
            expected = ImageOps.exif_transpose(Image.open(folder / name)).convert("RGBA")
        assert_allclose(np.load(folder / "back.npy"), expected, atol=tolerance, err_msg=name)

    for mode in ["1", "L", "LA", "P", "RGB", "RGBA"]:
        photo.convert(mode).save(folder / f"{mode}.png")
        check(f"{mode}.png")
    grey = noise[..., 0]
    Image.fromarray(grey.astype(np.uint16) * 257).save(folder / "deep.png")
    check("deep.png", Image.fromarray(grey).convert("RGBA"))
    photo.convert("L").save(folder / "grey.jpg", progressive=True)
    check("grey.jpg", tolerance=1)
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif.endian = "<>"[orientation % 2]
        exif.update({0x010F: "maker", 0x0112: orientation})
        photo.convert("RGB").save(folder / f"{orientation}.jpg", exif=exif, subsampling=0)
        check(f"{orientation}.jpg", tolerance=2)


def world_pose(topics: Topics, frame: str, time: int) -> Floats:
    messages = [topics["/tf_static"][0][1], dict(topics["/tf"])[time]]
    parents = {one.child_frame_id: one for message in messages for one in message.transforms}
    matrix = np.eye(4)
    while frame != "world":
        matrix = transform_of(parents[frame]) @ matrix
        frame = parents[frame].header.frame_id
    return matrix


def pixels_of(image: Any) -> Any:
    kind = {"rgba8": "u1", "32FC1": "<f4", "mono16": "<u2"}[image.encoding]
    data = bytes(image.data)
    assert len(data) == image.step * image.height and not image.is_bigendian
    return np.frombuffer(data, kind).reshape(image.height, image.width, -1).squeeze()


def check_bag(topics: Topics, grasp_time: float, frames: Frames) -> None:
    assert all(re.fullmatch(r"(/[A-Za-z](_?[A-Za-z0-9])*)+", topic) for topic in topics)
    names = json.loads(topics["/label_names"][0][1].data)
    camera = "/sensor_3D_cam_ra_hand"
    products = [
        dict(topics[f"{camera}/{product}/{part}"])
        for product in ["color", "depth", "labels"]
        for part in ["image_raw", "camera_info"]
    ]
    assert_array_equal(list(products[0]), np.rint(np.arange(43) / 7 * 1e9))
    for time in products[0]:
        colours, small, depth, full, labels, _ = (product[time] for product in products)
        assert all(nanoseconds(product[time].header.stamp) == time for product in products)
        assert (small.width, small.height) == (colours.width, colours.height) == (81, 61)
        # A pixel of the small image is centred on the corner where four others meet.
        halving = np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]])
        assert_allclose(np.reshape(small.k, (3, 3)), halving @ np.reshape(full.k, (3, 3)))
        assert_array_equal(np.reshape(full.p, (3, 4))[:, :3].ravel(), full.k)
        points = unprojected(pixels_of(depth), np.reshape(full.k, (3, 3)))
        assert_array_equal(np.isnan(pixels_of(depth)), pixels_of(labels) == 0)
        points = moved(world_pose(topics, depth.header.frame_id, time), points)
        lift = world_pose(topics, "hand", time)[2, 3] - LOW if time > grasp_time * 1e9 else 0
        check_on_surfaces(points, pixels_of(labels), names, lift)
    assert_array_equal(pixels_of(products[0][2 * 10**9]), frames("npy", "--time 2"))

    scans = topics["/hand_2/points"]
    assert len(scans) == 19
    for time, scan in scans:
        fields = [(one.name, one.offset, one.datatype, one.count) for one in scan.fields]
        assert fields == [(n, 4 * k, 7, 1) for k, n in enumerate(["x", "y", "z", "intensity"])]
        assert (scan.height, scan.width, scan.point_step, scan.row_step) == (24, 301, 16, 16 * 301)
        points = np.frombuffer(bytes(scan.data), "<f4").reshape(-1, 4)[:, :3].astype(float)
        points = points[~np.isnan(points[:, 0])]
        points = moved(world_pose(topics, scan.header.frame_id, time), points)
        is_near_robot = (np.abs(points[:, :2] - [0.25, 0.25]) < 0.35).all(axis=-1)
        assert np.minimum(gaps(points, "floor"), gaps(points, "wall"))[~is_near_robot].max() < 1e-4


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        workspace = write_workspace(folder / "cell.kinescope")
        check_camera(Frames(workspace, "camera"))
        check_lidar(Frames(workspace, "lidar"))
        check_photos(folder)
        bag = folder / "move.mcap"
        grasp_time = kinescope("trajectory", workspace, "-o", bag)["arrivals"][1]
        for read in [read_mcap, read_rosbag]:
            check_bag(read(bag), grasp_time, Frames(workspace, "camera"))
    print("other readers: every image and cloud has the right values")


if __name__ == "__main__":
    main()
