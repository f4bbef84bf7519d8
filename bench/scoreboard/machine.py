"""This machine's devices and measured ceilings, and timing on them."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

from programs import kinescope

GPU = ["--device", "cuda"]
ONE_CORE = ["--device", "cpu", "--threads", "1"]


@cache
def devices() -> Any:
    return kinescope("devices", "--measure")


def hardware(with_gpu: bool) -> str:
    cpu, rates = devices()["cpu"], devices()["ceilings"]
    threads = "1 thread" if cpu["threads"] == 1 else f"{cpu['threads']} threads"
    text = f"{cpu['name']}, {threads}, {cpu['instructions']}"
    if not with_gpu or not devices()["gpus"]:
        return text
    copy, fill, bus = (rates[name] / 1e9 for name in ["copy", "fill", "pinned_download"])
    gpu = devices()["gpus"][0]["name"]
    return f"{gpu} (GB/s: copy {copy:,.0f}, fill {fill:,.0f}, bus {bus:.0f}); {text}"


def limit_us(timed: Any, ceiling: str = "copy") -> float:
    """The time that a kernel's bytes take at one of the ceilings."""
    moved = 1e3 * timed["gigabytes_per_second"] * timed["median_us"]
    return float(1e6 * moved / devices()["ceilings"][ceiling])


def timings(
    kernels: Iterable[str], batches: Iterable[int], *options: object
) -> dict[tuple[str, int], Any]:
    """By kernel and batch. `bench` refuses to time a kernel whose results are not those of f64."""
    names, sizes = list(kernels), list(batches)
    batch = ",".join(map(str, sizes))
    timed = kinescope("bench", *names, "--batch", batch, "--seconds", 0.02, *options)
    return dict(zip([(name, size) for name in names for size in sizes], timed, strict=True))


def timing(kernel: str, batch: int, *options: object) -> Any:
    return timings([kernel], [batch], *options)[kernel, batch]


def core_count() -> int:
    return len(os.sched_getaffinity(0))


def side_by_side(work: Callable[[Any], Any], items: Iterable[Any], share: float = 1) -> list[Any]:
    """On that share of the cores."""
    with ThreadPoolExecutor(max(1, int(share * core_count()))) as pool:
        return list(pool.map(work, items))


@contextmanager
def pinned_to(cores: int) -> Iterator[None]:
    """As `taskset`, for this thread and the programs that it starts."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[-cores:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
