"""Dynamics on a GPU, beside GRiD and the memory's rate."""

from collections.abc import Callable, Mapping

from .. import dynamics_peers as peers
from ..cells import Cell, Cells, Row
from ..dynamics_peers import OPERATIONS
from ..machine import GPU, limit_us, side_by_side, timings
from ..robots import ALL, G1, GO2, IIWA, Robot

SMALL = [16, 128, 1024]
SMALL_LEAD, EMPTY_SLACK_US, BUS_SHARE = 2, 1, 0.8

# For each order, 65,536 or as many as GRiD can take.
LARGE = {IIWA: {1: 65536, 2: 65536}, GO2: {1: 65536, 2: 8192}, G1: {1: 16384, 2: 4096}}
LARGE_LEAD, MEMORY_SHARE = 10, 0.7
LARGE_IIWA_US = {
    "inverse-dynamics": 3.3,
    "forward-dynamics": 4.5,
    "inverse-dynamics-gradient": 19,
    "forward-dynamics-gradient": 51,
}

MILLION_US = {"inverse-dynamics": 45, "forward-dynamics": 60, "inverse-dynamics-gradient": 230}
DEFAULTS_SLACK = 0.25


def prepare(batches: Callable[[Robot, int], list[int]]) -> None:
    """Fills the cache of compiled kernels, which one process would do on one core."""
    peers.build("grid")
    jobs = [
        (names[part::parts], batches(robot, order), "--robot", *robot.words(), *GPU)
        for robot, parts in [(G1, 5), (GO2, 2), (IIWA, 1)]
        for order, names in OPERATIONS.items()
        for part in range(parts)
    ]
    side_by_side(lambda job: timings(*job), jobs)


def small() -> Cells:
    prepare(lambda _robot, _order: SMALL)
    for robot in ALL:
        options = ["--robot", *robot.words(), *GPU]
        for order, names in OPERATIONS.items():
            resident = timings(names, SMALL, *options)
            copied = timings(names, SMALL, *options, "--memory", "pinned")
            runs = {batch: peers.grid(robot, order, batch) for batch in SMALL}
            for timed, key in [(resident, "kernel_us"), (copied, "with_copies_us")]:
                for (name, batch), ours in timed.items():
                    run = runs[batch]
                    theirs = run.times(key)[name]
                    if timed is resident:
                        floor = run.printed["empty_us"] + EMPTY_SLACK_US
                    else:
                        floor = limit_us(ours, "pinned_download") / BUS_SHARE
                    yield Cell(
                        f"`{name}`",
                        ours["median_us"],
                        "µs",
                        target=max(theirs / SMALL_LEAD, floor),
                        peers={"GRiD": theirs},
                        fault=run.faults.get(name, ""),
                        table=robot.title,
                        column=f"{batch:,}" + ("" if timed is resident else " with copies"),
                    )


def large() -> Cells:
    prepare(lambda robot, order: [LARGE[robot][order]])
    for order, names in OPERATIONS.items():
        for robot in ALL:
            batch = LARGE[robot][order]
            run = peers.grid(robot, order, batch)
            for (name, _), ours in timings(names, [batch], "--robot", *robot.words(), *GPU).items():
                theirs = run.times()[name]
                target = max(theirs / LARGE_LEAD, limit_us(ours) / MEMORY_SHARE)
                yield Cell(
                    f"`{name}`",
                    ours["median_us"],
                    "µs",
                    target=min(target, LARGE_IIWA_US.get(name, target))
                    if robot is IIWA
                    else target,
                    peers={"GRiD": theirs},
                    limit=limit_us(ours),
                    fault=run.faults.get(name, ""),
                    table=["Values and gradients", "Second derivatives"][order - 1],
                    column=f"{robot.title}, {batch:,}",
                )


def million() -> Cells:
    batch, options = 1 << 20, ["--robot", *IIWA.words(), *GPU]
    best = timings(MILLION_US, [batch], *options, "--layout", "batch-last", "--fast-math")
    usual = timings(MILLION_US, [batch], *options)
    for name, allowed in MILLION_US.items():
        fast, plain = best[name, batch], usual[name, batch]
        for how, ours, target in [
            ("batch-last, fast maths", fast, allowed),
            ("defaults", plain, fast["median_us"] * (1 + DEFAULTS_SLACK)),
        ]:
            yield Cell(f"`{name}`, {how}", ours["median_us"], "µs", target, limit=limit_us(ours))


def listed(times: Mapping[str, float]) -> str:
    *others, last = map(str, times.values())
    return f"{', '.join(others)} and {last} µs"


ROWS = [
    Row(
        "small-batches",
        f"Dynamics, batches of {SMALL[0]} to {SMALL[-1]:,}",
        f"{SMALL_LEAD}× GRiD, or within {EMPTY_SLACK_US} µs of an empty kernel. With copies,"
        f" {SMALL_LEAD}× or {BUS_SHARE:.0%} of the bus's rate",
        small,
    ),
    Row(
        "large-batches",
        "Dynamics, large batches",
        f"{LARGE_LEAD}× GRiD, or {MEMORY_SHARE:.0%} of the copy rate. The iiwa14's inverse and"
        f" forward dynamics and their gradients in {listed(LARGE_IIWA_US)}",
        large,
    ),
    Row(
        "million",
        "A million iiwa14s",
        f"Inverse and forward dynamics and the former's gradient in {listed(MILLION_US)},"
        f" batch-last with fast maths. Defaults within {DEFAULTS_SLACK:.0%} of that",
        million,
    ),
]
