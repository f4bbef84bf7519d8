"""The real window: its frames, with a GPU and without, and its memory."""

import statistics
import tempfile
import time
from pathlib import Path

from ..cells import Cell, Cells, Row
from ..machine import GPU, pinned_to
from ..window_driver import Trace, opened

FULL_HD = ["--size", "1920x1080"]
TUNER_TAB, TUNE_BUTTON = (930, 666), (916, 782)  # At that size.
ARMS, FRAME_RATE, LONGEST_MS, FIRST_PICTURE_S = 4096, 60, 50, 1

NO_GPU = {
    "CUDA_VISIBLE_DEVICES": "",
    "LIBGL_ALWAYS_SOFTWARE": "1",
    "__GLX_VENDOR_LIBRARY_NAME": "mesa",
}
SOFTWARE_CORES, SOFTWARE_FRAME_RATE, IDLE_PERCENT = 2, 20, 2

MEGABYTES = 600
MINUTES, GROWTH = 10, 0.02


def with_gpu() -> Cells:
    with tempfile.TemporaryDirectory() as cache:
        path = Path(cache, "trace.json")
        options = [*FULL_HD, *GPU, "--trace", path]
        with opened(*options, XDG_CACHE_HOME=cache) as window:
            time.sleep(3)
            window.press("ctrl+r")
            time.sleep(2)
            window.click(*TUNER_TAB)
            window.click(*TUNE_BUTTON)
            time.sleep(4)
        busy = Trace(path)
        with opened(*options, XDG_CACHE_HOME=cache):
            time.sleep(1.5)
        again = Trace(path)
        with opened(*options, "--demo", "payload", "--count", ARMS):
            time.sleep(6)
        crowd = Trace(path)
    yield Cell(f"{ARMS:,} simulated Pandas", crowd.frame_rate(2), "frames/s", FRAME_RATE)
    yield Cell("First picture, nothing cached", busy.first_picture(), "s", FIRST_PICTURE_S)
    yield Cell("First picture", again.first_picture(), "s", FIRST_PICTURE_S)
    for doing, job in [
        ("compiling", "Preparing the GPU"),
        ("loading", "Reloading the robot"),
        ("tuning", "Tuning"),
    ]:
        yield Cell(f"Longest frame while {doing}", busy.longest_frame_ms(job), "ms", LONGEST_MS)


def without_gpu() -> Cells:
    with tempfile.TemporaryDirectory() as folder, pinned_to(SOFTWARE_CORES):
        path, size = Path(folder, "trace.json"), ["--size", "1280x720"]
        with opened(*size, "--trace", path, **NO_GPU):
            time.sleep(7)
        yield Cell("The demo, playing", Trace(path).frame_rate(4), "frames/s", SOFTWARE_FRAME_RATE)
        with opened(*size, **NO_GPU) as window:
            time.sleep(2)
            window.press("space")
            time.sleep(3)
            before, seconds = window.cpu_seconds(), 5
            time.sleep(seconds)
            share = (window.cpu_seconds() - before) / seconds
        yield Cell("Paused", 100 * share, "% of a core", IDLE_PERCENT)


def memory() -> Cells:
    crowd = ["--demo", "payload", "--count", str(ARMS)]
    for case, options, target in [("The demo", [], MEGABYTES), (f"{ARMS:,} Pandas", crowd, None)]:
        # Compiling takes memory too.
        with (
            tempfile.TemporaryDirectory() as cache,
            opened(*FULL_HD, *GPU, *options, XDG_CACHE_HOME=cache) as window,
        ):
            time.sleep(4)
            peak = window.megabytes("VmHWM")
        yield Cell(f"{case}, at its peak", peak, "MB", target)


def endurance() -> Cells:
    held = []
    with opened("--size", "1280x720") as window:
        for _ in range(60 * MINUTES):
            time.sleep(1)
            held.append(window.megabytes("VmRSS"))
    early, late = statistics.median(held[60:120]), statistics.median(held[-60:])
    yield Cell("The demo's second minute", early, "MB")
    yield Cell("The demo's last minute", late, "MB", early * (1 + GROWTH))


ROWS = [
    Row(
        "window",
        "The window at 1080p",
        f"{FRAME_RATE} frames a second with {ARMS:,} simulated arms, no frame over {LONGEST_MS} ms"
        f" while it works, and a picture in {FIRST_PICTURE_S} s",
        with_gpu,
    ),
    Row(
        "software-window",
        f"The window at 720p, on {SOFTWARE_CORES} cores and no GPU",
        f"{SOFTWARE_FRAME_RATE} frames a second, and under {IDLE_PERCENT}% of a core when idle",
        without_gpu,
        needs_gpu=False,
    ),
    Row("memory", "Host memory", f"Under {MEGABYTES} MB for the demo", memory),
    Row(
        "endurance",
        f"Host memory over {MINUTES} minutes",
        f"Level, to within {GROWTH:.0%}",
        endurance,
        needs_gpu=False,
    ),
]
