"""Collision checks of random configurations, with their kinematics."""

from ..cells import Cell, Cells, Row, published
from ..machine import GPU, timings
from ..robots import data, sphere_panda

BILLION_CHECKS = 2
CUROBO = {published("cuRobo", "RTX 4090"): 0.09}
JUDGED = "collision-verdict"


def measure() -> Cells:
    for scene in sorted(data("panda/problems").glob("*/scene0001.yaml")):
        kernels = [JUDGED, "collision", "collision-cost"]
        timed = timings(kernels, [1 << 20], "--robot", *sphere_panda(), "--scene", scene, *GPU)
        for (kernel, batch), ours in timed.items():
            yield Cell(
                scene.parent.name.removesuffix("_panda").replace("_", " ").capitalize(),
                batch / ours["median_us"] / 1e3,
                "billion/s",
                target=BILLION_CHECKS if kernel == JUDGED else None,
                peers=CUROBO if kernel == JUDGED else {},
                column=f"`{kernel}`",
            )


ROWS = [
    Row(
        "collision",
        "Collision verdicts, 59-sphere Panda",
        f"{BILLION_CHECKS} billion configurations a second",
        measure,
    )
]
