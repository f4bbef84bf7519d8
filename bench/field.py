"""Times the potential field beside the copy rate, and beside ManipulaPy if it is installed.

Usage: python bench/field.py. It needs a GPU.
"""

import importlib.util
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from programs import bench, kinescope, print_table

POINTS = 1 << 20
INFLUENCE = 0.2


def own_answers(position: Any, goal: Any, obstacles: Any) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        given, answers = Path(folder, "in.npz"), Path(folder, "out.npz")
        np.savez(given, position=position, goal=goal, obstacles=obstacles)
        options = ["--device", "cuda", "--repulsion", 1, "--influence", INFLUENCE]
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


def measure(obstacles: int, copy_rate: float) -> dict[str, Any]:
    options = ["--device", "cuda", "--shape", str(obstacles), "--influence", str(INFLUENCE)]
    warm = bench("potential-field", POINTS, *options)["median_us"]
    large = bench("potential-field", 16 * POINTS, *options)["median_us"] / 16
    row = {
        "Obstacles": str(obstacles),
        "µs": warm,
        "Share of the copy rate, %": 100 * 28 * POINTS / warm / copy_rate,
        "The same at 16 times the points, %": 100 * 28 * POINTS / large / copy_rate,
    }
    if importlib.util.find_spec("ManipulaPy"):
        row["ManipulaPy, µs"], row["Its difference"] = time_peer(obstacles)
    return row


if __name__ == "__main__":
    numbers = 1 << 28
    bytes_a_microsecond = 8 * numbers / bench("abs", numbers, "--device", "cuda")["median_us"]
    table = [measure(count, bytes_a_microsecond) for count in [16, 1024, 16384]]
    print_table(list(table[0]), [list(row.values()) for row in table])
