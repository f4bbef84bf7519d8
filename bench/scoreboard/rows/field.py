"""The potential field, beside ManipulaPy and the memory's rate."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from programs import kinescope

from ..cells import Cell, Cells, Row
from ..machine import GPU, limit_us, timings

POINTS = 1 << 20
INFLUENCE = 0.2
FEW, MEMORY_SHARE = 16, 0.7
MANY, LEAD = 1024, 5


def own_answers(position: Any, goal: Any, obstacles: Any) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        given, answers = Path(folder, "in.npz"), Path(folder, "out.npz")
        np.savez(given, position=position, goal=goal, obstacles=obstacles)
        options = [*GPU, "--repulsion", 1, "--influence", INFLUENCE]
        kinescope("eval", "pendulum", "potential-field", "--in", given, "-o", answers, *options)
        return np.load(answers)["potential"]


def time_peer(obstacle_count: int) -> tuple[float, float]:
    """Its microseconds at its best block size, and its median relative difference from ours."""
    vars(np).setdefault("row_stack", np.vstack)  # Numba's CUDA target still asks for it.
    from ManipulaPy.cuda_kernels import fused_potential_gradient_kernel
    from numba import cuda

    random = np.random.default_rng(1)
    position, goal, obstacles = (
        random.uniform(-1, 1, shape).astype(np.float32)
        for shape in [(POINTS, 3), (3,), (obstacle_count, 3)]
    )
    potential = cuda.device_array(POINTS, np.float32)
    arrays = [*map(cuda.to_device, [position, goal, obstacles]), potential]
    arrays += [cuda.device_array((POINTS, 3), np.float32), np.float32(INFLUENCE)]
    times = []
    for block in [64, 128, 256, 512] * 2:
        start, end = cuda.event(), cuda.event()
        start.record()
        for _ in range(20):
            fused_potential_gradient_kernel[POINTS // block, block](*arrays)
        end.record()
        end.synchronize()
        times.append(1000 * start.elapsed_time(end) / 20)
    ratios = potential.copy_to_host() / own_answers(position, goal, obstacles)
    return min(times), float(np.median(np.abs(ratios - 1)))


def measure() -> Cells:
    for count in [FEW, MANY]:
        options = [*GPU, "--shape", count, "--influence", INFLUENCE]
        # The first of these stays in a large GPU's cache.
        ours, larger = timings(["potential-field"], [POINTS, 16 * POINTS], *options).values()
        theirs, error = time_peer(count)
        yield Cell(
            f"{count:,} obstacles",
            ours["median_us"],
            "µs",
            target=limit_us(ours) / MEMORY_SHARE if count == FEW else theirs / LEAD,
            peers={"ManipulaPy": theirs},
            limit=limit_us(ours),
            fault="" if error < 1e-5 else f"ManipulaPy's potentials differ by {error:.2g}.",
        )
        case = f"{count:,} obstacles, 16 times the points"
        yield Cell(case, larger["median_us"], "µs", limit=limit_us(larger))


ROWS = [
    Row(
        "field",
        "The potential field at a million points",
        f"{MEMORY_SHARE:.0%} of the copy rate with {FEW} obstacles, and {LEAD}× ManipulaPy with"
        f" {MANY:,}",
        measure,
    )
]
