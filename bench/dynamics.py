"""Times inverse dynamics beside Pinocchio and GRiD, and prints Markdown tables.

Usage: python bench/dynamics.py cpu|cuda URDF, after bench/peers/build URDF.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from programs import bench, kinescope, peer, print_table


def check(urdf: str, result: dict[str, Any]) -> None:
    """A peer's time counts only if its torques are those of our f64 kernel."""
    with tempfile.TemporaryDirectory() as folder:
        inputs, outputs = Path(folder, "in.npz"), Path(folder, "out.npz")
        np.savez(inputs, q=[result["q"]], v=[result["v"]], a=[result["a"]])
        kinescope("eval", urdf, "inverse-dynamics", "--in", inputs, "-o", outputs)
        np.testing.assert_allclose(result["tau"], np.load(outputs)["tau"][0], atol=1e-3)


def ours(urdf: str, batch: int, *options: str) -> float:
    return float(bench("inverse-dynamics", batch, "--robot", urdf, *options)["median_us"])


def compare_on_cpu(urdf: str) -> None:
    batch = 1024
    theirs = peer("pinocchio", urdf, batch)
    check(urdf, theirs)
    times = {"Pinocchio, f64": theirs["kernel_us"]}
    for precision in ("f64", "f32"):
        options = ("--device", "cpu", "--threads", "1", "--precision", precision)
        times[f"Kinescope, {precision}"] = ours(urdf, batch, *options)
    print_table(
        ["", "ns a sample", "Speed-up"],
        [[name, 1e3 * us / batch, theirs["kernel_us"] / us] for name, us in times.items()],
    )


def compare_on_gpu(urdf: str) -> None:
    batches = [16, 128, 1024, 65_536, 1_048_576]
    theirs = [peer("grid", batch) for batch in batches]
    for result in theirs:
        check(urdf, result)

    def row(name: str, *options: str) -> list[Any]:
        return [name, *(ours(urdf, batch, "--device", "cuda", *options) for batch in batches)]

    def peer_row(name: str, key: str) -> list[Any]:
        return [name, *(result[key] for result in theirs)]

    rows = [
        peer_row("Empty kernel", "empty_us"),
        peer_row("GRiD", "kernel_us"),
        row("Kinescope"),
        row("Kinescope, batch-last, fast maths", "--layout", "batch-last", "--fast-math"),
        peer_row("Empty kernel, launched and awaited", "empty_call_us"),
        peer_row("GRiD, from and to pinned memory", "with_copies_us"),
        row("Kinescope, from and to pinned memory", "--memory", "pinned"),
        row("Kinescope, from and to pageable memory", "--memory", "pageable"),
    ]
    print_table(["µs for a batch of", *(f"{batch:,}" for batch in batches)], rows)


if __name__ == "__main__":
    {"cpu": compare_on_cpu, "cuda": compare_on_gpu}[sys.argv[1]](sys.argv[2])
