"""Times every dynamics operation beside Pinocchio or GRiD, and prints Markdown tables.

Usage: python bench/dynamics.py cpu|cuda NAME URDF [--floating], after bench/peers/build with the
same NAME and URDF. GRiD faults on a floating G1 at a batch of 65,536, so set LARGE_BATCH for that.
With ORDER=2 for both, it times the second derivatives.
"""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from programs import kinescope, peer, print_table

ORDER = os.environ.get("ORDER", "1")
# Our output that a peer's first numbers are. The others differ in frame or in form.
COMPARABLE = {
    "inverse-dynamics": "tau",
    "forward-dynamics": "a",
    "gravity": "tau",
    "nonlinear-effects": "tau",
    "mass-matrix": "M",
    "mass-matrix-inverse": "Minv",
    "inverse-dynamics-gradient": "dtau_dq",
    "forward-dynamics-gradient": "da_dq",
    "inverse-dynamics-hessian": "d2tau_dq2",
    "forward-dynamics-hessian": "d2a_dq2",
}


def check(robot: list[str], run: dict[str, Any], is_grid: bool) -> None:
    """Reports where a peer's first result is not that of our f64 kernel."""
    with tempfile.TemporaryDirectory() as folder:
        inputs, outputs = Path(folder, "in.npz"), Path(folder, "out.npz")
        np.savez(inputs, q=[run["q"]], v=[run["v"]], a=[run["third"]], tau=[run["third"]])
        for result in run["operations"]:
            if (name := result["kernel"]) not in COMPARABLE:
                continue
            kinescope("eval", robot[0], name, *robot[1:], "--in", inputs, "-o", outputs)
            ours = np.load(outputs)[COMPARABLE[name]][0]
            theirs = np.reshape(result["output"][: ours.size], ours.shape[::-1])
            theirs = theirs if is_grid and ours.ndim == 3 else theirs.T
            if name.startswith("mass"):  # Peers fill one triangle.
                ours, theirs = np.triu(ours), np.triu(theirs)
            if not (error := np.abs(theirs - ours).max() / np.abs(ours).max()) < 1e-3:
                print(f"The peer's {name} differs by {error:.2g}.\n")


def fastest(run: dict[str, Any], key: str) -> dict[str, float]:
    times: dict[str, float] = {}
    for result in run["operations"]:
        times[result["kernel"]] = min(result[key], times.get(result["kernel"], np.inf))
    return times


def ours(robot: list[str], names: list[str], batches: list[int], *options: str) -> dict[Any, Any]:
    sizes = ",".join(map(str, batches))
    words = ["--robot", *robot, "--batch", sizes, "--seconds", "0.02", *options]
    return {(one["kernel"], one["batch"]): one for one in kinescope("bench", *names, *words)}


def compare_on_cpu(_name: str, robot: list[str]) -> None:
    batch = 1024
    run = peer(f"pinocchio-{ORDER}", robot[0], batch, *robot[1:])
    check(robot, run, is_grid=False)
    theirs = fastest(run, "kernel_us")
    options = ("--device", "cpu", "--threads", "1", "--precision")
    runs = [ours(robot, list(theirs), [batch], *options, precision) for precision in ("f64", "f32")]
    print_table(
        ["", "Pinocchio, ns a sample", "f64, times faster", "f32, times faster"],
        [
            [f"`{name}`", 1e3 * us / batch, *(us / one[name, batch]["median_us"] for one in runs)]
            for name, us in theirs.items()
        ],
    )


def compare_on_gpu(name: str, robot: list[str]) -> None:
    small, large = [16, 1024], int(os.environ.get("LARGE_BATCH", "65536"))
    runs = {batch: peer(f"grid-{name}-{ORDER}", batch) for batch in [*small, large]}
    check(robot, runs[16], is_grid=True)
    names = list(fastest(runs[16], "kernel_us"))
    with ThreadPoolExecutor(8) as pool:  # It fills the cache of compiled kernels.
        list(pool.map(lambda one: ours(robot, [one], [*small, 2049], "--device", "cuda"), names))
    resident = ours(robot, names, list(runs), "--device", "cuda")
    copied = ours(robot, names, small, "--device", "cuda", "--memory", "pinned")

    def cell(kernel: str, batch: int, own: dict[Any, Any], key: str) -> str:
        us = own[kernel, batch]["median_us"]
        return f"{us:,.{0 if us >= 100 else 1}f} ({fastest(runs[batch], key)[kernel] / us:.1f}×)"

    print(f"An empty kernel takes {runs[16]['empty_us']:.2f} µs.\n")
    print_table(
        ["µs", *(f"{b:,}" for b in runs), "GB/s", *(f"{b:,} with copies" for b in small)],
        [
            [
                f"`{kernel}`",
                *(cell(kernel, batch, resident, "kernel_us") for batch in runs),
                resident[kernel, large]["gigabytes_per_second"],
                *(cell(kernel, batch, copied, "with_copies_us") for batch in small),
            ]
            for kernel in names
        ],
    )


if __name__ == "__main__":
    {"cpu": compare_on_cpu, "cuda": compare_on_gpu}[sys.argv[1]](sys.argv[2], sys.argv[3:])
