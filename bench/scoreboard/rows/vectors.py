"""Vector and trajectory kernels on large arrays, beside PyTorch and the memory's rate."""

import math
from typing import Any

from ..cells import Cell, Cells, Row
from ..machine import GPU, limit_us, timing, timings

SHARE = 0.85
NUMBERS = 1 << 27
# The kernel, a row's shape, and the length that it is given.
ON_ROWS = [
    ("extend", [48], 64),
    ("extend", [7], 10),
    ("shrink", [1024], 768),
    ("pad", [500], 0),
    ("unpad", [1024], 0),
    ("repad", [1024], 0),
    ("potential-difference", [1024], 0),
    *(("swap-axes", shape, 0) for shape in [[8192], [11111], [7], [4096, 2]]),
]
# The kernel, its batch, its shape, and the ceiling that bounds it.
TRAJECTORIES = [
    ("cubic-trajectory", 1 << 22, "", "fill"),
    ("quintic-trajectory", 1 << 22, "", "fill"),
    ("cartesian-trajectory", 1 << 24, "", "fill"),
    *(("spline-trajectory", 1 << 22, waypoints, "fill") for waypoints in "359"),
    ("optimal-timing", 1 << 14, "1025,15", "copy"),
    ("optimal-timing", 1 << 18, "64,8", "copy"),
]


def streaming_cell(case: str, ours: Any, limit: float, peers: dict[str, float]) -> Cell:
    target = min([limit / SHARE, *peers.values()])
    return Cell(case, ours["median_us"], "µs", target, peers, limit)


def vectors() -> Cells:
    from .. import torch_peer as torch

    works = torch.elementwise(NUMBERS)
    for (name, _), ours in timings(works, [NUMBERS], *GPU).items():
        peers = {torch.NAME: torch.replayed_us(works[name])}
        yield streaming_cell(f"`{name}`", ours, limit_us(ours), peers)
    for name, shape, length in ON_ROWS:
        rows, text = NUMBERS // math.prod(shape), ",".join(map(str, shape))
        ours = timing(name, rows, *GPU, "--shape", text, *(["--number", length] if length else []))
        peers = {torch.NAME: torch.replayed_us(torch.on_rows(name, [rows, *shape], length))}
        yield streaming_cell(f"`{name} --shape {text}`", ours, limit_us(ours), peers)


def trajectories() -> Cells:
    for name, batch, shape, ceiling in TRAJECTORIES:
        options = ["--shape", shape] if shape else []
        ours = timing(name, batch, *GPU, *options)
        case = f"`{' '.join([name, *options])}`, {batch:,}"
        yield streaming_cell(case, ours, limit_us(ours, ceiling), {})


ROWS = [
    Row("vectors", "Vector kernels", f"{SHARE:.0%} of the copy rate, and PyTorch's speed", vectors),
    Row(
        "trajectories", "Trajectory kernels", f"{SHARE:.0%} of the fill or copy rate", trajectories
    ),
]
