"""The sensors' stages, their fused chains, and their rays."""

import json
import tempfile
from pathlib import Path

from ..cells import Cell, Cells, Row, published
from ..machine import GPU, ONE_CORE, devices, limit_us, timing, timings
from .vectors import SHARE, streaming_cell

WIDTH, HEIGHT = 7680, 4320
FULL_HD = 1920 * 1080
INPUTS_AN_OUTPUT = {"antialias": 4, "beam-mean": 9, "beam-strongest": 9}

CHAIN_LEAD = 2
CHAINS = {
    "camera-chain": (["pixel-noise", "network-input-chw", "normalize"], [640 * 480, FULL_HD]),
    "lidar-chain": (["lidar-clip", "point-cloud", "lidar-noise"], [16 * 1800, 128 * 2048]),
}

BILLION_RAYS = 4
RMAGINE = {published("Rmagine", "one sphere mesh on ray-tracing cores"): 3.3}
SENSORS = {
    "1080p camera": ("camera", FULL_HD),
    "128 × 2,048 lidar": ("lidar", 128 * 2048),
    "4,194,304 beams": ("lidar", 1 << 22),
}


def images() -> Cells:
    from .. import npp_peer
    from .. import torch_peer as torch

    image = torch.random_image(WIDTH, HEIGHT)
    works = torch.image_stages(image) | torch.lidar_stages(WIDTH, HEIGHT)
    libraries = {torch.NAME: works, "NPP": npp_peer.image_stages(image)}
    for inputs in sorted({1, *INPUTS_AN_OUTPUT.values()}):
        names = [name for name in works if INPUTS_AN_OUTPUT.get(name, 1) == inputs]
        for (name, pixels), ours in timings(names, [WIDTH * HEIGHT // inputs], *GPU).items():
            limit = limit_us(ours)
            if name.endswith("noise"):
                operations_a_us = devices()["ceilings"]["f32_flops"] / 2e6
                limit = max(limit, pixels * ours["operations"] / operations_a_us)
            peers = {
                library: torch.replayed_us(stages[name])
                for library, stages in libraries.items()
                if name in stages
            }
            yield streaming_cell(f"`{name}`", ours, limit, peers)


def chains() -> Cells:
    for chain, (stages, usual_sizes) in CHAINS.items():
        sizes = [*usual_sizes, WIDTH * HEIGHT]
        timed = timings([chain, *stages], sizes, *GPU)
        for pixels in sizes:
            fused = timed[chain, pixels]["median_us"]
            apart = sum(timed[stage, pixels]["median_us"] for stage in stages)
            case = f"`{chain}`, {pixels:,}"
            yield Cell(case, fused, "µs", apart / CHAIN_LEAD, {"Its stages one by one": apart})


def write_close_view(path: Path) -> None:
    """The arm fills most of these sensors' views, so that most rays descend its meshes."""
    place = {"position": [0.2, -0.45, 0.55], "rotation": [[0, -1, 0], [1, 0, 0], [0, 0, 1]]}
    lidar = {"field_of_view": 1.0, "lowest": -0.28, "highest": 0.28}
    sensors = [{"name": "a", "camera": {}} | place, {"name": "b", "lidar": lidar} | place]
    heading = {"format": "kinescope-workspace", "version": 3}
    path.write_text(json.dumps(heading | {"robot": {"gallery": "panda"}, "sensors": sensors}))


def rays() -> Cells:
    with tempfile.TemporaryDirectory() as folder:
        write_close_view(close := Path(folder, "close.kinescope"))
        views = {
            "Panda, shelf": ["panda", "--scene", "shelf"],
            "UR5, cage": ["ur5", "--scene", "cage"],
            "Talos, table": ["talos", "--scene", "table"],
            "Panda from 0.45 m": [str(close)],
        }
        for view, options in views.items():
            for sensor, (kernel, count) in SENSORS.items():
                us = timing(kernel, count, "--robot", *options, *GPU)["median_us"]
                rate = count / us / 1e3
                yield Cell(f"{view}, {sensor}", rate, "billion rays/s", BILLION_RAYS, RMAGINE)
    us = timing("camera", FULL_HD, "--robot", *views["Panda, shelf"], *ONE_CORE)["median_us"]
    yield Cell("Panda, shelf, 1080p camera, one CPU core", FULL_HD / us, "million rays/s")


ROWS = [
    Row(
        "images",
        "Image and lidar stages",
        f"{SHARE:.0%} of the copy rate, or for noise of the arithmetic's, and PyTorch's and NPP's"
        " speed",
        images,
    ),
    Row("chains", "A camera's or a lidar's chain", f"{CHAIN_LEAD}× its stages one by one", chains),
    Row("rays", "Ray casting", f"{BILLION_RAYS} billion rays a second", rays),
]
