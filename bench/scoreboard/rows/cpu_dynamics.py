"""Dynamics on one CPU core, beside Pinocchio."""

from .. import dynamics_peers as peers
from ..cells import Cell, Cells, Row
from ..machine import ONE_CORE, devices, pinned_to, timings
from ..robots import ALL

BATCH = 1024
LEADS = {"f64": 5, "f32": 10}


def wanted_lead(name: str, precision: str) -> float:
    is_derivative = name.endswith(("gradient", "hessian"))
    is_narrow = devices()["cpu"]["instructions"] != "AVX-512"
    return LEADS[precision] / (2 if is_derivative else 1) / (2 if is_narrow else 1)


def measure() -> Cells:
    peers.build("pinocchio")
    for robot in ALL:
        for order in peers.OPERATIONS:
            with pinned_to(1):
                run = peers.pinocchio(robot, order, BATCH)
                options = ["--robot", *robot.words(), *ONE_CORE, "--precision"]
                timed = {each: timings(run.times(), [BATCH], *options, each) for each in LEADS}
            for precision in LEADS:
                for name, us in run.times().items():
                    theirs = 1e3 * us / BATCH
                    yield Cell(
                        f"`{name}`",
                        1e3 * timed[precision][name, BATCH]["median_us"] / BATCH,
                        "ns",
                        target=theirs / wanted_lead(name, precision),
                        peers={"Pinocchio": theirs},
                        fault=run.faults.get(name, ""),
                        column=f"{robot.title}, {precision}",
                    )


ROWS = [
    Row(
        "cpu-dynamics",
        "Dynamics on one CPU core",
        f"{LEADS['f32']}× Pinocchio's f64 in f32, and {LEADS['f64']}× in f64. Half that for"
        " derivatives, and half again without AVX-512",
        measure,
        needs_gpu=False,
    )
]
