"""Opens each export with other people's readers: other_readers.py KINESCOPE LIBASSIMP."""

import ctypes
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import yaml  # type: ignore[import-untyped, unused-ignore]
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray
from rosbags.rosbag2 import Reader
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from scipy.spatial.transform import Rotation

Floats = NDArray[np.float64]
Topics = dict[str, list[tuple[int, Any]]]

URDF = Path(__file__).parents[2] / "data/formats/awkward.urdf"
HINGES = ["=A1", 'a,"b', "null", "1e3"]
NAMES = [*HINGES, "Schlitten ü 関節", "ball"]
GOAL = [1.5, 1e-5, 9.0, -0.4, 0.3, -0.2, 1.0, 0.5, 0.5, -0.5, 0.5]
BASE = [1.0, 2.0, 3.0, 0.1, 0.2, 0.3]
DURATION = 7.0
SAMPLES = 2001  # Enough for several MCAP chunks.
PROBES = [0, 700, SAMPLES - 1]


def kinescope(*arguments: str | Path) -> None:
    outcome = subprocess.run([sys.argv[1], *arguments], capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stderr


def export(path: Path) -> Path:
    goal, base = (",".join(map(str, numbers)) for numbers in (GOAL, BASE))
    options = f"--to {goal} --base {base} --duration {DURATION} --samples {SAMPLES} --ignore-limits"
    kinescope("trajectory", URDF, *options.split(), "-o", path)
    return path


def pose(translation: Any = (0, 0, 0), rotation: Any = None) -> Floats:
    matrix = np.eye(4)
    matrix[:3, 3] = translation
    if rotation is not None:
        matrix[:3, :3] = rotation.as_matrix()
    return matrix


def urdf_poses(q: Floats) -> dict[str, tuple[str, Floats]]:
    """Each link's parent, and its pose there, straight from the URDF."""
    values = dict(zip(NAMES, np.split(q, [1, 2, 3, 4, 7]), strict=True))
    values["follower"] = 0.1 - 2 * values["1e3"]
    poses = {"base": ("world", pose(BASE[:3], Rotation.from_euler("xyz", BASE[3:])))}
    for joint in ElementTree.parse(URDF).iter("joint"):
        given = {f"{tag.tag}.{key}": text for tag in joint for key, text in tag.items()}
        xyz, rpy, axis = (
            np.array(given.get(key, usual).split(), dtype=float)
            for key, usual in [
                ("origin.xyz", "0 0 0"),
                ("origin.rpy", "0 0 0"),
                ("axis.xyz", "1 0 0"),
            ]
        )
        matrix = pose(xyz, Rotation.from_euler("xyz", rpy))
        value = values.get(joint.attrib["name"], np.zeros(0))
        match joint.attrib["type"]:
            case "revolute" | "continuous":
                matrix @= pose(rotation=Rotation.from_rotvec(value * axis))
            case "prismatic":
                matrix @= pose(value * axis)
            case "planar":
                matrix @= pose([*value[:2], 0], Rotation.from_rotvec(value[2] * axis))
            case "spherical":
                matrix @= pose(rotation=Rotation.from_quat(value))
        poses[given["child.link"]] = (given["parent.link"], matrix)
    return poses


def check_npz(path: Path) -> dict[str, Floats]:
    """Against the quintic itself. The other formats must then hold the same bits."""
    arrays = dict(np.load(path))
    assert arrays.pop("joint_names").tolist() == NAMES
    assert_allclose(arrays["time"], np.linspace(0, DURATION, SAMPLES), atol=1e-14)
    quintic = np.polynomial.Polynomial([0, 0, 0, 10, -15, 6], domain=[0, DURATION], window=[0, 1])
    for order, key in enumerate("qva"):
        expected = np.outer(quintic.deriv(order)(arrays["time"]), GOAL[:4])
        assert_allclose(arrays[key][:, :4], expected, atol=1e-12)
    assert_allclose(arrays["q"][-1], GOAL, atol=1e-12)
    assert np.isnan(arrays["tau"]).all()
    return arrays


def check_csv(path: Path, arrays: dict[str, Floats]) -> None:
    table = pd.read_csv(path, float_precision="round_trip")
    assert list(table.columns[[0, 1, 5]]) == ["time", "'=A1/position", 'a,"b/position']
    assert_array_equal(table["time"], arrays["time"])
    for key, field in {
        "q": "position",
        "v": "velocity",
        "a": "acceleration",
        "tau": "effort",
    }.items():
        assert_array_equal(table.filter(regex=f"/{field}$").to_numpy(dtype=float), arrays[key])


def check_json(path: Path, arrays: dict[str, Floats]) -> None:
    constants: list[str] = []
    document = json.loads(path.read_bytes(), parse_constant=constants.append)
    assert not constants, "NaN is not JSON"
    assert document["joint_names"] == NAMES
    for key, expected in arrays.items():
        assert_array_equal(np.array(document[key], dtype=float), expected)


def check_points(points: list[dict[str, Any]], times: list[int], arrays: dict[str, Floats]) -> None:
    for key, field in {"q": "positions", "v": "velocities", "a": "accelerations"}.items():
        assert_array_equal([point[field] for point in points], arrays[key][:, :4])
    assert_array_equal(times, np.rint(arrays["time"] * 1e9))
    assert not any(points[-1]["velocities"])
    assert all(len(point.get("effort", [])) == 0 for point in points)


def check_yaml(path: Path, arrays: dict[str, Floats]) -> None:
    message = yaml.safe_load(path.read_bytes())
    assert message["header"] == {"stamp": {"sec": 0, "nanosec": 0}, "frame_id": ""}
    assert message["joint_names"] == HINGES
    points = message["points"]
    assert all(type(value) is float for point in points for value in point["positions"])
    durations = [point["time_from_start"] for point in points]
    check_points(points, [one["sec"] * 10**9 + one["nanosec"] for one in durations], arrays)


def nanoseconds(time: Any) -> int:
    return int(time.sec * 10**9 + time.nanosec)


def transform_of(frame: Any) -> Floats:
    shift, turn = frame.transform.translation, frame.transform.rotation
    return pose([shift.x, shift.y, shift.z], Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]))


def check_topics(topics: Topics, arrays: dict[str, Floats]) -> None:
    ((_, description),) = topics["/robot_description"]
    assert ElementTree.canonicalize(description.data, strip_text=True) == ElementTree.canonicalize(
        from_file=URDF, strip_text=True
    )

    ((_, trajectory),) = topics["/joint_trajectory"]
    assert list(trajectory.joint_names) == HINGES and nanoseconds(trajectory.header.stamp) == 0
    fields = ["positions", "velocities", "accelerations", "effort"]
    points = [{field: getattr(point, field) for field in fields} for point in trajectory.points]
    check_points(points, [nanoseconds(one.time_from_start) for one in trajectory.points], arrays)

    times, states = zip(*topics["/joint_states"], strict=True)
    assert_array_equal(times, np.rint(arrays["time"] * 1e9))
    assert_array_equal(times, [nanoseconds(state.header.stamp) for state in states])
    assert_array_equal(times, [time for time, _ in topics["/tf"]])
    assert list(states[-1].name) == [*HINGES, "follower"] and len(states[-1].effort) == 0
    for key, field, offset in [("q", "position", 0.1), ("v", "velocity", 0)]:
        values = np.array([getattr(state, field) for state in states])
        assert_array_equal(values[:, :4], arrays[key][:, :4])
        assert_allclose(values[:, 4], offset - 2 * values[:, 3], atol=1e-15)

    ((_, fixed),) = topics["/tf_static"]
    for sample in PROBES:
        expected = urdf_poses(arrays["q"][sample])
        for frame in [*fixed.transforms, *topics["/tf"][sample][1].transforms]:
            parent, matrix = expected.pop(frame.child_frame_id)
            assert frame.header.frame_id == parent
            assert_allclose(transform_of(frame), matrix, atol=1e-12)
        assert not expected


def read_mcap(path: Path) -> Topics:
    topics: Topics = {}
    with path.open("rb") as file:
        reader = make_reader(file, validate_crcs=True, decoder_factories=[DecoderFactory()])
        summary = reader.get_summary()
        assert reader.get_header().profile == "ros2"
        assert summary and summary.statistics and len(summary.chunk_indexes) > 1
        times = []
        for _, channel, message, decoded in reader.iter_decoded_messages(log_time_order=False):
            topics.setdefault(channel.topic, []).append((message.log_time, decoded))
            times.append(message.log_time)
        assert times == sorted(times) and summary.statistics.message_count == len(times)
        assert len(list(reader.iter_messages("/tf", starting_at=times[-1]))) == 1
    return topics


def read_rosbag(path: Path) -> Topics:
    """This decodes with ROS's own types, which must be those that the file defines."""
    store = get_typestore(Stores.ROS2_JAZZY)
    topics: Topics = {}
    with Reader(path) as bag:
        for one in bag.connections:
            for name, fields in get_types_from_msg(one.msgdef.data, one.msgtype).items():
                assert fields == store.fielddefs[name], name
        for connection, time, data in bag.messages():
            message = store.deserialize_cdr(data, connection.msgtype)
            assert bytes(store.serialize_cdr(message, connection.msgtype)) == data
            topics.setdefault(connection.topic, []).append((time, message))
    return topics


def check_mcap(path: Path, arrays: dict[str, Floats]) -> None:
    for topics in [read_mcap(path), read_rosbag(path)]:
        assert sum(map(len, topics.values())) == 2 * SAMPLES + 3
        check_topics(topics, arrays)


def assimp_scene(path: Path) -> Any:
    assimp = ctypes.CDLL(sys.argv[2])
    assimp.aiImportFile.restype = ctypes.c_void_p
    assimp.aiGetErrorString.restype = ctypes.c_char_p
    validate = 0x400
    scene = ctypes.c_void_p(assimp.aiImportFile(bytes(path), validate))
    assert scene, assimp.aiGetErrorString()
    dump = path.with_suffix(".assjson")
    assert assimp.aiExportScene(scene, b"assjson", bytes(dump), 0) == 0
    return json.loads(dump.read_bytes())


def check_glb(path: Path, arrays: dict[str, Floats]) -> None:
    scene = assimp_scene(path)
    root = scene["rootnode"]
    up = np.reshape(root["transformation"], (4, 4)) @ [0, 0, 1, 0]
    assert_allclose(up, [0, 1, 0, 0], atol=1e-6)
    nodes, pending = {}, [("world", root["children"][0])]
    while pending:
        parent, node = pending.pop()
        nodes[node["name"]] = {**node, "parent": parent}
        pending += [(node["name"], child) for child in node.get("children", [])]

    (animation,) = scene["animations"]
    channels = {channel["name"]: channel for channel in animation["channels"]}
    times = np.array([key[0] for key in channels["arm"]["rotationkeys"]])
    assert_allclose(times / animation["tickspersecond"], arrays["time"], rtol=1e-5)
    for sample in PROBES:
        for link, (parent, expected) in urdf_poses(arrays["q"][sample]).items():
            matrix = np.reshape(nodes[link]["transformation"], (4, 4))
            if link in channels:
                shift, turn = (
                    keys[min(sample, len(keys) - 1)][1]
                    for keys in (channels[link]["positionkeys"], channels[link]["rotationkeys"])
                )
                matrix = pose(shift, Rotation.from_quat(turn, scalar_first=True))
            assert nodes[link]["parent"] == parent
            assert_allclose(matrix, expected, atol=1e-5)

    base, tip = (scene["meshes"][nodes[link]["meshes"][0]] for link in ["base", "tip"])
    assert_allclose(np.reshape(base["vertices"], (-1, 3)).max(axis=0), [0.1, 0.2, 0.3], atol=1e-6)
    assert_allclose(np.reshape(tip["vertices"], (-1, 3)).max(axis=0), [0.05, 0.05, 0.15], atol=1e-6)
    glass, paint = (
        {
            one["key"]: one["value"]
            for one in scene["materials"][mesh["materialindex"]]["properties"]
        }
        for mesh in (base, tip)
    )
    linear_half = ((0.5 + 0.055) / 1.055) ** 2.4
    assert_allclose(glass["$clr.diffuse"], [linear_half, 0, 1, 0.25], atol=1e-4)
    assert paint["$tex.file"] == "*0" and scene["textures"][0]["formathint"] == "png"


def check_imports(folder: Path, arrays: dict[str, Floats]) -> None:
    """Positions alone, in another order, as those libraries write them."""
    names, time, q = HINGES[::-1], arrays["time"], arrays["q"][:, 3::-1]
    table = pd.DataFrame(q, index=pd.Index(time, name="Time"), columns=names)
    table.to_csv(folder / "log.csv", sep=";", decimal=",", encoding="utf-8-sig")
    np.savez_compressed(folder / "log.npz", joint_names=names, time=time, q=np.asfortranarray(q))
    lists = {"joint_names": names, "time": time.tolist(), "q": q.tolist()}
    (folder / "log.json").write_text(json.dumps(lists))
    points = [
        {"positions": row.tolist(), "time_from_start": {"sec": ns // 10**9, "nanosec": ns % 10**9}}
        for row, ns in zip(q, np.rint(time * 1e9).astype(int).tolist(), strict=True)
    ]
    (folder / "log.yaml").write_text(yaml.safe_dump({"joint_names": names, "points": points}))
    for extension in ["csv", "npz", "json", "yaml"]:
        kinescope("convert", URDF, folder / f"log.{extension}", "-o", folder / "back.npz")
        back = np.load(folder / "back.npz")
        assert_array_equal(back["q"][:, :4], arrays["q"][:, :4])
        slopes = np.gradient(arrays["q"][:, :4], time, axis=0, edge_order=2)
        assert_allclose(back["v"][:, :4], slopes, atol=1e-10)
        assert_allclose(back["a"][:, :4], arrays["a"][:, :4], atol=1e-4)


def panda_fingertips(q: Floats) -> Floats:
    """By the Denavit-Hartenberg table that Franka publishes."""
    a = [0, 0, 0, 0.0825, -0.0825, 0, 0.088]
    d = [0.333, 0, 0.316, 0, 0.384, 0, 0.107 + 0.1034]
    matrix = np.eye(4)
    for i, twist in enumerate([0, -90, 90, 90, -90, 90, 90]):
        matrix @= pose(rotation=Rotation.from_euler("x", twist, degrees=True))
        matrix @= pose([a[i], 0, d[i]], Rotation.from_euler("z", q[i]))
    return matrix[:3, 3]


def check_pick_and_place(folder: Path) -> None:
    """The arm's bag and the gripper's YAML together take the table's cube to its tray."""
    job = ["trajectory", "panda", "--scene=table", "--pick=cube", "--place=tray", "--to=default"]
    kinescope(*job, "--only=arm", "-o", folder / "arm.mcap")
    kinescope(*job, "--only=gripper", "-o", folder / "gripper.yaml")
    ((_, arm),) = read_rosbag(folder / "arm.mcap")["/joint_trajectory"]
    gripper = yaml.safe_load((folder / "gripper.yaml").read_bytes())
    assert list(arm.joint_names) == [f"panda_joint{i}" for i in range(1, 8)]
    assert gripper["joint_names"] == ["panda_finger_joint1"]
    assert [point["time_from_start"] for point in gripper["points"]] == [
        {"sec": point.time_from_start.sec, "nanosec": point.time_from_start.nanosec}
        for point in arm.points
    ]
    gaps = np.array([2 * point["positions"][0] for point in gripper["points"]])
    (held,) = np.nonzero((np.abs(gaps[1:] - 0.05) < 4e-4) & (np.diff(gaps) == 0))
    grasp, release = (panda_fingertips(arm.points[i].positions) for i in held[[0, -1]])
    assert_allclose(grasp, [0.38, -0.3, 0.021], atol=1e-3)
    assert_allclose(release, [0.16, 0.5, 0.032], atol=1e-3)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        move = Path(name) / "move"
        arrays = check_npz(export(move.with_suffix(".npz")))
        for extension, check in [
            (".csv", check_csv),
            (".json", check_json),
            (".yaml", check_yaml),
            (".mcap", check_mcap),
            (".glb", check_glb),
        ]:
            check(export(move.with_suffix(extension)), arrays)
        check_imports(Path(name), arrays)
        check_pick_and_place(Path(name))
    print("other readers: every export and import has the right values")


if __name__ == "__main__":
    main()
