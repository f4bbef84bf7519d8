"""Times the vector and trajectory kernels beside PyTorch and the copy rate, on a GPU.

Usage: python bench/vectors.py [f16|f32|f64], with a PyTorch that has CUDA.
"""

import statistics
import sys
from collections.abc import Callable
from typing import Any

import torch
from programs import bench, kinescope, print_table

NUMBERS = 1 << 27
TYPES = {"f16": torch.float16, "f32": torch.float32, "f64": torch.float64}
Case = tuple[str, int, list[str], Callable[[], Any]]


def torch_us(work: Callable[[], Any]) -> float:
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


def cases(precision: str) -> list[Case]:
    x, y, z = 0.1 + torch.rand(3, NUMBERS, device="cuda", dtype=TYPES[precision])
    cast_to = torch.float64 if precision == "f32" else torch.float32
    whole: dict[str, Callable[[], Any]] = {
        "add-scalar": lambda: x + 0.3,
        "min-scalar": lambda: x.clamp(max=0.3),
        "max-scalar": lambda: x.clamp(min=0.3),
        "cast": lambda: x.to(cast_to),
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

    def rows(kernel: str, shape: list[int], work: Callable[[Any], Any], *options: str) -> Case:
        width = shape[0] * shape[-1] ** (len(shape) - 1)
        array = x[: NUMBERS // width * width].view(-1, *shape)
        text = ",".join(map(str, shape))
        return kernel, len(array), ["--shape", text, *options], lambda: work(array)

    def swapped(array: Any) -> Any:
        return array.transpose(0, 1).contiguous()

    pad = torch.nn.functional.pad
    return [
        *((kernel, NUMBERS, [], work) for kernel, work in whole.items()),
        rows("extend", [48], lambda a: pad(a, (0, 16))),
        rows("extend", [7], lambda a: pad(a, (0, 3)), "--number", "10"),
        rows("shrink", [1024], lambda a: a[:, :768].contiguous()),
        rows("pad", [500], lambda a: pad(a, (0, 500))),
        rows("unpad", [1024], lambda a: a[:, :512].contiguous()),
        rows("repad", [1024], lambda a: pad(a[:, :512], (0, 512))),
        rows("swap-axes", [8192], swapped),
        rows("swap-axes", [4096, 2], swapped),
        rows("swap-axes", [7], swapped),
        rows("swap-axes", [11111], swapped),
    ]


def main() -> None:
    precision = sys.argv[1] if len(sys.argv) > 1 else "f32"
    ceilings = kinescope("devices", "--measure")["ceilings"]
    print(f"Copy {ceilings['copy'] / 1e9:,.0f} GB/s, fill {ceilings['fill'] / 1e9:,.0f} GB/s\n")
    common = ("--precision", precision, "--seconds", "0.03")
    table = []
    for kernel, batch, options, work in cases(precision):
        ours = bench(kernel, batch, *common, *options)
        share = 1e11 * ours["gigabytes_per_second"] / ceilings["copy"]
        name = f"{kernel} ({options[1]})" if options else kernel
        table.append([name, ours["median_us"], f"{share:.0f}%", torch_us(work)])
    for kernel in ("cubic-trajectory", "quintic-trajectory"):
        ours = bench(kernel, 1 << 22, *common)
        share = 1e11 * ours["gigabytes_per_second"] / ceilings["fill"]
        table.append([kernel, ours["median_us"], f"{share:.0f}% of fill", ""])
    print_table(["Kernel (row shape)", "µs", "Of the copy rate", "PyTorch, µs"], table)


if __name__ == "__main__":
    main()
