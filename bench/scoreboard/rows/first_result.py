"""How long a robot that has never been seen waits for its kernels."""

import tempfile
import time
from functools import partial

from programs import kinescope

from ..cells import Cell, Cells, Row, published
from ..dynamics_peers import OPERATIONS
from ..machine import GPU, side_by_side
from ..robots import G1, IIWA

FIRST = "inverse-dynamics"
FIRST_S, CACHED_S, FURTHER_S = {IIWA: 1, G1: 5}, 0.1, {IIWA: 5, G1: 20}
GRID_S = {IIWA: 100, G1: 360}
GRID = published("GRiD", "its whole library")


def wait_for(robot: list[str], cache: str, kernel: str) -> tuple[float, float]:
    """Seconds to the result once the driver has started, and those of the whole command."""
    start = time.perf_counter()
    words = ["bench", kernel, "--robot", *robot, *GPU, "--seconds", 0]
    timed = kinescope(*words, XDG_CACHE_HOME=cache, CUDA_CACHE_DISABLE="1")[0]
    return timed["first_result_ms"] / 1e3, time.perf_counter() - start


def measure() -> Cells:
    others = [name for names in OPERATIONS.values() for name in names if name != FIRST]
    for robot, allowed in FIRST_S.items():
        with tempfile.TemporaryDirectory() as cache:
            wait, name = partial(wait_for, robot.words(), cache), robot.title
            seconds, whole = wait(FIRST)
            yield Cell(f"{name}, `{FIRST}`", seconds, "s", allowed, {GRID: GRID_S[robot]})
            yield Cell(f"{name}, that whole command", whole, "s")
            yield Cell(f"{name}, from the cache", wait(FIRST)[0], "s", CACHED_S)
            (seconds, _), slowest = max(zip(side_by_side(wait, others, 0.5), others, strict=True))
            case = f"{name}, `{slowest}`"
            yield Cell(f"{case}, the slowest of {len(others)} more", seconds, "s", FURTHER_S[robot])
            yield Cell(f"{case} from the cache", wait(slowest)[0], "s")


ROWS = [
    Row(
        "first-result",
        "A new robot's first GPU result",
        f"{FIRST_S[IIWA]} s for an arm and {FIRST_S[G1]} s for the G1, then {CACHED_S} s from the"
        f" cache. Any further operation in {FURTHER_S[IIWA]} and {FURTHER_S[G1]} s",
        measure,
    )
]
