"""Times the sensors' stages beside the copy rate, PyTorch and NPP, then chains and rays, on a GPU.

Usage: python bench/sensors.py, with a PyTorch that has CUDA. NPP is timed if it can be loaded.
"""

import json
import math
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import torch
from npp import npp_stages
from programs import bench, kinescope, print_table
from vectors import torch_us

WIDTH, HEIGHT = 7680, 4320
FULL_HD = 1920 * 1080
Work = Callable[[], Any]


def image_peers(image: Any) -> dict[str, Work]:
    colours = image[..., :3]
    last = torch.rand(HEIGHT, WIDTH, 4, device="cuda")
    first = last.permute(2, 0, 1).contiguous()
    bell = torch.exp(-(torch.arange(-3.0, 4, device="cuda") ** 2) / 2)
    taps = (bell / bell.sum()).repeat(3, 1, 1, 1)

    def levels(values: Any) -> Any:
        return values.round().clamp(0, 255).to(torch.uint8)

    def normals() -> Any:
        return torch.randn(colours.shape, device="cuda")

    def blur() -> Any:
        planes = colours.permute(2, 0, 1).float()[None]
        along = torch.nn.functional.conv2d(planes, taps, padding=(0, 3), groups=3)
        return levels(torch.nn.functional.conv2d(along, taps.mT, padding=(3, 0), groups=3))

    def pixel_noise() -> Any:
        values = colours.float()
        return levels(values + (values * (0.1 + 1e-4 * values) + 1).sqrt() * normals())

    return {
        "constant-noise": lambda: levels(colours + 5 * normals()),
        "pixel-noise": pixel_noise,
        "grayscale": lambda: levels(colours.mean(2, dtype=torch.float32)),
        "antialias": lambda: levels(
            image.view(HEIGHT // 2, 2, -1, 2, 4).mean((1, 3), dtype=torch.float32)
        ),
        "gaussian-blur": blur,
        "network-input": lambda: image / 127.5 - 1,
        "network-input-rgb": lambda: colours / 127.5 - 1,
        "network-input-chw": lambda: image.permute(2, 0, 1).contiguous() / 127.5 - 1,
        "normalize": lambda: (first + 0.5) * 2,
        "network-output": lambda: levels(last * 127.5 + 127.5),
        "network-output-chw": lambda: levels(first * 127.5 + 127.5).permute(1, 2, 0).contiguous(),
    }


def lidar_peers() -> dict[str, Work]:
    returns = torch.rand(HEIGHT, WIDTH, 2, device="cuda")
    cloud = torch.rand(HEIGHT, WIDTH, 4, device="cuda")
    azimuth = torch.linspace(-math.pi, math.pi, WIDTH, device="cuda")
    elevation = torch.linspace(-0.3, 0.3, HEIGHT, device="cuda")[:, None]

    def beams() -> Any:
        return returns.view(HEIGHT // 3, 3, -1, 3, 2).transpose(1, 2).flatten(2, 3).unbind(-1)

    def mean() -> Any:
        ranges, strengths = beams()
        hits = strengths > 0
        return (ranges * hits).sum(2) / hits.sum(2).clamp(min=1), strengths.mean(2)

    def strongest() -> Any:
        ranges, strengths = beams()
        shares = (1 - 20 * (ranges[..., None] - ranges[..., None, :]).abs()).clamp(min=0)
        best, place = (shares * strengths[..., None, :]).mean(3).max(2, keepdim=True)
        return ranges.gather(2, place), best

    def points(distance: Any, around: Any, up: Any, strength: Any) -> Any:
        level = distance * up.cos()
        return torch.stack(
            [level * around.cos(), level * around.sin(), distance * up.sin(), strength], 2
        )

    def noise() -> Any:
        x, y, z, strength = cloud.unbind(-1)
        polar = [cloud[..., :3].norm(dim=2), y.atan2(x), z.atan2(x.hypot(y)), strength]
        return points(*(each + 0.01 * torch.randn_like(each) for each in polar))

    return {
        "beam-mean": mean,
        "beam-strongest": strongest,
        "lidar-clip": lambda: returns * (returns[..., 1:] >= 0.05),
        "point-cloud": lambda: points(returns[..., 0], azimuth, elevation, returns[..., 1]),
        "lidar-noise": noise,
    }


@cache
def our_us(kernel: str, pixels: int) -> float:
    return float(bench(kernel, pixels, "--device", "cuda")["median_us"])


def stages() -> None:
    image = torch.randint(256, (HEIGHT, WIDTH, 4), device="cuda", dtype=torch.uint8)
    copy_rate = kinescope("devices", "--measure")["ceilings"]["copy"] / 1e6
    try:
        npp = npp_stages(image)
    except OSError:
        npp = {}
    rows = []
    for kernel, work in (image_peers(image) | lidar_peers()).items():
        pixels = (
            WIDTH * HEIGHT // {"antialias": 4, "beam-mean": 9, "beam-strongest": 9}.get(kernel, 1)
        )
        ours = bench(kernel, pixels, "--device", "cuda")
        share = 1e3 * ours["gigabytes_per_second"] / copy_rate
        rows.append(
            [
                kernel,
                ours["median_us"],
                f"{share:.0%}",
                torch_us(work),
                torch_us(npp[kernel]) if kernel in npp else "",
                our_us(kernel, FULL_HD),
            ]
        )
    print(f"A copy moves {copy_rate / 1e3:,.0f} GB/s.\n")
    print_table(["Stage", "8K, µs", "Of the copy rate", "PyTorch", "NPP", "1080p"], rows)


def chains() -> None:
    members = {
        "camera-chain": (["pixel-noise", "network-input-chw", "normalize"], [640 * 480, FULL_HD]),
        "lidar-chain": (["lidar-clip", "point-cloud", "lidar-noise"], [16 * 1800, 128 * 2048]),
    }
    rows = []
    for chain, (kernels, sizes) in members.items():
        for pixels in [*sizes, WIDTH * HEIGHT]:
            fused, apart = our_us(chain, pixels), sum(our_us(kernel, pixels) for kernel in kernels)
            rows.append([chain, pixels, fused, apart, apart / fused])
    print_table(["Chain", "Pixels", "Fused, µs", "One by one", "Ratio"], rows)


def rays(folder: Path) -> None:
    # The arm fills most of these sensors' views, so that most rays descend its meshes.
    place = {"position": [0.2, -0.45, 0.55], "rotation": [[0, -1, 0], [1, 0, 0], [0, 0, 1]]}
    lidar = {"field_of_view": 1.0, "lowest": -0.28, "highest": 0.28}
    sensors = [{"name": "a", "camera": {}} | place, {"name": "b", "lidar": lidar} | place]
    close = folder / "close.kinescope"
    close.write_text(
        json.dumps(
            {
                "format": "kinescope-workspace",
                "version": 3,
                "robot": {"gallery": "panda"},
                "sensors": sensors,
            }
        )
    )
    views = {
        f"{robot}, {scene}": ["--robot", robot, "--scene", scene]
        for robot, scene in [("panda", "shelf"), ("ur5", "cage"), ("talos", "table")]
    }
    rows = []
    for name, options in (views | {"panda, from 0.45 m": ["--robot", str(close)]}).items():
        row: list[Any] = [name]
        for kernel, count in [("camera", FULL_HD), ("lidar", 128 * 2048), ("lidar", 1 << 22)]:
            for device in [["cuda"], ["cpu", "--threads", "1"]]:
                row.append(count / bench(kernel, count, *options, "--device", *device)["median_us"])
        rows.append(row)
    print_table(
        ["Million rays/s", "1080p", "Core", "262,144 beams", "Core", "4M beams", "Core"], rows
    )


if __name__ == "__main__":
    stages()
    chains()
    with tempfile.TemporaryDirectory() as scratch:
        rays(Path(scratch))
