"""PyTorch's ways of doing what the vector kernels and the sensors' stages do."""

import math
import statistics
from collections.abc import Callable
from typing import Any

import torch

NAME = "PyTorch " + ".".join(torch.__version__.split(".")[:2])
Work = Callable[[], Any]


def replayed_us(work: Work) -> float:
    """By graph replay, as ours are."""
    launches = 4
    work()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(launches):
            work()
    times = []
    for _ in range(9):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        times.append(1e3 * start.elapsed_time(stop) / launches)
    return float(statistics.median(times))


def elementwise(numbers: int) -> dict[str, Work]:
    x, y, z = 0.1 + torch.rand(3, numbers, device="cuda")
    return {
        "add-scalar": lambda: x + 0.3,
        "min-scalar": lambda: x.clamp(max=0.3),
        "max-scalar": lambda: x.clamp(min=0.3),
        "cast": x.double,
        "abs": x.abs,
        "sign": x.sign,
        "inverse": x.reciprocal,
        "power": lambda: x.pow(0.3),
        "multiply": lambda: x * y,
        "divide": lambda: x / y,
        "min": lambda: x.fmin(y),
        "max": lambda: x.fmax(y),
        "multiply-add": lambda: z.addcmul(x, y),
        "reduce-min": x.amin,
        "reduce-max": x.amax,
    }


def on_rows(kernel: str, shape: list[int], length: int) -> Work:
    """Only `extend` and `shrink` take the length."""
    x = torch.rand(shape, device="cuda")
    width, pad = shape[-1], torch.nn.functional.pad
    ways: dict[str, Work] = {
        "extend": lambda: pad(x, (0, length - width)),
        "shrink": lambda: x[:, :length].contiguous(),
        "pad": lambda: pad(x, (0, width)),
        "unpad": lambda: x[:, : width // 2].contiguous(),
        "repad": lambda: pad(x[:, : width // 2], (0, width // 2)),
        "potential-difference": x.diff,
        "swap-axes": lambda: x.transpose(0, 1).contiguous(),
    }
    return ways[kernel]


def random_image(width: int, height: int) -> Any:
    return torch.randint(256, (height, width, 4), device="cuda", dtype=torch.uint8)


def image_stages(image: Any) -> dict[str, Work]:
    height, width, _ = image.shape
    colours = image[..., :3]
    last = torch.rand(height, width, 4, device="cuda")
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
            image.view(height // 2, 2, -1, 2, 4).mean((1, 3), dtype=torch.float32)
        ),
        "gaussian-blur": blur,
        "network-input": lambda: image / 127.5 - 1,
        "network-input-rgb": lambda: colours / 127.5 - 1,
        "network-input-chw": lambda: image.permute(2, 0, 1).contiguous() / 127.5 - 1,
        "normalize": lambda: (first + 0.5) * 2,
        "network-output": lambda: levels(last * 127.5 + 127.5),
        "network-output-chw": lambda: levels(first * 127.5 + 127.5).permute(1, 2, 0).contiguous(),
    }


def lidar_stages(width: int, height: int) -> dict[str, Work]:
    returns = torch.rand(height, width, 2, device="cuda")
    cloud = torch.rand(height, width, 4, device="cuda")
    azimuth = torch.linspace(-math.pi, math.pi, width, device="cuda")
    elevation = torch.linspace(-0.3, 0.3, height, device="cuda")[:, None]

    def beams() -> Any:
        return returns.view(height // 3, 3, -1, 3, 2).transpose(1, 2).flatten(2, 3).unbind(-1)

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
